// One essay under review, and the reader's choices.
//
// The server sends the text already cut at the edits. Offsets only travel back to it, since they
// count code points and JavaScript's strings do not.

import { encoded, post } from "./api.js";
import { Problem, asProblem } from "./page.js";

export class Essay {
  between = [];
  edits = [];
  /** By offset, so that they outlast a change of amount: { text, retrieved, dropped }. */
  choices = new Map();
  /** The amount that `edits` or `problem` answers. */
  amount = null;
  problem = null;
  unsaved = false;

  /** Give `text` for a pasted essay, or `file`. */
  constructor({ text, file }) {
    Object.assign(this, { text, file, name: file?.name });
  }

  async polish(amount) {
    try {
      if (this.file) this.data ??= await encoded(this.file);
      const { name, text, data } = this;
      const answer = await (await post("review", { name, text, data, amount })).json();
      Object.assign(this, { between: answer.between, edits: answer.edits, problem: null });
    } catch (error) {
      const problem = asProblem(error);
      const unreadable = this.file && problem.key === "refused";
      this.problem = unreadable ? new Problem("unreadable", problem.reason) : problem;
    }
    this.amount = amount;
  }

  choice(edit) {
    return this.choices.get(edit.offset) ?? edit.suggested[0];
  }

  choose(edit, change) {
    this.choices.set(edit.offset, { ...this.choice(edit), dropped: false, ...change });
    this.unsaved = true;
  }

  get kept() {
    return this.edits
      .filter((edit) => !this.choice(edit).dropped)
      .map((edit) => ({ offset: edit.offset, text: this.choice(edit).text }));
  }

  get result() {
    const inserted = this.edits
      .map((edit) => this.choice(edit))
      .map((c) => (c.dropped ? "" : c.text));
    return this.between.map((text, number) => text + (inserted[number] ?? "")).join("");
  }
}
