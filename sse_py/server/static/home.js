"use strict";

const MAX_SECONDS = 595;
// The scorer learnt from unprocessed speech.
const MICROPHONE = { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } };
const MAX_BYTES = 200e6;
const ADVICE = {
  off_prompt: "Check that the sentence above is the one that you read, then choose “Score it again”.",
  no_speech: "Move closer to the microphone, and record again.",
};

let recorder = null;
let isOpeningMicrophone = false;
let lastTake = null;
// The one request whose answer may be shown.
let scoring = null;
// The name and the sentence of the result on the page.
let shown = null;

const sentence = () => byId("text").value.trim();

function showState() {
  const waiting = isOpeningMicrophone ? "Waiting for the microphone…" : "";
  byId("progress").textContent = recorder ? "Recording…" : scoring ? `Scoring ${scoring.name}…` : waiting;
  byId("record").textContent = recorder ? "■ Stop and score" : "● Record";
  byId("cancel").hidden = !scoring;
  byId("again").hidden = !lastTake || Boolean(scoring || recorder);
  const isOutdated = shown && shown.text !== sentence();
  byId("subject").textContent = shown ? `The result for ${shown.name}` : "";
  byId("advice").textContent = isOutdated
    ? "These scores are from before you changed the sentence. Record again, or choose “Score it again”."
    : (ADVICE[shown?.status] ?? "");
}

function startOver() {
  scoring?.abort();
  scoring = shown = null;
  byId("fault").textContent = "";
  clearFeedback();
  showState();
}

// A copy in memory, since the file may be moved before it is scored again.
async function copyOf(file) {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over the limit of ${MAX_BYTES / 1e6} MB.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. It may have been moved, so choose it again.`);
  });
  return new File([bytes], file.name);
}

async function score(file) {
  if (!file) return;
  if (recorder) {
    byId("fault").textContent = `Stop the recording first, then choose ${file.name} again.`;
    return;
  }
  startOver();
  const own = (scoring = Object.assign(new AbortController(), { name: file.name }));
  const text = sentence();
  showState();
  try {
    const take = await copyOf(file);
    if (scoring !== own) return;
    lastTake = take;
    const body = new FormData();
    body.append("text", text);
    body.append("audio", take);
    const playable = await (await call("v1/feedback", { method: "POST", body, signal: own.signal })).json();
    if (scoring !== own) return;
    shown = { name: file.name, text, status: playable.assessment.status };
    showPlayable(playable);
    byId("feedback").focus({ preventScroll: true });
  } catch (error) {
    if (scoring !== own) return;
    byId("fault").textContent = error.message;
  }
  scoring = null;
  showState();
  if (shown) byId("subject").scrollIntoView();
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
    score(new File(parts, "your recording"));
  };
  recorder.start();
}

function fitTextBox() {
  const box = byId("text");
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

byId("text").oninput = () => {
  fitTextBox();
  showState();
};
window.addEventListener("resize", fitTextBox);
window.addEventListener("pageshow", fitTextBox);
byId("record").onclick = async () => {
  if (recorder) return recorder.stop();
  if (isOpeningMicrophone) return;
  isOpeningMicrophone = true;
  startOver();
  await attempt(record);
  isOpeningMicrophone = false;
  showState();
};
byId("cancel").onclick = () => {
  startOver();
  byId("again").focus();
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
