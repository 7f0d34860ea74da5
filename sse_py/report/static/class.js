"use strict";

const table = document.getElementById("recordings");
const find = document.getElementById("find");
const statusChoice = document.getElementById("status");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

function show() {
  const words = find.value.trim().toLowerCase();
  const kept = rows.filter(
    (row) =>
      row.textContent.toLowerCase().includes(words) && ["", row.dataset.status].includes(statusChoice.value),
  );
  // Emptied first, since rows that leave one by one would each lay the table out again.
  table.tBodies[0].replaceChildren();
  for (const row of kept) table.tBodies[0].append(row);
  document.getElementById("shown").textContent = `${kept.length} of ${rows.length} shown`;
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
