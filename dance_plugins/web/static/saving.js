// Saving an essay or the whole class, with exactly the text and the advice that the page shows.
import { upToDate } from "./checking.js";
import { element, plural, post, report } from "./common.js";
import { essayRequest, fullText, offsets } from "./draft.js";
import { fileOf } from "./essays.js";

function save(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${download}.`;
}

const named = ({ name }, ending) => name.replace(/\.[^./]*$/, "").replaceAll("/", "-") + ending;

async function commentsRequest(essay) {
  await upToDate(essay);
  if (essay.error) throw new Error(essay.error);
  const { draft } = essay;
  const { toPoints } = offsets(draft.text);
  const advice = draft.advice.map((piece) => {
    const [[start, end], { rule, message, sureness }] = [toPoints(piece), piece];
    return { start, end, rule, message, sureness, rewrites: piece.suggestions.map(({ rewrite }) => rewrite) };
  });
  const request = { ...essayRequest(draft), title: draft.name, advice };
  if (!draft.isWord) return request;
  const content = await fileOf(essay);
  if (!content) throw new Error("This browser could not store the Word file. Open it again.");
  return { ...request, text: "", revised: draft.text, file: { name: "essay.docx", content } };
}

export const saveText = ({ draft }) =>
  save(new Blob([fullText(draft)], { type: "text/plain" }), named(draft, `-revised.${draft.markdown ? "md" : "txt"}`));

export async function saveComments(essay) {
  const request = await commentsRequest(essay);
  const blob = await post("comments", request, { as: "blob", characters: essay.draft.text.length });
  const isPage = blob.type.startsWith("text/html");
  if (isPage && request.file) report(`${request.title}: Word cannot track one of the changes, so the essay was saved as a page.`);
  return save(blob, named(essay.draft, isPage ? "-comments.html" : "-comments.docx"));
}

export async function saveClass(essays) {
  const requests = [];
  let characters = 0;
  for (const essay of essays.filter((each) => !each.isBlank)) {
    try {
      const request = await commentsRequest(essay);
      requests.push({ ...request, accepted: essay.draft.accepted, checked: Object.keys(essay.draft.summary.checked) });
      characters += essay.draft.text.length;
    } catch (error) {
      report(`${essay.draft.name} is not in the download: ${error.message}`);
    }
  }
  if (!requests.length) throw new Error("There is no essay to save.");
  const saved = save(await post("class", { essays: requests }, { as: "blob", characters }), "class.zip");
  return `${saved} It has ${plural(requests.length, "essay")} and class.csv.`;
}
