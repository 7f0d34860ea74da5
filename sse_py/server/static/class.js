"use strict";

// What all of a class's pages share.

const CLASS = "../v1/class";
const POLL_MILLISECONDS = { busy: 1000, idle: 5000 };
const PASSAGE_LABEL = 40;
const links = { reading: (key) => `reading?id=${key}`, pupil: (key) => `pupil?id=${key}`, all: "readings" };
const pageKey = Number(new URLSearchParams(location.search).get("id"));

// The link's token leaves the address at once, so that no one reads it over her shoulder.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  sessionStorage.setItem(TOKEN, token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

// Starts a page. `open` gets the class's name, rubric, pupils and passages. It may return a
// function, which is called whenever scoring has moved on.
function openClassPage(open) {
  attempt(async () => {
    const progress = await fetched(`${CLASS}/progress`);
    const overview = await fetched(`${CLASS}/overview`);
    refill(byId("known-pupils"), overview.pupils.map((value) => element("option", { value })));
    scoringWatch.refresh = await open(overview);
    scoringWatch.show(progress);
  });
}

const scoringWatch = {
  refresh: null,
  seen: null,
  timer: null,

  show({ waiting, done, fault }) {
    this.seen = `${waiting} ${done}`;
    byId("scoring").hidden = !waiting;
    byId("scoring-text").textContent = fault ?? `Scoring: ${done} of ${done + waiting} done`;
    Object.assign(byId("scoring-bar"), { max: done + waiting || 1, value: done });
    this.again(waiting ? "busy" : "idle");
  },

  again(pace) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.look(), POLL_MILLISECONDS[pace]);
  },

  // After a change of her own, the counts may be as they were although a reading is not.
  async look(isForced = false) {
    try {
      const progress = await fetched(`${CLASS}/progress`, { patience: PATIENCE_MILLISECONDS });
      if (isForced || this.seen !== `${progress.waiting} ${progress.done}`) await this.refresh?.();
      this.show(progress);
    } catch (error) {
      if (error.status) return void (byId("fault").textContent = error.message);
      this.seen = null;
      byId("scoring-text").textContent = "The server is away. Scoring goes on when it is started again.";
      this.again("busy");
    }
  },
};

// The passage and its time, on the pages that ask for them.
const taskForm = {
  connect(passages) {
    const label = (text) => (text.length > PASSAGE_LABEL ? `${text.slice(0, PASSAGE_LABEL)}…` : text);
    const options = passages.map((text, value) => element("option", { value }, label(text)));
    refill(byId("earlier"), element("option", { value: "" }, "Use an earlier passage"), options).hidden = !passages.length;
    byId("earlier").onchange = ({ target }) => target.value && (byId("passage").value = passages[target.value]);
    byId("is-timed").onchange = () => (byId("time").hidden = !byId("is-timed").checked);
    byId("is-timed").onchange();
  },

  fill(passage, timed) {
    byId("passage").value = passage;
    byId("is-timed").checked = Boolean(timed);
    byId("seconds").value = timed ?? 60;
    byId("is-timed").onchange();
  },

  read() {
    const [passage, seconds] = [byId("passage").value, byId("seconds").value.trim()];
    const missing = !passage.trim() ? "passage" : byId("is-timed").checked && !seconds && "seconds";
    if (!missing) return { passage, timed: byId("is-timed").checked ? seconds : "" };
    byId(missing).focus();
    throw new Error(missing === "passage" ? "Paste the passage first." : "Give the seconds of the timed reading.");
  },
};

takeToken();
window.addEventListener("hashchange", () => takeToken() && location.reload());
// A page that the browser kept for Back may be stale, or locked since.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// Or the browser would leave the page to show the file. The page that takes drops replaces this.
document.ondragover = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") byId("fault").textContent = "To add recordings, drop them on “Add readings”.";
};
byId("lock").onclick = () => {
  sessionStorage.removeItem(TOKEN);
  location.replace("../");
};
