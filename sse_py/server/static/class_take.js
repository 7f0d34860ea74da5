"use strict";

// Recording a pupil on the page that adds readings.

// The time is counted from the first word, which only the teacher can tell from her own talk. If she
// does not start the clock, the pupil has this long to begin. What is read past the time costs nothing.
const SECONDS_TO_BEGIN = 15;
const SPARE_SECONDS = 1;
const TICK_MILLISECONDS = 250;
const CHIME = { hertz: 880, seconds: 0.4, gain: 0.2 };

// A take keeps the passage that was read, and stays in the list until the server has it.
let take = null;

function chime() {
  const context = new AudioContext();
  const tone = new OscillatorNode(context, { frequency: CHIME.hertz });
  tone.connect(new GainNode(context, { gain: CHIME.gain })).connect(context.destination);
  tone.onended = () => context.close();
  tone.start();
  tone.stop(CHIME.seconds);
}

function tick() {
  const elapsed = (Date.now() - take.started) / 1000;
  const left = take.seconds && take.firstWord + take.seconds - elapsed;
  const clock = elapsed < take.firstWord ? `The clock starts in ${Math.ceil(take.firstWord - elapsed)} s` : `${Math.max(0, Math.ceil(left))} s left`;
  byId("clock").textContent = `Recording, ${Math.floor(elapsed)} s${take.seconds ? `. ${clock}` : ""}`;
  take.isUp = Boolean(take.seconds) && left <= -SPARE_SECONDS;
  if (take.isUp) microphone.stop();
}

const microphone = new Microphone({
  onChange() {
    const isRecording = microphone.state === "recording";
    clearInterval(take.ticking);
    byId("record").textContent = isRecording ? "■ Stop and score" : "● Record";
    byId("to-read").hidden = !isRecording;
    byId("first-word").hidden = !(isRecording && take.seconds);
    byId("clock").textContent = "";
    byId("time-up").textContent = take.isUp ? "Time is up." : "";
    if (take.isUp) chime();
    if (!isRecording) return;
    Object.assign(take, { started: Date.now(), firstWord: SECONDS_TO_BEGIN, ticking: setInterval(tick, TICK_MILLISECONDS) });
    tick();
    byId("to-read").textContent = take.task.passage;
    byId("recording").scrollIntoView();
  },
  onTake(sound) {
    const name = `${take.pupil} ${localDay(Date.now())}.${sound.type.match(/ogg|mp4/)?.[0] ?? "webm"}`.replace(/[/\\]/g, " ");
    const entry = Object.assign(newEntry(name, new File([sound], name)), { task: take.task });
    [entry.pupil.value, entry.date.value] = [take.pupil, localDay(Date.now())];
    byId("reader").value = byId("new-reader").textContent = "";
    byId("reader").focus();
    attempt(() => upload(entry, entry.task).then(loadOverview), byId("batch-fault"));
  },
});

async function record() {
  if (microphone.state) return microphone.stop();
  const checked = await checkedTask();
  const pupil = byId("reader").value.trim();
  byId(pupil ? "record" : "reader").focus();
  if (!pupil) throw new Error("Give the pupil's name first.");
  if (microphone.state) return;
  take = { ...checked, pupil };
  await microphone.start();
}

byId("first-word").onclick = () => {
  take.firstWord = (Date.now() - take.started) / 1000;
  tick();
};
byId("reader").oninput = ({ target }) => (byId("new-reader").textContent = doubtsAbout(target.value));
byId("recording").onsubmit = (event) => {
  event.preventDefault();
  attempt(record, byId("record-fault"));
};
guardUnsaved(() => microphone.state);
