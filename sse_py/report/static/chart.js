"use strict";

const CHART = { height: 220, left: 38, right: 16, top: 10, bottom: 26 };
const MAX_SPREAD = 9;
const DATE_LABEL_WIDTH = 90;

function roundSteps(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 2.5, 5, 10].map((own) => own * power).find((own) => (high - low) / own <= 5);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, place) => +((first + place) * step).toFixed(6));
}

// A figure with its interval for each of a pupil's readings: by date, or in their order if none has one.
// Beside dated ones, those without a date stand apart, and are no part of the line.
// A point has a `row`, a `figure` and an `href`.
function chart(points, { title, width, low, high, digits }) {
  const isDated = points.some(({ row }) => row.date);
  const timeOf = (point, place) => (isDated ? Date.parse(point.row.date) : place + 1);
  const days = Map.groupBy(points, timeOf);
  const line = [...days].filter(([time]) => !Number.isNaN(time));
  const [first, last] = [line[0][0], line.at(-1)[0]];
  const [left, edge] = [CHART.left + 24, width - CHART.right - 24];
  const right = days.has(NaN) ? edge - DATE_LABEL_WIDTH : edge;
  const share = (time) => (first === last ? 0.5 : (time - first) / (last - first));
  const x = (time) => (Number.isNaN(time) ? edge : left + (right - left) * share(time));
  const steps = roundSteps(low, high);
  const floor = CHART.height - CHART.bottom;
  const y = (value) => floor - ((floor - CHART.top) * (value - steps[0])) / (steps.at(-1) - steps[0]);

  const grid = steps.flatMap((value) => [
    shape("line", { class: "grid", x1: CHART.left, x2: width - CHART.right, y1: y(value), y2: y(value) }),
    shape("text", { class: "step", x: CHART.left - 6, y: y(value) + 4 }, `${value}`),
  ]);
  let labelled = -Infinity;
  const labels = line.flatMap(([time, [{ row }]]) => {
    const room = isDated ? DATE_LABEL_WIDTH : DATE_LABEL_WIDTH / 3;
    if (x(time) - labelled < room || (time !== last && x(last) - x(time) < room)) return [];
    labelled = x(time);
    return shape("text", { x: x(time), y: CHART.height - 6 }, isDated ? shownDate(row.date) : `${time}`);
  });
  if (days.has(NaN)) labels.push(shape("text", { x: edge, y: CHART.height - 6 }, "No date"));
  const mean = (own) => own.reduce((sum, { figure }) => sum + figure.value, 0) / own.length;
  const trend = shape("polyline", { class: "trend", points: line.map(([time, own]) => `${x(time)},${y(mean(own))}`).join(" ") });
  const marks = [...days].flatMap(([time, own]) =>
    own.map(({ row, figure, href }, place) => {
      // Readings of one day stand side by side.
      const at = x(time) + (place - (own.length - 1) / 2) * Math.min(MAX_SPREAD, 40 / own.length);
      const range = "low" in figure ? ` (${figure.low.toFixed(digits)} to ${figure.high.toFixed(digits)})` : "";
      const value = [figure.value.toFixed(digits) + range, otherRate(figure)].filter(Boolean).join(", ");
      const label = `${shownDate(row.date) || row.name}: ${value}`;
      return shape(
        "a",
        { href, tabindex: -1, class: needsListening(row) ? "point doubtful" : "point" },
        shape("title", {}, label),
        range && shape("line", { x1: at, x2: at, y1: y(figure.low), y2: y(figure.high) }),
        shape("circle", { cx: at, cy: y(figure.value), r: 4.5 }),
      );
    }),
  );
  const [from, to] = [line[0], line.at(-1)].map(([, own]) => mean(own).toFixed(digits));
  const summary = `${title}, from ${from} to ${to} over ${counted(points.length, "reading")}. The table has each one.`;
  return shape("svg", { class: "chart", width, height: CHART.height, role: "img", "aria-label": summary }, grid, labels, trend, marks);
}
