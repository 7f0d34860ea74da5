"""Each attempt at a word of the prompt, in the order of time."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.asr.alignment import Alignment, Span
from sse_py.asr.prompt_graph import NO_WORD
from sse_py.text.accepted import Edit, accepted_edits, edits_towards
from sse_py.text.phones import PHONES, Marked, without_stress
from sse_py.text.prompt import Form, PromptWord, bare

MAX_LINKED_FRAMES = 4
"""Words that are no further apart may share or blend their sounds."""


@dataclass(frozen=True)
class Attempt:
    """`spans` is [phones, 2], in frames. One that does not `count` was said again or elsewhere."""

    index: int
    word: PromptWord
    form: Form
    spans: np.ndarray
    counts: bool = True

    @classmethod
    def of(cls, prompt: Sequence[PromptWord], spans: Sequence[Span]) -> "Attempt":
        word, phones = prompt[spans[0][0]], tuple(PHONES[span[1]] for span in spans)
        return cls(spans[0][0], word, word.forms[phones], np.array(spans)[:, 2:])

    @property
    def phones(self) -> Marked:
        return tuple(itertools.chain(*self.form))

    @property
    def start(self) -> int:
        return int(self.spans[0, 0])

    @property
    def end(self) -> int:
        return int(self.spans[-1, 1])


def attempts_of(prompt: Sequence[PromptWord], alignment: Alignment) -> list[Attempt]:
    by_word = itertools.groupby(alignment.spans.tolist(), lambda span: span[0])
    attempts = [Attempt.of(prompt, list(own)) for _, own in by_word]
    for index, start, end in alignment.extras.tolist():
        if index != NO_WORD:
            # An alignment keeps no phones of these. The shortest form is sure to fit.
            fits = (way for way in prompt[index].forms if 2 * len(way) <= end - start)
            phones = next(fits, min(prompt[index].forms, key=len))
            spans = even_spans(start, end, len(phones))
            attempts.append(
                Attempt(index, prompt[index], prompt[index].forms[phones], spans, False)
            )
    return sorted(attempts, key=lambda attempt: attempt.start)


def even_spans(start: int, end: int, count: int) -> np.ndarray:
    edges = np.linspace(start, end, count + 1).astype(int)
    return np.column_stack([edges[:-1], edges[1:]])


def accepted_in(attempts: Sequence[Attempt], number: int) -> frozenset[Edit]:
    own, before, after = attempts[number], "", ""
    if number and own.start - attempts[number - 1].end <= MAX_LINKED_FRAMES:
        before = attempts[number - 1].phones[-1]
    if number + 1 < len(attempts) and attempts[number + 1].start - own.end <= MAX_LINKED_FRAMES:
        after = attempts[number + 1].phones[0]
    spelling = bare(own.word.text).lower().replace("’", "'")
    further = (edits_towards(without_stress(own.phones), way) for way in own.word.variants)
    return accepted_edits(spelling, own.phones, tuple(own.word.forms), before, after).union(
        *further
    )
