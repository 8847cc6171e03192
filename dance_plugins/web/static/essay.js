import { byId, forget, keep, kept, post, say } from "./common.js";
import { accept, dismiss, fullText, typed, withAnswer } from "./draft.js";
import { essayRequest, forgetFiles, openFile, saveComments, saveText } from "./files.js";
import { History } from "./history.js";
import { drawMarks, drawPanel, markAt, showOpen } from "./panel.js";

const PAUSE_MILLISECONDS = 1000;
const [area, level] = ["essay", "eagerness"].map(byId);
const history = new History();
const status = (message, isError) => say("essay-status", message, isError);
let open = null; // The piece of advice whose choices are shown.
let request = new AbortController();
let timer;
let lastInput = null;

const actions = {
  open(piece) {
    open = piece;
    render();
    showOpen();
  },
  accept: (piece, edit) => step(accept(history.draft, piece, edit)),
  dismiss: (piece) => step(dismiss(history.draft, piece)),
};

function render() {
  const { draft } = history;
  open = draft.advice.find(({ start, rule }) => start === open?.start && rule === open?.rule) ?? null;
  if (area.value !== draft.text) {
    // The caret goes to the end of what changed.
    let tail = 0;
    while (tail < draft.text.length && area.value.at(-1 - tail) === draft.text.at(-1 - tail)) tail++;
    const caret = area.value ? draft.text.length - tail : 0;
    area.value = draft.text;
    area.setSelectionRange(caret, caret);
  }
  drawMarks(draft, open);
  drawPanel(draft, open, actions);
  byId("undo").disabled = !history.can(-1);
  byId("redo").disabled = !history.can(1);
  for (const id of ["copy", "save-text", "save-comments"]) byId(id).disabled = !draft.text.trim();
}

// After any change: show it, keep it, and look at the text again if it has been checked before.
function changed(delay = 0) {
  request.abort();
  clearTimeout(timer);
  render();
  const { summary, text } = history.draft;
  const needsCheck = summary && text.trim() && (summary.isStale || summary.eagerness !== level.value);
  if (needsCheck) timer = setTimeout(check, delay);
  if (history.save()) status(needsCheck ? "Reading…" : count());
  else status("This tab has no room to keep the essay, so a reload would lose it.", true);
}

function step(draft) {
  history.step(draft);
  [open, lastInput] = [null, null];
  changed();
}

function count() {
  const { advice, summary, text } = history.draft;
  if (!summary || !text.trim()) return "";
  const places = advice.length ? `${advice.length} ${advice.length > 1 ? "places" : "place"} to look at` : "No advice";
  return `${places}, at the level “${summary.eagerness}”.`;
}

async function check() {
  request.abort();
  clearTimeout(timer);
  const { signal } = (request = new AbortController());
  const [draft, eagerness] = [history.draft, level.value];
  status("Reading…");
  try {
    const answer = await post("suggest", essayRequest(draft, eagerness), { signal, characters: draft.text.length });
    if (signal.aborted) return;
    history.draft = withAnswer(draft, { ...answer, eagerness });
    changed();
  } catch (error) {
    if (!signal.aborted) status(error.message, true);
  }
}

async function attempt(doing, work) {
  status(doing);
  try {
    status((await work()) ?? "Reading…");
  } catch (error) {
    status(error.message, true);
  }
}

function load(files) {
  if (files.length > 1) return status("Open one file at a time; `dance suggest` takes a whole class.", true);
  if (!files.length) return;
  attempt("Opening…", async () => {
    step(await openFile(files[0]));
    check();
  });
}

function travel(direction) {
  history.go(direction);
  lastInput = null;
  changed(PAUSE_MILLISECONDS);
}

async function copy() {
  const text = fullText(history.draft);
  // The older way also works where the page is not served from this machine.
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const copied = await (navigator.clipboard?.writeText(text) ?? Promise.reject())
    .then(() => true, () => document.execCommand("copy"));
  document.oncopy = null;
  status(copied ? "Copied." : "The browser refused; select the text and copy it.", !copied);
}

let pastedCrlf = false;
area.addEventListener("paste", (event) => (pastedCrlf = event.clipboardData.getData("text/plain").includes("\r\n")));

// A step of undo is a word, or what was typed or deleted without a pause or a jump.
area.oninput = ({ inputType = "", data, timeStamp }) => {
  const caret = area.selectionEnd;
  const draft = typed(history.draft, area.value, caret);
  const goesOn = lastInput?.inputType === inputType && /Text|deleteContent/.test(inputType) && !/\s/.test(data ?? "")
    && timeStamp - lastInput.timeStamp < PAUSE_MILLISECONDS && Math.abs(caret - lastInput.caret) <= 2;
  const next = { ...draft, crlf: draft.crlf || pastedCrlf };
  if (goesOn) history.draft = next;
  else history.step(next);
  [lastInput, pastedCrlf] = [{ inputType, timeStamp, caret }, false];
  changed(PAUSE_MILLISECONDS);
};
area.onbeforeinput = (event) => {
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  travel(event.inputType === "historyUndo" ? -1 : 1);
};
area.onclick = () => {
  const mark = area.selectionStart === area.selectionEnd && markAt(area.selectionStart);
  if (!mark) return;
  open = mark.piece;
  render();
  document.querySelector("#advice .open").scrollIntoView({ block: "nearest" });
};
document.addEventListener("keydown", (event) => {
  if (byId("essay-view").hidden) return;
  const [key, isCommand] = [event.key.toLowerCase(), (event.ctrlKey || event.metaKey) && !event.altKey];
  if (key === "escape") actions.open(null);
  else if (isCommand && key === "enter") check();
  else if (isCommand && (key === "z" || key === "y")) travel(key === "y" || event.shiftKey ? 1 : -1);
  else return;
  event.preventDefault();
});
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // Or the browser would leave the page for the file.
    if (name === "drop") {
      byId("essay-tab").click();
      load([...event.dataTransfer.files]);
    }
  });
}
byId("file").onchange = ({ target }) => {
  load([...target.files]);
  target.value = "";
};
byId("open").onclick = () => byId("file").click();
byId("check").onclick = check;
byId("undo").onclick = () => travel(-1);
byId("redo").onclick = () => travel(1);
byId("copy").onclick = copy;
byId("save-text").onclick = () => status(saveText(history.draft));
byId("save-comments").onclick = () => attempt("Writing…", () => saveComments(history.draft, level.value));
byId("clear").onclick = () => {
  if (!confirm("Clear the essay and your choices from this tab? This cannot be undone.")) return;
  history.clear();
  forgetFiles();
  changed();
  forget("drafts");
};
level.onchange = () => {
  keep("eagerness", level.value);
  if (history.draft.summary || byId("essay-status").textContent === "Reading…") check();
};

level.value = kept("eagerness") ?? level.value;
changed();
