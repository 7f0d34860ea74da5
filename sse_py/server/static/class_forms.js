"use strict";

// What the teacher says of a reading, on the page that adds it and on its record.

const PASSAGE_LABEL = 40;

const localDay = (time) => new Date(time - new Date(time).getTimezoneOffset() * 60000).toISOString().slice(0, 10);
const isFuture = (day) => day > localDay(Date.now());

function doubtsAbout(pupil, day = "") {
  const isNew = nameKey(pupil) && !knownPupils.has(nameKey(pupil));
  return [isNew && "New pupil.", isFuture(day) && "This date is in the future."].filter(Boolean).join(" ");
}

// Such a date is a slip, unless this machine's clock is wrong.
function acceptsDates(days) {
  const future = days.filter(isFuture);
  const which = future.length > 1 ? `${future.length} dates are in the future, such as ${shownDate(future[0])}` : `${shownDate(future[0])} is in the future`;
  return !future.length || confirm(`${which}. Go on all the same?`);
}

// Changes these details of the readings, and leaves the others. Returns whether it did.
async function mend(keys, changes) {
  if (Object.values(changes).every((value) => value === undefined)) return true;
  const request = (more) => send("PATCH", `${CLASS}/readings`, { keys, ...changes, ...more });
  try {
    await request();
  } catch (error) {
    if (error.status !== 409) throw error;
    if (!confirm(`${error.message} Change the passage all the same?`)) return false;
    await request({ may_leave_marks: true });
  }
  return true;
}

const shownTime = (timed) => (timed ? `timed, ${timed} s` : "untimed");

// Its start, and the words where it parts from the likest of the other passages.
function passageLabel(passage, others) {
  const part = (from) => passage.slice(from, from + PASSAGE_LABEL).replace(/\n+/g, " / ") + (passage.length > from + PASSAGE_LABEL ? "…" : "");
  const shared = (other) => (passage + "\0").split("").findIndex((unit, place) => unit !== other[place]);
  const parting = Math.max(0, ...others.map(shared));
  return parting < PASSAGE_LABEL ? part(0) : `${part(0)} ${part(passage.slice(0, parting).search(/\S{0,20}\s?$/))}`;
}

// The passage and its time.
const taskForm = {
  connect(tasks) {
    const label = (passage) => passageLabel(passage, tasks.map(([own]) => own).filter((own) => own !== passage));
    const options = tasks.map(([passage, timed], value) => element("option", { value }, `${label(passage)} (${shownTime(timed)})`));
    refill(byId("earlier"), element("option", { value: "" }, "Use an earlier passage"), options).hidden = !tasks.length;
    byId("earlier").onchange = ({ target }) => target.value && this.fill(...tasks[target.value]);
    byId("is-timed").onchange = () => (byId("time").hidden = !byId("is-timed").checked);
    byId("is-timed").onchange();
  },

  fill(passage, timed) {
    byId("passage").value = passage;
    byId("is-timed").checked = Boolean(timed);
    byId("seconds").value = timed ?? 60;
    byId("is-timed").onchange();
  },

  get values() {
    return { passage: byId("passage").value, timed: byId("is-timed").checked ? byId("seconds").value.trim() : "" };
  },

  read() {
    const { passage, timed } = this.values;
    const missing = !passage.trim() ? "passage" : byId("is-timed").checked && !timed && "seconds";
    if (!missing) return { passage, timed };
    byId(missing).focus();
    throw new Error(missing === "passage" ? "Paste the passage first." : "Give the seconds of the timed reading.");
  },
};
