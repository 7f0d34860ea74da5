"use strict";

const byId = (id) => document.getElementById(id);

// The token is kept for this tab alone and is no cookie, so no other site's request carries it.
async function call(path, options = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, and try again.");
  });
  if (response.status === 401 && (await askForToken())) return call(path, options);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.reasons?.[0].message ?? `The server failed (${response.status}).`);
}

function askForToken() {
  const [dialog, input] = [byId("token-dialog"), byId("token")];
  input.value = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (input.validity.valid) sessionStorage.setItem("token", input.value.trim());
      resolve(input.validity.valid);
    };
  });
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

function showPlayable({ flac, ...shown }) {
  URL.revokeObjectURL(byId("feedback").querySelector("audio")?.src);
  const bytes = flac && Uint8Array.from(atob(flac), (character) => character.charCodeAt(0));
  const audio = bytes && URL.createObjectURL(new Blob([bytes], { type: "audio/flac" }));
  return showFeedback(byId("feedback"), { ...shown, audio });
}
