"use strict";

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
