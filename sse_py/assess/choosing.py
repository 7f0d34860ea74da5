"""Which of a few prompts was said, and what that tells of the words that were asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from sse_py.features.heard import Heard
from sse_py.model.listener import Listener
from sse_py.text.accepted import Edit, edits_towards
from sse_py.text.phones import Pronunciation
from sse_py.text.prompt import Prompt, PromptWord

Ranking = list[tuple[Prompt, float]]


class Slip(NamedTuple):
    """Another word that was said in the place of a word of the prompt."""

    word: PromptWord
    probability: float

    def edits(self, expected: Pronunciation) -> list[Edit]:
        return min((edits_towards(expected, way) for way in self.word.forms), key=len)


def rank(offered: Sequence[Prompt], listener: Listener, heard: Heard) -> Ranking:
    shares = listener.choose(heard, [prompt.pronunciations for prompt in offered]).round(4)
    return sorted(zip(offered, shares.tolist(), strict=True), key=lambda pair: -pair[1])


def slips_in(prompt: Prompt, ranking: Ranking, sure: float) -> dict[int, Slip]:
    """By the word's index, where the prompt is one of the choices and another was surely said.

    One wrong sound often passes alone. Asking which of two words it was is surer.
    """
    if not any(_sound_alike(prompt, choice) for choice, _ in ranking[1:]):
        return {}
    said, probability = ranking[0]
    if probability < sure or len(said.words) != len(prompt.words):
        return {}
    pairs = enumerate(zip(prompt.words, said.words, strict=True))
    return {n: Slip(other, probability) for n, (own, other) in pairs if not _share(own, other)}


def _sound_alike(one: Prompt, other: Prompt) -> bool:
    return len(one.words) == len(other.words) and all(
        map(_share, one.words, other.words, strict=True)
    )


def _share(one: PromptWord, other: PromptWord) -> bool:
    return not one.forms.keys().isdisjoint(other.forms)
