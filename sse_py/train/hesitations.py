"""Synthetic hesitations in real speech: pauses, fillers in the speaker's own voice, restarts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sse_py.asr.alignment import Alignment
from sse_py.core.frames import FRAME_SAMPLES, SAMPLE_RATE, Frames
from sse_py.text.phones import PHONE_ID

PAUSE_SECONDS = (0.4, 1.5)
VOWEL_SECONDS, HUM_SECONDS, GAP_SECONDS = (0.2, 0.6), (0.1, 0.35), (0.0, 0.35)
BRISK_UH_SECONDS, BRISK_UM_SECONDS, BRISK_HUM_SECONDS = (0.23, 0.36), (0.15, 0.28), (0.09, 0.24)
FILLER_VOWELS = {"AH": 6.0, "AA": 1.0, "AE": 1.0, "EH": 1.0, "ER": 1.0, "UH": 0.5}
OPEN_VOWELS = {"AH": 4.0, "AA": 3.0, "AO": 1.5, "ER": 1.0, "AE": 0.5, "EH": 0.5, "UH": 0.3}
HUMS = {"M": 4.0, "N": 1.0, "NG": 1.0}
"""How fit each phone is to be drawn out, by the frame."""
FADE_SAMPLES, MARGIN_FRAMES = FRAME_SAMPLES // 2, 3
FRAMES_AN_INSERT, BRISK_SHARE, RESTART_SHARE, GAP_SHARE = 75, 0.8, 0.25, 0.7
UNKNOWN = -1


@dataclass(frozen=True)
class AlignedSpeech:
    """The samples, the alignment and the pitch all start at the same frame."""

    samples: np.ndarray
    alignment: Alignment
    hertz: np.ndarray

    @classmethod
    def of(cls, samples: np.ndarray, frames: Frames, alignment: Alignment) -> "AlignedSpeech":
        return cls(samples[frames.offset * FRAME_SAMPLES :], alignment, frames.prosody[:, 0])

    @property
    def whole(self) -> np.ndarray:
        return self.between(0, len(self.hertz))

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """The frames from one word's start to another's end."""
        own = self.alignment.spans[(self.alignment.words >= first) & (self.alignment.words <= last)]
        return int(own[0, 2]), int(own[-1, 3])

    def between(self, start: int, end: int) -> np.ndarray:
        return faded(self.samples[max(start, 0) * FRAME_SAMPLES : end * FRAME_SAMPLES])


def with_inserts(
    speech: AlignedSpeech, start: int, end: int, inserts: Mapping[int, np.ndarray]
) -> np.ndarray:
    """The speech between two frames, with each insert before the word that is its key."""
    parts = []
    for word, insert in sorted(inserts.items()):
        cut = speech.extent(word, word)[0]
        parts += [speech.between(start, cut), insert]
        start = cut
    return np.concatenate([*parts, speech.between(start, end)])


def cut_out(
    speech: AlignedSpeech, words: Sequence[int], inserts: Mapping[int, np.ndarray]
) -> np.ndarray:
    """From the first of these words to the last, with a margin."""
    start, end = speech.extent(words[0], words[-1])
    return with_inserts(speech, start - MARGIN_FRAMES, end + MARGIN_FRAMES, inserts)


def faded(samples: np.ndarray) -> np.ndarray:
    """A cut would click, and a network would learn the click."""
    from_edge = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
    return np.asarray(samples * np.minimum(from_edge / FADE_SAMPLES, 1), np.float32)


def silence(seconds: tuple[float, float], rng: np.random.Generator) -> np.ndarray:
    return np.zeros(_length(seconds, rng), np.float32)


def filled_pause(speech: AlignedSpeech, rng: np.random.Generator) -> np.ndarray:
    """A silent one, where the speech has no vowel to make a filler of."""
    if (sound := filler(speech, rng)) is None:
        return silence(PAUSE_SECONDS, rng)
    return np.concatenate([silence(GAP_SECONDS, rng), sound, silence(GAP_SECONDS, rng)])


def filler(speech: AlignedSpeech, rng: np.random.Generator) -> np.ndarray | None:
    """An "uh" or an "um": pitch periods of the speaker's own phones, at a low, falling pitch."""
    vowels, hums = (_periods(speech, phones, rng) for phones in (FILLER_VOWELS, HUMS))
    if not vowels:
        return None
    vowel = _length(VOWEL_SECONDS, rng)
    length = vowel + _length(HUM_SECONDS, rng) * bool(hums and rng.random() < 0.5)
    periods = [*vowels, *hums][: 2 if length == vowel else 4]
    places = np.array([0, vowel - FRAME_SAMPLES, vowel + FRAME_SAMPLES, length])[: len(periods)]
    pitch = np.median(speech.hertz[speech.hertz > 0]) * rng.uniform(0.8, 1.05)
    fall, width = rng.uniform(-0.03, 0.2), max(map(len, periods))
    sound, at = np.zeros(length + width), 0.0
    while at < length:
        for period, own in zip(periods, np.eye(len(periods)), strict=True):
            first = round(at) + (width - len(period)) // 2
            share = np.interp(at, places, own) * rng.normal(1, 0.04)
            sound[first : first + len(period)] += share * period
        at += SAMPLE_RATE / (pitch * (1 - fall * at / length)) * rng.normal(1, 0.008)
    return _swelling(sound, rng)


