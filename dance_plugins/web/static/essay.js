// The editor of the open essay.
import { cancel, check, checkTheOthers, isChecking, isDue } from "./checking.js";
import { byId, plural, say } from "./common.js";
import { accept, dismiss, fullText, isSame, reword, typed } from "./draft.js";
import { changed, current, freeName, watch } from "./essays.js";
import { unopened } from "./opening.js";
import { drawMarks, drawPanel, markAt, showOpen } from "./panel.js";
import { saveComments, saveText } from "./saving.js";

const PAUSE_MILLISECONDS = 1000;
const area = byId("essay");
let shown = {}; // The essay and the draft on view.
let open = null; // The piece of advice whose choices are shown.
let notice = null; // What has just been done with the draft on view.
let timer = null;
let lastInput = null;
let selection = null;

const actions = {
  open(piece) {
    open = piece;
    draw();
    showOpen();
  },
  accept: (piece, edit) => step(accept(current.draft, piece, edit)),
  dismiss: (piece) => step(dismiss(current.draft, piece)),
  reword: (piece, message) => step(reword(current.draft, piece, message), piece),
};

function draw() {
  const { draft } = current;
  open = draft.advice.find((piece) => isSame(piece, open)) ?? null;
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
  byId("undo").disabled = !current.can(-1);
  byId("redo").disabled = !current.can(1);
  for (const id of ["copy", "save-text", "save-comments"]) byId(id).disabled = current.isBlank;
}

function status() {
  const { advice, summary } = current.draft;
  if (notice) return notice;
  if (current.error) return [current.error, true];
  if (isChecking(current) || isDue(current)) return ["Reading…"];
  if (!summary || current.isBlank) return [unopened ? "Opening…" : ""];
  const places = advice.length ? `${plural(advice.length, "place")} to look at` : "No advice";
  const skipped = summary.notes.length ? ` ${plural(summary.notes.length, "passage")} could not be checked.` : "";
  const others = unopened ? ` Opening ${plural(unopened, "more file")}…` : "";
  return [`${places}, at the level “${summary.eagerness}”.${skipped}${others}`];
}

function notify(...message) {
  notice = message;
  say("essay-status", ...status());
}

watch(() => {
  if (shown.essay !== current) {
    clearTimeout(timer);
    [open, lastInput, timer, area.value] = [null, null, null, ""];
    byId("paper").scrollTop = byId("panel").scrollTop = 0;
  }
  // The checks of other essays leave this view, and any work in it, untouched.
  if (shown.essay !== current || shown.draft !== current.draft) {
    [shown, notice] = [{ essay: current, draft: current.draft }, null];
    draw();
  }
  say("essay-status", ...status());
  if (timer === null && isDue(current) && !isChecking(current)) check(current);
  checkTheOthers();
});

// After a change to the draft. While the user types, the next check waits for a pause.
function edited(waits) {
  cancel(current);
  clearTimeout(timer);
  timer = !waits ? null : setTimeout(() => {
    timer = null;
    if (isDue(current) && !isChecking(current)) check(current);
  }, PAUSE_MILLISECONDS);
  changed(current);
}

function step(draft, stillOpen = null) {
  current.step(draft);
  [open, lastInput] = [stillOpen, null];
  edited(false);
}

function travel(direction) {
  current.go(direction);
  lastInput = null;
  edited(true);
}

async function copy() {
  const text = fullText(current.draft);
  // The older way also works where the page is not served from this machine.
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const copied = await (navigator.clipboard?.writeText(text) ?? Promise.reject())
    .then(() => true, () => document.execCommand("copy"));
  document.oncopy = null;
  notify(copied ? "Copied." : "The browser refused; select the text and copy it.", !copied);
}

let pastedCrlf = false;
area.addEventListener("paste", (event) => (pastedCrlf = event.clipboardData.getData("text/plain").includes("\r\n")));

area.onbeforeinput = (event) => {
  const { selectionStart: start, selectionEnd: end } = area;
  selection = start < end && !/Dr(ag|op)/.test(event.inputType) ? { start, end } : null;
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  travel(event.inputType === "historyUndo" ? -1 : 1);
};
// A step of undo is a word, or what was typed or deleted without a pause or a jump.
area.oninput = ({ inputType = "", data, timeStamp }) => {
  const caret = area.selectionEnd;
  const draft = typed(current.draft, area.value, caret, selection, (name) => freeName(name, current));
  const goesOn = lastInput?.inputType === inputType && /Text|deleteContent/.test(inputType) && !/\s/.test(data ?? "")
    && timeStamp - lastInput.timeStamp < PAUSE_MILLISECONDS && Math.abs(caret - lastInput.caret) <= 2 && !selection;
  const next = { ...draft, crlf: draft.crlf || pastedCrlf };
  if (goesOn) current.draft = next;
  else current.step(next);
  [lastInput, pastedCrlf, selection] = [{ inputType, timeStamp, caret }, false, null];
  edited(true);
};
area.onclick = () => {
  const mark = area.selectionStart === area.selectionEnd && markAt(area.selectionStart);
  if (!mark) return;
  open = mark.piece;
  draw();
  document.querySelector("#advice .open").scrollIntoView({ block: "nearest" });
};
document.addEventListener("keydown", (event) => {
  if (byId("essay-view").hidden || event.target.matches("#name, .message")) return;
  const [key, isCommand] = [event.key.toLowerCase(), (event.ctrlKey || event.metaKey) && !event.altKey];
  if (key === "escape") actions.open(null);
  else if (isCommand && key === "enter") check(current);
  else if (isCommand && (key === "z" || key === "y")) travel(key === "y" || event.shiftKey ? 1 : -1);
  else return;
  event.preventDefault();
});
byId("check").onclick = () => check(current);
byId("undo").onclick = () => travel(-1);
byId("redo").onclick = () => travel(1);
byId("copy").onclick = copy;
byId("save-text").onclick = () => notify(saveText(current));
byId("save-comments").onclick = () => {
  notify("Writing…");
  saveComments(current).then(notify, (error) => notify(error.message, true));
};
