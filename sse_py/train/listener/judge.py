"""The judge turns the heads' leads into probabilities. It learns from errors that were
made in the speech or in the prompt.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import kaldialign
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional

from sse_py.asr.rivals import NOTHING, Heads
from sse_py.asr.search import align_reading
from sse_py.core.config import AlignConfig
from sse_py.core.rubric import PHONE_SCALE
from sse_py.features.attempts import accepted_in, attempts_of
from sse_py.features.heard import HEADS
from sse_py.features.rival_features import RIVALS, Slots, slots_of
from sse_py.model.listener import choice_fits
from sse_py.model.perceptron import Perceptron
from sse_py.text.accepted import Edit
from sse_py.text.phones import PHONE_ID, Marked, without_stress
from sse_py.text.prompt import PromptWord
from sse_py.train.listener.near_misses import KINDS, any_miss, near_misses
from sse_py.train.listener.takes import Take
from sse_py.train.perceptron import TrainablePerceptron, fit_perceptron

AS_EXPECTED, SOME_RIVAL, UNKNOWN = RIVALS, RIVALS + 1, -1
"""A slot's label is one of these, or the place of the true rival."""
WRONG_BELOW = 0.5
WORDS_A_CHANGE = 4
DICTIONARY_SHARE, TWICE_SHARE = 0.4, 0.2
KIND_SHARES = (0.3, 0.25, 0.25, 0.2)
RIGHT_SLOTS_KEPT = 0.3
"""Of those where no rival leads. They are most of the slots, and teach little."""


@dataclass(frozen=True)
class Cases:
    """Labelled slots."""

    numbers: np.ndarray
    categories: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(
        cls, slots: Slots, labels: np.ndarray, rng: np.random.Generator, weight: float = 1
    ) -> "Cases":
        is_plain = (labels == AS_EXPECTED) & (slots.rivals_leads.max((1, 2)) < 0)
        kept = (labels != UNKNOWN) & (~is_plain | (rng.random(len(labels)) < RIGHT_SLOTS_KEPT))
        weights = np.where(is_plain, weight / RIGHT_SLOTS_KEPT, weight).astype(np.float32)
        return cls(slots.numbers[kept], slots.categories[kept], labels[kept], weights[kept])


def true_labels(take: Take) -> np.ndarray:
    """Against its own prompt. Raters say that a phone was wrong, and not what it was."""
    labels = []
    for attempt in take.attempts:
        own, marks = np.full(2 * len(attempt.spans) + 1, UNKNOWN), take.marks(attempt)
        own[1::2] = np.select(
            [marks == PHONE_SCALE.high, marks < WRONG_BELOW], [AS_EXPECTED, SOME_RIVAL], UNKNOWN
        )
        if attempt.counts and take.well_said[attempt.index]:
            own[:] = AS_EXPECTED
        labels.append(own)
    return np.concatenate(labels)


