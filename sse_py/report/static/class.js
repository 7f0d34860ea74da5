"use strict";

const table = document.getElementById("recordings");
const find = document.getElementById("find");
const statusChoice = document.getElementById("status");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const more = document.getElementById("more");
// Laying out thousands of rows takes seconds, so the page starts with only some of them shown.
let limit = rows.filter((row) => !row.hidden).length;
const collator = new Intl.Collator(undefined, { numeric: true });

function show() {
  const words = find.value.trim().toLowerCase();
  const kept = rows.filter(
    (row) =>
      row.textContent.toLowerCase().includes(words) && ["", row.dataset.status].includes(statusChoice.value),
  );
  // Emptied first, since rows that leave one by one would each lay the table out again.
  table.tBodies[0].replaceChildren();
  kept.forEach((row, place) => (row.hidden = place >= limit));
  more.hidden = kept.length <= limit;
  for (const row of kept) table.tBodies[0].append(row);
  document.getElementById("shown").textContent = `${Math.min(kept.length, limit)} of ${rows.length} shown`;
}

// A row without a value comes last in either direction.
function sortBy(column) {
  const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  rows.sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[column].dataset);
    const blanks = !(a.number || a.key) - !(b.number || b.key);
    return blanks || sign * (a.number ? a.number - b.number : collator.compare(a.key ?? "", b.key ?? ""));
  });
  show();
}

headings.forEach((heading, column) => (heading.firstChild.onclick = () => sortBy(column)));
find.oninput = statusChoice.onchange = show;
more.onclick = () => {
  limit = Infinity;
  show();
};
show();
