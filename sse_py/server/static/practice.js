"use strict";

// The learner's practice: more tries at one word, and a drill on two words that sound alike.

const WORD_SECONDS = 6;
// Under this probability, the page does not claim to know which word was said.
const SURE = 0.7;
const PAIRS = [
  "ship sheep", "live leave", "bad bed", "cap cup", "full fool", "pen pin", "walk work", "light right",
  "think sink", "three tree", "they day", "vest west", "van fan", "night light", "sin sing", "sip zip",
  "chip ship", "pack back", "cap cab", "seat seed",
].map((pair) => pair.split(" "));

// Connects a card's buttons. `task` is asked when a take begins, and its answer goes with the take.
function practiceControls(name, task, judge) {
  const [button, notice, progress] = ["say", "fault", "progress"].map((part) => byId(`${name}-${part}`));
  const label = button.textContent;
  let begun;
  let listening = 0;
  const show = () => {
    const isRecording = microphone.state === "recording";
    button.textContent = isRecording ? "■ Stop" : label;
    progress.textContent = isRecording ? "Recording…" : listening ? "Listening…" : "";
  };
  const submit = async (take, own) => {
    listening += 1;
    show();
    await attempt(() => judge(take, own), notice);
    listening -= 1;
    show();
  };
  const microphone = new Microphone({ onChange: show, onTake: (take) => submit(take, begun), seconds: WORD_SECONDS });
  button.onclick = () => {
    if (microphone.state) return microphone.stop();
    begun = task();
    attempt(() => microphone.start(), notice);
  };
  chooseWith(byId(`${name}-choose`), byId(`${name}-file`), ([file]) => submit(file, task()));
}

// The word in hand, its sentence, and its tries by the word's place, so that she can go back to one.
let practised = null;
let triesOf = new Map();

function closeTries() {
  for (const { audio } of [...triesOf.values()].flat()) URL.revokeObjectURL(audio);
  [practised, triesOf] = [null, new Map()];
  byId("tries").hidden = true;
}

const spelling = ({ text }) => text.replace(/^[^\p{L}\p{N}$€£¥]+|[^\p{L}\p{N}%]+$/gu, "") || text;

function practiceOffer(assessment, word, play) {
  const isMarked = word.misstressed || ["mispronounced", "omitted", "told", "self_corrected"].includes(word.error);
  if (!isMarked || assessment.status === "off_prompt") return null;
  const again = element("button", { type: "button" }, "Try this word again");
  again.onclick = () => openTries(assessment.text, word, play);
  const pair = word.heard_text && [spelling(word).toLowerCase(), word.heard_text];
  const drill = pair && element("button", { type: "button" }, `Drill ${pair.join(" / ")}`);
  if (drill) drill.onclick = () => startDrill(pair, true);
  return element("p", { class: "row" }, again, drill);
}

function openTries(text, word, play) {
  practised = { text, word };
  const first = { label: "In the sentence", word, play: () => word.start !== null && play?.(word) };
  if (!triesOf.has(word.offset)) triesOf.set(word.offset, [first]);
  byId("tries").hidden = false;
  byId("tries-word").textContent = spelling(word);
  byId("tries-fault").textContent = "";
  showTries();
  byId("tries-say").focus();
}

function tryCard({ label, word, play }) {
  const button = wordButton(word);
  button.onclick = play;
  const heard = word.phones.flatMap(({ heard_ipa: ipa, missed }) => (missed ? element("mark", {}, ipa ?? "_") : ipa));
  const remarks = word.remarks.map((remark) => quiet(`${capitalised(remark)}.`));
  return element("li", {}, quiet(label), button, word.start !== null && heard.length > 0 && element("p", { class: "heard" }, "/", heard, "/"), remarks);
}

function showTries() {
  const list = byId("tries-list");
  byId("tries-sounds").textContent = `/${practised.word.syllables.map(({ ipa }) => ipa).join("")}/`;
  refill(list, triesOf.get(practised.word.offset).map(tryCard));
  list.scrollLeft = list.scrollWidth;
}

async function judgeTry(take, own) {
  const tries = triesOf.get(own.word.offset);
  const slip = own.word.heard_text;
  const choices = slip && `${spelling(own.word)}|${slip}`;
  const playable = await posted("v1/feedback", { text: own.text, word: own.word.offset, choices, audio: take });
  if (!practised || tries !== triesOf.get(own.word.offset)) return;
  const { status, scores, words, reasons } = playable.assessment;
  if (status === "off_prompt") throw new Error(`That did not sound like “${spelling(own.word)}”. Say it alone, and try again.`);
  if (!scores) throw new Error(reasons[0].message);
  const { audio } = withSound(playable);
  const said = words.filter(({ offset }) => offset !== null);
  let word = said.find(({ error }) => error !== "none") ?? said[0];
  // A wrong sound in a word alone often passes. Asking which of the two words it was is surer.
  const [likeliest] = playable.assessment.choices ?? [];
  if (word.error === "none" && likeliest?.text === slip && likeliest.probability >= SURE) {
    word = { ...word, error: "mispronounced", accuracy: null, phones: [], remarks: [`it is still nearer to “${slip}”`] };
  }
  tries.push({ label: `Try ${tries.length}`, word, audio, play: () => new Audio(audio).play().catch(() => {}) });
  showTries();
}

let drill = null;

function startDrill(pair, isAsked) {
  const value = pair.join(" / ");
  if (![...byId("drill-pair").options].some((option) => option.value === value)) {
    byId("drill-pair").prepend(element("option", { value }, value));
  }
  byId("drill-pair").value = value;
  drill = { pair, target: pair[0], right: 0, count: 0, coming: [pair[1]] };
  byId("drill-fault").textContent = byId("drill-verdict").textContent = "";
  refill(byId("drill-list"));
  showDrill();
  if (isAsked) byId("drill-say").focus();
}

function showDrill() {
  byId("drill-word").textContent = drill.target;
  byId("drill-tally").textContent = drill.count ? `${drill.right} of ${drill.count} right` : "";
}

// The model is told both words, and not which was asked for.
async function judgeDrill(take, { own, target }) {
  const { status, choices: offered, scores, reasons } = await posted("v1/score", { choices: own.pair.join("|"), audio: take });
  if (own !== drill) return;
  if (status === "off_prompt") throw new Error(`That did not sound like either word. Say “${target}” alone.`);
  if (!scores) throw new Error(reasons[0].message);
  const [{ text: heard, probability }] = offered;
  const isRight = probability >= SURE && heard === target;
  const verdict = probability < SURE ? "it was between the two" : `it sounded like “${heard}”`;
  drill.count += 1;
  drill.right += isRight;
  byId("drill-verdict").textContent = isRight ? `Right: ${verdict}.` : `Not yet: ${verdict}. Try “${target}” again.`;
  byId("drill-list").append(element("li", { class: `status ${isRight ? "scored" : "error"}` }, `${isRight ? "✓" : "✗"} ${target}`));
  if (isRight) {
    // Each word comes as often as the other, in an order that cannot be guessed.
    if (!drill.coming.length) drill.coming = Math.random() < 0.5 ? [...drill.pair] : drill.pair.toReversed();
    drill.target = drill.coming.pop();
  }
  showDrill();
}

practiceControls("tries", () => practised, judgeTry);
practiceControls("drill", () => ({ own: drill, target: drill.target }), judgeDrill);
refill(byId("drill-pair"), PAIRS.map((pair) => element("option", {}, pair.join(" / "))));
byId("drill-pair").onchange = ({ target }) => startDrill(target.value.split(" / "));
startDrill(PAIRS[0]);
