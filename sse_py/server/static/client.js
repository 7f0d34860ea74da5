"use strict";

// The class has a token of its own, which no other page sends.
const { stored: TOKEN, needed: TOKEN_NEEDED } = byId("token-dialog").dataset;
const PATIENCE_MILLISECONDS = 10000;

// The token is kept for this tab alone and is no cookie, so no other site's request carries it.
// The options are fetch's, and `patience`: the milliseconds to wait for an answer.
async function call(path, options = {}, wasTokenTyped = false) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const signal = options.patience ? AbortSignal.timeout(options.patience) : options.signal;
  const response = await fetch(path, { ...options, headers, signal }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, and try again.");
  });
  if (response.status === 401) {
    if (await askForToken(wasTokenTyped)) return call(path, options, true);
    throw Object.assign(new Error(TOKEN_NEEDED), { status: 401 });
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  const message = refusal?.reasons?.[0].message ?? `The server failed (${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

// Whether the server turned a call down, so that sending it again would not help.
const isRefusal = ({ status }) => status >= 400 && status < 500;

async function fetched(path, options) {
  return (await call(path, options)).json();
}

function send(method, path, body, options = {}) {
  return call(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), ...options });
}

// A blank field is left out.
function posted(path, fields, options = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value || value === 0) body.append(name, value);
  return fetched(path, { method: "POST", body, ...options });
}

async function download(path, name) {
  const file = await (await call(path)).blob();
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}

// Calls that are refused together share one question.
let tokenGiven = null;

function askForToken(wasWrong) {
  const [dialog, input] = [byId("token-dialog"), byId("token")];
  if (dialog.open) return tokenGiven;
  input.value = dialog.returnValue = "";
  byId("token-fault").textContent = wasWrong ? "That token is wrong. Check it, and type it again." : "";
  dialog.showModal();
  tokenGiven = new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem(TOKEN, input.value.trim().replace(/^http.*#token=/, ""));
      resolve(Boolean(dialog.returnValue));
    };
  });
  return tokenGiven;
}

// Run an action, and show why it failed if it does. An error's `until` is a promise that its cause is over.
async function attempt(action, notice = byId("fault")) {
  notice.textContent = "";
  try {
    await action();
  } catch (error) {
    notice.textContent = error.message;
    notice.scrollIntoView({ block: "nearest" });
    error.until?.then(() => notice.textContent === error.message && notice.replaceChildren());
  }
}

function clearFeedback() {
  const audio = byId("feedback").querySelector("audio");
  audio?.pause();
  URL.revokeObjectURL(audio?.src);
  byId("feedback").replaceChildren();
}

function withSound({ flac, ...shown }) {
  const bytes = flac && Uint8Array.from(atob(flac), (character) => character.charCodeAt(0));
  return { ...shown, audio: bytes && URL.createObjectURL(new Blob([bytes], { type: "audio/flac" })) };
}

function showPlayable(playable, offers) {
  clearFeedback();
  return showFeedback(byId("feedback"), withSound(playable), offers);
}

// The browser asks before it closes a page that has unsaved work.
function guardUnsaved(isUnsaved) {
  window.addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}
