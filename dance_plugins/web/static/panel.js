// The marks behind the text, and the list of advice beside it.
import { byId, capitalize, element, ruleTitle } from "./common.js";

// The second tap of a double tap must not accept what the first has only just shown.
const UNSEEN_MILLISECONDS = 500;
let changedAt = -Infinity;

// From this many pieces on, an explanation that they share is given only once.
const MANY = 3;
const NEARBY_CHARACTERS = 30;

export function drawMarks({ text, advice }, open) {
  const nodes = [];
  let done = 0;
  for (const piece of advice) {
    // A gap or a comma is too small to see, so its mark takes in the word next to it.
    const word = /[\p{L}\p{N}]/u;
    let { start, end } = piece;
    if (start === end) while (word.test(text[end] ?? "")) end++;
    else if (!word.test(text[start])) while (start > done && word.test(text[start - 1])) start--;
    start = Math.max(start, done);
    const mark = element("mark", { class: `${piece.kind} ${piece === open ? "open" : ""}` }, text.slice(start, end));
    nodes.push(text.slice(done, start), Object.assign(mark, { piece, start, end }));
    done = Math.max(end, done);
  }
  byId("marks").replaceChildren(...nodes, text.slice(done), "\n");
}

export const markAt = (offset) => [...byId("marks").children].find(({ start, end }) => start <= offset && offset <= end);

// The rewritten sentence, with the words that differ from the writer's in bold.
function rewritten(sentence, rewrite) {
  const [old, words] = [sentence, rewrite].map((text) => text.split(/(?<=\s)/));
  let start = 0, tail = 0;
  while (start < words.length - 1 && old[start] === words[start]) start++;
  while (tail < Math.min(old.length, words.length - 1) - start && old.at(-1 - tail) === words.at(-1 - tail)) tail++;
  const part = (from, to) => words.slice(from, to).join("");
  const end = words.length - tail;
  return element("q", {}, part(0, start), element("b", {}, part(start, end)), part(end));
}

function button(attributes, action, ...children) {
  const node = element("button", attributes, ...children);
  node.onclick = (event) => {
    if (event.detail === 0 || performance.now() - changedAt > UNSEEN_MILLISECONDS) action();
  };
  return node;
}

function details(piece, actions) {
  const previous = piece.previous ? [element("span", { class: "hint" }, `${piece.previous} `)] : [];
  return [
    element("blockquote", {}, ...previous, piece.sentence),
    ...piece.suggestions.map(({ title, rewrite, edit }) =>
      button({ class: "choice" }, () => actions.accept(piece, edit),
        element("strong", {}, capitalize(title)), rewritten(piece.sentence, rewrite))),
    button({ class: "dismiss" }, () => actions.dismiss(piece), "Dismiss"),
    button({ class: "reword" }, () => editMessage(piece, actions), "Edit message"),
  ];
}

function editMessage(piece, actions) {
  const box = element("textarea", { class: "message", rows: 3, maxlength: 2000, "aria-label": "Message" }, piece.message);
  const trigger = document.querySelector("#advice .reword");
  // Leaving the box keeps the message.
  let isFinished = false;
  const finish = (message) => {
    if (isFinished) return;
    isFinished = true;
    if (message && message !== piece.message) return actions.reword(piece, message);
    if (document.activeElement === box) trigger.parentNode.firstChild.focus();
    box.remove();
    trigger.hidden = false;
  };
  box.onblur = () => finish(box.value.trim());
  box.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    finish(event.key === "Enter" && box.value.trim());
  };
  trigger.after(box);
  box.focus();
  trigger.hidden = true;
}

// A piece whose explanation has been given shows its place in the text.
function headline(piece, open, { advice, text }) {
  const alike = advice.filter(({ rule, message }) => rule === piece.rule && message === piece.message);
  if (piece === open || alike.length < MANY || alike[0] === piece) return piece.message;
  const nearby = text.slice(Math.max(0, piece.start - NEARBY_CHARACTERS), piece.end + NEARBY_CHARACTERS);
  return `…${nearby.replace(/^\S*\s|\s\S*$/g, "")}…`;
}

function item(piece, open, actions, draft) {
  const name = `${ruleTitle(piece.rule)} · ${piece.sureness}`;
  const head = button({ class: "head", "aria-expanded": piece === open, "data-start": piece.start },
    () => actions.open(piece === open ? null : piece), element("small", {}, name), headline(piece, open, draft));
  return element("li", { class: piece === open ? "open" : "" }, head, ...(piece === open ? details(piece, actions) : []));
}

function overview({ summary, advice }) {
  if (!summary) return [element("p", { class: "hint" }, "Advice on how your clauses and sentences are linked will appear here.")];
  const checked = Object.values(summary.checked).map((finds) => element("li", {}, finds));
  return [
    element("h2", {}, advice.length || summary.isStale ? "Overview" : "No advice"),
    ...summary.overview.map((line) => element("p", { class: "hint" }, line)),
    element("details", advice.length ? { class: "hint" } : { class: "hint", open: "" },
      element("summary", {}, "What was checked"), element("ul", {}, ...checked), "Faults can be missed."),
  ];
}

let shown = null;

export function drawPanel(draft, open, actions) {
  const focused = document.activeElement?.closest("#advice li")?.firstChild.dataset.start;
  const layout = JSON.stringify([open?.rule, open?.sentence, draft.advice.map(({ rule }) => rule)]);
  if (layout !== shown) [shown, changedAt] = [layout, open ? performance.now() : -Infinity];
  byId("advice").replaceChildren(...draft.advice.map((piece) => item(piece, open, actions, draft)));
  byId("notes").replaceChildren(...(draft.summary?.notes ?? []).map((note) => element("p", {}, `${capitalize(note)}.`)));
  byId("overview").replaceChildren(...overview(draft));
  if (focused === undefined) return;
  const heads = [...byId("advice").querySelectorAll(".head")];
  (heads.find((head) => +head.dataset.start >= +focused) ?? heads.at(-1) ?? byId("check")).focus({ preventScroll: true });
}

export function showOpen() {
  for (const node of document.querySelectorAll("#marks .open, #advice .open")) {
    node.scrollIntoView({ block: node.tagName === "MARK" ? "center" : "nearest" });
  }
}
