"use strict";

// The learner's practice: more tries at one word, and a drill on two words that sound alike.

const WORD_SECONDS = 6;

// A card that takes one word at a time. `task` is asked when a take begins, and says what is to be said.
// `onHeard` gets the scorer's word, and its whole answer. A newer take drops one that is still being scored.
function practiceCard(name, { task, onBegin = () => {}, onHeard }) {
  const [button, cancel, notice, progress] = ["say", "cancel", "fault", "progress"].map((part) => byId(`${name}-${part}`));
  const label = button.textContent;
  let begun;
  let scoring = null;
  const show = () => {
    const isRecording = microphone.state === "recording";
    button.textContent = isRecording ? "■ Stop" : label;
    progress.textContent = isRecording ? "Recording…" : scoring ? "Listening…" : "";
    cancel.hidden = !scoring;
  };
  const drop = () => {
    scoring?.abort();
    scoring = begun = null;
    notice.textContent = "";
    show();
  };
  const begin = () => {
    drop();
    begun = task();
    onBegin();
  };
  const submit = async (take) => {
    if (!begun) return;
    const [own, { signal }] = [begun, (scoring = new AbortController())];
    show();
    await attempt(async () => {
      try {
        const playable = await posted("v1/feedback", { ...own.fields, audio: take }, { signal });
        if (!signal.aborted) onHeard(wordOf(playable.assessment, own.asked), playable);
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }, notice);
    if (!signal.aborted) scoring = null;
    show();
  };
  const use = (file) => {
    if (microphone.state) return void (notice.textContent = `Stop the recording first, then choose ${file.name} again.`);
    begin();
    submit(file);
  };
  const microphone = new Microphone({ onStart: begin, onChange: show, onTake: submit, seconds: WORD_SECONDS });
  button.onclick = () => (microphone.state ? microphone.stop() : attempt(() => microphone.start(), notice));
  cancel.onclick = () => {
    drop();
    button.focus();
  };
  chooseWith(byId(`${name}-choose`), byId(`${name}-file`), ([file]) => use(file));
  return { section: byId(name), use, drop };
}

const isCorrect = ({ error }) => ["none", "self_corrected"].includes(error);

// The scorer's verdict on what was asked for: its first wrong word, if it has one.
function wordOf({ status, scores, words, reasons }, asked) {
  if (status === "off_prompt") throw new Error(`That did not sound like “${asked}”. Say it alone, and try again.`);
  if (!scores) throw new Error(reasons[0].message);
  const said = words.filter(({ offset }) => offset !== null);
  return said.find((word) => !isCorrect(word)) ?? said[0];
}

// The word in hand, its sentence, and its tries by the word's place, so that she can go back to one.
let practised = null;
let triesOf = new Map();

function closeTries() {
  triesCard.drop();
  for (const { audio } of [...triesOf.values()].flat()) URL.revokeObjectURL(audio);
  [practised, triesOf] = [null, new Map()];
  byId("tries").hidden = true;
}

const bare = (text) => text.replace(/^[^\p{L}\p{N}$€£¥]+|[^\p{L}\p{N}%]+$/gu, "") || text;
// Without the hyphen that broke it over two lines.
const spelling = ({ text }) => bare(text.replace(/\p{Pd}?\s+/gu, ""));

function practiceOffer(assessment, word, play) {
  const isMarked = word.misstressed || ["mispronounced", "omitted", "told", "self_corrected"].includes(word.error);
  if (!isMarked || assessment.status === "off_prompt") return null;
  const again = element("button", { type: "button" }, "Try this word again");
  again.onclick = () => openTries(assessment.text, word, play);
  const pair = word.heard_text && [spelling(word).toLowerCase(), word.heard_text];
  return element("p", { class: "row" }, again, pair && drillButton(pair));
}

function drillButton(pair) {
  const button = element("button", { type: "button" }, `Drill ${pair.join(" / ")}`);
  button.onclick = () => startDrill(pair, true);
  return button;
}

const drillOffer = (pairs) => element("p", { class: "row" }, pairs.map(drillButton));

function openTries(text, word, play) {
  triesCard.drop();
  practised = { text, word };
  const first = { label: "In the sentence", word, play: () => word.start !== null && play?.(word) };
  if (!triesOf.has(word.offset)) triesOf.set(word.offset, [first]);
  byId("tries").hidden = false;
  byId("tries-word").textContent = spelling(word);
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

// A wrong sound in a word alone often passes, so the scorer is also told what was heard for it before.
function tryTask() {
  const { text, word } = practised;
  const choices = word.heard_text && `${bare(word.text)}|${word.heard_text}`;
  return { asked: spelling(word), fields: { text, word: word.offset, choices } };
}

function addTry(word, playable) {
  const tries = triesOf.get(practised.word.offset);
  const { audio } = withSound(playable);
  tries.push({ label: `Try ${tries.length}`, word, audio, play: () => new Audio(audio).play().catch(() => {}) });
  showTries();
}

let drill = null;

function startDrill(pair, isAsked) {
  drillCard.drop();
  const value = pair.join(" / ");
  if (![...byId("drill-pair").options].some((option) => option.value === value)) {
    byId("drill-pair").prepend(element("option", { value }, value));
  }
  byId("drill-pair").value = value;
  drill = { pair, target: pair[0], right: 0, count: 0, coming: [pair[1]] };
  byId("drill-verdict").textContent = "";
  refill(byId("drill-list"));
  showDrill();
  if (isAsked) byId("drill-say").focus();
}

function showDrill() {
  byId("drill-word").textContent = drill.target;
  byId("drill-tally").textContent = drill.count ? `${drill.right} of ${drill.count} right` : "";
}

function whatWasWrong(word) {
  if (word.heard_text) return `it sounded like “${word.heard_text}”`;
  const isOther = word.start !== null && word.phones.some(({ phone, heard }) => phone !== heard);
  return isOther ? `it sounded like /${word.phones.map(({ heard_ipa: ipa }) => ipa).join("")}/` : (word.remarks[0] ?? "it was not heard");
}

// The scorer passes many a near vowel, so all that is known is which of the two it was nearer to.
function addAnswer(word, { assessment }) {
  const { target, pair } = drill;
  const isRight = isCorrect(word) && assessment.choices[0].text === target;
  const nearer = `nearer to “${target}” than to “${pair.find((own) => own !== target)}”`;
  const wrong = isCorrect(word) ? `it was no ${nearer}` : whatWasWrong(word);
  drill.count += 1;
  drill.right += isRight;
  byId("drill-verdict").textContent = isRight ? `Right: it was ${nearer}.` : `Not yet: ${wrong}. Try “${target}” again.`;
  byId("drill-list").append(element("li", { class: `status ${isRight ? "scored" : "error"}` }, `${isRight ? "✓" : "✗"} ${target}`));
  if (isRight) {
    // Each word comes as often as the other, in an order that cannot be guessed.
    if (!drill.coming.length) drill.coming = Math.random() < 0.5 ? [...drill.pair] : drill.pair.toReversed();
    drill.target = drill.coming.pop();
  }
  showDrill();
}

const triesCard = practiceCard("tries", { task: tryTask, onHeard: addTry });
const drillCard = practiceCard("drill", {
  task: () => ({ asked: drill.target, fields: { text: drill.target, choices: drill.pair.join("|") } }),
  onBegin: () => (byId("drill-verdict").textContent = ""),
  onHeard: addAnswer,
});
const startChosenDrill = () => startDrill(byId("drill-pair").value.split(" / "));
byId("drill-pair").onchange = startChosenDrill;
startChosenDrill();
