"use strict";

// The ways that a recording comes in: a microphone, a drop, or a chosen file.

const MAX_SECONDS = 595;
const MAX_BYTES = 200e6;
// The scorer learnt from unprocessed speech.
const UNPROCESSED = { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } };

// A page may have several, of which one records at a time. `state` is null, "opening" or "recording".
class Microphone {
  static inUse = null;
  state = null;
  #recorder;

  constructor({ onChange, onTake, seconds = MAX_SECONDS }) {
    Object.assign(this, { onChange, onTake, seconds });
  }

  async start() {
    if (Microphone.inUse) throw new Error("Stop the other recording first.");
    if (!navigator.mediaDevices) {
      throw new Error("Browsers allow the microphone only on localhost or over HTTPS. Choose a file instead.");
    }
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
    this.#become("recording");
  }

  stop() {
    if (this.state === "recording") this.#recorder.stop();
  }

  #become(state) {
    this.state = state;
    Microphone.inUse = state && this;
    this.onChange();
  }
}

// Calls `onDrop` with what is dropped anywhere on the page.
function acceptDrops(onDrop) {
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer);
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
