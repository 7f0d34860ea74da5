"use strict";

const SHEET_NAME = /\.(csv|tsv|xlsx?|ods)$/i;
const MAX_FILES = 2000;

// Files that are not sent yet, by path, whether they are recordings or not.
const offered = new Map();
// The rows of the list. A `stage` is "ready", "sending", "refused" or "added".
let entries = [];
let sheet = null;
// What the drop leaves in doubt, and her answers by each question's key.
let questions = [];
let answers = {};
// The batch that was added last, which she may still give another passage or time.
let latest = [];
let isSending = false;
let planning = Promise.resolve();

const ready = () => entries.filter(({ stage }) => stage === "ready");

// So that she can hear whose "New Recording 7" is. A second click stops it.
const player = new Audio();
let previewed = null;

function preview(entry) {
  const stops = previewed === entry && !player.paused;
  player.pause();
  if (stops) return;
  URL.revokeObjectURL(player.src);
  [previewed, player.src] = [entry, URL.createObjectURL(entry.file)];
  player.play().catch(({ name }) => name === "NotSupportedError" && tell(entry, "This browser cannot play it. It may be scored all the same."));
}

function newEntry(path, file) {
  const pupil = element("input", { list: "known-pupils", maxlength: 100, placeholder: "Pupil", "aria-label": `Pupil of ${path}` });
  const date = element("input", { type: "date", min: "1990-01-01", max: "2099-12-31", "aria-label": `Date of ${path}` });
  const remove = element("button", { type: "button", "aria-label": `Leave out ${path}` }, "✕");
  const note = element("span", { class: "note" });
  const play = element("button", { type: "button", class: "file", "aria-label": `Play ${path}` }, `▶ ${path}`);
  const doubts = element("span", { class: "note doubts" });
  const item = element("li", {}, play, pupil, date, remove, doubts, note);
  const entry = { path, file, stage: "ready", pupil, date, doubts, note, item };
  item.oninput = ({ target }) => {
    // What she has typed outlasts a spreadsheet or more files.
    target.dataset.typed = true;
    showDoubts(entry);
  };
  play.onclick = () => preview(entry);
  remove.onclick = () => {
    if (entry.stage === "sending") return;
    const next = item.nextElementSibling?.querySelector("input + button");
    forget(entry);
    showBatch();
    (next ?? byId("choose-files")).focus();
  };
  entries.push(entry);
  byId("entries").append(item);
  return entry;
}

function forget(entry) {
  offered.delete(entry.path);
  entries = entries.filter((own) => own !== entry);
  entry.item.remove();
}

function tell(entry, text, isFault = false) {
  entry.note.textContent = text;
  entry.note.classList.toggle("unsaved", isFault);
}

function showDoubts({ pupil, date, doubts }) {
  doubts.textContent = pupil.disabled ? "" : doubtsAbout(pupil.value, date.value);
}

function showQuestions() {
  const focused = byId("questions").querySelector(":focus");
  const choice = ({ key, answer }, [value, label]) => {
    const input = Object.assign(element("input", { type: "radio", name: key, value }), { checked: value === answer });
    return element("label", {}, input, ` ${label}`);
  };
  const asked = (question) =>
    element(
      "fieldset",
      { class: question.answer ? "question" : "question notice" },
      element("legend", {}, question.text),
      Object.entries(question.options).map((option) => choice(question, option)),
    );
  refill(byId("questions"), questions.map(asked));
  [...byId("questions").querySelectorAll("input")].find(({ name, value }) => name === focused?.name && value === focused.value)?.focus();
}

// Those of the latest batch whose passage or time is not the one in the form.
function outdated() {
  const task = JSON.stringify(taskForm.values);
  return ready().length || isSending ? [] : latest.filter((entry) => JSON.stringify(entry.given) !== task);
}

function offerMending() {
  const { length } = outdated();
  byId("mend").hidden = !length;
  byId("mend").textContent = `Give ${counted(length, "reading")} below the passage and the time above`;
}

