"use strict";

const PUPIL = `${CLASS}/pupils/${pageKey}`;
let pupil = null;

openClassPage(async ({ rubric }) => {
  pupil = await fetched(PUPIL);
  document.title = byId("name").textContent = byId("new-name").value = pupil.name;
  byId("renaming").hidden = false;
  const show = pupilView(byId("pupil"), rubric, links, pageKey);
  show(pupil.rows, pupil.sounds);
  return async () => {
    pupil = await fetched(PUPIL);
    show(pupil.rows, pupil.sounds);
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
