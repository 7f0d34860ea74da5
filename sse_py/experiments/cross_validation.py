"""Compare settings of the scorer on training speakers, so that the test set stays unseen."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from sse_py.core.rubric import Rubric
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Figures, Judged
from sse_py.evaluation.markdown import flatten, table
from sse_py.model.ensemble import Ensemble
from sse_py.model.scores import Scores
from sse_py.train.examples import Example

COLUMNS = ("count", "pcc", "rmse", "bias")


def held_out_scores(scorer: Ensemble, example: Example, rubric: Rubric) -> dict[str, Any]:
    prediction = scorer.predict(example.features)
    return asdict(Scores.of(prediction, example.features, example.credit, rubric))


def pooled_figures(
    examples: Sequence[Example], scores: dict[str, dict[str, Any]], rubric: Rubric
) -> Figures:
    """Agreement over all folds at once. `scores` are by id, and have been through JSON."""
    judged = []
    for example in examples:
        finer = dict(scores[example.utterance.id])
        sentence = finer.pop("sentence")
        by_word = {level: {int(w): v for w, v in own.items()} for level, own in finer.items()}
        judged.append(Judged(example.utterance, Scores(sentence, **by_word)))
    return agreement(judged, rubric)


def summary_table(seeds: Sequence[Figures], rubric: Rubric) -> str:
    """Means over the seeds, with the main aspect's bands and groups."""

    def rows_of(figures: Figures) -> Figures:
        main = figures[rubric.main_aspect]
        return figures | flatten({"rating": main["bands"], **main["groups"]})

    runs = list(map(rows_of, seeds))
    means = {
        name: np.array([[run[name][column] for column in COLUMNS] for run in runs], float).mean(0)
        for name in runs[0]
    }
    return table(["", *COLUMNS], ([name, int(row[0]), *row[1:]] for name, row in means.items()))
