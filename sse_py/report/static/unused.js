"use strict";

// The reviews that fit no recording of the results, so that none goes missing in silence.
function showUnused(holder, reviews) {
  if (!reviews.length) return;
  const summary = `Not used: ${counted(reviews.length, "stored review")}, whose recording is gone, or has another take, prompt, id or speaker now.`;
  const list = element("ul", {}, reviews.map((review) => element("li", {}, review)));
  refill(holder, element("details", { class: "notice" }, element("summary", {}, summary), list));
}
