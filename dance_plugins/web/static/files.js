// Opening a file, and saving the text or the commented document.
import { element, forget, keep, kept, post } from "./common.js";
import { fullText, newDraft, offsets } from "./draft.js";

const MOST_BYTES = 10_000_000;
// The Word files that have been opened, by their draft's `file`. The last survives a reload, if it fits.
const opened = new Map(kept("file") ?? []);

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

export async function openFile(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} has over 10 MB; \`dance suggest\` takes any size.`);
  const content = await base64(file);
  const answer = await post("open", { name: file.name, content });
  const { toUnits } = offsets(answer.text);
  const more = { name: file.name, markdown: answer.markdown };
  more.protected = answer.protected.map(([start, end]) => toUnits({ start, end }));
  if (content.startsWith("UEsDB")) { // A zip archive.
    more.file = `${file.name} ${Date.now()}`;
    opened.set(more.file, content);
    keep("file", [[more.file, content]]);
  }
  return newDraft(answer.text, more);
}

export function forgetFiles() {
  opened.clear();
  forget("file");
}

export function essayRequest(draft, eagerness) {
  const { toPoints } = offsets(draft.text);
  return { text: draft.text, markdown: draft.markdown, protected: draft.protected.map(toPoints), eagerness };
}

function save(blob, { name }, ending) {
  const href = URL.createObjectURL(blob);
  const download = name.replace(/\.[^.]*$/, "") + ending;
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${download}.`;
}

export const saveText = (draft) =>
  save(new Blob([fullText(draft)], { type: "text/plain" }), draft, `-revised.${draft.markdown ? "md" : "txt"}`);

export async function saveComments(draft, eagerness) {
  const content = opened.get(draft.file);
  if (draft.file && !content) throw new Error(`This tab had no room to keep ${draft.name}. Open it again.`);
  const essay = content ? { file: { name: draft.name, content }, eagerness } : essayRequest(draft, eagerness);
  const dismissed = draft.settled.filter(({ rule }) => rule).map(({ rule, sentence, observed }) => ({ rule, sentence, observed }));
  const blob = await post("comments", { ...essay, title: draft.name, dismissed }, { as: "blob", characters: draft.text.length });
  const saved = save(blob, draft, content ? "-comments.docx" : "-comments.html");
  return content ? `${saved} The comments are on the document as you opened it.` : saved;
}
