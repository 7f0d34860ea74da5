"""Learn to tell voices apart, from made-up conversations in which two speakers share a room.

A linear discriminant of the speakers then looks past the room, and its odds are fitted out of fold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from sklearn.linear_model import LogisticRegression

from sse_py.asr.alignment import Alignment
from sse_py.core.frames import Frames
from sse_py.model.voices import Voices, differences

MIN_SPEAKERS, FOLDS = 40, 4
"""With fewer speakers, the odds cannot be trusted."""
TURNS_EACH = 4
DIMENSIONS, SHRINKAGE, HALF_WEIGHT_SPREAD = 100, 0.01, 0.3
PAIRS_A_CONVERSATION, WORD_COUNTS = 60, (1, 2, 4, 10)

Turn = TypeVar("Turn")


class Conversation(NamedTuple):
    """Both of its speakers are of its fold."""

    fold: int
    speakers: list[str]
    turns: list[np.ndarray]
    """For each, [words, width + 1]: the sum of each word's frames, and their count."""


def pair_up(talkers: Sequence[Sequence[Turn]], seed: int) -> Iterator[tuple[int, list[Turn]]]:
    """From each speaker's recordings, each conversation's fold and turns. None is used twice."""
    rng = np.random.default_rng(seed)
    for fold in range(FOLDS):
        left = [
            [own[n] for n in rng.permutation(len(own)).tolist()] for own in talkers[fold::FOLDS]
        ]
        while len(left := [own for own in left if own[1:]]) > 1:
            turns = []
            for speaker in rng.choice(len(left), 2, replace=False):
                turns += left[speaker][:TURNS_EACH]
                del left[speaker][:TURNS_EACH]
            yield fold, turns


def word_sums(frames: Frames, alignment: Alignment, width: int) -> np.ndarray:
    spans = (alignment.spans[alignment.words == word] for word in np.unique(alignment.words))
    words = (frames.tdnn_input[own[0, 2] : own[-1, 3], :width] for own in spans)
    return np.array([np.r_[word.sum(0, np.float32), len(word)] for word in words], np.float32)


def fit_voices(conversations: Sequence[Conversation], seed: int) -> Voices:
    rng, rows, differ = np.random.default_rng(seed), [], []
    for fold in range(FOLDS):
        voices = _discriminant([own for own in conversations if own.fold != fold])
        pairs = (p for own in conversations if own.fold == fold for p in _pairs(own, rng))
        first, second, truths = map(np.array, zip(*pairs, strict=True))
        points = voices.place(_means(first)), voices.place(_means(second))
        rows.append(differences(points[0], first[:, -1], points[1], second[:, -1]))
        differ.append(truths)
    odds = LogisticRegression(alpha=0.01, fit_intercept=False, max_iter=1000)
    weights = odds.fit(np.concatenate(rows), np.concatenate(differ)).coef_[0]
    return replace(_discriminant(conversations), weights=weights)


def _means(sums: np.ndarray) -> np.ndarray:
    return sums[:, :-1] / sums[:, -1:]


def _discriminant(conversations: Sequence[Conversation]) -> Voices:
    """A direction counts by how far speakers lie apart along it, against their own spread."""
    turns: dict[str, list[np.ndarray]] = {}
    for own in conversations:
        for speaker, words in zip(own.speakers, own.turns, strict=True):
            turns.setdefault(speaker, []).append(words)
    samples = [_means(np.concatenate(own)) for own in turns.values()]
    # A word alone sounds least like its speaker's others, and so weighs most.
    weights = [np.concatenate([np.full(len(w), len(w) ** -1.5) for w in t]) for t in turns.values()]
    centres = np.array([np.average(s, 0, own) for s, own in zip(samples, weights, strict=True)])
    within = np.concatenate([own - centre for own, centre in zip(samples, centres, strict=True)])
    variances, axes = np.linalg.eigh(np.cov(within.T, aweights=np.concatenate(weights)))
    whitening = axes / np.sqrt(variances + SHRINKAGE * variances.mean())
    spreads, directions = np.linalg.eigh(np.cov((centres @ whitening).T))
    spreads, directions = spreads[-DIMENSIONS:].clip(0), directions[:, -DIMENSIONS:]
    projection = whitening @ directions * np.sqrt(spreads / (spreads + HALF_WEIGHT_SPREAD))
    return Voices(centres.mean(0), projection.astype(np.float32), np.zeros(0))


def _pairs(
    conversation: Conversation, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray, bool]]:
    """Some words of one turn, other turns of one speaker, and whether that is the other."""
    _, speakers, turns = conversation
    for number in range(PAIRS_A_CONVERSATION):
        (chosen, *order), differs = rng.permutation(len(turns)).tolist(), bool(number % 2)
        rest = [turns[n] for n in order if (speakers[n] != speakers[chosen]) == differs]
        count = rng.choice(WORD_COUNTS)
        words = turns[chosen][rng.integers(max(len(turns[chosen]) - count, 0) + 1) :][:count]
        if rest:
            yield (
                words.sum(0),
                np.concatenate(rest[: rng.integers(1, 2 * TURNS_EACH)]).sum(0),
                differs,
            )
