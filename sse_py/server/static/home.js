"use strict";

const ADVICE = {
  off_prompt: "Check that the sentence above is the one that you read, then choose “Score it again”.",
  no_speech: "Move closer to the microphone, and record again.",
};

const microphone = new Microphone({ onStart: startOver, onChange: showState, onTake: (take) => score(new File([take], "your recording")) });
let lastTake = null;
// The one request whose answer may be shown.
let scoring = null;
// The name and the sentence of the result on the page.
let shown = null;

const sentence = () => byId("text").value.trim();

function showState() {
  const isRecording = microphone.state === "recording";
  const waiting = microphone.state ? "Waiting for the microphone…" : "";
  byId("progress").textContent = isRecording ? "Recording…" : scoring ? `Scoring ${scoring.name}…` : waiting;
  byId("record").textContent = isRecording ? "■ Stop and score" : "● Record";
  byId("cancel").hidden = !scoring;
  byId("again").hidden = !lastTake || Boolean(scoring || isRecording);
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
  closeTries();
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
  if (microphone.state === "recording") {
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
    const playable = await posted("v1/feedback", { text, audio: take }, { signal: own.signal });
    if (scoring !== own) return;
    shown = { name: file.name, text, status: playable.assessment.status };
    showPlayable(playable, { offer: (word, play) => practiceOffer(playable.assessment, word, play), drill: drillOffer });
    keepTake(playable);
    attempt(showPooledHabits, byId("habits-fault"));
    byId("feedback").focus({ preventScroll: true });
  } catch (error) {
    if (scoring !== own) return;
    byId("fault").textContent = error.message;
  }
  scoring = null;
  showState();
  if (shown) byId("subject").scrollIntoView();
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
byId("record").onclick = () => (microphone.state ? microphone.stop() : attempt(() => microphone.start()));
byId("cancel").onclick = () => {
  startOver();
  byId("again").focus();
};
byId("again").onclick = () => score(lastTake);
chooseWith(byId("choose"), byId("file"), ([file]) => score(file));
acceptDrops(({ files: [file] }, target) => {
  const practice = [triesCard, drillCard].find(({ section }) => section.contains(target));
  if (practice) practice.use(file);
  else score(file);
});
// A learner who is handed the teacher's tab cannot go back into the class.
window.addEventListener("pageshow", () => sessionStorage.removeItem("class-token"));
