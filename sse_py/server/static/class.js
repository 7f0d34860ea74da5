"use strict";

// What all of a class's pages share.

const CLASS = "../v1/class";
const POLL_MILLISECONDS = { busy: 1000, idle: 5000 };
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

// Starts a page. `open` gets the class's name, rubric, pupils and tasks. It may return a
// function, which is called whenever scoring has moved on.
function openClassPage(open) {
  attempt(async () => {
    const progress = await fetched(`${CLASS}/progress`);
    scoringWatch.refresh = await open(await loadOverview());
    scoringWatch.show(progress);
  });
}

const soundOfReading = async (key) => withSound(await fetched(`${CLASS}/review/recordings/${key}`));

// The class's pupils, by the keys of their names.
let knownPupils = new Map();

async function loadOverview() {
  const overview = await fetched(`${CLASS}/overview`);
  knownPupils = new Map(overview.pupils.map((name) => [nameKey(name), name]));
  refill(byId("known-pupils"), overview.pupils.map((value) => element("option", { value })));
  return overview;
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
