"use strict";

const MAX_SECONDS = 595;
// The scorer learnt from unprocessed speech.
const MICROPHONE = { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } };

let recorder = null;
let lastTake = null;
let isBusy = false;

async function whileBusy(message, action) {
  const setBusy = (busy) => {
    isBusy = busy;
    byId("progress").textContent = busy ? message : "";
    for (const id of ["record", "choose", "again"]) byId(id).ariaDisabled = busy;
  };
  setBusy(true);
  await attempt(action);
  setBusy(false);
}

function score(file) {
  if (isBusy || recorder || !file) return;
  lastTake = file;
  byId("again").hidden = false;
  byId("feedback").replaceChildren();
  whileBusy("Scoring…", async () => {
    const body = new FormData();
    body.append("text", byId("text").value.trim());
    body.append("audio", file);
    showPlayable(await (await call("v1/feedback", { method: "POST", body })).json());
    byId("feedback").focus();
  });
}

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers allow the microphone only on localhost or over HTTPS. Choose a file instead.");
  }
  return navigator.mediaDevices.getUserMedia(MICROPHONE).catch((error) => {
    throw new Error(`The microphone cannot be used (${error.message}). Allow it, or choose a file.`);
  });
}

async function record() {
  const stream = await openMicrophone();
  const parts = [];
  recorder = new MediaRecorder(stream);
  const limit = setTimeout(() => recorder.stop(), 1000 * MAX_SECONDS);
  recorder.ondataavailable = (event) => parts.push(event.data);
  recorder.onstop = () => {
    clearTimeout(limit);
    for (const track of stream.getTracks()) track.stop();
    recorder = null;
    byId("record").textContent = "● Record";
    score(new File(parts, "recording"));
  };
  recorder.start();
  byId("feedback").querySelector("audio")?.pause();
  byId("record").textContent = "■ Stop and score";
}

byId("record").onclick = async () => {
  if (recorder) return recorder.stop();
  if (!isBusy) await whileBusy("Waiting for the microphone…", record);
  if (recorder) byId("progress").textContent = "Recording…";
};
byId("choose").onclick = () => byId("file").click();
byId("again").onclick = () => score(lastTake);
byId("file").onchange = ({ target }) => {
  score(target.files[0]);
  target.value = "";
};
document.ondragover = document.ondragleave = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop") score(event.dataTransfer.files[0]);
};
