// The class view: faults by essay and kind, and the download of everything.
import { byId, element, plural, ruleTitle, say } from "./common.js";
import { essays, select, watch } from "./essays.js";
import { stateOf } from "./roll.js";
import { saveClass } from "./saving.js";

const faultsOf = ({ draft }) => [...draft.advice.map(({ rule }) => rule), ...draft.accepted];
const countOf = (rule, faults) => faults.filter((each) => each === rule).length;
const row = (head, ...cells) => element("tr", {}, element("th", { scope: "row" }, head), ...cells.map((cell) => element("td", {}, cell)));
let drawn;

function bar(rule, count, most) {
  const students = essays.filter((essay) => faultsOf(essay).includes(rule)).length;
  const meter = element("progress", { value: count, max: most, "aria-label": ruleTitle(rule) });
  return row(ruleTitle(rule), meter, `${count} in ${plural(students, "essay")}`);
}

function essayRow(essay, rules) {
  const [faults, link] = [faultsOf(essay), element("button", { class: "link" }, essay.draft.name)];
  link.onclick = () => {
    byId("essay-tab").click();
    select(essay);
  };
  const counts = [faults.length, ...rules.map((rule) => countOf(rule, faults))];
  return row(link, stateOf(essay), ...counts.map((count) => (essay.draft.summary ? String(count) : "")));
}

watch(() => {
  const content = JSON.stringify(essays.map((essay) => [essay.id, essay.draft.name, stateOf(essay), faultsOf(essay)]));
  if (content === drawn) return;
  drawn = content;
  const all = essays.flatMap(faultsOf);
  const totals = [...new Set(all)].map((rule) => [rule, countOf(rule, all)]).sort((a, b) => b[1] - a[1]);
  const rules = totals.map(([rule]) => rule);
  const header = ["Essay", "Advice", "All faults", ...rules.map(ruleTitle)].map((title) => element("th", { scope: "col" }, title));
  byId("chart").replaceChildren(...(all.length ? totals.map((each) => bar(...each, totals[0][1])) : [row("None found")]));
  byId("faults").replaceChildren(element("tr", {}, ...header), ...essays.map((essay) => essayRow(essay, rules)));
});

byId("save-class").onclick = async ({ target }) => {
  target.disabled = true;
  say("class-status", "Writing…");
  await saveClass(essays).then((saved) => say("class-status", saved), (error) => say("class-status", error.message, true));
  target.disabled = false;
};
