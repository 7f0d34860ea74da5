"use strict";

const byId = (id) => document.getElementById(id);

// The token is kept for this tab alone and is no cookie, so no other site's request carries it.
// The options are fetch's, and `patience`: the milliseconds to wait for an answer.
async function call(path, options = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const signal = options.patience ? AbortSignal.timeout(options.patience) : options.signal;
  const response = await fetch(path, { ...options, headers, signal }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, and try again.");
  });
  if (response.status === 401) {
    if (await askForToken(Boolean(token))) return call(path, options);
    throw new Error("This server needs its token. Ask the person who runs it, and try again.");
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.reasons?.[0].message ?? `The server failed (${response.status}).`);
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
      if (dialog.returnValue) sessionStorage.setItem("token", input.value.trim());
      resolve(Boolean(dialog.returnValue));
    };
  });
  return tokenGiven;
}

// Run an action, and show why it failed if it does.
async function attempt(action) {
  byId("fault").textContent = "";
  try {
    await action();
  } catch (error) {
    byId("fault").textContent = error.message;
  }
}

function clearFeedback() {
  const audio = byId("feedback").querySelector("audio");
  audio?.pause();
  URL.revokeObjectURL(audio?.src);
  byId("feedback").replaceChildren();
}

function showPlayable({ flac, ...shown }) {
  clearFeedback();
  const bytes = flac && Uint8Array.from(atob(flac), (character) => character.charCodeAt(0));
  const audio = bytes && URL.createObjectURL(new Blob([bytes], { type: "audio/flac" }));
  return showFeedback(byId("feedback"), { ...shown, audio });
}
