// Opening files and folders, from the dialogs or by dropping them.
import { byId, closeProblems, post, report } from "./common.js";
import { newDraft, offsets } from "./draft.js";
import { add, announce, essays, select } from "./essays.js";

const MOST_BYTES = 10_000_000;
const MOST_ESSAYS = 500;
// Hidden files, the lock files of Word, and what Windows and macOS leave in folders.
const CLUTTER = /(^|\/)(\.|~\$|__MACOSX|Thumbs\.db$|desktop\.ini$)/i;
export let unopened = 0;
let generation = 0;

export const stopOpening = () => generation++;

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("the file cannot be read"));
    reader.readAsDataURL(file);
  });
}

async function read(name, file) {
  if (file.size > MOST_BYTES) throw new Error("the file has over 10 MB; `dance suggest` takes any size");
  const content = await base64(file);
  const answer = await post("open", { name, content });
  const { toUnits } = offsets(answer.text);
  const spans = answer.protected.map(([start, end]) => toUnits({ start, end }));
  const source = [name, file.size, file.lastModified].join("|");
  const more = { name, source, markdown: answer.markdown, isWord: answer.is_word, protected: spans, wantsAdvice: true };
  return [newDraft(answer.text, more), answer.is_word ? content : null];
}

// `files` are pairs of a name and a file. The first is shown as soon as it has been read.
async function open(files) {
  closeProblems();
  files = files.filter(([name]) => !CLUTTER.test(name)).sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true }));
  if (!files.length) return report("There are no essays in that folder.");
  if (essays.length + files.length > MOST_ESSAYS) return report(`The page holds up to ${MOST_ESSAYS} essays; \`dance suggest\` takes any number.`);
  const started = generation;
  let first;
  unopened += files.length;
  announce();
  for (const [name, file] of files) {
    const opened = started === generation && await read(name, file).catch((error) => {
      report(error.message.startsWith(name) ? error.message : `${name}: ${error.message}`);
    });
    unopened--;
    // A file that is open already keeps the work that has been done on it.
    const essay = opened && started === generation
      && (essays.find(({ draft }) => draft.source === opened[0].source) ?? add(...opened));
    if (essay && !first) select((first = essay));
    else announce();
  }
}

async function filesUnder(entry, name) {
  if (entry.isFile) return [[name, await new Promise((...settle) => entry.file(...settle))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const child of batch) found.push(...(await filesUnder(child, name ? `${name}/${child.name}` : child.name)));
  }
  return found;
}

function dropped({ items }) {
  const files = [...items].filter(({ kind }) => kind === "file");
  return Promise.all(files.map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry, files.length > 1 ? entry.name : "");
    return [[item.getAsFile().name, item.getAsFile()]];
  }));
}

for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // Otherwise the browser would leave the page for the file.
    if (name !== "drop") return;
    byId("essay-tab").click();
    dropped(event.dataTransfer).then((lists) => open(lists.flat()), () => report("That folder cannot be read."));
  });
}
for (const [button, input] of [["open", "file"], ["open-folder", "folder"]]) {
  byId(button).onclick = () => byId(input).click();
  byId(input).onchange = ({ target }) => {
    open([...target.files].map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name, file]));
    target.value = "";
  };
}
