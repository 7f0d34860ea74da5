"use strict";

// A4 and US Letter both have this room for the passage, beside the figures.
const PRINTED = { width: "176mm", height: 160 * (96 / 25.4), largest: 15, legible: 9, smallest: 3 };
const UNREAD_PRINTED = 12;

// Sizes the passage so that the record prints on one page. Words far beyond the last are left off.
function fitToPage(passage, note) {
  const unread = [...passage.querySelectorAll(".not_reached")];
  const isBlank = unread.length === passage.querySelectorAll("button").length;
  const left = isBlank ? [] : unread.slice(UNREAD_PRINTED);
  for (const word of passage.children) word.toggleAttribute("data-unprinted", left.length > 0 && (word === left[0] || Boolean(left[0].compareDocumentPosition(word) & Node.DOCUMENT_POSITION_FOLLOWING)));
  note.textContent = left.length ? `… and ${counted(left.length, "more word")}, not reached.` : "";
  passage.classList.add("measured");
  passage.style.setProperty("--printed-width", PRINTED.width);
  const fits = (smallest) => {
    for (let points = PRINTED.largest; points >= smallest; points *= 0.93) {
      passage.style.setProperty("--printed-size", `${points}pt`);
      if (passage.offsetHeight <= PRINTED.height) return true;
    }
    return false;
  };
  // Many short lines are run on, with a stroke between them, before the type gets too small.
  passage.classList.remove("run-on");
  if (passage.classList.toggle("run-on", !fits(PRINTED.legible))) fits(PRINTED.smallest);
  passage.classList.remove("measured");
}