async function mendLatest() {
  const [task, chosen] = [taskForm.read(), outdated()];
  if (!(await mend(chosen.map(({ row }) => row.key), task))) return;
  for (const entry of chosen) showAdded(Object.assign(entry, { given: task }), { ...entry.row, status: "waiting" });
  await scoringWatch.look(true);
}

function showBatch() {
  const count = (stage) => entries.filter((entry) => entry.stage === stage).length;
  const known = entries.filter((entry) => entry.stage === "added" && !entry.is_new).length;
  const waiting = entries.filter(({ row }) => row?.status === "waiting").length;
  byId("batch").hidden = !entries.length && !byId("notes").childElementCount && !sheet;
  byId("sheet-name").textContent = sheet ? `The spreadsheet is ${sheet.name}.${offered.size ? "" : " Now drop in its recordings."}` : "";
  byId("actions").hidden = !isSending && !count("ready");
  byId("add").textContent = isSending ? "Adding…" : `Score ${counted(count("ready"), "reading")}`;
  byId("add").ariaDisabled = isSending;
  const told = [
    count("added") - known && `${counted(count("added") - known, "reading")} added.`,
    known && `${known} here already.`,
    waiting && `${waiting} waiting to be scored.`,
    count("refused") && `${counted(count("refused"), "file")} could not be used.`,
    isSending && `${count("ready") + count("sending")} to go, so keep this page open.`,
  ];
  byId("outcome").textContent = told.filter(Boolean).join(" ");
  offerMending();
}

function offer(files) {
  if (offered.size + files.length > MAX_FILES) throw new Error(`That is over ${MAX_FILES} files. Add a part of them at a time.`);
  const sheets = files.filter(({ path }) => SHEET_NAME.test(path));
  if (sheets.length === 1) sheet = sheets[0].file;
  const others = files.filter((own) => !sheets.includes(own));
  for (const { file, path } of others.sort((a, b) => collator.compare(a.path, b.path))) {
    // Phones give different recordings one name.
    let own = path;
    const isOther = (before) => before && (before.size !== file.size || before.lastModified !== file.lastModified);
    for (let copy = 2; isOther(offered.get(own)); copy++) own = path.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
    offered.set(own, file);
  }
  return replan(sheets.length > 1 ? [`There are ${sheets.length} spreadsheets. Use “Choose a spreadsheet” for the right one.`] : []);
}

// One at a time, so that an older answer never lands on a newer one.
function replan(ownNotes = []) {
  const plan = async () => {
    const paths = JSON.stringify([...offered.keys()]);
    const { labels, notes, ...found } = await posted(`${CLASS}/plan`, { paths, sheet, answers: JSON.stringify(answers) });
    await loadOverview();
    const waiting = new Map(entries.filter(({ stage }) => ["ready", "sending"].includes(stage)).map((own) => [own.path, own]));
    for (const label of labels.filter(({ path }) => offered.has(path))) {
      const entry = waiting.get(label.path) ?? newEntry(label.path, offered.get(label.path));
      for (const name of ["pupil", "date"]) if (!entry[name].dataset.typed) entry[name].value = label[name];
      tell(entry, label.note);
      showDoubts(entry);
    }
    refill(byId("notes"), [...ownNotes, ...notes].map((note) => element("p", { class: "notice" }, note)));
    questions = found.questions;
    showQuestions();
    showBatch();
    byId("batch").scrollIntoView({ block: "nearest" });
  };
  return (planning = planning.then(plan, plan));
}

function showAdded(entry, row) {
  const name = [row.pupil ?? "No name", shownDate(row.date)].join(", ");
  const again = entry.given ? "It was here already." : "It was here already, with another passage or time.";
  const hadFocus = entry.item.contains(document.activeElement);
  const link = element("a", { href: links.reading(row.key) }, name);
  entry.row = row;
  entry.item.className = "added";
  refill(
    entry.item,
    element("span", { class: "file" }, entry.path),
    link,
    element("span", { class: `status ${row.status}` }, STATUSES[row.status]),
    !entry.is_new && element("span", { class: "note" }, again),
  );
  if (hadFocus) link.focus();
}

