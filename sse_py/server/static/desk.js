"use strict";

let desk = null;
let current = null;
// Saves go one after another, so that a later score cannot be overtaken by an earlier one.
let saving = Promise.resolve();

const inputs = () => [...byId("marks").querySelectorAll("input")];
const isReviewed = (recording) => Object.keys(recording.scores).length > 0;
const listed = () => desk.recordings.filter(({ status }) => status === "review" || byId("all").checked);

function showQueue() {
  const shown = listed();
  for (const recording of shown) {
    recording.note = element("span", { class: "quiet" });
    recording.button = element("button", { type: "button" }, recording.id ?? "Recording", recording.note);
    recording.button.onclick = () => attempt(() => openRecording(recording));
  }
  byId("queue").replaceChildren();
  filled(byId("queue"), {}, [shown.map(({ button }) => element("li", {}, button))]);
  showProgress();
}

function showProgress() {
  const shown = listed();
  for (const recording of shown) recording.note.textContent = isReviewed(recording) ? "✓ scored" : "";
  markCurrent(shown.map(({ button }) => button), current?.button);
  const done = shown.filter(isReviewed).length;
  byId("count").textContent = shown.length ? `${done} of ${shown.length} reviewed` : "Nothing is flagged.";
}

function showInputs() {
  const { low, high } = desk.scale;
  const fields = desk.aspects.map((aspect) => {
    const input = element("input", { type: "number", min: low, max: high, step: "any", inputmode: "decimal" });
    input.dataset.aspect = aspect;
    // On each key, so that a closed tab loses nothing.
    input.oninput = () => save([input]);
    return element("label", {}, capitalised(aspect), input);
  });
  byId("marks").replaceChildren(...fields, element("button", { class: "primary" }, "Next"));
  byId("help").textContent =
    `From ${low} to ${high}, saved as you type. A blank keeps the model's score. Enter goes to the next.`;
}

// What is off the scale counts as blank, or typing 15 would leave a 1 behind.
function save(fields) {
  const recording = current;
  const isGiven = (input) => input.validity.valid && input.value !== "";
  const scores = Object.fromEntries(fields.map((f) => [f.dataset.aspect, isGiven(f) ? f.valueAsNumber : null]));
  const outcome = fields.every((input) => input.validity.valid) ? "Saved." : "Not saved: that is off the scale.";
  const request = { method: "PATCH", headers: { "Content-Type": "application/json" }, keepalive: true };
  byId("saved").textContent = "Saving…";
  const done = saving.catch(() => {}).then(async () => {
    await call(`v1/review/recordings/${recording.key}/scores`, { ...request, body: JSON.stringify(scores) });
    for (const [aspect, score] of Object.entries(scores)) {
      if (score === null) delete recording.scores[aspect];
      else recording.scores[aspect] = score;
    }
    if (saving === done) byId("saved").textContent = outcome;
    showProgress();
  });
  saving = done;
  done.catch((error) => (byId("saved").textContent = `Not saved. ${error.message}`));
  return done;
}

// The form stays as it is until all that it holds has been saved.
async function finishSaving() {
  await saving.catch(() => {});
  const typed = (input) => (input.value === "" ? undefined : input.valueAsNumber);
  const unsaved = current ? inputs().filter((input) => typed(input) !== current.scores[input.dataset.aspect]) : [];
  if (unsaved.length) await save(unsaved);
}

async function openRecording(recording) {
  if (!byId("form").reportValidity()) return;
  const playable = await (await call(`v1/review/recordings/${recording.key}`)).json();
  await finishSaving();
  current = recording;
  byId("work").hidden = false;
  byId("current").textContent = [recording.id, recording.speaker].filter(Boolean).join(" · ");
  byId("saved").textContent = "";
  for (const input of inputs()) input.value = recording.scores[input.dataset.aspect] ?? "";
  showProgress();
  recording.button.scrollIntoView({ block: "nearest" });
  inputs()[0].focus();
  // A browser refuses to play before the first click or key.
  showPlayable(playable)?.play().catch(() => {});
}

async function openNext() {
  await finishSaving();
  const shown = listed();
  const place = shown.indexOf(current);
  const later = [...shown.slice(place + 1), ...shown.slice(0, Math.max(place, 0))];
  const next = later.find((recording) => !isReviewed(recording)) ?? (current ? null : shown[0]);
  if (next) await openRecording(next);
  else byId("saved").textContent = "That was the last one.";
}

async function download() {
  await finishSaving();
  const table = await (await call(`v1/review/export?people_only=${byId("people-only").checked}`)).blob();
  element("a", { href: URL.createObjectURL(table), download: "final-scores.csv" }).click();
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  attempt(openNext);
};
byId("all").onchange = () => {
  showQueue();
  if (!current) attempt(openNext);
};
byId("export").onclick = () => attempt(download);
attempt(async () => {
  desk = await (await call("v1/review")).json();
  byId("name").textContent = desk.name;
  showInputs();
  showQueue();
  await openNext();
});
