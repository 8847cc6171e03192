import { forget, keep, kept } from "./common.js";
import { newDraft } from "./draft.js";

const MOST_STEPS = 1000;
const KEPT_CHARACTERS = 300_000;

// The drafts, for undo and redo. The present one and those near it survive a reload.
export class History {
  constructor() {
    Object.assign(this, kept("drafts") ?? { drafts: [newDraft()], at: 0 });
  }

  get draft() {
    return this.drafts[this.at];
  }

  // Changes the present draft, with no step to undo.
  set draft(draft) {
    this.drafts[this.at] = draft;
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

  save() {
    const reach = Math.min(50, Math.floor(KEPT_CHARACTERS / (2 * this.draft.text.length + 1)));
    const from = Math.max(0, this.at - reach);
    const near = { drafts: this.drafts.slice(from, this.at + reach + 1), at: this.at - from };
    return keep("drafts", near) || keep("drafts", { drafts: [this.draft], at: 0 });
  }

  clear() {
    Object.assign(this, { drafts: [newDraft()], at: 0 });
    forget("drafts");
  }
}
