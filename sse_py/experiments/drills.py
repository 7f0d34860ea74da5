"""Real words alone that differ in one sound, each held against its own prompt and the others'."""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from pathlib import Path

import numpy as np

from sse_py.assess.scorer import Scorer
from sse_py.core.errors import UserError
from sse_py.core.frames import SAMPLE_RATE
from sse_py.experiments.hearing import Observations
from sse_py.tables.table import TableRow, read_table
from sse_py.text.accepted import edits_between
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import parse_phones, without_stress
from sse_py.text.sound_alikes import NEAR

LEAST_AGREEMENT = 0.9
DRILL_SHARES = ("right_word", "near_flagged", "right_flagged")


def drill_rows(table: Path) -> list[TableRow]:
    """With a column listeners_agreeing, only the rows with nine tenths of its most count."""
    rows = read_table(table).rows
    if not rows or any(row.fault or not (row.get("text") and row.get("phones")) for row in rows):
        raise UserError(f"{table} must have a word's audio, text and phones, in every row.")
    counts = [row.cells.get("listeners_agreeing", "0") for row in rows]
    if not all(count.isdecimal() for count in counts):
        raise UserError(f"In {table}, listeners_agreeing must be a whole number in every row.")
    least = LEAST_AGREEMENT * max(map(int, counts))
    return [row for row, count in zip(rows, counts, strict=True) if int(count) >= least]


def observe_drill(
    scorer: Scorer, samples: np.ndarray, text: str, words: Mapping[str, str]
) -> Observations:
    """`words` has the phones of each word of the table."""
    ways = {word: parse_phones(phones) for word, phones in words.items()}
    scorer = copy(scorer)
    scorer.lexicon = Lexicon({word.lower(): [way] for word, way in ways.items()})
    seen: Observations = defaultdict(list)
    ranked = scorer.score(samples, choices=list(words), sample_rate=SAMPLE_RATE).choices
    seen["right_word"].append(bool(ranked and ranked[0].text == text))
    said = without_stress(ways[text])
    for word, way in ways.items():
        edits = edits_between(said, without_stress(way)) if len(way) == len(said) else ()
        if word == text or any(edit.heard in NEAR[said[edit.place]] for edit in edits):
            result = scorer.score(samples, word, sample_rate=SAMPLE_RATE)
            is_right = any(own.is_correct for own in result.words)
            seen["right_flagged" if word == text else "near_flagged"].append(not is_right)
    return seen
