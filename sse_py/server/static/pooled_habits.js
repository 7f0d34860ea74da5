"use strict";

// A sentence seldom has enough words to show a habit, so the page keeps the learner's latest takes.

const MAX_TAKES = 20;
// Under the server's limit for a call that is no upload.
const MAX_EVIDENCE_BYTES = 95000;
const MAX_WORDS_TO_PLAY = 12;

// The latest first.
let keptTakes = [];
const playKeptWord = readingsPlayer((take) => take.audio);
const evidenceOf = (takes) => takes.map(({ evidence }) => evidence);

function keepTake(playable) {
  // A take that is scored again, or dropped again, must not count twice.
  const waveform = playable.trace.peaks.join();
  const before = keptTakes;
  keptTakes = before.filter((take) => take.waveform !== waveform);
  if (Object.keys(playable.leans.evidence).length) keptTakes.unshift({ ...playable.leans, waveform, audio: withSound(playable).audio });
  while (keptTakes.length > MAX_TAKES || JSON.stringify(evidenceOf(keptTakes)).length > MAX_EVIDENCE_BYTES) keptTakes.pop();
  for (const take of before) if (!keptTakes.includes(take)) URL.revokeObjectURL(take.audio);
}

function withKeptWords(habit) {
  const words = keptTakes.flatMap((take) => (take.words[`${habit.phone}/${habit.heard}`] ?? []).map((word) => ({ ...word, reading: take })));
  return { ...habit, words: words.sort((a, b) => b.log_odds - a.log_odds).slice(0, MAX_WORDS_TO_PLAY) };
}

// One take's habits are in its own feedback.
async function showPooledHabits() {
  const takes = keptTakes;
  refill(byId("habits"));
  if (takes.length < 2) return;
  const habits = await (await send("POST", "v1/habits", evidenceOf(takes))).json();
  if (takes !== keptTakes || !habits.length) return;
  const list = habitList(habits.map(withKeptWords), () => playKeptWord, drillOffer);
  refill(byId("habits"), card(`Habits in your last ${takes.length} readings`, list, quiet("For another speaker, load the page again.")));
}