def brisk_filler(speech: AlignedSpeech, rng: np.random.Generator) -> np.ndarray | None:
    """One as it is said inside a sentence: short, loud from its start, and falling steeply.

    It is made of whole phones, slowed down, so it wavers as a voice does.
    """
    vowel, hum = (_choose(speech, phones, rng) for phones in (OPEN_VOWELS, HUMS))
    if vowel is None:
        return None
    if hum is None or rng.random() < 0.5:
        sound = _drawn_out(speech.between(*vowel), _length(BRISK_UH_SECONDS, rng))
    else:
        sound = _drawn_out(speech.between(*vowel), _length(BRISK_UM_SECONDS, rng))
        ending = _drawn_out(speech.between(*hum), _length(BRISK_HUM_SECONDS, rng))
        sound = np.pad(faded(sound), (0, len(ending) - FADE_SAMPLES))
        sound[-len(ending) :] += faded(ending)
    places = np.cumsum(np.linspace(rng.uniform(1, 1.2), rng.uniform(0.75, 1), len(sound)))
    sound = np.interp(places[places < len(sound) - 1], np.arange(len(sound)), sound)
    loudest = np.abs(speech.samples).max() * 0.8
    return _swelling(sound * loudest / (np.abs(sound).max() + 1e-9), rng, rise=0.15)


def plant_fillers(speech: AlignedSpeech, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The samples, and for each frame whether it is a filler's.

    Restarts are planted too, so that a splice is no sign of a filler. Speech beside the prompt may
    be a real filler, so it is `UNKNOWN`.
    """
    frames, words = len(speech.hertz), np.unique(speech.alignment.words)
    labels = np.zeros(frames, np.float32)
    for _, start, end in speech.alignment.extras:
        labels[start:end] = UNKNOWN
    inserts, count = {}, 1 + frames // FRAMES_AN_INSERT
    for word in sorted(rng.permutation(words)[:count], reverse=True):
        is_filler, extent = rng.random() >= RESTART_SHARE, speech.extent(word, word)
        make = brisk_filler if rng.random() < BRISK_SHARE else filler
        if (sound := make(speech, rng) if is_filler else speech.between(*extent)) is None:
            continue
        before, after = (
            silence(GAP_SECONDS, rng) if rng.random() < GAP_SHARE else sound[:0] for _ in range(2)
        )
        parts = [np.pad(part, (0, -len(part) % FRAME_SAMPLES)) for part in (before, sound, after)]
        own = np.repeat([0, is_filler, 0], [len(part) // FRAME_SAMPLES for part in parts])
        inserts[word], labels = np.concatenate(parts), np.insert(labels, extent[0], own)
    return with_inserts(speech, 0, frames, inserts), labels


def _drawn_out(phone: np.ndarray, length: int) -> np.ndarray:
    """By overlap and add, with each window moved to where it best goes on from the last."""
    size, reach = 3 * FRAME_SAMPLES // 2, FRAME_SAMPLES // 3
    windows = sliding_window_view(np.pad(phone, (0, max(3 * size - len(phone), 0)), "wrap"), size)
    sound, last = np.zeros(length + size, np.float32), len(windows) - 1 - size // 2
    place = reach
    for at in range(0, length, size // 2):
        sound[at : at + size] += windows[place] * np.hanning(size)
        first = round((last - 2 * reach) * at / length)
        place = first + int(
            (windows[first : first + 2 * reach] @ windows[place + size // 2]).argmax()
        )
    return sound[:length]


def _swelling(sound: np.ndarray, rng: np.random.Generator, rise: float = 0.25) -> np.ndarray:
    places = [0, rng.uniform(0.02, rise), rng.uniform(0.5, 0.95), 1]
    swell = np.interp(np.linspace(0, 1, len(sound)), places, [0, 1, rng.uniform(0.5, 1), 0])
    return np.asarray(sound * swell * rng.uniform(0.5, 1.2), np.float32)


def _choose(
    speech: AlignedSpeech, fitness: Mapping[str, float], rng: np.random.Generator
) -> tuple[int, int] | None:
    """The frames of a voiced one of these phones, most likely a long one."""
    _, phones, starts, ends = speech.alignment.spans.T
    by_id = {PHONE_ID[phone]: weight for phone, weight in fitness.items()}
    middles = (starts + ends) // 2
    weights = [by_id.get(phone, 0.0) for phone in phones] * (ends - starts - 1.0).clip(0, 8) ** 2
    weights *= (speech.hertz[middles] > 0) & (middles > 1) & (middles < len(speech.hertz) - 2)
    if not weights.any():
        return None
    chosen = rng.choice(len(phones), p=weights / weights.sum())
    return int(starts[chosen]), int(ends[chosen])


def _periods(
    speech: AlignedSpeech, fitness: Mapping[str, float], rng: np.random.Generator
) -> list[np.ndarray]:
    """Two windowed pitch periods from the middle of one of these phones, or none."""
    if (span := _choose(speech, fitness, rng)) is None:
        return []
    middle = sum(span) // 2
    size, periods = round(SAMPLE_RATE / speech.hertz[middle]), []
    for first in middle * FRAME_SAMPLES + np.array([-size, 0]):
        peak = first + speech.samples[first : first + size].argmax()
        periods.append(speech.samples[peak - size : peak + size] * np.hanning(2 * size))
    return periods


def _length(seconds: tuple[float, float], rng: np.random.Generator) -> int:
    return round(rng.uniform(*seconds) * SAMPLE_RATE)
