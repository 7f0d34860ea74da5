"use strict";

function soundsTable(sounds) {
  if (!sounds.length) return quiet("No sound was missed.");
  const headings = ["Sound", "Missed", "Often heard as", "In"].map((name) => element("th", { scope: "col" }, name));
  const rows = sounds.map(({ ipa, said, missed, heard, words }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, `/${ipa}/`),
      element("td", { class: "count" }, `${missed} `, element("span", { class: "quiet" }, `of ${said}`)),
      element("td", {}, heard.map((own) => (own ? `/${own}/` : "nothing")).join(", ") || "–"),
      element("td", {}, words.join(", ")),
    ),
  );
  const table = element("table", { class: "compact" }, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows));
  return element("div", { class: "scroll", tabindex: 0 }, table);
}

function soundsToWorkOn({ habits, sounds }, playerOf) {
  if (!habits.length) return [soundsTable(sounds)];
  return [habitList(habits, playerOf), sounds.length > 0 && [element("h3", {}, "Other sounds that were missed"), soundsTable(sounds)]];
}

// One pupil's progress, sounds to work on and readings. It returns a function that shows those.
function pupilView(holder, rubric, links, pupil, playerOf) {
  const [rateChart, scoreChart, sounds] = ["rate-chart", "score-chart", "sounds"].map((id) => element("div", { id }));
  const readings = element("section", { class: "card", id: "recordings" });
  const aspect = element("select", { "aria-label": "Score" }, rubric.aspects.map((value) => element("option", { value }, capitalised(value))));
  aspect.value = rubric.main;
  refill(
    holder,
    element(
      "div",
      { class: "columns" },
      card(RATE, rateChart, quiet("A bar is the 90% interval of the count of correct words. Passages and days differ by more. A hollow point needs a listen.")),
      card(aspect, scoreChart, quiet("A bar is the 90% interval for a panel's score. A person's score has none.")),
    ),
    card("Sounds to work on", quiet("In the latest ten readings."), sounds),
    readings,
  );
  const showRows = readingListing(readings, rubric, links, "Readings", pupil);
  let rows = [];

  function plot(place, title, figureOf, options) {
    const href = (row) => links.reading(row.key) + hashOf({ pupil });
    const points = byDate(rows).map((row) => ({ row, figure: figureOf(row), href: href(row) })).filter(({ figure }) => figure);
    if (!points.length) return refill(place, element("p", {}, "No reading has this figure yet."));
    const high = Math.max(10, ...points.map(({ figure }) => figure.high ?? figure.value));
    refill(place, chart(points, { title, width: place.clientWidth, low: 0, high, ...options }));
  }

  function draw() {
    plot(rateChart, RATE, trueRate, { digits: 0 });
    plot(scoreChart, capitalised(aspect.value), (row) => trueScore(row, aspect.value), { ...rubric.scale, digits: 1 });
  }

  aspect.onchange = draw;
  window.addEventListener("resize", draw);
  return (latest, found) => {
    rows = latest;
    refill(sounds, ...soundsToWorkOn(found, playerOf));
    showRows(rows);
    draw();
  };
}
