// A draft never changes: each step makes a new one, for undo. Its offsets count UTF-16 units.
// `settled` holds the places that the writer has dismissed or accepted, which get no more advice.
// `protected` holds the headings, links and quotations of a Word file, which plain text cannot show.

export function newDraft(text = "", more = {}) {
  const draft = { advice: [], settled: [], protected: [], markdown: false, name: "essay.txt", summary: null };
  return { ...draft, ...more, text: text.replace(/\r\n?/g, "\n"), crlf: text.includes("\r\n") };
}

export const fullText = ({ text, crlf }) => (crlf ? text.replaceAll("\n", "\r\n") : text);

// The server's offsets count code points.
export function offsets(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  const points = new Map(units.map((unit, point) => [unit, point]));
  return {
    toUnits: (span) => ({ ...span, start: units[span.start], end: units[span.end] }),
    toPoints: ({ start, end }) => [start, end].map((unit) => points.get(unit) ?? points.get(unit - 1)),
  };
}

export function withAnswer(draft, { advice, ...summary }) {
  const { toUnits } = offsets(draft.text);
  const inUnits = advice.map((piece) => ({
    ...toUnits(piece),
    suggestions: piece.suggestions.map((each) => ({ ...each, edit: toUnits(each.edit) })),
  }));
  return withoutSettled({ ...draft, advice: inUnits, summary });
}

function withoutSettled(draft) {
  const covers = (place, piece) =>
    place.rule ? place.rule === piece.rule && place.start === piece.start
      : place.start <= piece.start && piece.start < place.end;
  return { ...draft, advice: draft.advice.filter((piece) => !draft.settled.some((place) => covers(place, piece))) };
}

export function dismiss(draft, { start, end, rule, sentence, observed }) {
  return withoutSettled({ ...draft, settled: [...draft.settled, { start, end, rule, sentence, observed }] });
}

export function accept(draft, piece, edit) {
  const next = edited({ ...draft, advice: draft.advice.filter((other) => other !== piece) }, edit);
  return { ...next, settled: [...next.settled, { start: edit.start, end: edit.start + edit.text.length }] };
}

// The draft with new text from the keyboard, whose change ends at `caret`.
export function typed(draft, text, caret) {
  const old = draft.text;
  let tail = 0;
  while (tail < Math.min(old.length, text.length - caret) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  let start = 0;
  while (start < Math.min(old.length, text.length) - tail && old[start] === text[start]) start++;
  return edited(draft, { start, end: old.length - tail, text: text.slice(start, text.length - tail) });
}

// Whatever lies apart from an edit moves with the text, and whatever it touches is dropped.
function edited(draft, edit) {
  const growth = edit.text.length - (edit.end - edit.start);
  const isApart = ({ start, end }) => start >= edit.end || (end <= edit.start && start < edit.start);
  const move = (span) => (span.start >= edit.end ? { ...span, start: span.start + growth, end: span.end + growth } : span);
  const stretch = (span) =>
    isApart(span) ? move(span) : { start: Math.min(span.start, edit.start), end: Math.max(span.end, edit.end) + growth };
  const isReplaced = ({ start, end }) => edit.start <= start && end <= edit.end;
  return {
    ...draft,
    text: draft.text.slice(0, edit.start) + edit.text + draft.text.slice(edit.end),
    advice: draft.advice
      .filter((piece) => isApart(piece) && piece.suggestions.every((each) => isApart(each.edit)))
      .map((piece) => ({ ...move(piece), suggestions: piece.suggestions.map((each) => ({ ...each, edit: move(each.edit) })) })),
    settled: draft.settled.filter(isApart).map(move),
    protected: draft.protected.filter((span) => !isReplaced(span)).map(stretch),
    summary: draft.summary && { ...draft.summary, isStale: true },
  };
}
