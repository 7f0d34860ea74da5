"""From the judge's probabilities to the raters' marks, and to the limit for flagging a word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE
from sse_py.features.rival_features import Slots
from sse_py.model.listener import UNCHANGED, Listener
from sse_py.model.marks import Inputs, mark_inputs
from sse_py.model.perceptron import Perceptron
from sse_py.model.policy import Policy
from sse_py.model.scores import Scores
from sse_py.train.listener.takes import Take
from sse_py.train.perceptron import TrainablePerceptron, fit_perceptron

MIN_RATINGS = 2000
"""With fewer, the scorer's own marks stand."""
LIMITS = np.linspace(0.2, 0.99, 80)


@dataclass(frozen=True)
class Marked:
    """A learner's take, as a scorer and a guide that never learnt from its speaker found it."""

    take: Take
    slots: Slots
    scores: Scores


def fit_markers(heard: Sequence[Marked], listener: Listener, seed: int) -> list[Perceptron]:
    """The phones' marker and the words'."""
    inputs, phones, words = [], [], []
    for own in heard:
        if ratings := own.take.ratings:
            attempts, shares = own.take.attempts, listener.rival_shares(own.slots)
            inputs.append(mark_inputs(attempts, own.slots, shares, own.scores))
            said = [attempt for attempt in attempts if attempt.counts]
            phones += [mark for attempt in said for mark in own.take.marks(attempt)]
            words += [ratings[attempt.index].accuracy for attempt in said]
    levels = (
        PHONE_SCALE.to_unit(np.array(phones, float)),
        WORD_SCALE.to_unit(np.array(words, float)),
    )
    return [_fit([own[n] for own in inputs], marks, seed) for n, marks in enumerate(levels)]


def _fit(parts: Sequence[Inputs], marks: np.ndarray, seed: int) -> Perceptron:
    if (is_rated := ~np.isnan(marks)).sum() < MIN_RATINGS:
        return UNCHANGED
    inputs = [np.concatenate(part)[is_rated] for part in zip(*parts, strict=True)]
    wanted = torch.from_numpy(marks[is_rated]).float()
    torch.manual_seed(seed)
    model = TrainablePerceptron(UNCHANGED, inputs[0], 32, dropout=0.2)
    return fit_perceptron(
        model, inputs, lambda said, rows: (said - wanted[rows]).square().mean(), "marks", 8, seed
    )


def fit_limit(heard: Sequence[Marked], listener: Listener, false_flags: float) -> float:
    """The lowest at which only this share of well-said words is flagged, for any reason."""
    doubts, policy = [], Policy()
    for own in heard:
        attempts, shares = own.take.attempts, listener.rival_shares(own.slots)
        scores = listener.revise(own.scores, attempts, own.slots, shares)
        found = {
            attempt.index: wrong.max()
            for attempt, wrong in zip(attempts, own.slots.by_attempt(shares.sum(1)), strict=True)
            if attempt.counts
            and not policy.is_marked_down(scores.words[attempt.index], scores.phones[attempt.index])
        }
        required = (n for n, word in enumerate(own.take.prompt) if not word.optional)
        doubts += [found.get(index, 1.0) for index in required if own.take.well_said[index]]
    flagged = (np.array(doubts) > LIMITS[:, None]).sum(1) / max(len(doubts), 1)
    # Where the raters' model alone flags too many, the rivals may still add half as many again.
    return round(
        float(LIMITS[np.argmax(flagged <= max(false_flags, flagged[-1] + false_flags / 2))]), 2
    )
