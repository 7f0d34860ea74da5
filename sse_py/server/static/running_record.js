"use strict";

const MARK_NAMES = {
  correct: "correct",
  misread: "misread",
  omitted: "omitted",
  told: "told",
  self_corrected: "self-corrected",
  late: "late",
  not_reached: "not reached",
};
// What a click may do, by the key that does the same.
const PENS = {
  m: ["misread", "Misread"],
  c: ["correct", "Correct"],
  o: ["omitted", "Omitted"],
  t: ["told", "Told"],
  s: ["self_corrected", "Self-corrected"],
  l: ["last", "Last word"],
  u: ["undo", "Undo"],
  p: ["play", "Play word"],
};
const MAX_INSERTED_SOUNDS = 10;

// The passage, with what was said above each miscue. `marks` has `get(item)` and `set(item, value)`.
class RunningRecord {
  pen = "misread";
  // A timed reader who stops just short of the end has finished, and has omitted the rest.
  isFinished = false;
  #chosen = 0;

  constructor(holder, { assessment, passage, model_marks: modelMarks, model_last: modelLast }, marks, { onAct, onPlay }) {
    Object.assign(this, { modelMarks, modelLast, marks, onAct, onPlay, words: [] });
    // Offsets count code points.
    const characters = [...passage];
    let previous = null;
    const parts = assessment.words.flatMap((word, place) => {
      // The first try of a self-correction stands above its word.
      const isFirstTry = word.error === "repeated" && assessment.words[place + 1]?.error === "self_corrected";
      if (word.offset === null) return modelLast < 0 || isFirstTry ? [] : this.#extra(word);
      // From the start of the word before, which may itself be broken over two lines.
      const breaks = characters.slice(previous ?? word.offset, word.offset).join("").match(/\n(\s*\n)?/);
      previous = word.offset;
      return [breaks && element("span", { class: breaks[1] ? "line-end verse-end" : "line-end" }), this.#word(word)];
    });
    refill(holder, parts);
    holder.onkeydown = (event) => this.#press(event);
    this.#choose(0);
  }

  get last() {
    return this.marks.get("last_word") ?? this.modelLast;
  }

  get chosen() {
    return this.words[this.#chosen].word;
  }

  markOf({ offset }) {
    if (offset > this.last) return this.isFinished ? "omitted" : "not_reached";
    return this.marks.get(`word:${offset}`) ?? this.modelMarks[offset];
  }

  draw() {
    const last = this.last;
    for (const { word, button, above } of this.words) {
      const mark = this.markOf(word);
      const isOwn = word.offset <= last && this.marks.get(`word:${word.offset}`) !== null;
      const said = this.#said(word, mark);
      const classes = ["token", mark, isOwn && "own", word.offset === last && "last"].filter(Boolean).join(" ");
      if (button.className === classes) continue;
      button.className = classes;
      above.textContent = `${said}${isOwn ? " ✎" : ""}`;
      const notes = [MARK_NAMES[mark], mark === "misread" && said !== "✗" && `said ${said}`, isOwn && "by a person", word.offset === last && "the last word read"];
      button.ariaLabel = [shortText(word), ...notes].filter(Boolean).join(", ");
    }
  }

  // Shows which word is being heard.
  follow(seconds) {
    for (const { word, button } of this.words) button.toggleAttribute("data-playing", word.start !== null && word.start <= seconds && seconds < word.end);
  }

  #said(word, mark) {
    const sounds = word.error === "mispronounced" && word.phones.some(({ ipa, heard_ipa: heard }) => ipa !== heard);
    const heard = word.heard_text ?? (sounds ? `/${word.phones.map(({ heard_ipa: ipa }) => ipa ?? "").join("")}/` : "");
    return { misread: heard || "✗", self_corrected: `${heard} SC`.trim(), omitted: "–", told: "T", late: "L" }[mark] ?? "";
  }

  #extra(word) {
    const said = word.phones.length > MAX_INSERTED_SOUNDS ? "talk" : (word.heard_text ?? shortText(word));
    const [above, sign] = word.error === "repeated" ? [said, "R"] : [said === "//" ? "" : said, "^"];
    const extra = element("span", { class: "token extra", title: `${word.error}: ${said}` }, element("small", {}, above), sign);
    extra.onclick = () => this.onPlay(word);
    return extra;
  }

  #word(word) {
    const [place, above] = [this.words.length, element("small")];
    const button = element("button", { type: "button", tabindex: -1 }, above, element("span", {}, shortText(word)));
    button.onclick = () => {
      this.#choose(place);
      this.#apply(this.pen === this.markOf(word) ? "correct" : this.pen);
    };
    this.words.push({ word, button, above });
    return button;
  }

  #choose(place) {
    this.words[this.#chosen].button.tabIndex = -1;
    this.words[this.#chosen].button.removeAttribute("aria-current");
    this.#chosen = place;
    filled(this.words[place].button, { tabindex: 0, "aria-current": true }, []);
  }

  #apply(action) {
    const { offset } = this.chosen;
    const item = `word:${offset}`;
    if (action === "play") this.onPlay(this.chosen);
    else if (action === "last") this.marks.set("last_word", offset);
    else if (action === "undo") this.marks.set(offset === this.last && this.marks.get(item) === null ? "last_word" : item, null);
    else if (offset > this.last) return this.onAct("That is after the last word read. Move the last word first.");
    else this.marks.set(item, action);
    this.onAct();
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const place = this.#placeAfter(event.key);
    const [action] = PENS[event.key.toLowerCase()] ?? [];
    if (place === undefined && !action && event.key !== " ") return;
    event.preventDefault();
    // Firefox clicks a button when Space comes up.
    event.target.onkeyup = (up) => up.preventDefault();
    if (action) return this.#apply(action);
    if (event.key === " ") return this.onPlay(this.chosen, true);
    if (!this.words[place]) return;
    this.#choose(place);
    this.words[place].button.focus();
    this.onAct();
  }

  #placeAfter(key) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (!step) return { ArrowLeft: this.#chosen - 1, ArrowRight: this.#chosen + 1, Home: 0, End: this.words.length - 1 }[key];
    const boxes = this.words.map(({ button }) => button.getBoundingClientRect());
    const own = boxes[this.#chosen];
    const isOnLine = (box, line) => Math.abs(box.bottom - line.bottom) < line.height / 2;
    let next = this.#chosen;
    while (boxes[next] && isOnLine(boxes[next], own)) next += step;
    const gap = (place) => Math.abs(boxes[place].left + boxes[place].right - own.left - own.right);
    while (boxes[next + step] && isOnLine(boxes[next + step], boxes[next]) && gap(next + step) < gap(next)) next += step;
    return next;
  }
}
