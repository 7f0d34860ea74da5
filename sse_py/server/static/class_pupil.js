"use strict";

const PUPIL = `${CLASS}/pupils/${pageKey}`;
let pupil = null;

// By reading. Its sound is fetched when a word of it is first played.
const sources = new Map();
const playWord = readingsPlayer(async (key) => {
  if (!sources.has(key)) {
    const { audio, audio_fault: fault } = await soundOfReading(key);
    if (!audio) throw new Error(fault);
    sources.set(key, audio);
  }
  return sources.get(key);
});

openClassPage(async ({ rubric }) => {
  pupil = await fetched(PUPIL);
  document.title = byId("name").textContent = byId("new-name").value = pupil.name;
  byId("renaming").hidden = false;
  const show = pupilView(byId("pupil"), rubric, links, pageKey, () => playWord);
  show(pupil.rows, pupil);
  return async () => {
    pupil = await fetched(PUPIL);
    show(pupil.rows, pupil);
  };
});

async function rename() {
  const name = byId("new-name").value;
  await loadOverview();
  const other = knownPupils.get(nameKey(name));
  if (other && other !== pupil.name && !confirm(`${other} is in the class already. Join the readings of ${pupil.name} to theirs?`)) return;
  const renamed = await (await send("PUT", PUPIL, { name })).json();
  location.replace(links.pupil(renamed.key));
}

async function remove() {
  const question = `Delete ${pupil.name}, with ${counted(pupil.rows.length, "reading")} and all their audio? This cannot be undone.`;
  if (!confirm(question)) return;
  await call(PUPIL, { method: "DELETE" });
  location.replace("./");
}

byId("renaming").onsubmit = (event) => {
  event.preventDefault();
  attempt(rename, byId("pupil-fault"));
};
byId("delete").onclick = () => attempt(remove, byId("pupil-fault"));
