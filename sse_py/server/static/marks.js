"use strict";

const RETRY_MILLISECONDS = 2000;

// People's scores and marks. One rule holds: what is shown as saved is what the server says that it stores.
class Marks {
  // By recording and item. Only the server's answers change `stored`.
  stored = {};
  // The changes that it has not confirmed. A null withdraws a mark.
  unsaved = new Map();
  fault = null;
  #exchanges = Promise.resolve();
  #waiting = 0;
  #retry;
  #wasRead = false;
  // Why the server would not have a change. It is the fault until the next one is made.
  #refusal = null;

  // `addressOf` a recording is where its changes go, and `load` gets all that is stored.
  constructor({ onChange, addressOf, load }) {
    Object.assign(this, { onChange, addressOf, load });
    // Another tab, or another person, may have changed one.
    window.addEventListener("focus", () => this.#wasRead && this.sync());
    guardUnsaved(() => this.unsaved.size);
  }

  // Whether the server has been heard since the last change or question.
  get isSettled() {
    return !this.#waiting && !this.fault;
  }

  get(key, item) {
    const own = { ...this.stored[key], ...this.unsaved.get(key) };
    return Object.hasOwn(own, item) ? own[item] : null;
  }

  set(key, item, value) {
    this.#refusal = null;
    this.unsaved.set(key, { ...this.unsaved.get(key), [item]: value });
    this.sync();
  }

  // One exchange at a time, so that a later score is never overtaken by an earlier one.
  sync() {
    clearTimeout(this.#retry);
    this.#waiting += 1;
    this.#exchanges = this.#exchanges.then(async () => {
      // Where more are waiting, the last does the work of all.
      if (this.#waiting === 1) this.fault = await this.#exchange().then(() => this.#refusal, (error) => error.message);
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
    const patience = PATIENCE_MILLISECONDS;
    for (const [key, changes] of sent) {
      // Each alone, so that one that is refused holds up no other.
      for (const [item, value] of Object.entries(changes)) {
        await send("PATCH", this.addressOf(key), { [item]: value }, { keepalive: true, patience }).catch((error) => {
          if (!isRefusal(error) || error.status === 401) throw error;
          this.#refusal = `A change was not saved. ${error.message}`;
        });
      }
    }
    this.stored = await this.load({ patience });
    this.#wasRead = true;
    for (const [key, changes] of sent) if (this.unsaved.get(key) === changes) this.unsaved.delete(key);
  }
}

// Who is marking, where a page asks. The browser remembers it.
const markerBox = byId("marker");
if (markerBox) {
  markerBox.value = localStorage.getItem("marker") ?? "";
  markerBox.oninput = () => localStorage.setItem("marker", markerBox.value);
}

function markerQuery(others = {}) {
  const by = markerBox?.value.trim();
  return `?${new URLSearchParams({ ...others, ...(by && { by }) })}`;
}
