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
const RECENT_READINGS = 5;

const needsListening = ({ status }) => ["review", "off_prompt"].includes(status);
const byDate = (rows) => rows.toSorted((a, b) => collator.compare(a.date ?? "", b.date ?? "") || a.key - b.key);

// A reading of something else gets the lowest marks, which say nothing of the pupil.
const trueScore = (row, aspect) => (row.is_unread && "low" in (row.scores[aspect] ?? {}) ? null : row.scores[aspect]);
const trueRate = (row) => (row.is_unread ? null : rateOf(row));

// From the counts where a row has them, since a stored figure is rounded already.
function rateOf({ rate, reading }) {
  return rate && reading?.seconds ? { ...rate, value: (60 * reading.words_correct) / reading.seconds } : rate;
}

function percentOf({ percent_correct: percent, reading }) {
  return reading?.words_attempted ? (100 * reading.words_correct) / reading.words_attempted : percent;
}

// The second rate of a timed recording that ended early.
function otherRate({ over_time_taken: rate }) {
  return rate ? `or ${Math.round(rate)} over the time taken` : null;
}

function median(values) {
  const known = values.filter(Number.isFinite).sort((a, b) => a - b);
  return known.length ? (known[(known.length - 1) >> 1] + known[known.length >> 1]) / 2 : null;
}

function scoreCell(score, { low, high }) {
  const parts =
    "low" in score
      ? [element("b", {}, score.value.toFixed(1)), " ", element("span", {}, `${score.low.toFixed(1)}–${score.high.toFixed(1)}`), intervalBar(score, low, high)]
      : [element("b", {}, `${score.value}`), " ", element("span", {}, "by a person")];
  return element("div", { class: "score" }, parts);
}

function figureColumns(aspects, showScore) {
  const rateCell = (rate) => rate && [`${Math.round(rate.value)}`, otherRate(rate) && element("small", {}, ` ${otherRate(rate)}`)];
  const percentCell = (percent) => (Number.isFinite(percent) ? `${Math.round(percent)}%` : null);
  return [
    { key: "rate", heading: RATE, value: (row) => rateOf(row)?.value, cell: (row) => rateCell(rateOf(row)) },
    { key: "correct", heading: "Words correct", value: percentOf, cell: (row) => percentCell(percentOf(row)) },
    ...aspects.map((aspect) => ({
      key: `of-${aspect.replace(/\s/g, "-")}`,
      heading: capitalised(aspect),
      value: (row) => row.scores[aspect]?.value,
      cell: (row) => row.scores[aspect] && showScore(row.scores[aspect]),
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
    ...figureColumns([...new Set([rubric.main, ...rubric.aspects])], (score) => scoreCell(score, rubric.scale)),
  ];
}

function readingListing(holder, rubric, links, title, pupil = "") {
  const help = "The range beside a score is its 90% interval.";
  return listing(holder, { title, columns: readingColumns(rubric, links, pupil), statuses: STATUSES, hint: "name or words", help });
}

// One reading may be a bad day or a hard passage, so a pupil's figures are of their latest few.
function pupilOf(rows, { main }) {
  const recent = byDate(rows).filter((row) => trueScore(row, main) || trueRate(row)).slice(-RECENT_READINGS);
  const rated = recent.filter(trueRate);
  const score = median(recent.map((row) => trueScore(row, main)?.value));
  const rate = median(rated.map((row) => rateOf(row).value));
  const other = median(rated.map((row) => row.rate.over_time_taken ?? rateOf(row).value));
  return {
    key: rows[0].pupil_key,
    name: rows[0].pupil,
    plain: rows[0].plain,
    count: rows.length,
    flagged: rows.filter(needsListening).length,
    date: recent.at(-1)?.date,
    rate: rate === null ? null : { value: rate, over_time_taken: other === rate ? null : other },
    percent_correct: median(rated.map(percentOf)),
    scores: score === null ? {} : { [main]: { value: score } },
  };
}

function pupilsOf(rows, rubric) {
  const named = Map.groupBy(rows.filter((row) => row.pupil_key), (row) => row.pupil_key);
  return [...named.values()].map((own) => pupilOf(own, rubric)).sort((a, b) => collator.compare(a.name, b.name));
}

function pupilListing(holder, rubric, links) {
  const flagged = (pupil) =>
    pupil.flagged ? element("a", { class: "status review", href: links.pupil(pupil.key) + hashOf({ sort: "~state" }) }, `${pupil.flagged} to hear`) : null;
  const columns = [
    { key: "name", heading: "Pupil", value: (pupil) => pupil.name, cell: (pupil) => element("a", { href: links.pupil(pupil.key) }, pupil.name) },
    { key: "flagged", heading: "Needs a listen", value: (pupil) => pupil.flagged, cell: flagged },
    ...figureColumns([rubric.main], ({ value }) => element("b", {}, value.toFixed(1))),
    dateColumn("Latest"),
    { key: "count", heading: "Readings", value: (pupil) => pupil.count },
  ];
  const help = `Each figure is the median of a pupil's latest ${RECENT_READINGS} readings.`;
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
