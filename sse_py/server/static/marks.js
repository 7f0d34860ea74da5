"use strict";

const RETRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10000;

// People's scores. One rule holds: what is shown as saved is what the server says that it stores.
class Marks {
  // By recording and aspect. Only the server's answers change `stored`.
  stored = {};
  // The changes that it has not confirmed. A null withdraws a score.
  unsaved = new Map();
  fault = null;
  #exchanges = Promise.resolve();
  #waiting = 0;
  #retry;

  constructor(onChange) {
    this.onChange = onChange;
  }

  // Whether the server has been heard since the last change or question.
  get isSettled() {
    return !this.#waiting && !this.fault;
  }

  get(key, aspect) {
    const score = { ...this.stored[key], ...this.unsaved.get(key) }[aspect];
    return typeof score === "number" ? score : null;
  }

  set(key, aspect, score) {
    this.unsaved.set(key, { ...this.unsaved.get(key), [aspect]: score });
    this.sync();
  }

  // One exchange at a time, so that a later score is never overtaken by an earlier one.
  sync() {
    clearTimeout(this.#retry);
    this.#waiting += 1;
    this.#exchanges = this.#exchanges.then(async () => {
      // Where more are waiting, the last does the work of all.
      if (this.#waiting === 1) this.fault = await this.#exchange().then(() => null, (error) => error.message);
      this.#waiting -= 1;
      if (this.fault && !this.#waiting && this.unsaved.size) {
        this.#retry = setTimeout(() => this.sync(), RETRY_MILLISECONDS);
      }
      this.onChange();
    });
    this.onChange();
    return this.#exchanges;
  }

  async #exchange() {
    const sent = [...this.unsaved];
    const request = { method: "PATCH", headers: { "Content-Type": "application/json" }, keepalive: true };
    for (const [key, scores] of sent) {
      const body = JSON.stringify(scores);
      await call(`v1/review/recordings/${key}/scores`, { ...request, body, patience: PATIENCE_MILLISECONDS });
    }
    this.stored = await (await call("v1/review/scores", { patience: PATIENCE_MILLISECONDS })).json();
    for (const [key, scores] of sent) if (this.unsaved.get(key) === scores) this.unsaved.delete(key);
  }
}
