"use strict";

const pairsToRead = (pairs) => quiet(`Drill: ${pairs.map((pair) => pair.join(" / ")).join(", ")}`);

// `playerOf` gives a word's way to be played, if it has sound. `drill` shows a habit's pairs.
function habitList(habits, playerOf, drill = pairsToRead) {
  const fault = element("p", { class: "notice", role: "alert" });
  const playable = (word) => {
    const [text, play] = [shortText({ label: word.text }), word.start !== null && playerOf(word)];
    if (!play) return element("span", {}, text);
    const button = element("button", { type: "button", class: "play", "aria-label": `Play ${text}` }, `▶\u00a0${text}`);
    button.onclick = async () => {
      fault.textContent = "";
      try {
        await play(word);
      } catch (error) {
        fault.textContent = error.message;
      }
    };
    return button;
  };
  const items = habits.map(({ headline, ipa, heard_ipa: heard, count, words, pairs }) =>
    element(
      "li",
      {},
      element("p", {}, element("b", {}, headline), " ", element("span", { class: "quiet" }, `/${ipa}/\u00a0as\u00a0/${heard}/`)),
      element("p", { class: "row" }, words.map(playable), count > words.length && element("span", { class: "quiet" }, `and ${count - words.length} more`)),
      pairs.length > 0 && drill(pairs),
    ),
  );
  return element("div", {}, element("ul", { class: "habits" }, items), fault);
}

// Of one reading, whose sound `play` has.
function habitsCard(habits, play, drill) {
  return habits.length ? card("Habits in this reading", habitList(habits, () => play, drill)) : null;
}

// Plays the words of several readings, one at a time. `sourceOf` gives a reading's address, or a promise of it.
function readingsPlayer(sourceOf) {
  const audio = new Audio();
  const play = wordPlayer(audio);
  let latest;
  return async (word) => {
    latest = word;
    const source = await sourceOf(word.reading);
    if (latest !== word) return;
    if (audio.getAttribute("src") !== source || audio.error) audio.src = source;
    if (!audio.readyState) {
      await new Promise((resolve, reject) => {
        audio.onloadedmetadata = resolve;
        audio.onerror = () => reject(new Error("The recording cannot be played."));
      });
    }
    if (latest === word) play(word);
  };
}
