"""Synthetic errors for the word and phone heads.

Raters mostly find wrong phones in speech that is weak throughout, so from ratings alone the heads
overlook one clear error in good speech. Here a prompt is changed and its audio is not, and so the
wrong phone is known.
"""

from dataclasses import replace

import numpy as np

from sse_py.asr.prompt_graph import is_optional
from sse_py.tables.utterance import Utterance, Word
from sse_py.text.phones import other_phone

ERRORS_A_RECORDING = 2
DROPPED_SHARE = 0.3
ENDINGS = ("S", "Z", "T", "D")
# SpeechOcean762's rubric: 4 to 6 for a word with under 30% of its phones wrong, else 2 to 3.
FEW_WRONG_SHARE, FEW_WRONG_RATING, MANY_WRONG_RATING = 0.3, 5.0, 3.0


def plant_errors(
    utterance: Utterance, rng: np.random.Generator, count: int = ERRORS_A_RECORDING
) -> Utterance:
    """The recording with a prompt that it gets wrong in places, and without sentence ratings."""
    required = [i for i, ways in enumerate(utterance.pronunciations) if not is_optional(ways)]
    chosen = rng.permutation(required)[:count]
    words = [_spoil(word, rng) if i in chosen else word for i, word in enumerate(utterance.words)]
    return replace(utterance, words=words, ratings={})


def _spoil(word: Word, rng: np.random.Generator) -> Word:
    phones = list(word.pronunciations[0])
    marks = list(word.phone_accuracy or [np.nan] * len(phones))
    if rng.random() < DROPPED_SHARE:
        phones.append(str(rng.choice([ending for ending in ENDINGS if ending != phones[-1]])))
        marks.append(0)
    else:
        place = rng.integers(len(phones))
        phones[place], marks[place] = other_phone(phones[place], rng), 0
    rating = FEW_WRONG_RATING if 1 / len(phones) < FEW_WRONG_SHARE else MANY_WRONG_RATING
    known = rating if word.accuracy is None else word.accuracy
    return Word(word.text, [tuple(phones)], min(rating, known), marks)
