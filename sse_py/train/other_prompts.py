"""Prompts that a recording is not a reading of."""

from collections.abc import Iterable

import numpy as np

from sse_py.tables.utterance import Utterance
from sse_py.text.phones import Pronunciation

MAX_DRAWS = 20


class OtherPrompts:
    def __init__(self, utterances: Iterable[Utterance]) -> None:
        self._prompts = list({u.text.lower(): u for u in utterances}.values())

    def reading(self, utterance: Utterance, seed: int) -> Utterance | None:
        """A recording of another prompt. There is none where all read one text."""
        draws = np.random.default_rng(seed).integers(len(self._prompts), size=MAX_DRAWS)
        others = (self._prompts[index] for index in draws)
        return next((o for o in others if o.text.lower() != utterance.text.lower()), None)

    def draw(self, utterance: Utterance, seed: int) -> list[list[Pronunciation]]:
        """Another prompt of the corpus or, where all read one text, that text backwards."""
        if other := self.reading(utterance, seed):
            return other.pronunciations
        return [[ways[0][::-1]] for ways in reversed(utterance.pronunciations)]
