"""Scenes that are spliced from real speech, each with what is known of its parts.

They are dry: the pool puts each in a room.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import MIN_PAUSE_FRAMES
from sse_py.audio.level import TARGET_LEVEL, frame_levels, speech_level
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES
from sse_py.features.attempts import Attempt
from sse_py.text.prompt import bare
from sse_py.train.hesitations import (
    PAUSE_SECONDS,
    AlignedSpeech,
    cut_out,
    filled_pause,
    plant_fillers,
    silence,
)
from sse_py.train.listener.takes import Take
from sse_py.train.perturb import change_voice

MIN_WORDS, MAX_WORDS = 4, 14
"""As long as a learner's sentence, or the scorer would know a native by the length."""
NATIVE_SHIFTS, TEMPOS, SLOW_TEMPOS, SLOW_SHARE = (0.9, 1.35), (0.85, 1.05), (0.45, 0.7), 0.2
MAX_FLAWS, FILLED_SHARE = 3, 0.35
WORDS_A_LIST, MIN_WORD_FRAMES, WORD_MARGIN = 3, FRAME_RATE // 5, 5
PAUSE_PREFERENCE = 4
"""For each side. A cut in a pause is clean, and one between sounds is only nearly so."""
LONE_WORD_SHARE, STALL_SECONDS = 0.6, (0.75, 1.0)


class Source(NamedTuple):
    row: dict[str, Any]
    take: Take
    speech: AlignedSpeech


@dataclass(frozen=True)
class Part:
    """It becomes a take, whose row is its source's with these changes."""

    source: Source
    samples: np.ndarray
    changes: dict[str, Any] = field(default_factory=dict)
    fillers: np.ndarray | None = None
    """A label for each frame, where some were planted."""
    spans: np.ndarray | None = None
    """An alignment's, where they are known without one."""


Scene = list[Part]
Maker = Callable[[Sequence[Source], np.random.Generator], Iterator[Scene]]


def copy(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """A reading in another voice. Its ratings stay true."""
    shift, tempo = rng.uniform([0.85, 0.97], [1.18, 1.03])
    yield [Part(sources[0], change_voice(sources[0].speech.whole, shift, tempo), {"kind": "copy"})]


def passage(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """A native's, which shows the top of the scale, often in a child's voice.

    It has a flawed twin, or the scorer would give the top to anyone with the accent.
    """
    (source,) = sources
    if not (words := first_passage(source.take.alignment)):
        return
    hesitations, errors = rng.integers(1, MAX_FLAWS + 1, 2) * rng.choice([(0, 1), (1, 0), (1, 1)])
    inserts = {
        word: filled_pause(source.speech, rng)
        if rng.random() < FILLED_SHARE
        else silence(PAUSE_SECONDS, rng)
        for word in rng.permutation(words[1:])[:hesitations]
    }
    flawed = ("twin", inserts, int(errors), SLOW_TEMPOS if rng.random() < SLOW_SHARE else TEMPOS)
    for kind, added, count, tempos in (("passage", {}, 0, TEMPOS), flawed):
        shift, tempo = rng.uniform(*NATIVE_SHIFTS), rng.uniform(*tempos)
        samples = change_voice(cut_out(source.speech, words, added), shift, tempo)
        ways = [source.take.prompt[word].pronunciations for word in words]
        yield [Part(source, samples, {"kind": kind, "words": ways, "errors": count})]


def hesitant(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    samples, labels = plant_fillers(sources[0].speech, rng)
    yield [Part(sources[0], samples, {"kind": "hesitant"}, labels)]


def word_list(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """Well-said words, set apart by silence. Alone, they are said more slowly than natives read."""
    (source,) = sources
    if words := _well_said_words(source, WORDS_A_LIST, rng):
        pieces = [own for _, word in words for own in (word, silence((0.2, 0.5), rng))]
        is_native = source.row["source"] == "native"
        voice = rng.uniform([0.95, 0.6], [1.3, 1]) if is_native else rng.uniform(0.9, [1.1, 1])
        samples = change_voice(np.concatenate([pieces[-1], *pieces]), *voice)
        yield [Part(source, samples, _listed(source, [attempt for attempt, _ in words]))]


def conversation(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """Speakers in one room, who say sentences and, after a stall, words alone."""
    scene = []
    for source in sources:
        speech, changes = source.speech, dict[str, Any](kind="turn")
        gain = TARGET_LEVEL / speech_level(frame_levels(speech.whole)) * 2 ** rng.uniform(-0.7, 0.7)
        if source.row["source"] != "native":
            turn = speech.whole
        elif words := first_passage(source.take.alignment):
            turn = cut_out(speech, words, {})
            changes["words"] = [source.take.prompt[word].pronunciations for word in words]
        else:
            continue
        scene.append(Part(source, np.r_[gain * turn, silence((0, 0.5), rng)], changes))
        for attempt, word in _well_said_words(source, rng.random() < LONE_WORD_SHARE, rng):
            alone = np.r_[silence(STALL_SECONDS, rng), gain * word, silence((0.2, 1.2), rng)]
            scene.append(Part(source, alone, _listed(source, [attempt])))
    if scene:
        yield [scene[number] for number in rng.permutation(len(scene))]


def first_passage(alignment: Alignment) -> range | None:
    """The first run of whole phrases that is of a fit length, and has no word missing.

    It takes as many as fit, so that the top of the scale has a good reader's pauses too.
    """
    cuts = np.flatnonzero(
        (alignment.starts[1:] - alignment.ends[:-1] >= MIN_PAUSE_FRAMES)
        & (np.diff(alignment.words) > 0)
    )
    edges = [0, *(cuts + 1), len(alignment.spans)]
    for index, first in enumerate(edges):
        for end in reversed(edges[index + 1 : index + 1 + MAX_WORDS]):
            said = np.unique(alignment.words[first:end])
            if MIN_WORDS <= len(said) <= MAX_WORDS and np.ptp(said) + 1 == len(said):
                return range(said[0], said[-1] + 1)
    return None


def _well_said_words(
    source: Source, most: int, rng: np.random.Generator
) -> list[tuple[Attempt, np.ndarray]]:
    attempts = source.take.attempts
    starts, ends = np.array([(attempt.start, attempt.end) for attempt in attempts]).T
    gaps = np.r_[2 * WORD_MARGIN, starts[1:] - ends[:-1], 2 * WORD_MARGIN]
    margins, sides = np.minimum(gaps // 2, WORD_MARGIN), np.where(gaps > 2, PAUSE_PREFERENCE, 1)
    usable = [attempt.counts and source.take.well_said[attempt.index] for attempt in attempts]
    weights = np.array(usable) * (ends - starts >= MIN_WORD_FRAMES) * sides[:-1] * sides[1:]
    if not (count := min(int(np.count_nonzero(weights)), int(most))):
        return []
    return [
        (attempts[n], source.speech.between(starts[n] - margins[n], ends[n] + margins[n + 1]))
        for n in rng.choice(len(attempts), count, replace=False, p=weights / weights.sum())
    ]


def _listed(source: Source, attempts: Sequence[Attempt]) -> dict[str, Any]:
    phones = source.row["phones"] and " | ".join(" ".join(a.phones) for a in attempts)
    text = None if phones else ", ".join(bare(attempt.word.text) for attempt in attempts)
    well_said = [True] * len(attempts)
    return {"kind": "cut", "text": text, "phones": phones, "well_said": well_said, "words": None}


def frame_edges(scene: Scene) -> np.ndarray:
    """Where each part starts, and where the last ends."""
    return np.cumsum([0, *(len(part.samples) for part in scene)]) // FRAME_SAMPLES
