"use strict";

const READING = `${CLASS}/readings/${pageKey}`;
const ERRORS = ["misread", "omitted", "told", "late"];

// What the model made of it, its row with the figures, and who gave each mark.
let model = null;
let row = null;
let given = {};
// Its counts over the time "given" and over the time "taken", if it ended early.
let eitherTime = {};
let habits = [];
let record = null;
let audio = null;
let playWord = null;
// Why her last click or key did nothing. It stays until the next.
let refusal = null;

const marks = new Marks({
  onChange: showRecord,
  addressOf: () => `${READING}/marks${markerQuery({ passage: model.passage_key })}`,
  async load(options) {
    const found = await fetched(`${READING}/marks`, options);
    ({ row, marks: given, either_time: eitherTime } = found);
    // Drawing them anew would take the focus from a word that she is about to play.
    if (JSON.stringify(found.habits) !== JSON.stringify(habits)) showHabits(found.habits);
    // A word that only her mark kept in the record goes with it.
    if (record && found.word_count && found.word_count !== model.assessment.words.length) attempt(load);
    return { [pageKey]: Object.fromEntries(Object.entries(given).map(([item, { value }]) => [item, value])) };
  },
});
const ownMarks = { get: (item) => marks.get(pageKey, item), set: (item, value) => marks.set(pageKey, item, value) };

const wholeRate = (reading) => Math.round(rateOf({ rate: row.rate, reading }).value);
const shownSeconds = ({ seconds }) => `${Number(seconds.toFixed(1))}\u00a0s`;

// Until she chooses, the time given counts, and the other rate stands beside it.
function showEitherTime() {
  const chosen = ownMarks.get("time");
  byId("either-time").hidden = !eitherTime.taken;
  for (const input of eitherTime.taken ? byId("either-time").elements : []) {
    const reading = eitherTime[input.value];
    input.checked = input.value === chosen;
    input.nextElementSibling.textContent = `${wholeRate(reading)} a minute, over the ${shownSeconds(reading)}`;
  }
}

function timeOfRate() {
  const [{ taken }, chosen] = [eitherTime, given.time?.value];
  if (!taken) return `, over ${shownSeconds(row.reading)}`;
  const other = chosen ? "" : `, or ${wholeRate(taken)} over the ${shownSeconds(taken)} taken`;
  return `, over the ${shownSeconds(row.reading)} ${chosen ?? "given"}${other}`;
}

function showFigures() {
  const tile = (value, ...label) => element("li", { class: "card" }, element("strong", {}, value), ...label);
  const { reading, counts } = row;
  if (!reading) {
    byId("running").textContent = "";
    return refill(byId("figures"), tile("–", "No word is marked as read. Choose “Last word”, and click the last one."));
  }
  const kinds = ERRORS.filter((mark) => counts[mark]).map((mark) => `${counts[mark]} ${MARK_NAMES[mark]}`);
  const errors = reading.words_attempted - reading.words_correct;
  const percent = `${Math.round(percentOf(row))}%`;
  byId("running").textContent = `${wholeRate(reading)} a minute, ${percent} correct`;
  refill(
    byId("figures"),
    tile(wholeRate(reading), RATE.toLowerCase(), timeOfRate()),
    tile(percent, `correct: ${reading.words_correct} of ${counted(reading.words_attempted, "word")} read`),
    tile(
      errors,
      errors === 1 ? "error" : "errors",
      errors > 0 && `: ${kinds.join(", ")}`,
      counts.self_corrected > 0 && `. Also ${counts.self_corrected} self-corrected`,
    ),
  );
}

function showHabits(latest = habits) {
  habits = latest;
  refill(byId("habits"), habitsCard(habits, playWord));
}

function showDetail() {
  const word = record.chosen;
  const whose = (item) => {
    const { given_by: by, saved_at: time } = given[item];
    return `${by} on ${new Date(`${time.replace(" ", "T")}Z`).toLocaleDateString("en-GB", { dateStyle: "medium" })}`;
  };
  const [item, mark] = [`word:${word.offset}`, record.markOf(word)];
  const wasRead = word.offset <= model.model_last;
  const modelled = MARK_NAMES[wasRead ? model.model_marks[word.offset] : "not_reached"];
  const by = given[item]?.value === mark ? item : mark !== modelled.replace(/[- ]/, "_") && given.last_word && "last_word";
  const source = marks.unsaved.size ? "" : by ? `, by ${whose(by)}. The model had it as ${modelled}` : ", by the model";
  const heard = word.start !== null && word.error !== "told" && sounds({ ...word, remarks: [] });
  refill(byId("detail"), element("p", {}, element("b", {}, `“${shortText(word)}”`), ` is ${MARK_NAMES[mark]}${source}.`), heard && heard.at(-1));
}

