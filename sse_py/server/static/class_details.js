"use strict";

// A record's form for its pupil, its date, its passage and its time.
const detailsForm = {
  // As the form last had them from the server. Only what differs from these is saved.
  stored: {},
  // The keys of the readings that a change may be for, by what the choice is called.
  reaches: new Map(),
  daysKeys: [],

  get values() {
    return { pupil: byId("pupil").value, date: byId("date").value, ...taskForm.values };
  },

  get changes() {
    return Object.fromEntries(Object.entries(this.values).filter(([name, value]) => value !== this.stored[name]));
  },

  async fill(row, passage) {
    taskForm.fill(passage, row.timed);
    [byId("pupil").value, byId("date").value] = [row.pupil ?? "", row.date];
    this.stored = this.values;
    const alike = Object.entries(await fetched(`${CLASS}/readings/${row.key}/alike`));
    const ofDay = alike.filter(([, date]) => date === row.date);
    const keys = (readings) => readings.map(([key]) => Number(key));
    this.reaches = new Map([["this reading alone", [row.key]]]);
    if (ofDay.length > 1) this.reaches.set(`the ${ofDay.length} like it on ${shownDate(row.date)}`, keys(ofDay));
    if (alike.length > ofDay.length) this.reaches.set(`all ${alike.length} like it, which keep their dates`, keys(alike));
    this.daysKeys = keys(ofDay);
    refill(byId("reach"), [...this.reaches.keys()].map((label) => element("option", {}, label)));
    byId("others").hidden = this.reaches.size === 1;
    byId("details").hidden = false;
    this.showDoubts();
  },

  // Another tab may have renamed the pupil, or changed the date.
  follow(row) {
    for (const name of ["pupil", "date"].filter((own) => !(own in this.changes))) byId(name).value = this.stored[name] = row[name] ?? "";
  },

  showDoubts() {
    byId("doubts").textContent = doubtsAbout(this.changes.pupil ?? "", byId("date").value);
  },

  // Returns whether she went on.
  async save(key) {
    taskForm.read();
    const { pupil, date, ...task } = this.changes;
    const keys = this.reaches.get(byId("reach").value);
    const isOneDay = keys.every((own) => this.daysKeys.includes(own));
    if (!acceptsDates([date ?? ""]) || !(await mend(keys, { ...task, ...(isOneDay && { date }) }))) return false;
    return mend([key], { pupil, date });
  },
};
