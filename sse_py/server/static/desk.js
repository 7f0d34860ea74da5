"use strict";

const TYPING_MILLISECONDS = 600;

let desk = null;
// A timer that runs while she may be in the middle of a number.
let typing = null;
let current = null;
// The box that a typed score goes to, also after a click elsewhere. There is none past the last box.
let boxInHand = null;
// The one request whose recording may be shown.
let loading = null;
// A class's desk has `record`, the page of a reading's running record.
const { calls: DESK, record: RECORD } = byId("desk").dataset;
const marks = new Marks({
  onChange: showMarks,
  addressOf: (key) => `${DESK}/recordings/${key}/scores${markerQuery()}`,
  load: (options) => fetched(`${DESK}/scores`, options),
});
// For each box that is being typed in: the score that it had before, to return to after a bad entry.
const editing = new Map();

const inputs = () => [...byId("marks").querySelectorAll("input")];
const listed = () => desk.recordings.filter(({ flagged }) => flagged || byId("all").checked);
const namesOf = ({ speaker, id }) => [speaker, id ?? "Recording"].filter(Boolean);
const isScored = ({ key }) => marks.get(key, desk.aspects[0]) !== null;
const isStored = ({ key }) => Object.hasOwn(marks.stored[key] ?? {}, desk.aspects[0]);

// A number on the scale, null for a blank, or NaN.
function entryOf(input) {
  const text = input.value.normalize("NFKC").trim().replace(/[,。]/, ".");
  if (!text) return null;
  const score = /^-?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
  return score >= desk.scale.low && score <= desk.scale.high ? score : NaN;
}

const badEntry = () => inputs().find((input) => Number.isNaN(entryOf(input)));

// Its text is selected, so that typing replaces a score.
function enter(input) {
  input.focus();
  input.select();
}

function takeInHand(input) {
  boxInHand = input;
  for (const own of inputs()) own.classList.toggle("in-hand", own === input);
}

function showQueue() {
  const shown = listed();
  for (const recording of shown) {
    recording.note = element("span");
    const [name, ...more] = namesOf(recording);
    const label = element("span", {}, name, more.length ? element("small", {}, more) : null);
    recording.button = element("button", { type: "button" }, label, recording.note);
    recording.button.onclick = () => openRecording(recording);
  }
  refill(byId("queue"), shown.map(({ button }) => element("li", {}, button)));
  showMarks();
}

function noteOn({ key }) {
  if (marks.unsaved.has(key)) return marks.fault ? "not saved" : "saving…";
  const stored = marks.stored[key] ?? {};
  const given = desk.aspects.filter((aspect) => Object.hasOwn(stored, aspect));
  return (given[0] === desk.aspects[0] ? "✓ " : "") + given.map((aspect) => `${aspect} ${stored[aspect]}`).join(", ");
}

function savingState() {
  const bad = badEntry();
  if (bad && typing) return "";
  if (bad) {
    const kept = marks.get(current.key, bad.dataset.aspect) ?? "blank";
    return `Not saved: “${bad.value}” is off the scale, so ${bad.dataset.aspect} stays ${kept}.`;
  }
  if (marks.fault) return marks.unsaved.size ? `Not saved yet. ${marks.fault}` : marks.fault;
  if (!marks.isSettled) return marks.unsaved.size ? "Saving…" : "";
  return inputs().some((input) => input.value) ? "Saved." : "";
}

// Draws all that depends on the scores, from `marks` alone.
function showMarks() {
  if (!desk) return;
  const shown = listed();
  for (const recording of shown) {
    const note = noteOn(recording);
    if (recording.note.textContent !== note) recording.note.textContent = note;
    recording.note.className = note === "not saved" ? "quiet unsaved" : "quiet";
  }
  markCurrent(shown.map(({ button }) => button), current?.button);
  const done = shown.filter(isStored).length;
  byId("count").textContent = shown.length ? `${done} of ${shown.length} reviewed` : "Nothing is flagged.";
  if (!current) return;
  for (const input of inputs()) {
    const [entry, score] = [entryOf(input), marks.get(current.key, input.dataset.aspect)];
    input.ariaInvalid = Number.isNaN(entry);
    if (entry === score || Number.isNaN(entry)) continue;
    input.value = score ?? "";
    editing.delete(input);
    if (input === document.activeElement) input.select();
  }
  byId("saved").textContent = savingState();
  byId("saved").className = badEntry() || marks.fault ? "unsaved" : "";
}

// Only after a pause, or the end of a slip such as 11.5 would be saved as a score.
function refuseEntry() {
  typing = null;
  const bad = badEntry();
  const mayBeBegun = bad && (/^[-.,]*$/.test(bad.value) || Math.abs(parseFloat(bad.value)) < desk.scale.low);
  if (bad === document.activeElement && !mayBeBegun) bad.select();
  showMarks();
}

