"use strict";

const byId = (id) => document.getElementById(id);

// Children that are strings become text, so users' text is never read as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child || child === 0) node.append(child);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function markCurrent(buttons, chosen) {
  for (const button of buttons) button.setAttribute("aria-current", button === chosen);
}

function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// Two names are one pupil's if they differ only in case, in spacing or in how a keyboard wrote them.
function nameKey(name) {
  const plain = name.replace(/[’‘ʼʻ`´′]/g, "'").normalize("NFKC").replace(/\p{Pd}/gu, "-").replace(/\p{Cf}/gu, "");
  // By way of capitals, so that ß is ss.
  return plain.toUpperCase().toLowerCase().replace(/\s+/g, " ").trim();
}

function refill(node, ...children) {
  node.replaceChildren();
  return filled(node, {}, children);
}

function card(title, ...children) {
  return element("section", { class: "card" }, element("h2", {}, title), ...children);
}

function quiet(...children) {
  return element("p", { class: "quiet" }, ...children);
}

function counted(count, thing) {
  return `${count} ${thing}${count === 1 ? "" : "s"}`;
}

// A score inside its interval, along the whole scale.
function intervalBar(score, low, high) {
  const bar = element("span", { class: "interval" });
  for (const end of ["low", "high", "value"]) {
    bar.style.setProperty(`--${end}`, `${(100 * (score[end] - low)) / (high - low)}%`);
  }
  return bar;
}

const DATES = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

function shownDate(date) {
  return date ? DATES.format(new Date(date)) : "";
}
