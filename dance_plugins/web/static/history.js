const MOST_STEPS = 1000;
const MOST_STORED_STEPS = 50;
const STORED_CHARACTERS = 300_000;

// One essay, as its drafts for undo and redo.
export class Essay {
  error = null; // Why the present draft could not be checked.
  file = null; // The Word file in Base64, once it has been read.

  constructor({ id, drafts, at = 0, done = false }) {
    Object.assign(this, { id, drafts, at, done });
  }

  get draft() {
    return this.drafts[this.at];
  }

  // Changes the present draft, with no step to undo.
  set draft(draft) {
    this.drafts[this.at] = draft;
  }

  get isBlank() {
    return !this.draft.text.trim();
  }

  step(draft) {
    this.drafts = [...this.drafts.slice(Math.max(0, this.at - MOST_STEPS), this.at + 1), draft];
    this.at = this.drafts.length - 1;
  }

  can(direction) {
    return this.drafts[this.at + direction] !== undefined;
  }

  go(direction) {
    if (this.can(direction)) this.at += direction;
  }

  // What survives a reload: the present draft and those near it.
  record() {
    const reach = Math.min(MOST_STORED_STEPS, Math.floor(STORED_CHARACTERS / (2 * this.draft.text.length + 1)));
    const from = Math.max(0, this.at - reach);
    return { id: this.id, done: this.done, drafts: this.drafts.slice(from, this.at + reach + 1), at: this.at - from };
  }
}