function scoreBox(aspect) {
  // Not a number box, which takes the wheel and the arrow keys for edits, and drops a comma.
  const input = element("input", { type: "text", inputmode: "decimal", autocomplete: "off" });
  input.dataset.aspect = aspect;
  // A click would put the caret beside the score.
  input.onfocus = input.onclick = () => {
    takeInHand(input);
    input.select();
  };
  input.onblur = () => badEntry() === input || editing.delete(input);
  // On each key, so that a closed tab loses nothing.
  input.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(refuseEntry, TYPING_MILLISECONDS);
    if (!editing.has(input)) editing.set(input, marks.get(current.key, aspect));
    const entry = entryOf(input);
    marks.set(current.key, aspect, Number.isNaN(entry) ? editing.get(input) : entry);
  };
  return element("label", {}, capitalised(aspect), input);
}

// The form changes at once, before any answer, so that the next key belongs to this recording.
function openRecording(recording) {
  if (badEntry()) return enter(badEntry());
  current = recording;
  editing.clear();
  byId("work").hidden = false;
  byId("current").textContent = namesOf(recording).join(" · ");
  if (RECORD) byId("record").href = RECORD + recording.key;
  clearFeedback();
  marks.sync();
  recording.button.scrollIntoView({ block: "nearest" });
  enter(inputs()[0]);
  byId("fault").textContent = "";
  loading?.abort();
  loading = new AbortController();
  load(recording, loading.signal);
}

async function load(recording, signal) {
  try {
    const playable = await fetched(`${DESK}/recordings/${recording.key}`, { signal });
    if (signal.aborted) return;
    const { scores } = playable.assessment;
    // The tiles come in the order of the boxes.
    playable.assessment.scores = scores && Object.fromEntries(desk.aspects.map((aspect) => [aspect, scores[aspect]]));
    // A browser refuses to play before the first click or key.
    showPlayable(playable)?.play().catch(() => {});
  } catch (error) {
    if (signal.aborted) return;
    refill(byId("feedback"), element("p", { class: "notice", role: "alert" }, error.message));
    if (!isRefusal(error)) setTimeout(() => load(recording, signal), RETRY_MILLISECONDS);
  }
}

function openNext() {
  if (badEntry()) return enter(badEntry());
  const shown = listed();
  const place = shown.indexOf(current);
  const later = [...shown.slice(place + 1), ...shown.slice(0, Math.max(place, 0))];
  const next = later.find((recording) => !isScored(recording)) ?? (current ? null : shown[0]);
  if (next) return openRecording(next);
  if (!current) return;
  byId("fault").textContent = "That was the last one.";
  // So that a score meant for a next recording changes nothing.
  byId("next").focus();
}

function replay() {
  if (document.activeElement === boxInHand) boxInHand.select();
  const audio = byId("feedback").querySelector("audio");
  if (!audio) return;
  // Pausing ends the timer of a word that was playing alone.
  audio.pause();
  audio.currentTime = 0;
  audio.play().catch(() => {});
}

async function exportScores() {
  await marks.sync();
  if (marks.unsaved.size) throw new Error("Some scores are not saved yet, so nothing was exported.");
  await download(`${DESK}/export?people_only=${byId("people-only").checked}`, "final-scores.csv");
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  openNext();
};
byId("all").onchange = () => {
  if (!desk) return;
  showQueue();
  if (!current) openNext();
};
if (!RECORD) byId("export").onclick = () => attempt(exportScores);
byId("replay").onclick = replay;
// The focus stays in its box.
byId("replay").onmousedown = (event) => event.preventDefault();
// The player's own buttons keep every key from the page, so a click on them gives the focus back.
byId("feedback").addEventListener("focusin", ({ target }) => {
  if (target.matches("audio:hover:not(:focus-visible)")) boxInHand?.focus({ preventScroll: true });
});
document.onkeydown = (event) => {
  const isText = event.target.matches("input:not([type=checkbox])");
  const isOtherText = isText && !inputs().includes(event.target);
  if (isOtherText || event.ctrlKey || event.metaKey || event.altKey || byId("token-dialog").open) return;
  // A score has no letters, so the key works in its box too.
  if (event.key.toLowerCase() === "r") {
    event.preventDefault();
    replay();
  } else if (event.key === "Enter" && event.target.matches("body, #feedback *")) {
    event.preventDefault();
    openNext();
  } else if (!isText && boxInHand && /^[\p{Nd}.,-]$/u.test(event.key)) {
    enter(boxInHand);
  }
};
attempt(async () => {
  const queue = await fetched(DESK);
  await marks.sync();
  desk = queue;
  byId("name").textContent = desk.name;
  byId("marks").replaceChildren(...desk.aspects.map(scoreBox), element("button", { class: "primary", id: "next" }, "Next"), byId("replay"));
  byId("next").onfocus = () => takeInHand(null);
  byId("help").textContent =
    `From ${desk.scale.low} to ${desk.scale.high}, saved as you type. A blank keeps the model's score. ` +
    "Enter goes to the next, and R plays it again.";
  showQueue();
  openNext();
  if (!RECORD) showUnused(byId("unused"), await fetched(`${DESK}/unused`));
});
