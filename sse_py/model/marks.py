"""What the raters' marks of phones and words are revised from: the scorer's, and the listener's."""

from collections.abc import Sequence

import numpy as np

from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE
from sse_py.features.attempts import Attempt
from sse_py.features.rival_features import Slots
from sse_py.model.scores import Scores

Inputs = tuple[np.ndarray, ...]
"""A perceptron's numbers, and any categories. The first number is the scorer's own mark."""


def mark_inputs(
    attempts: Sequence[Attempt], slots: Slots, shares: np.ndarray, scores: Scores
) -> tuple[Inputs, Inputs]:
    """For the phones and for the words of the attempts that count."""
    doubts = shares.sum(1).clip(1e-4, 1 - 1e-4)
    leads = slots.rivals_leads.max(1)
    evidence = np.column_stack([doubts, np.log(doubts / (1 - doubts)) / 4, leads])
    is_sound = slots.expected > 0
    overall = [
        np.mean(PHONE_SCALE.to_unit(np.concatenate(list(scores.phones.values())))),
        *evidence[is_sound].mean(0),
    ]
    phones, words, categories = [], [], []
    for attempt, own, expected in zip(
        attempts, slots.by_attempt(evidence), slots.by_attempt(slots.expected), strict=True
    ):
        if not attempt.counts:
            continue
        marks = PHONE_SCALE.to_unit(np.array(scores.phones[attempt.index]))
        sounds, gaps, count = own[1::2], own[::2], len(marks)
        word = [
            WORD_SCALE.to_unit(scores.words[attempt.index]),
            *(marks.min(), marks.mean(), np.log(count), sounds[:, 0].sum()),
            *(*sounds.max(0), *sounds.mean(0), *gaps.max(0)[:2], *overall),
        ]
        beside = np.pad(sounds[:, :2], [(1, 1), (0, 0)])
        around = [beside[:-2], beside[2:], gaps[:-1, :2], gaps[1:, :2]]
        phones.append(np.column_stack([marks, sounds, *around, np.tile(word, (count, 1))]))
        words.append(word)
        categories.append(expected[1::2, None])
    by_phone = np.concatenate(phones, dtype=np.float32), np.concatenate(categories)
    return by_phone, (np.array(words, np.float32),)
