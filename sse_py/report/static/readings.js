"use strict";

// The lists of readings and of pupils. `links` gives the address of a reading and of a pupil, by key.

const STATUSES = {
  scored: "Scored",
  reviewed: "Reviewed",
  review: "Listen",
  off_prompt: "Off the prompt",
  no_speech: "No speech",
  error: "Error",
  waiting: "Waiting",
  [UNNAMED]: "Without a name",
};
const RATE = "Words correct a minute";

const needsListening = ({ status }) => ["review", "off_prompt"].includes(status);
const byDate = (rows) => rows.toSorted((a, b) => collator.compare(a.date ?? "", b.date ?? "") || a.key - b.key);

// A reading of something else gets the lowest marks, which say nothing of the pupil.
const trueScore = (row, aspect) => (row.is_unread && "low" in (row.scores[aspect] ?? {}) ? null : row.scores[aspect]);
const trueRate = (row) => (row.is_unread ? null : row.rate);

function scoreCell(score, { low, high }) {
  if (!score) return null;
  const parts =
    "low" in score
      ? [element("b", {}, score.value.toFixed(1)), ` ${score.low.toFixed(1)}–${score.high.toFixed(1)}`, intervalBar(score, low, high)]
      : [element("b", {}, `${score.value}`), " by a person"];
  return element("div", { class: "score" }, parts);
}

function figureColumns(rubric, aspects) {
  const whole = (value, unit = "") => ((value ?? null) === null ? null : `${Math.round(value)}${unit}`);
  return [
    { key: "rate", heading: RATE, value: (row) => row.rate?.value, cell: (row) => whole(row.rate?.value) },
    { key: "correct", heading: "Words correct", value: (row) => row.percent_correct, cell: (row) => whole(row.percent_correct, "%") },
    ...aspects.map((aspect) => ({
      key: `of-${aspect.replace(/\s/g, "-")}`,
      heading: capitalised(aspect),
      value: (row) => row.scores[aspect]?.value,
      cell: (row) => scoreCell(row.scores[aspect], rubric.scale),
    })),
  ];
}

const dateColumn = (heading) => ({ key: "date", heading, value: (row) => row.date, cell: (row) => shownDate(row.date) || null });

function readingColumns(rubric, links, pupil) {
  const named = (row, view) => [
    element("a", { href: links.reading(row.key) + hashOf({ ...view, pupil }) }, row.name),
    element("span", { class: "excerpt" }, row.excerpt),
  ];
  const pupilColumn = {
    key: "pupil",
    heading: "Pupil",
    value: (row) => row.pupil,
    cell: (row) => row.pupil_key && element("a", { href: links.pupil(row.pupil_key) }, row.pupil),
  };
  return [
    { key: "name", heading: "Recording", value: (row) => row.name, cell: named },
    ...(pupil ? [] : [pupilColumn]),
    dateColumn("Date"),
    {
      key: "state",
      heading: "Status",
      value: (row) => STATUSES[row.status],
      cell: (row) => element("span", { class: `status ${row.status}` }, STATUSES[row.status]),
    },
    ...figureColumns(rubric, [...new Set([rubric.main, ...rubric.aspects])]),
  ];
}

function readingListing(holder, rubric, links, title, pupil = "") {
  const help = "The range beside a score is its 90% interval.";
  return listing(holder, { title, columns: readingColumns(rubric, links, pupil), statuses: STATUSES, hint: "name or words", help });
}

// Each has the figures of their latest reading that has any.
function pupilsOf(rows, rubric) {
  const pupils = new Map();
  for (const row of byDate(rows.filter(({ pupil_key: key }) => key))) {
    const fresh = { key: row.pupil_key, name: row.pupil, plain: row.plain, count: 0, flagged: 0, scores: {} };
    const pupil = pupils.get(row.pupil_key) ?? fresh;
    const [score, rate] = [trueScore(row, rubric.main), trueRate(row)];
    pupil.count += 1;
    pupil.flagged += needsListening(row);
    if (score || rate) {
      Object.assign(pupil, { date: row.date, rate, percent_correct: rate && row.percent_correct, scores: { [rubric.main]: score } });
    }
    pupils.set(row.pupil_key, pupil);
  }
  return [...pupils.values()].sort((a, b) => collator.compare(a.name, b.name));
}

function pupilListing(holder, rubric, links) {
  const flagged = (pupil) =>
    pupil.flagged ? element("a", { class: "status review", href: links.pupil(pupil.key) + hashOf({ sort: "~state" }) }, `${pupil.flagged} to hear`) : null;
  const columns = [
    { key: "name", heading: "Pupil", value: (pupil) => pupil.name, cell: (pupil) => element("a", { href: links.pupil(pupil.key) }, pupil.name) },
    { key: "flagged", heading: "Needs a listen", value: (pupil) => pupil.flagged, cell: flagged },
    ...figureColumns(rubric, [rubric.main]),
    dateColumn("Latest"),
    { key: "count", heading: "Readings", value: (pupil) => pupil.count },
  ];
  const help = "The figures are of each pupil's latest reading.";
  const show = listing(holder, { title: "Pupils", columns, prefix: "pupils-", hint: "name", help });
  return (rows) => {
    const pupils = pupilsOf(rows, rubric);
    holder.hidden = !pupils.length;
    show(pupils);
  };
}

// The ways on from a reading, in the order of the list that led to it.
function showNeighbours(holder, { rubric, rows }, key, links) {
  const view = viewOf();
  const current = rows.find((row) => row.key === key);
  // It may have left that list since, as one that has been heard does.
  const wanted = new Set([...kept(rows, view), current]);
  const order = sorted(rows.filter((row) => wanted.has(row)), readingColumns(rubric, links), view.sort);
  const place = order.indexOf(current);
  const link = (row, rel, text) => row && element("a", { href: links.reading(row.key) + hashOf(view), rel }, text);
  const list = (view.pupil ? links.pupil(Number(view.pupil)) : links.all) + hashOf({ ...view, pupil: "" });
  refill(
    holder,
    element("a", { href: list }, view.pupil ? "This pupil's recordings" : "All recordings"),
    !view.pupil && current.pupil_key && element("a", { href: links.pupil(current.pupil_key) }, current.pupil),
    link(order[place - 1], "prev", "← Previous"),
    link(order[place + 1], "next", "Next →"),
  );
}