async function upload(entry, task) {
  const { file } = entry;
  entry.stage = "sending";
  tell(entry, "Adding…");
  try {
    const refusal = (message) => Object.assign(new Error(message), { status: 422 });
    if (file.size > MAX_BYTES) throw refusal(`It is over the limit of ${MAX_BYTES / 1e6} MB.`);
    const bytes = await file.arrayBuffer().catch(() => Promise.reject(refusal("It cannot be read. It may have been moved.")));
    const fileDate = localDay(file.lastModified);
    const described = { pupil: entry.pupil.value, date: entry.date.value, file_date: fileDate > "1990" && fileDate < "2100" && fileDate };
    const { row, ...found } = await posted(`${CLASS}/uploads`, { ...task, ...described, audio: new File([bytes], file.name) });
    Object.assign(entry, found, { stage: "added", given: found.is_same_task ? task : null });
    showAdded(entry, row);
    scoringWatch.again("busy");
  } catch (error) {
    // A fault of the file stops only that file. Any other would stop the next one too.
    entry.stage = [413, 422].includes(error.status) ? "refused" : "ready";
    tell(entry, entry.stage === "refused" ? error.message : "Not added yet.", true);
    if (entry.stage === "ready") throw error;
    entry.pupil.disabled = entry.date.disabled = true;
    showDoubts(entry);
  } finally {
    if (entry.stage !== "ready") offered.delete(entry.path);
    showBatch();
  }
}

// The form's task, and its time in seconds.
async function checkedTask() {
  const task = taskForm.read();
  return { task, ...(await (await send("POST", `${CLASS}/tasks`, task)).json()) };
}

async function addAll() {
  if (isSending) return;
  isSending = true;
  player.pause();
  try {
    await planning.catch(() => {});
    const batch = ready();
    const open = questions.find(({ answer, about }) => !answer && batch.some((entry) => !entry.task && !entry[about].value));
    if (open) throw new Error(`First answer this: ${open.text}`);
    if (!batch.every(({ date }) => date.reportValidity())) return;
    const { task } = batch.every((entry) => entry.task) ? {} : await checkedTask();
    if (!acceptsDates(batch.map(({ date }) => date.value))) return;
    for (const entry of batch) if (entries.includes(entry)) await upload(entry, entry.task ?? task);
    latest = batch.filter((entry) => entry.row && !entry.task);
    if (ready().length) return;
    // The next batch starts afresh.
    offered.clear();
    [sheet, questions, answers] = [null, [], {}];
    showQuestions();
    byId("one-date").value = "";
    entries.find((entry) => batch.includes(entry) && entry.row)?.item.querySelector("a").focus();
  } finally {
    isSending = false;
    showBatch();
  }
}

openClassPage(({ tasks }) => {
  taskForm.connect(tasks);
  return async () => {
    const waiting = entries.filter(({ row }) => row?.status === "waiting");
    const rows = new Map(waiting.length ? (await fetched(`${CLASS}/readings`)).map((row) => [row.key, row]) : []);
    for (const entry of waiting) {
      const row = rows.get(entry.row.key);
      if (row && row.status !== "waiting") showAdded(entry, row);
    }
    showBatch();
  };
});
for (const name of ["folder", "files"]) chooseWith(byId(`choose-${name}`), byId(name), (files) => attempt(() => offer(chosenFiles(files))));
chooseWith(byId("choose-sheet"), byId("sheet"), ([file]) => {
  sheet = file;
  attempt(replan);
});
acceptDrops((transfer) => attempt(async () => offer(await droppedFiles(transfer))));
byId("questions").onchange = ({ target }) => {
  answers[target.name] = target.value;
  attempt(replan, byId("batch-fault"));
};
byId("one-date").onchange = ({ target }) => {
  for (const entry of target.value ? ready() : []) {
    [entry.date.value, entry.date.dataset.typed] = [target.value, true];
    showDoubts(entry);
  }
};
byId("add").onclick = () => attempt(addAll, byId("batch-fault"));
byId("task").oninput = byId("task").onchange = offerMending;
byId("mend").onclick = () => attempt(mendLatest, byId("batch-fault"));
guardUnsaved(() => isSending || entries.some(({ stage }) => ["ready", "sending"].includes(stage)));
