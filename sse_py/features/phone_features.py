"""One vector a phone: GOP, tempo, pitch, its place in the word, and pooled encoder states."""

from dataclasses import dataclass

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.core.frames import FRAME_RATE, Frames
from sse_py.features.gop import gop
from sse_py.text.phones import PHONES

SENTENCE_PHONES, MAX_PIECE_PHONES = 20, 60
GAP_UNIT, MAX_GAP_FRAMES = 5, 3 * FRAME_RATE
POSTERIOR_FLOOR = -12.0

COLUMNS = (
    *(f"lpp_{phone}" for phone in PHONES),
    *("lpp", "gop", "posterior", "peak_posterior", "clarity"),
    *(
        "duration",
        "relative_duration",
        "pause_before",
        "pause_after",
        "extra_before",
        "extra_after",
    ),
    *("pitch", "pitch_delta", "voicing", "loudness"),
    *("word_start", "word_end", "word_length"),
)
WORD_COLUMNS = [index for index, name in enumerate(COLUMNS) if name.startswith("word_")]


@dataclass(frozen=True)
class PhoneFeatures:
    """A row for each phone that was said. `piece_ends` cuts the rows into sentence-sized pieces."""

    phones: np.ndarray
    words: np.ndarray
    classical: np.ndarray
    states: np.ndarray
    piece_ends: np.ndarray

    def column(self, name: str) -> np.ndarray:
        return self.classical[:, COLUMNS.index(name)]


class FeatureMaker:
    """Holds one recording's frames, to describe any number of its alignments."""

    def __init__(self, frames: Frames, posteriors: np.ndarray) -> None:
        self._states = frames.states
        self._log_posteriors = np.maximum(posteriors.astype(np.float32), POSTERIOR_FLOOR)
        clarity = np.exp(self._log_posteriors.max(axis=1))
        tracks = [self._log_posteriors, clarity, *pitch_tracks(frames.prosody)]
        self._tracks = np.column_stack(tracks).astype(np.float32)

    def __call__(self, alignment: Alignment) -> PhoneFeatures:
        phones, starts = alignment.phones, alignment.starts
        lengths = alignment.ends - starts
        firsts = np.cumsum(lengths) - lengths
        frames = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)

        tracks, states = _span_means([self._tracks, self._states], starts, lengths)
        lpp, others = np.split(tracks, [len(PHONES)], axis=1)
        expected = np.exp(self._log_posteriors[frames, np.repeat(phones, lengths)])
        classical = np.column_stack(
            [
                lpp,
                lpp[np.arange(len(phones)), phones],
                gop(lpp, phones),
                np.add.reduceat(expected, firsts) / lengths,
                np.maximum.reduceat(expected, firsts),
                others[:, 0],
                *_tempo(alignment),
                others[:, 1:],
                *_place_in_word(alignment.words),
            ]
        )
        pieces = np.array(piece_ends(alignment))
        return PhoneFeatures(
            phones, alignment.words, classical.astype(np.float32), states.astype(np.float16), pieces
        )


def _span_means(
    tables: list[np.ndarray], starts: np.ndarray, lengths: np.ndarray
) -> list[np.ndarray]:
    """Each table's mean row in each span, by a product over a piece's worth of spans at a time."""
    means: list[list[np.ndarray]] = [[] for _ in tables]
    for first in range(0, len(starts), MAX_PIECE_PHONES):
        begins, sizes = (a[first : first + MAX_PIECE_PHONES, None] for a in (starts, lengths))
        frames = np.arange(begins.min(), (begins + sizes).max())
        shares = ((frames >= begins) & (frames < begins + sizes)) / sizes.astype(np.float32)
        for table, own in zip(tables, means, strict=True):
            own.append(shares @ table[frames[0] : frames[-1] + 1].astype(np.float32))
    return list(map(np.concatenate, means))


def piece_ends(alignment: Alignment) -> list[int]:
    """Cut a long reading at its longest pauses between words, until every piece is short."""
    gaps = alignment.starts[1:] - alignment.ends[:-1]
    strengths = np.where(np.diff(alignment.words) > 0, gaps, -1)

    def cut(start: int, end: int) -> list[int]:
        if end - start <= MAX_PIECE_PHONES:
            return [end]
        margin = max(MAX_PIECE_PHONES, end - start) // 6
        middle = start + margin + 1 + int(strengths[start + margin : end - margin].argmax())
        return cut(start, middle) + cut(middle, end)

    return cut(0, len(alignment.spans))


def pitch_tracks(prosody: np.ndarray) -> list[np.ndarray]:
    """Log pitch about the recording's median and bridged where unvoiced, its delta, and more."""
    hertz, loudness = prosody.T
    voiced = np.flatnonzero(hertz)
    pitch = np.zeros(len(hertz))
    if len(voiced):
        logs = np.log(hertz[voiced] / np.median(hertz[voiced]))
        # Clipped, since the tracker sometimes slips by an octave.
        pitch = np.interp(np.arange(len(hertz)), voiced, logs.clip(-0.6, 0.6))
    return [pitch, np.diff(pitch, prepend=pitch[0]).clip(-0.1, 0.1), hertz > 0, loudness]


def _tempo(alignment: Alignment) -> list[np.ndarray]:
    """Durations, and the pause and other speech on each side. Waiting at the ends is no pause."""
    durations = np.log(np.maximum(alignment.ends - alignment.starts, 1))
    _, starts, ends = alignment.extras.T
    extra = np.bincount(
        np.searchsorted(alignment.starts, starts, "right"), ends - starts, len(durations) + 1
    )
    pauses = np.r_[0, alignment.starts[1:] - alignment.ends[:-1] - extra[1:-1], 0]
    pauses, extra = (np.log1p(np.minimum(g, MAX_GAP_FRAMES) / GAP_UNIT) for g in (pauses, extra))
    return [durations, durations - durations.mean(), pauses[:-1], pauses[1:], extra[:-1], extra[1:]]


def stalling(alignment: Alignment) -> float:
    """The log of 1 and the seconds, for each sentence's worth, that gaps last past their limit."""
    excess = (alignment.starts[1:] - alignment.ends[:-1] - MAX_GAP_FRAMES).clip(
        0
    ).sum() / FRAME_RATE
    return float(np.log1p(excess / max(len(alignment.spans) / SENTENCE_PHONES, 1)))


def gap_seconds(column: np.ndarray) -> np.ndarray:
    """The seconds behind a column of pauses or of other speech."""
    return np.asarray(np.expm1(column) * GAP_UNIT / FRAME_RATE)


def _place_in_word(words: np.ndarray) -> list[np.ndarray]:
    edges = np.r_[True, np.diff(words) > 0, True]
    return [edges[:-1], edges[1:], np.log(np.bincount(words)[words])]