function showRecord() {
  if (!row) return;
  byId("name").textContent = row.pupil ?? "No name";
  byId("about").textContent = [shownDate(row.date), shownTime(row.timed), row.name].join(" · ");
  document.title = `${row.pupil ?? row.name}, ${shownDate(row.date)}`;
  detailsForm.follow(row);
  if (!record || row.status === "waiting") return;
  record.isFinished = row.reading?.words_attempted === record.words.length;
  record.draw();
  showFigures();
  showEitherTime();
  showDetail();
  const byPerson = Object.entries(row.scores).filter(([, score]) => !("low" in score));
  const scores = model.model_last < 0 ? null : model.assessment.scores;
  refill(byId("scores"), scoreTiles({ ...model.assessment, scores }, Object.fromEntries(byPerson.map(([aspect, { value }]) => [aspect, value]))));
  refill(byId("notices"), notices({ ...model.assessment, status: row.status }));
  byId("markers").textContent = row.marked_by.length ? `Marked by ${row.marked_by.join(", ")}.` : "";
  byId("heard").checked = Boolean(ownMarks.get("heard"));
  const isUnsaved = marks.unsaved.size > 0;
  const state = marks.fault ? `${isUnsaved ? "Not saved yet. " : ""}${marks.fault}` : isUnsaved ? "Saving…" : row.marked_by.length ? "Saved." : "";
  byId("saved").textContent = marks.fault ? state : (refusal ?? state);
  byId("saved").className = marks.fault || refusal ? "unsaved" : "";
  byId("figures").classList.toggle("stale", isUnsaved && Boolean(marks.fault));
}

function acted(refused = null) {
  refusal = refused;
  showRecord();
}

function play(word, playsOn = false) {
  if (!audio) return;
  if (playsOn && !audio.paused) return audio.pause();
  // A word that was not said has no time, so what was said before it is played.
  const before = record.words.findLast((own) => own.word.start !== null && own.word.offset <= word.offset)?.word;
  const { start, end } = word.start === null ? { start: before?.start ?? 0, end: (before?.end ?? 0) + 2 } : word;
  playWord({ start, end: playsOn ? model.assessment.duration : end });
}

async function loadSound() {
  const playable = await soundOfReading(pageKey);
  clearFeedback();
  audio = appendRecording(byId("feedback"), playable, audioOf(playable));
  byId("play").disabled = !audio;
  if (!audio) return;
  playWord = wordPlayer(audio);
  showHabits();
  audio.addEventListener("timeupdate", () => record.follow(audio.paused ? -1 : audio.currentTime));
  for (const name of ["play", "pause"]) audio.addEventListener(name, () => (byId("play").textContent = audio.paused ? "▶ Play" : "❚❚ Pause"));
}

async function load() {
  model = await fetched(READING);
  record = null;
  await marks.sync();
  if (!row) throw new Error(marks.fault);
  byId("scored").hidden = !model.assessment;
  if (!model.assessment) {
    clearFeedback();
    return refill(byId("notices"), element("p", { class: "notice" }, "This reading is waiting to be scored."));
  }
  record = new RunningRecord(byId("words"), model, ownMarks, { onAct: acted, onPlay: play });
  record.pen = byId("pens").querySelector(":checked").value;
  showRecord();
  attempt(loadSound);
}

// Her marks are for the passage as it is, so they must be in before it changes.
async function change(request) {
  byId("details-saved").textContent = "";
  await marks.sync();
  if (marks.unsaved.size) throw new Error("Some marks are not saved yet, so nothing was changed.");
  if (!(await request())) return false;
  await load();
  await scoringWatch.look(true);
  return true;
}

async function saveDetails() {
  if (!(await change(() => detailsForm.save(pageKey)))) return;
  await showDetails(await loadOverview());
  byId("details-saved").textContent = "Saved.";
}

async function remove() {
  if (!confirm(`Delete this reading of ${row.pupil ?? row.name}, with its audio and its marks? This cannot be undone.`)) return;
  await call(READING, { method: "DELETE" });
  marks.unsaved.clear();
  const others = await fetched(`${CLASS}/readings`);
  location.replace(row.pupil_key && others.some((own) => own.pupil_key === row.pupil_key) ? links.pupil(row.pupil_key) : "./");
}

async function showDetails({ rubric, tasks }) {
  taskForm.connect(tasks);
  await detailsForm.fill(row, model.passage);
  showNeighbours(byId("neighbours"), { rubric, rows: await fetched(`${CLASS}/readings`) }, pageKey, links);
}

refill(
  byId("pens"),
  Object.entries(PENS).map(([key, [value, label]]) =>
    element("label", {}, element("input", { type: "radio", name: "pen", value, "aria-keyshortcuts": key }), element("span", {}, label)),
  ),
).querySelector("input").checked = true;
byId("pens").onchange = ({ target }) => (record.pen = target.value);
byId("play").onclick = () => (audio.paused ? audio.play().catch(() => {}) : audio.pause());
byId("heard").onchange = ({ target }) => ownMarks.set("heard", target.checked ? 1 : null);
byId("either-time").onchange = ({ target }) => ownMarks.set("time", target.value);
byId("print").onclick = () =>
  attempt(async () => {
    await marks.sync();
    if (marks.unsaved.size) throw new Error("Some marks are not saved yet, so the figures would be wrong on paper.");
    print();
  });
window.addEventListener("beforeprint", () => fitToPage(byId("words"), byId("unread")));
byId("details").oninput = () => {
  byId("details-saved").textContent = "";
  detailsForm.showDoubts();
};
byId("details").onsubmit = (event) => {
  event.preventDefault();
  attempt(saveDetails, byId("details-fault"));
};
byId("again").onclick = () => attempt(() => change(() => call(`${READING}/scoring`, { method: "POST" })), byId("details-fault"));
byId("delete").onclick = () => attempt(remove, byId("details-fault"));
openClassPage(async (overview) => {
  await load();
  await showDetails(overview);
  return () => model.assessment || load();
});
