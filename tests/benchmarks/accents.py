"""Scores, flags and habits by first language, where many read one text. None of them is rated.

usage: python -m tests.benchmarks.accents TABLE [MODEL]

TABLE has the columns audio, text, first_language, country and age_of_onset. Natives are grouped by
their country, and a group of under three speakers counts only toward its kind's row.
"""

import sys
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from sse_py import Scorer
from sse_py.assess.reasons import UNFAMILIAR
from sse_py.core.metrics import members_by, pcc
from sse_py.core.threads import side_by_side
from sse_py.evaluation.markdown import table
from sse_py.experiments.shifts import Outcome
from sse_py.tables.table import read_table

MIN_SPEAKERS, HABITS_NAMED = 3, 3


def flagged(result):
    return np.mean([not word.is_correct for word in result.words if word.in_prompt])


def measure(scorer, row):
    result, timed = (scorer.score(row.audio, row.get("text"), timed=t) for t in (None, 60))
    scores = Outcome.of(result, scorer.rubric).scores
    figures = {
        "total": scores["total"].value,
        "accuracy": scores["accuracy"].value,
        "words flagged": flagged(result),
        "if timed": flagged(timed),
        "for review": result.status != "scored",
        "unfamiliar": result.has_reason(UNFAMILIAR),
        "fillers": len(result.filled_pauses),
        "a habit": bool(result.habits),
    }
    return figures, [f"{habit.ipa} as {habit.heard_ipa}" for habit in result.habits]


def commonest(habits):
    counts = Counter(chain.from_iterable(habits)).most_common(HABITS_NAMED)
    return ", ".join(f"{habit} ({count})" for habit, count in counts)


def group_of(row):
    language, country = row.get("first_language").title(), row.get("country")
    country = country.upper() if len(country) <= len("usa") else country.title()
    return f"English, {country}" if language == "English" else language


if __name__ == "__main__":
    rows, scorer = read_table(Path(sys.argv[1])).rows, Scorer.load(*sys.argv[2:])
    found, habits = zip(*side_by_side(lambda row: measure(scorer, row), rows), strict=True)
    figures = np.array([list(own.values()) for own in found])
    names, totals = list(map(group_of, rows)), figures[:, 0]
    is_native = np.array([name.startswith("English") for name in names])
    groups = {name: own for name, own in members_by(names).items() if len(own) >= MIN_SPEAKERS}
    groups = dict(sorted(groups.items(), key=lambda pair: -totals[pair[1]].mean()))
    groups |= {"all natives": np.flatnonzero(is_native), "all others": np.flatnonzero(~is_native)}
    lines = (
        [name, len(own), *figures[own].mean(0), commonest(habits[n] for n in own)]
        for name, own in groups.items()
    )
    print(table(["First language", "speakers", *found[0], "commonest habits"], lines))
    onsets = np.array([float(row.get("age_of_onset")) for row in rows])
    print(f"A native outscores another speaker in {roc_auc_score(is_native, totals):.2f} of pairs.")
    print(f"The others' PCC with the age of onset: {pcc(*np.c_[totals, onsets][~is_native].T):.2f}")
