// A draft never changes: each step makes a new one, for undo. Its offsets count UTF-16 units.
// `settled` holds the places that have been dismissed or accepted, which get no more advice.
// `reworded` holds the messages that the teacher has edited, and `accepted` the rule of each accepted piece.
// `protected` holds the headings, links and quotations of a file, which plain text cannot show.
// `isWord` says whether the text is still that of the essay's Word file.

// An edit that replaces this share of the text brings in another essay.
const ANOTHER_ESSAY = 0.8;

export function newDraft(text = "", more = {}) {
  const lists = { advice: [], settled: [], reworded: [], accepted: [], protected: [] };
  const draft = { ...lists, name: "essay.txt", markdown: false, isWord: false, wantsAdvice: false, summary: null };
  return { ...draft, ...more, text: text.replace(/\r\n?/g, "\n"), crlf: text.includes("\r\n") };
}

export const fullText = ({ text, crlf }) => (crlf ? text.replaceAll("\n", "\r\n") : text);

// The server's offsets count code points. A draft has one unit for "\r\n".
export function offsets(text) {
  const units = [0];
  let previous;
  for (const character of text) {
    units.push(units.at(-1) + (previous === "\r" && character === "\n" ? 0 : character.length));
    previous = character;
  }
  const points = new Map(units.map((unit, point) => [unit, point]));
  return {
    toUnits: (span) => ({ ...span, start: units[span.start], end: units[span.end] }),
    toPoints: ({ start, end }) => [start, end].map((unit) => points.get(unit) ?? points.get(unit - 1)),
  };
}

export const essayRequest = ({ text, markdown, protected: spans }) =>
  ({ text, markdown, protected: spans.map(offsets(text).toPoints) });

export const isSame = (first, second) => first?.rule === second?.rule && first?.start === second?.start;

export function withAnswer(draft, { advice, ...summary }) {
  const { toUnits } = offsets(draft.text);
  const inUnits = advice.map((piece) => ({
    ...toUnits(piece),
    suggestions: piece.suggestions.map((each) => ({ ...each, edit: toUnits(each.edit) })),
  }));
  return withChoices({ ...draft, advice: inUnits, summary });
}

function withChoices(draft) {
  const covers = (place, piece) => (place.rule ? isSame(place, piece) : place.start <= piece.start && piece.start < place.end);
  const advice = draft.advice
    .filter((piece) => !draft.settled.some((place) => covers(place, piece)))
    .map((piece) => ({ ...piece, message: (draft.reworded.findLast((each) => isSame(each, piece)) ?? piece).message }));
  return { ...draft, advice };
}

export const dismiss = (draft, { start, end, rule }) =>
  withChoices({ ...draft, settled: [...draft.settled, { start, end, rule }] });

export const reword = (draft, { start, end, rule }, message) =>
  withChoices({ ...draft, reworded: [...draft.reworded, { start, end, rule, message }] });

export function accept(draft, piece, edit) {
  const next = edited({ ...draft, advice: draft.advice.filter((other) => !isSame(other, piece)) }, edit);
  const place = { start: edit.start, end: edit.start + edit.text.length };
  return { ...next, settled: [...next.settled, place], accepted: [...next.accepted, piece.rule] };
}

// The draft with new text from the keyboard. The change ends at `caret`, and replaced `selection` if there was one.
export function typed(draft, text, caret, selection, freeName) {
  const old = draft.text;
  const [mostHead, mostTail] = selection ? [selection.start, old.length - selection.end] : [Infinity, Infinity];
  let [start, tail] = [0, 0];
  while (tail < Math.min(old.length, text.length - caret, mostTail) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (start < Math.min(old.length - tail, text.length - tail, mostHead) && old[start] === text[start]) start++;
  const edit = { start, end: old.length - tail, text: text.slice(start, text.length - tail) };
  if (!old.trim() || edit.end - start < ANOTHER_ESSAY * old.trim().length) return edited(draft, edit);
  return newDraft(text, { name: freeName(newDraft().name), wantsAdvice: draft.wantsAdvice });
}

// Whatever lies apart from an edit moves with the text, and whatever it touches is dropped.
function edited(draft, edit) {
  const growth = edit.text.length - (edit.end - edit.start);
  const isApart = ({ start, end }) => start >= edit.end || (end <= edit.start && start < edit.start);
  const move = (span) => (span.start >= edit.end ? { ...span, start: span.start + growth, end: span.end + growth } : span);
  // A protected span takes in what is typed within it. Of any other edit, it keeps its own remains.
  const remains = (span) => {
    if (isApart(span)) return [move(span)];
    if (span.start < edit.start && edit.end <= span.end && !edit.text.includes("\n")) return [{ ...span, end: span.end + growth }];
    const parts = [{ start: span.start, end: edit.start }, { start: edit.end + growth, end: span.end + growth }];
    return parts.filter(({ start, end }) => start < end);
  };
  return {
    ...draft,
    text: draft.text.slice(0, edit.start) + edit.text + draft.text.slice(edit.end),
    advice: draft.advice
      .filter((piece) => isApart(piece) && piece.suggestions.every((each) => isApart(each.edit)))
      .map((piece) => ({ ...move(piece), suggestions: piece.suggestions.map((each) => ({ ...each, edit: move(each.edit) })) })),
    settled: draft.settled.filter(isApart).map(move),
    reworded: draft.reworded.filter(isApart).map(move),
    protected: draft.protected.flatMap(remains),
    summary: draft.summary && { ...draft.summary, isStale: true },
  };
}
