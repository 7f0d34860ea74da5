"""Prompts that a recording is not a reading of."""

from collections.abc import Iterable

import numpy as np

from sse_py.corpus.utterance import Utterance
from sse_py.text.phones import Pronunciation

MAX_DRAWS = 20


class OtherPrompts:
    def __init__(self, utterances: Iterable[Utterance]) -> None:
        self._prompts = list({u.text.lower(): u.pronunciations for u in utterances}.items())

    def draw(self, utterance: Utterance, seed: int) -> list[list[Pronunciation]]:
        """Another prompt of the corpus or, where all read one text, that text backwards."""
        rng = np.random.default_rng(seed)
        for index in rng.integers(len(self._prompts), size=MAX_DRAWS):
            text, words = self._prompts[index]
            if text != utterance.text.lower():
                return words
        return [[ways[0][::-1]] for ways in reversed(utterance.pronunciations)]
