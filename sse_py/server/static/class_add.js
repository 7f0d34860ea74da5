"use strict";

const SHEET_NAME = /\.(csv|tsv|xlsx?|ods)$/i;
const MAX_FILES = 2000;

// Files that are not sent yet, by path, whether they are recordings or not.
const offered = new Map();
// The rows of the list. A `stage` is "ready", "sending", "refused" or "added".
let entries = [];
let sheet = null;
let dateOrder = null;
let isSending = false;
let planning = Promise.resolve();

const ready = () => entries.filter(({ stage }) => stage === "ready");
const localDay = (time) => new Date(time - new Date(time).getTimezoneOffset() * 60000).toISOString().slice(0, 10);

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
  const item = element("li", {}, play, pupil, date, remove, note);
  const entry = { path, file, stage: "ready", pupil, date, note, item };
  // What she has typed outlasts a spreadsheet or more files.
  for (const input of [pupil, date]) input.oninput = () => (input.dataset.typed = true);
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
    const { labels, notes, ambiguous } = await posted(`${CLASS}/plan`, { paths, sheet, order: dateOrder });
    const waiting = new Map(entries.filter(({ stage }) => ["ready", "sending"].includes(stage)).map((own) => [own.path, own]));
    for (const label of labels.filter(({ path }) => offered.has(path))) {
      const entry = waiting.get(label.path) ?? newEntry(label.path, offered.get(label.path));
      for (const name of ["pupil", "date"]) if (!entry[name].dataset.typed) entry[name].value = label[name];
      tell(entry, label.note);
    }
    refill(byId("notes"), [...ownNotes, ...notes].map((note) => element("p", { class: "notice" }, note)));
    byId("order").hidden = !ambiguous;
    byId("ambiguous").textContent = ambiguous;
    showBatch();
    byId("batch").scrollIntoView({ block: "nearest" });
  };
  return (planning = planning.then(plan, plan));
}

function showAdded(entry, row) {
  const name = [row.pupil ?? "No name", shownDate(row.date)].join(", ");
  const again = entry.is_same_task ? "It was here already." : "It was here already, with another passage or time. You can change those on its page.";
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
    Object.assign(entry, found, { stage: "added" });
    showAdded(entry, row);
    scoringWatch.again("busy");
  } catch (error) {
    // A fault of the file stops only that file. Any other would stop the next one too.
    entry.stage = [413, 422].includes(error.status) ? "refused" : "ready";
    tell(entry, entry.stage === "refused" ? error.message : "Not added yet.", true);
    if (entry.stage === "ready") throw error;
    entry.pupil.disabled = entry.date.disabled = true;
  } finally {
    if (entry.stage !== "ready") offered.delete(entry.path);
    showBatch();
  }
}

async function checkedTask() {
  const task = taskForm.read();
  await send("POST", `${CLASS}/tasks`, task);
  return task;
}

async function addAll() {
  if (isSending) return;
  isSending = true;
  player.pause();
  try {
    await planning.catch(() => {});
    const batch = ready();
    if (!byId("order").hidden && batch.some(({ date, task }) => !task && !date.value)) {
      throw new Error("First say whether the day or the month comes first in the dates.");
    }
    if (!batch.every(({ date }) => date.reportValidity())) return;
    const task = batch.every((entry) => entry.task) ? null : await checkedTask();
    for (const entry of batch) if (entries.includes(entry)) await upload(entry, entry.task ?? task);
    if (ready().length) return;
    // The next batch starts afresh.
    offered.clear();
    sheet = dateOrder = null;
    byId("order").hidden = true;
    byId("one-date").value = "";
    entries.find((entry) => batch.includes(entry) && entry.row)?.item.querySelector("a").focus();
  } finally {
    isSending = false;
    showBatch();
  }
}

// A take keeps the passage that was read, and stays in the list until the server has it.
let take = null;
const microphone = new Microphone({
  onChange() {
    const isRecording = microphone.state === "recording";
    const started = Date.now();
    const tick = () => (byId("clock").textContent = `Recording, ${Math.floor((Date.now() - started) / 1000)} s`);
    clearInterval(take.clock);
    byId("record").textContent = isRecording ? "■ Stop and score" : "● Record";
    byId("to-read").hidden = !isRecording;
    byId("clock").textContent = isRecording ? tick() : "";
    if (!isRecording) return;
    take.clock = setInterval(tick, 500);
    byId("to-read").textContent = take.task.passage;
    byId("recording").scrollIntoView();
  },
  onTake(sound) {
    const name = `${take.pupil} ${localDay(Date.now())}.${sound.type.match(/ogg|mp4/)?.[0] ?? "webm"}`.replace(/[/\\]/g, " ");
    const entry = Object.assign(newEntry(name, new File([sound], name)), { task: take.task });
    [entry.pupil.value, entry.date.value] = [take.pupil, localDay(Date.now())];
    byId("reader").value = "";
    byId("reader").focus();
    attempt(() => upload(entry, entry.task), byId("batch-fault"));
  },
});

async function record() {
  if (microphone.state) return microphone.stop();
  const task = await checkedTask();
  const pupil = byId("reader").value.trim();
  byId(pupil ? "record" : "reader").focus();
  if (!pupil) throw new Error("Give the pupil's name first.");
  if (microphone.state) return;
  take = { task, pupil };
  await microphone.start();
}

openClassPage(({ passages }) => {
  taskForm.connect(passages);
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
byId("order").onclick = ({ target }) => {
  if (!target.value) return;
  dateOrder = target.value;
  byId("add").focus();
  attempt(replan, byId("batch-fault"));
};
byId("one-date").onchange = ({ target }) => {
  for (const { date } of target.value ? ready() : []) [date.value, date.dataset.typed] = [target.value, true];
};
byId("add").onclick = () => attempt(addAll, byId("batch-fault"));
byId("recording").onsubmit = (event) => {
  event.preventDefault();
  attempt(record, byId("record-fault"));
};
guardUnsaved(() => microphone.state || isSending || entries.some(({ stage }) => ["ready", "sending"].includes(stage)));
