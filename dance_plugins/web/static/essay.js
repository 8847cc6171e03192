import { byId, element, percent, post, say } from "./common.js";
import { accept, dismiss, newDraft, restoreLineEnds, withAdvice } from "./draft.js";

const [area, marked, dialog] = ["essay", "marked", "choices"].map(byId);
const history = [];
let draft = newDraft("");
let pasted = "";
let latestRequest = 0;

function title({ kind, observed }) {
  if (kind === "insert") return "These sentences may need a link";
  return kind === "remove" ? `“${observed}” may not be needed` : `“${observed}” may not fit`;
}

function step(next) {
  history.push(draft);
  draft = next;
}

function readArea() {
  if (!marked.hidden) return;
  const text = restoreLineEnds(area.value, [pasted, draft.text]);
  if (text !== draft.text) draft.text ? step(newDraft(text)) : (draft = newDraft(text));
  pasted = "";
}

function showWriting(writing) {
  byId("writing").hidden = byId("check").hidden = !writing;
  marked.hidden = byId("edit").hidden = writing;
}

// Keeps the keyboard's focus on the first place from the offset `from` on.
function render(from = document.activeElement?.dataset.start) {
  const characters = [...draft.text];
  const slice = (start, end) => characters.slice(start, end).join("");
  let done = 0;
  marked.replaceChildren();
  for (const advice of draft.advice) {
    const attributes = {
      class: `place ${advice.kind}`,
      "aria-label": title(advice),
      "aria-haspopup": "dialog",
      "data-start": advice.start,
    };
    const place = element("button", attributes, slice(advice.start, advice.end));
    place.onclick = () => openChoices(advice);
    marked.append(slice(done, advice.start), place);
    done = advice.end;
  }
  marked.append(slice(done));
  area.value = draft.text;
  byId("undo").disabled = !history.length;
  if (from === undefined) return;
  ([...marked.children].find((place) => +place.dataset.start >= from) ?? marked).focus();
}

function count(notes = []) {
  const places = draft.advice.length;
  const message = places ? `${places} ${places > 1 ? "places" : "place"} to look at.` : "No advice.";
  say("essay-status", [message, ...notes].join("\n"));
}

function openChoices(advice) {
  const asked = draft;
  const choose = (next) => {
    dialog.close();
    draft = asked; // Newer advice may have come while the choices were open.
    step(next);
    render(advice.start);
    refresh();
  };
  byId("choices-title").textContent = title(advice);
  byId("choice-list").replaceChildren(
    ...advice.suggestions.map(({ connective, relation, probability, rewrite, edit }) => {
      const name = element("strong", {}, relation ? connective : "Remove it");
      const facts = `${relation ?? "no link"}, ${percent(probability)}`;
      const choice = element("button", { class: "choice" }, name, facts, element("q", {}, rewrite));
      choice.onclick = () => choose(accept(asked, advice, edit));
      return choice;
    }),
  );
  byId("dismiss").onclick = () => choose(dismiss(asked, advice));
  dialog.showModal();
}

async function refresh() {
  const request = ++latestRequest;
  const starting = marked.hidden;
  say("essay-status", "Reading…");
  try {
    const answer = await post("suggest", { text: draft.text, eagerness: byId("eagerness").value });
    if (request !== latestRequest) return;
    draft = withAdvice(draft, answer.advice);
    showWriting(false);
    render(starting ? 0 : undefined);
    count(answer.notes);
  } catch (error) {
    if (request === latestRequest) say("essay-status", error.message, true);
  }
}

function check() {
  readArea();
  refresh();
}

function cancelRequest() {
  latestRequest++;
  say("essay-status", "");
}

async function copy() {
  readArea();
  // The older way also works where the page is not served from this machine.
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", draft.text);
    event.preventDefault();
  };
  const copied = await (navigator.clipboard?.writeText(draft.text) ?? Promise.reject())
    .then(() => true, () => document.execCommand("copy"));
  document.oncopy = null;
  say("essay-status", copied ? "Copied." : "The browser refused; select the text and copy it.", !copied);
}

area.onpaste = (event) => (pasted = event.clipboardData.getData("text/plain"));
area.oninput = cancelRequest;
area.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) check();
};
byId("check").onclick = check;
byId("copy").onclick = copy;
byId("close").onclick = () => dialog.close();
byId("eagerness").onchange = () => marked.hidden || refresh();
byId("edit").onclick = () => {
  cancelRequest();
  showWriting(true);
  area.focus();
};
byId("undo").onclick = () => {
  readArea();
  cancelRequest();
  draft = history.pop();
  render(history.length || marked.hidden ? undefined : 0);
  if (!marked.hidden) refresh();
};
