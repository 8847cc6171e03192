// The tabs, and the action that clears everything.
import { cancel } from "./checking.js";
import "./class.js";
import { clearClauses } from "./clauses.js";
import { byId, closeProblems, say } from "./common.js";
import "./essay.js";
import { announce, clear, essays, watch } from "./essays.js";
import { stopOpening } from "./opening.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const addressOf = (tab) => `#${tab.id.replace("-tab", "")}`;

// The address names the view, so that a reload or the Back button returns to it.
function show(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  if (location.hash || chosen !== tabs[0]) history.replaceState(null, "", addressOf(chosen));
}

const showAddressed = () => show(tabs.find((tab) => !tab.hidden && addressOf(tab) === location.hash) ?? tabs[0]);

for (const tab of tabs) {
  tab.onclick = () => show(tab);
  tab.onkeydown = ({ key, altKey }) => {
    const [step, visible] = [{ ArrowLeft: -1, ArrowRight: 1 }[key], tabs.filter(({ hidden }) => !hidden)];
    if (!step || altKey) return;
    const next = visible.at((visible.indexOf(tab) + step) % visible.length);
    show(next);
    next.focus();
  };
}

byId("problems").lastChild.onclick = closeProblems;
byId("clear").onclick = () => {
  if (!confirm("Remove all essays and your choices from this browser? This cannot be undone.")) return;
  stopOpening();
  essays.forEach(cancel);
  clear();
  clearClauses();
  closeProblems();
  say("class-status", "");
};
window.onhashchange = showAddressed;
watch(() => {
  byId("class-tab").hidden = essays.length < 2;
  if (byId("class-tab").hidden && !byId("class-view").hidden) show(tabs[0]);
});
announce();
showAddressed();
document.body.inert = false;
