"use strict";

// Laying out thousands of rows takes seconds, so a list starts with only some of them.
const FIRST_ROWS = 200;
const UNNAMED = "unnamed";
const collator = new Intl.Collator(undefined, { numeric: true });

const folded = (text) => nameKey(text).normalize("NFD").replace(/\p{M}/gu, "");

// How a list is filtered and sorted. It lives in the address, so that Back and links keep it.
function viewOf(prefix = "") {
  const all = new URLSearchParams(location.hash.slice(1));
  const own = (name) => all.get(prefix + name) ?? "";
  return Object.fromEntries(["find", "status", "sort", "all", "pupil"].map((name) => [name, own(name)]));
}

function hashOf(settings) {
  const text = String(new URLSearchParams(Object.entries(settings).filter(([, value]) => value)));
  return text && `#${text}`;
}

function changeView(prefix, name, value) {
  const settings = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  history.replaceState(null, "", hashOf({ ...settings, [prefix + name]: value }) || "#");
}

// A class reads one passage, so its words are searched only where no name matches.
function matching(rows, find) {
  const words = folded(find).split(" ").filter(Boolean);
  if (!words.length) return rows;
  const among = (textOf) => rows.filter((row) => words.every((word) => folded(textOf(row)).includes(word)));
  const named = among((row) => `${row.name} ${row.pupil ?? ""} ${row.plain}`);
  return named.length ? named : among((row) => row.excerpt ?? "");
}

// A row without a value comes last in either direction.
function sorted(rows, columns, sort) {
  const column = columns.find(({ key }) => key === sort.slice(1));
  if (!column) return rows;
  const sign = sort[0] === "-" ? -1 : 1;
  return rows.toSorted((first, second) => {
    const [a, b] = [first, second].map((row) => column.value(row) ?? null);
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
}

function kept(rows, { find, status, pupil }) {
  const own = rows.filter((row) => !pupil || String(row.pupil_key) === pupil);
  return matching(own, find).filter((row) => !status || (status === UNNAMED ? !row.pupil_key : row.status === status));
}

// A table to search and sort, which is returned as a function that shows rows in it.
// A column has a `key`, a `heading`, a `value` to sort by and perhaps a `cell`. One with no value is left out.
function listing(holder, { title, columns, prefix = "", statuses, hint, help }) {
  let rows = [];
  const find = element("input", { type: "search", placeholder: hint });
  const status = element("select");
  const count = element("span", { class: "quiet", role: "status" });
  const more = element("button", { type: "button" }, "Show all");
  const body = element("tbody");
  const headings = columns.map(({ key, heading }) => {
    const button = element("button", { type: "button" }, heading);
    button.onclick = () => change("sort", viewOf(prefix).sort === `~${key}` ? `-${key}` : `~${key}`);
    return element("th", { scope: "col" }, button);
  });
  const table = element("table", { class: "listing" }, element("thead", {}, element("tr", {}, headings)), body);
  const controls = [element("label", {}, "Find ", find), statuses && element("label", {}, "Status ", status), count];
  refill(
    holder,
    element("h2", {}, title),
    element("div", { class: "row" }, controls),
    quiet(`${help} Choose a heading to sort.`),
    element("div", { class: "scroll", tabindex: 0 }, table),
    element("p", {}, more),
  );

  function change(name, value) {
    changeView(prefix, name, value);
    draw();
  }

  function draw() {
    const view = viewOf(prefix);
    const found = sorted(kept(rows, view), columns, view.sort);
    const shown = view.all ? found : found.slice(0, FIRST_ROWS);
    const used = columns.filter((column) => rows.some((row) => (column.value(row) ?? null) !== null));
    columns.forEach((column, place) => {
      headings[place].hidden = !used.includes(column);
      headings[place].ariaSort = { [`~${column.key}`]: "ascending", [`-${column.key}`]: "descending" }[view.sort] ?? null;
    });
    const cells = (row) =>
      used.map(({ key, cell, value }, place) =>
        element(place ? "td" : "th", place ? { class: key } : { scope: "row" }, (cell ?? value)(row, view) ?? "–"),
      );
    const focused = body.contains(document.activeElement) && document.activeElement.href;
    refill(body, shown.map((row) => element("tr", { "data-status": row.status ?? "" }, cells(row))));
    if (focused) [...body.querySelectorAll("a")].find(({ href }) => href === focused)?.focus();
    more.hidden = shown.length === found.length;
    count.textContent = `${shown.length} of ${rows.length} shown`;
    if (find.value !== view.find) find.value = view.find;
    status.value = view.status;
  }

  find.oninput = () => change("find", find.value);
  status.onchange = () => change("status", status.value);
  more.onclick = () => change("all", "1");
  window.addEventListener("hashchange", draw);
  return (latest) => {
    rows = latest;
    const present = new Set([viewOf(prefix).status, ...rows.map((row) => row.status)]);
    const offered = Object.entries({ "": "All", ...statuses }).filter(([value]) => !value || present.has(value));
    if (offered.length !== status.length || offered.some(([value], place) => status[place].value !== value)) {
      refill(status, offered.map(([value, label]) => element("option", { value }, label)));
    }
    draw();
  };
}
