// This person's questions: those that are saved, with the unsaved changes laid over them. There may
// be tens of thousands, so a key's work must not grow with their number: they stay in the server's
// flat list, and one becomes a {row, label, purpose, confirmed} only when it is looked at.
"use strict";

const isOpen = (question) => question?.label === null && question.purpose !== "mixed";

class Questions {
  #places = new Map(); // Each saved row's, in the list.
  #changes = new Map();
  #rows = []; // Those that are not split.
  #open = [];

  // `own` has the row, class, purpose and confirmation of each.
  constructor({ own, classes, purposes }) {
    Object.assign(this, { own, classes, purposes });
    for (let at = 0; at < own.length; at += 4) {
      if (this.#places.has(own[at])) continue;
      this.#places.set(own[at], at);
      if (purposes[own[at + 2]] === "mixed") continue;
      this.#rows.push(own[at]);
      if (own[at + 1] < 0) this.#open.push(own[at]);
    }
  }

  saved(row) {
    const at = this.#places.get(row), { own } = this;
    return at === undefined ? undefined : { row, label: this.classes[own[at + 1]]?.name ?? null,
      purpose: this.purposes[own[at + 2]], confirmed: own[at + 3] > 0 };
  }

  layOver(changes) {
    this.#changes.clear();
    for (const change of changes)
      this.#changes.set(change.row, { purpose: "train", ...this.get(change.row), ...change });
  }

  get = (row) => this.#changes.get(row) ?? this.saved(row);
  has = (row) => this.#changes.has(row) || this.#places.has(row);
  #added = () => [...this.#changes.keys()].filter((row) => !this.#places.has(row));
  count = () => this.#rows.length + this.#added().length;
  rows = () => this.#rows.concat(this.#added());
  open = () => [...new Set([...this.#open, ...this.#changes.keys()])].map(this.get).filter(isOpen);
}
