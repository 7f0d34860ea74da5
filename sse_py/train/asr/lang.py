"""The text files of icefall's lang folder."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from sse_py.core.files import write_lines
from sse_py.text.phones import PHONE_ID, PHONES, SILENCE, Pronunciation

Entry = tuple[str, Pronunciation]
UNKNOWN, PAUSE = "<UNK>", (PHONES[SILENCE],)
PAUSE_PROBABILITY = 0.2
"""Of silence between two words."""


def write_lexicon_files(entries: Iterable[Entry], folder: Path) -> None:
    lexicon = sorted(dict.fromkeys([*entries, (UNKNOWN, PAUSE)]), key=lambda entry: entry[0])
    marked, marks = _disambiguate(lexicon)
    first_ways = sorted(dict(reversed(lexicon)).items())
    files = {"lexicon": lexicon, "lexicon_disambig": marked, "uniq_lexicon": first_ways}
    for name, lines in files.items():
        write_lines(
            folder / f"{name}.txt", (f"{word} {' '.join(phones)}" for word, phones in lines)
        )
    tokens = ["<eps>", *PHONES, *(f"#{number}" for number in range(marks + 1))]
    words = ["<eps>", *sorted({word for word, _ in lexicon}), "#0", "<s>", "</s>"]
    for name, symbols in (("tokens.txt", tokens), ("words.txt", words)):
        write_lines(folder / name, (f"{symbol} {index}" for index, symbol in enumerate(symbols)))


def read_lexicon(path: Path) -> list[Entry]:
    rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
    return [(word, tuple(phones)) for word, *phones in rows]


def read_symbols(path: Path) -> dict[str, int]:
    return {symbol: int(index) for symbol, (index,) in read_lexicon(path)}


def write_phone_bigram(sentences: Iterable[Sequence[Pronunciation]], path: Path) -> None:
    """P as an OpenFst transducer, smoothed so that it has every pair and needs no backoff arcs.

    A state is the last token. The counts include silence, since transcript graphs allow it.
    """
    silence, edge = SILENCE + 1, 0
    counts = np.full((len(PHONES) + 1,) * 2, 0.1)
    for sentence in sentences:
        words = [[PHONE_ID[phone] + 1 for phone in word] for word in sentence]
        for word in words:
            for pair in pairwise(word):
                counts[pair] += 1
        for index, (before, after) in enumerate(pairwise([[edge], *words, [edge]])):
            pause = PAUSE_PROBABILITY if 0 < index < len(words) else 1 - PAUSE_PROBABILITY
            counts[before[-1], after[0]] += 1 - pause
            counts[before[-1], silence] += pause
            counts[silence, after[0]] += pause
    costs = -np.log(counts / counts.sum(axis=1, keepdims=True))
    states = range(len(costs))
    arcs = [f"{a} {b} {b} {b} {costs[a, b]:.5f}" for a in states for b in states[1:]]
    write_lines(path, [*arcs, *(f"{last} {costs[last, edge]:.5f}" for last in states[1:])])


def lexicon_fst(lexicon: Sequence[Entry], tokens: dict[str, int], words: dict[str, int]) -> str:
    """L in k2's text form: tokens in and words out, with an optional silence around each word.

    It has no input epsilons. State 0 may take a silence, and state 1 has just had one.
    """
    pause, no_pause = math.log(PAUSE_PROBABILITY), math.log(1 - PAUSE_PROBABILITY)
    arcs = [(0, 1, SILENCE + 1, 0, pause)]
    final = 2
    for word, phones in lexicon:
        inner = list(range(final, final + len(phones) - 1))
        final += len(inner)
        path, labels = [*inner, 0], [tokens[phone] for phone in phones]
        arcs += [(0, path[0], labels[0], words[word], no_pause)]
        arcs += [(1, path[0], labels[0], words[word], 0.0)]
        arcs += [(a, b, t, 0, 0.0) for (a, b), t in zip(pairwise(path), labels[1:], strict=True)]
    for state in (0, 1):
        arcs.append((state, final, -1, -1, 0.0))
        if "#0" in tokens:
            arcs.append((state, state, tokens["#0"], words["#0"], 0.0))
    return "\n".join([*(" ".join(map(str, arc)) for arc in sorted(arcs)), str(final)])


def _disambiguate(lexicon: Sequence[Entry]) -> tuple[list[Entry], int]:
    """Append #1, #2, ... to pronunciations that are shared or that begin another."""
    # The optional silence between words shares the unknown word's.
    uses = Counter([PAUSE, *(phones for _, phones in lexicon)])
    prefixes = {phones[:end] for phones in uses for end in range(1, len(phones))}
    marks: Counter[Pronunciation] = Counter()
    marked = []
    for word, phones in lexicon:
        if uses[phones] > 1 or phones in prefixes:
            marks[phones] += 1
            marked.append((word, (*phones, f"#{marks[phones]}")))
        else:
            marked.append((word, phones))
    return marked, max(marks.values(), default=0)
