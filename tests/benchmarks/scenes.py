"""Classroom recordings, spliced from a rated corpus's real speech. Each has its known truth."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from sse_py.audio.decode import load_audio
from sse_py.audio.level import frame_levels, speech_level
from sse_py.train.perturb import add_noise, coloured_noise, reverberate
from tests.speech import RATE

MARGIN = 0.15
WRONG_BELOW = 7


@dataclass
class Part:
    """Some speech. `words` has the text, start and rightness of each word that it is meant as."""

    samples: np.ndarray
    words: list
    is_readers: bool = True


@dataclass
class Scene:
    samples: np.ndarray
    text: str
    is_readers: np.ndarray
    """For each sample."""
    told: list = ()
    stalled: list = ()
    rate: float | None = None


class Stage:
    """`times_of` gives a recording's words' starts and ends, or None where some are not found."""

    def __init__(self, utterances, times_of):
        self.utterances, self._times_of = utterances, cache(times_of)
        self.by_speaker, self._with_word = defaultdict(list), defaultdict(list)
        for u in utterances:
            self.by_speaker[u.speaker].append(u)
            for number, word in enumerate(u.words):
                if word.accuracy == 10:
                    self._with_word[word.text].append((u, number))

    def sentence(self, u, is_readers=True):
        """With no more silence than lies between the sentences of a passage."""
        samples, times = _levelled(u.audio), self._times_of(u.audio, u.text)
        first, last = (max(times[0][0] - MARGIN, 0), times[-1][1] + MARGIN) if times else (0, 600)
        starts = [start - first for start, _ in times] if times else [0] * len(u.words)
        words = [
            (w.text, s, w.accuracy >= WRONG_BELOW) for w, s in zip(u.words, starts, strict=True)
        ]
        return Part(_between(samples, first, last), words * is_readers, is_readers)

    def sentences(self, rng, count):
        """Of one speaker, and the rest of theirs."""
        own = self.by_speaker[rng.choice(sorted(self.by_speaker))]
        own = [own[n] for n in rng.permutation(len(own))]
        return own[:count], own[count:]

    def talk(self, rng):
        """A sentence or a passage, with up to a minute of talk before, after and inside it."""
        read, rest = self.sentences(rng, rng.choice([1, 1, 4]))
        others = rest if rng.random() < 0.25 else self.sentences(rng, 20)[0]
        others = [u for u in others if u not in read]
        places, seconds = defaultdict(list), rng.uniform(3, 60)
        for u in others:
            part = self.sentence(u, False)
            if (seconds := seconds - len(part.samples) / RATE) < 0 and places:
                break
            part.samples = part.samples * 2 ** rng.uniform(-1, 1)
            places[rng.choice([0, len(read), rng.integers(len(read) + 1)])].append(part)
        parts = [p for n, u in enumerate(read) for p in [*places[n], self.sentence(u)]]
        return scene_of([*parts, *places[len(read)]], rng)

    def one_voice(self, rng):
        return scene_of(list(map(self.sentence, self.sentences(rng, rng.integers(2, 11))[0])), rng)

    def told(self, rng):
        """Each sentence has a stall, after which a word comes alone, from the reader or from
        another voice. The reader repeats half of those that were given."""
        parts, told, stalled, count = [], [], [], 0
        for number, u in enumerate(self.sentences(rng, 6)[0]):
            if found := self._another_voice(u, rng):
                place, given = found
                before, own, after = self._split(u, place)
                wait, gap = _silence(rng.uniform(2, 3.5)), _silence(rng.uniform(0.2, 0.6))
                echo = Part(own.samples[: None if number % 2 and rng.random() < 0.5 else 0], [])
                parts += [before, wait, given if number % 2 else own, gap, echo, after]
                (told if number % 2 else stalled).append(count + place)
            else:
                parts.append(self.sentence(u))
            count += len(u.words)
        return replace(scene_of(parts, rng, pauses=False), told=told, stalled=stalled)

    def timed(self, rng, seconds=60):
        """A minute with skipped and misread words and stalls. A third of the readers give up."""
        read, unread = self.sentences(rng, 20)[0], self.sentences(rng, 5)[0]
        parts, gives_up = [], rng.random() < 1 / 3
        for u in read[: rng.integers(4, 12)] if gives_up else read:
            fault = rng.choice(["skip", "misread", "stall", "none"], p=[0.12, 0.12, 0.08, 0.68])
            places = [n for n, word in enumerate(u.words[1:], 1) if len(word.text) > 2]
            if fault == "none" or not places or not self._times_of(u.audio, u.text):
                parts += [self.sentence(u), _silence(rng.uniform(0, 0.3))]
                continue
            before, own, after = self._split(u, int(rng.choice(places)))
            text = own.words[0][0] if fault != "misread" else self._other_word(own.words[0][0], rng)
            own.words = [(text, 0, False)]
            own.samples = own.samples[: None if fault != "skip" else 0]
            parts += [before, _silence(rng.uniform(3.5, 5) * (fault == "stall")), own, after]
        starts = np.cumsum([0, *(len(part.samples) / RATE for part in parts)])
        words = [
            (s + w[1], w[2]) for part, s in zip(parts, starts, strict=False) for w in part.words
        ]
        end = words[0][0] + seconds
        scene = scene_of([*parts, _silence(max(end - starts[-1], 0) + 1)], rng, pauses=False)
        scene.samples = scene.samples[: int((end + rng.uniform(0, 4)) * RATE)]
        scene.text = " ".join([scene.text, *(u.text for u in unread)])
        scene.rate = sum(is_right for start, is_right in words if start < end) * 60 / seconds
        return scene

    def _split(self, u, place):
        """The parts before a word, of it, and after it."""
        whole, times = self.sentence(u), self._times_of(u.audio, u.text)
        start = whole.words[place][1]
        edges = [0, start, start + times[place][1] - times[place][0], 600]
        words = [whole.words[:place], whole.words[place : place + 1], whole.words[place + 1 :]]
        return [
            Part(_between(whole.samples, a, b), [(text, s - a, right) for text, s, right in own])
            for a, b, own in zip(edges, edges[1:], words, strict=False)
        ]

    def _another_voice(self, u, rng):
        for place in rng.permutation(len(u.words)).tolist() * bool(self._times_of(u.audio, u.text)):
            text = u.words[place].text
            sources = [pair for pair in self._with_word[text] if pair[0].speaker != u.speaker]
            if len(text) > 3 and sources:
                other, number = sources[rng.integers(len(sources))]
                if self._times_of(other.audio, other.text):
                    own = self._split(other, number)[1]
                    return place, Part(own.samples, [(text, 0, False)], False)
        return None

    def _other_word(self, text, rng):
        alike = [
            w for w in self._with_word if w != text and w[0] == text[0] and len(w) == len(text)
        ]
        return str(rng.choice(alike or sorted(set(self._with_word) - {text})))


def repeated(first, second, text, rng):
    """Two recordings of one text, one after the other."""
    parts = [Part(_levelled(first), [(text,)]), Part(_levelled(second), [], False)]
    return scene_of(parts, rng)


def scene_of(parts, rng, pauses=True):
    """All share one room: its noise and, in half of the scenes, its echo."""
    pieces = [np.pad(p.samples, (0, rng.integers(RATE // 2) * pauses)) for p in parts]
    samples = np.concatenate(pieces)
    if rng.random() < 0.5:
        tail = rng.standard_normal(RATE // 3) * np.logspace(0, -3, RATE // 3)
        samples = reverberate(samples, np.r_[1, 0.4 * tail / np.linalg.norm(tail)])
    samples = add_noise(samples, coloured_noise(len(samples), rng), 35)
    is_readers = np.repeat([part.is_readers for part in parts], list(map(len, pieces)))
    return Scene(samples, " ".join(w[0] for p in parts for w in p.words), is_readers)


def _levelled(audio):
    samples = load_audio(audio)
    return samples * 0.05 / speech_level(frame_levels(samples))


def _between(samples, start, end):
    cut = samples[int(start * RATE) : int(end * RATE)]
    ramp = np.arange(len(cut)) / 80
    return cut * np.minimum(np.minimum(ramp, ramp[::-1]), 1)


def _silence(seconds):
    return Part(np.zeros(int(seconds * RATE)), [])
