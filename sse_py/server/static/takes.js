"use strict";

// The ways that a recording comes in: a microphone, a drop, or a chosen file.

const MAX_SECONDS = 595;
// The second half of a double click must neither end a take nor begin another.
const DOUBLE_CLICK_MILLISECONDS = 500;
const MAX_BYTES = 200e6;
// The scorer learnt from unprocessed speech.
const UNPROCESSED = { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } };

// A page may have several, of which one records at a time. `state` is null, "opening" or "recording".
class Microphone {
  static inUse = null;
  static #freed = null;
  state = null;
  #recorder;
  #changedAt = -Infinity;

  constructor({ onChange, onTake, onStart = () => {}, seconds = MAX_SECONDS }) {
    Object.assign(this, { onChange, onTake, onStart, seconds });
  }

  get #hasJustChanged() {
    return performance.now() - this.#changedAt < DOUBLE_CLICK_MILLISECONDS;
  }

  async start() {
    if (Microphone.inUse) throw Object.assign(new Error("Stop the other recording first."), { until: Microphone.#freed.promise });
    if (this.#hasJustChanged) return;
    this.onStart();
    if (!navigator.mediaDevices) {
      throw new Error("Browsers allow the microphone only on localhost or over HTTPS. Choose a file instead.");
    }
    Microphone.#freed = Promise.withResolvers();
    this.#become("opening");
    const stream = await navigator.mediaDevices.getUserMedia(UNPROCESSED).catch((error) => {
      this.#become(null);
      throw new Error(`The microphone cannot be used (${error.message}). Allow it, or choose a file.`);
    });
    const parts = [];
    const limit = setTimeout(() => this.stop(), 1000 * this.seconds);
    this.#recorder = new MediaRecorder(stream);
    this.#recorder.ondataavailable = (event) => parts.push(event.data);
    this.#recorder.onstop = () => {
      clearTimeout(limit);
      for (const track of stream.getTracks()) track.stop();
      this.#become(null);
      this.onTake(new Blob(parts, { type: parts[0]?.type }));
    };
    this.#recorder.start();
    this.#changedAt = performance.now();
    this.#become("recording");
  }

  stop() {
    if (this.state !== "recording" || this.#hasJustChanged) return;
    this.#changedAt = performance.now();
    this.#recorder.stop();
  }

  #become(state) {
    this.state = state;
    Microphone.inUse = state && this;
    if (!state) Microphone.#freed.resolve();
    this.onChange();
  }
}

// Calls `onDrop` with what is dropped anywhere on the page, and with the element that it fell on.
function acceptDrops(onDrop) {
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer, event.target);
  };
}

function chooseWith(button, input, onChosen) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) onChosen(files);
  };
}
