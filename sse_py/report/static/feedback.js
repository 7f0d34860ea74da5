"use strict";

const STATUS_HEADINGS = {
  review: "A person should listen.",
  reviewed: "A person has listened to this.",
  off_prompt: "Off the prompt.",
  no_speech: "No score.",
  error: "No score.",
};
const WORD_NOTES = {
  none: "✓",
  mispronounced: "✗",
  self_corrected: "✓ corrected",
  omitted: "not said",
  told: "told",
  not_reached: "",
  inserted: "+ extra",
  repeated: "↻ again",
};
const UNSAID = {
  told: "Another voice gave this word.",
  not_reached: "The reading ended before this word.",
};
const MAX_WORD_LETTERS = 40;

// One recording's feedback, as the report, the home page and the review desk all show it.
// `offer` may give more to show under a chosen word, and `drill` a way to practise a habit's pairs.
function showFeedback(holder, playable, { offer = () => null, drill } = {}) {
  const { assessment, by_person: byPerson } = playable;
  const audio = audioOf(playable);
  const play = audio && wordPlayer(audio);
  refill(
    holder,
    notices(assessment),
    choices(assessment),
    scoreTiles(assessment, byPerson ?? {}),
    reading(assessment, play, offer),
    habitsCard(assessment.habits, play, drill),
  );
  return appendRecording(holder, playable, audio);
}

function audioOf({ audio: source }) {
  return source ? element("audio", { controls: "", preload: "auto", src: source }) : null;
}

function appendRecording(holder, { assessment, trace, audio_fault: fault }, audio) {
  const picture = element("div", { class: "scroll", tabindex: 0 });
  const legend = quiet("The line is pitch, and dashed boxes are pauses and fillers.");
  holder.append(card("Recording", audio ? [picture, legend, audio] : element("p", {}, fault)));
  if (!audio || !trace.peaks.length) return audio;
  let follow = drawWaveform(picture, assessment, trace, audio);
  window.onresize = () => (follow = drawWaveform(picture, assessment, trace, audio));
  audio.onseeked = () => follow();
  audio.onplay = function animate() {
    follow();
    if (!audio.paused) requestAnimationFrame(animate);
  };
  return audio;
}

function notices({ status, reasons }) {
  if (!reasons.length) return null;
  const heading = STATUS_HEADINGS[status] && element("strong", {}, `${STATUS_HEADINGS[status]} `);
  return element("p", { class: "notice" }, heading, reasons.map((reason) => reason.message).join(" "));
}

function choices({ choices: offered }) {
  if (!offered) return null;
  const rows = offered.map(({ text, probability }) =>
    element("li", {}, element("b", {}, `${Math.round(100 * probability)}%`), ` ${text}`),
  );
  const title = element("h2", {}, "Which was said");
  return element("section", { class: "card" }, title, element("ol", { class: "choices" }, rows));
}

function scoreTiles({ scores, scale: [low, high] }, byPerson) {
  const tiles = Object.keys({ ...scores, ...byPerson }).map((aspect) => {
    const score = scores?.[aspect];
    const tile = (value, ...notes) =>
      element(
        "li",
        { class: "card" },
        capitalised(aspect),
        element("strong", {}, value, element("small", {}, ` / ${high}`)),
        notes,
      );
    if (Object.hasOwn(byPerson, aspect)) {
      return tile(`${byPerson[aspect]}`, "by a person", score && `; the model gave ${score.value.toFixed(1)}`);
    }
    const bar = intervalBar(score, low, high);
    return tile(score.value.toFixed(1), bar, `90%: ${score.low.toFixed(1)} to ${score.high.toFixed(1)}`);
  });
  return tiles.length ? element("ul", { class: "tiles" }, tiles) : null;
}

function wordPlayer(audio) {
  let timer;
  let length = null;
  // The clock starts when the sound does, since seeking takes a while.
  const stopLater = () => {
    if (length === null || audio.paused || audio.seeking) return;
    timer = setTimeout(() => audio.pause(), (1000 * length) / audio.playbackRate);
    length = null;
  };
  audio.addEventListener("playing", stopLater);
  audio.addEventListener("seeked", stopLater);
  audio.addEventListener("pause", () => clearTimeout(timer));
  return ({ start, end }) => {
    clearTimeout(timer);
    length = end - start;
    audio.currentTime = start;
    // It is refused only when a later click or pause overtakes it.
    audio.play().catch(() => {});
  };
}