class Reference(NamedTuple):
    """A take against a prompt with `changes`: the phones that are asked for, by word."""

    take: Take
    changes: dict[int, Marked]

    @classmethod
    def pseudo(cls, take: Take, rng: np.random.Generator) -> "Reference":
        said = _well_said(take)
        chosen = rng.permutation(list(said))[: len(take.prompt) // WORDS_A_CHANGE + 1].tolist()
        return cls.of(take, {index: _changed(said[index], rng) for index in chosen})

    @classmethod
    def of(cls, take: Take, asked: Mapping[int, Marked]) -> "Reference":
        forms = [word.forms for word in take.prompt]
        return cls(
            take, {i: own for i, own in asked.items() if without_stress(own) not in forms[i]}
        )

    @property
    def prompt(self) -> list[PromptWord]:
        words = enumerate(self.take.prompt)
        return [_word(w, self.changes[i]) if i in self.changes else w for i, w in words]

    def labelled(
        self, heads: Sequence[Heads], chain: np.ndarray, costs: AlignConfig
    ) -> tuple[Slots, np.ndarray, np.ndarray] | None:
        """The slots, their labels, and which of them are of the changed words."""
        prompt, said = self.prompt, _well_said(self.take)
        alignment = align_reading([word.pronunciations for word in prompt], chain, costs)
        if not len(alignment.spans):
            return None
        attempts = attempts_of(prompt, alignment)
        slots, labels, changed = slots_of(attempts, alignment, heads), [], []
        for number, rivals in enumerate(slots.by_attempt(slots.rivals)):
            own, accepted = attempts[number], accepted_in(attempts, number)
            changed += [own.index in self.changes] * len(rivals)
            if own.counts and own.index in said:
                labels.append(_labels_of(own.phones, said[own.index], accepted, rivals))
            else:
                labels.append(np.full(len(rivals), UNKNOWN))
        return slots, np.concatenate(labels), np.array(changed)

    def margins(self, heads: Sequence[Heads]) -> np.ndarray:
        """How much better each head fits the truth than the first change."""
        first = dict([next(iter(self.changes.items()))])
        pair = self.take.prompt, self._replace(changes=first).prompt
        fits = choice_fits(heads, [[word.pronunciations for word in own] for own in pair])
        return np.asarray(fits[0] - fits[1])


def _well_said(take: Take) -> dict[int, Marked]:
    return {a.index: a.phones for a in take.attempts if a.counts and take.well_said[a.index]}


def _changed(phones: Marked, rng: np.random.Generator) -> Marked:
    for _ in range(1 + (rng.random() < TWICE_SHARE)):
        kind = str(rng.choice(KINDS, p=KIND_SHARES))
        listed = near_misses(phones, kind) if rng.random() < DICTIONARY_SHARE else []
        phones = listed[rng.integers(len(listed))] if listed else any_miss(phones, kind, rng)
    return phones


def _word(word: PromptWord, phones: Marked) -> PromptWord:
    return replace(word, forms={without_stress(phones): (phones,)}, optional=False)


def _labels_of(
    expected: Marked, said: Marked, accepted: frozenset[Edit], rivals: np.ndarray
) -> np.ndarray:
    labels, place = np.full(len(rivals), AS_EXPECTED), 0
    for own, heard in kaldialign.align(without_stress(expected), without_stress(said), ""):
        slot = 2 * place + bool(own)
        if own != heard and Edit(place, heard or None, not own) not in accepted:
            found = np.flatnonzero(rivals[slot] == PHONE_ID.get(heard, NOTHING))
            labels[slot] = found[0] if len(found) and labels[slot] == AS_EXPECTED else SOME_RIVAL
        place += bool(own)
    return labels


def fit_judge(cases: Cases, seed: int) -> Perceptron:
    labels, weights = torch.from_numpy(cases.labels), torch.from_numpy(cases.weights)

    def loss_of(log_odds: Tensor, rows: Tensor) -> Tensor:
        # In the order of the labels: each rival, the expected sound, and any rival.
        outcomes = functional.pad(log_odds, (0, 1)).log_softmax(1)
        outcomes = torch.cat([outcomes, outcomes[:, :RIVALS].logsumexp(1, keepdim=True)], dim=1)
        return -(outcomes.gather(1, labels[rows, None])[:, 0] * weights[rows]).mean()

    torch.manual_seed(seed)
    model = TrainablePerceptron(Perceptron.linear([1.0] * len(HEADS), -4.0), cases.numbers, 64)
    return fit_perceptron(model, [cases.numbers, cases.categories], loss_of, "judge", 12, seed)


def fit_choice_weights(margins: np.ndarray) -> list[float]:
    """`margins` is [pairs, heads]: how much better what was said fits than a near miss."""
    both_ways, truths = np.concatenate([margins, -margins]), np.repeat([1, 0], len(margins))
    return list(LogisticRegression(fit_intercept=False).fit(both_ways, truths).coef_[0].tolist())
