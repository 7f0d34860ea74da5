"use strict";

const WAVE_HEIGHT = 120;
const MIN_PIXELS_A_SECOND = 110;
const LABEL_HEIGHT = 15;
const LABEL_GAP = 6;

// The waveform with pitch, pauses and words. It scrolls where the recording is long.
function drawWaveform(holder, assessment, trace, audio) {
  const seconds = trace.peaks.length / trace.frame_rate;
  const scale = Math.max(holder.clientWidth / seconds, MIN_PIXELS_A_SECOND);
  const width = Math.floor(seconds * scale);
  const frameX = (frame) => (((frame + 0.5) / trace.frame_rate) * scale).toFixed(1);
  const edge = (side) =>
    trace.peaks.map((peak, frame) => `${frameX(frame)},${WAVE_HEIGHT / 2 + side * (0.5 + peak * 0.55)}`);

  const middle = ({ start, end }) => ((start + end) / 2) * scale;
  const boxed = (pause, name) => {
    const length = pause.end - pause.start;
    const box = { x: pause.start * scale, y: 1, width: length * scale, height: WAVE_HEIGHT - 2 };
    const label = shape("text", { x: middle(pause), y: 16 }, name ?? `${length.toFixed(1)} s`);
    return [shape("rect", { class: "pause", ...box }), label];
  };
  const pauses = [
    ...assessment.pauses.flatMap((pause) => boxed(pause)),
    ...assessment.filled_pauses.flatMap((pause) => boxed(pause, "um")),
  ];
  // A label goes on the first line that has room for it. Each line remembers where it ends.
  const lines = [];
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `12px ${getComputedStyle(holder).fontFamily}`;
  const words = assessment.words.filter((word) => word.start !== null).flatMap((word) => {
    const y = WAVE_HEIGHT + 5;
    const ends = { x1: word.start * scale + 1, x2: word.end * scale - 1, y1: y, y2: y };
    const half = ruler.measureText(shortText(word)).width / 2;
    const x = Math.max(Math.min(middle(word), width - half), half);
    const line = [...lines, -Infinity].findIndex((end) => end + LABEL_GAP <= x - half);
    lines[line] = x + half;
    const label = shape("text", { x, y: y + LABEL_HEIGHT * (line + 1) }, shortText(word));
    return [shape("line", { class: `span ${word.error}`, ...ends }), label];
  });
  const height = WAVE_HEIGHT + 12 + LABEL_HEIGHT * lines.length;
  const playhead = shape("line", { class: "playhead", y2: WAVE_HEIGHT, visibility: "hidden" });
  const description = `The waveform, with its pitch and ${assessment.pauses.length} pauses`;
  const picture = shape(
    "svg",
    { class: "waveform", width, height, role: "img", "aria-label": description },
    pauses,
    shape("polygon", { class: "peaks", points: [...edge(-1), ...edge(1).reverse()].join(" ") }),
    shape("path", { class: "pitch", d: pitchPath(trace.pitch, frameX) }),
    words,
    playhead,
  );
  picture.onclick = (event) => {
    audio.currentTime = (event.clientX - picture.getBoundingClientRect().left) / scale;
  };
  holder.replaceChildren(picture);

  return function follow() {
    const x = audio.currentTime * scale;
    filled(playhead, { x1: x, x2: x, visibility: "visible" }, []);
    if (x < holder.scrollLeft || x > holder.scrollLeft + holder.clientWidth) holder.scrollLeft = x - 20;
  };
}

// An octave each way about the median. The line breaks where the voice does, or the tracker slips.
function pitchPath(pitch, frameX) {
  const voiced = pitch.filter(Boolean).sort((a, b) => a - b);
  const median = voiced[voiced.length >> 1];
  const steps = pitch.map((hertz, frame) => {
    const octaves = Math.log2(hertz / median);
    if (!(Math.abs(octaves) < 1)) return "";
    const before = pitch[frame - 1];
    const joins = Math.abs(Math.log2(hertz / before)) < 0.35 && Math.abs(Math.log2(before / median)) < 1;
    return `${joins ? "L" : "M"}${frameX(frame)},${(((1 - octaves) * WAVE_HEIGHT) / 2).toFixed(1)}`;
  });
  return steps.join("");
}