function reading(assessment, play, offer) {
  const { words, text } = assessment;
  const title = element("h2", {}, assessment.text_source === "transcript" ? "Transcript" : "Reading");
  if (!words.length) return text && element("section", { class: "card" }, title, element("p", {}, text));

  const detail = element("div", { class: "detail", "aria-live": "polite" });
  const buttons = words.map(wordButton);
  const passage = element("div", { class: "words", role: "toolbar", "aria-label": "Words" }, buttons);
  let chosen;
  // Under the chosen word's line, however long the passage is.
  const placeDetail = () => {
    detail.remove();
    const line = buttons[chosen].offsetTop;
    passage.insertBefore(detail, buttons.slice(chosen).find((button) => button.offsetTop > line) ?? null);
  };
  const choose = (index) => {
    chosen = index;
    markCurrent(buttons, buttons[index]);
    refill(detail, sounds(words[index]), offer(words[index], play));
    buttons.forEach((button, own) => (button.tabIndex = own === index ? 0 : -1));
    placeDetail();
  };
  // The section's width settles the lines. Its height changes here, which must not loop.
  let width = 0;
  new ResizeObserver(() => {
    if (width !== (width = passage.clientWidth)) requestAnimationFrame(placeDetail);
  }).observe(passage);
  buttons.forEach((button, index) => {
    button.onclick = () => {
      choose(index);
      if (play && words[index].start !== null) play(words[index]);
    };
    button.onkeydown = ({ key }) => {
      const next = index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN);
      if (!buttons[next]) return;
      choose(next);
      buttons[next].focus();
    };
  });
  choose(Math.max(words.findIndex((word) => word.error === "mispronounced" || word.misstressed), 0));

  const pace = [assessment.pace, assessment.flow].filter(Boolean).map((line) => `${line}.`).join(" ");
  const help = "Choose a word to hear it and see its sounds; ← and → move between words.";
  return element(
    "section",
    { class: "card" },
    title,
    passage,
    element("p", { class: "quiet" }, `${pace} ${help}`),
  );
}

function shortText({ label }) {
  return label.length > MAX_WORD_LETTERS ? `${label.slice(0, MAX_WORD_LETTERS)}…` : label;
}

// With the letters that were said wrongly marked.
function spelt(word) {
  if (word.label.length > MAX_WORD_LETTERS) return shortText(word);
  return word.parts.map(([text, isWrong]) => (isWrong ? element("mark", {}, text) : text));
}

function wordButton(word) {
  const score = word.phones.some(({ start }) => start !== null) && word.accuracy !== null ? ` ${word.accuracy.toFixed(1)}` : "";
  const verdict = { none: "correct", not_reached: "not reached" }[word.error] ?? word.error.replace("_", "-");
  const spoken = [`${shortText(word)}, ${verdict}${score}`, ...word.remarks].join("; ");
  const heard = word.heard_text && word.error !== "self_corrected" && `said “${word.heard_text}”`;
  const notes = [WORD_NOTES[word.error] + score, heard, word.misstressed && "ˈ stress", word.late && "late"].filter(Boolean);
  return element(
    "button",
    { type: "button", class: `word ${word.error}${word.misstressed ? " misstressed" : ""}`, "aria-label": spoken },
    element("span", {}, spelt(word)),
    notes.map((note) => element("small", {}, note)),
  );
}

// A column for each sound. They wrap, so that a long word fits a phone's screen.
function sounds(word) {
  const column = (attributes, ...cells) =>
    element("li", attributes, cells.map((cell) => element("span", {}, cell ?? "–")));
  const columns = word.phones.map(({ ipa, heard_ipa: heard, accuracy, missed }) => {
    const score = [accuracy?.toFixed(1), missed && "✗"].filter(Boolean).join(" ") || null;
    const spoken = `expected ${ipa ?? "nothing"}, heard ${heard ?? "nothing"}, ${score ?? "no score"}`;
    return column({ class: missed ? "missed" : "", "aria-label": spoken }, ipa, heard, score);
  });
  const names = column({ class: "quiet", "aria-hidden": true }, "Expected", "Heard", "Score / 2");
  const syllables = word.syllables.map(({ ipa, stressed }) =>
    stressed && word.syllables.length > 1 ? element("b", { class: "stressed" }, ipa) : ipa,
  );
  return [
    element("p", {}, element("b", {}, `“${shortText(word)}”`), syllables.length ? [" /", ...syllables, "/"] : null),
    ...word.remarks.map((remark) => element("p", { class: "remark" }, `${capitalised(remark)}.`)),
    word.error in UNSAID ? element("p", {}, UNSAID[word.error]) : element("ol", { class: "sounds" }, names, columns),
  ];
}
