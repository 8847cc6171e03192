// A draft is { text, advice, settled }, and never changes: each step makes a new one, for undo.
// `settled` holds the places that the writer has dismissed or accepted, which get no more advice.
// The server's offsets count code points, and so do these, where JavaScript's count UTF-16 units.

const isSame = (a, b) => a.start === b.start && (a.start === a.end) === (b.start === b.end);

export const newDraft = (text) => ({ text, advice: [], settled: [] });

export function withAdvice(draft, advice) {
  return { ...draft, advice: advice.filter((a) => !draft.settled.some((s) => isSame(a, s))) };
}

export function dismiss(draft, { start, end }) {
  return withAdvice({ ...draft, settled: [...draft.settled, { start, end }] }, draft.advice);
}

export function accept(draft, advice, edit) {
  const characters = [...draft.text];
  const growth = [...edit.text].length - (edit.end - edit.start);
  const isApart = ({ start, end }) => start >= edit.end || (end <= edit.start && start < edit.start);
  const move = (span) =>
    span.start >= edit.end ? { ...span, start: span.start + growth, end: span.end + growth } : span;
  const untouched = (other) => other !== advice && other.suggestions.every((s) => isApart(s.edit));
  const word = edit.start + edit.text.search(/\p{L}/u);
  return {
    text: characters.slice(0, edit.start).join("") + edit.text + characters.slice(edit.end).join(""),
    advice: draft.advice.filter(untouched).map((other) => ({
      ...move(other),
      suggestions: other.suggestions.map((s) => ({ ...s, edit: move(s.edit) })),
    })),
    settled: [
      ...draft.settled.filter(isApart).map(move),
      { start: word, end: advice.kind === "remove" ? word : word + 1 },
    ],
  };
}

// A text area turns every line end into "\n". `earlier` are texts that may have the real ones.
export function restoreLineEnds(value, earlier) {
  const same = earlier.find((text) => text.replace(/\r\n?/g, "\n") === value);
  const allCrlf = earlier.some((text) => text.includes("\r\n") && !/(?<!\r)\n/.test(text));
  return same ?? (allCrlf ? value.replaceAll("\n", "\r\n") : value);
}
