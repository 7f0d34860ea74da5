"""What unrated speech is worth: scorers from nothing on few ratings, with and without it.

usage: python -m tests.benchmarks.learning_curve WORK     (a work folder of egs/speechocean762)

Each cell is one network, averaged over seeds. A seed also draws which recordings keep their
ratings. Both kinds have those recordings' copies and planted errors.
"""

import sys
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from sse_py.core.config import load_config
from sse_py.core.metrics import pcc, rmse
from sse_py.core.threads import worker_count
from sse_py.evaluation.markdown import table
from sse_py.model.scores import Scores
from sse_py.recipe.lessons import LESSON_INPUTS, read_lessons, read_start, write_start
from sse_py.recipe.stores import read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.examples import Example
from sse_py.train.export import as_ensemble
from sse_py.train.loop import use_one_thread

SIZES, KINDS, SEEDS = (100, 300, 1000, None), ("ratings alone", "with unrated speech"), range(3)


def inputs_in(work):
    return {name: work / name for name in LESSON_INPUTS} | {"data": work / "data" / "learners"}


def with_few_ratings(lessons, size, seed, rubric):
    order = np.random.default_rng(seed).permutation(len(lessons.rated))
    rated = [lessons.rated[row] for row in order[:size]]
    rest = (lessons.rated[row] for row in order[len(rated) :])
    unrated = [Example.of(e.utterance.without_ratings(), e.features, rubric) for e in rest]
    ids = {example.utterance.id for example in rated}
    copies, planted = (
        [example for example in own if example.utterance.id in ids]
        for own in (lessons.extras.copies, lessons.extras.planted)
    )
    extras = replace(lessons.extras, copies=copies, planted=planted)
    return replace(lessons, rated=rated, unrated=unrated, extras=extras)


def trial(work, scratch, size, kind, seed):
    use_one_thread()
    inputs, config = inputs_in(work), load_config(work / "config.json").scorer
    rubric, start = read_rubric(inputs["data"]), read_start(scratch)
    lessons = with_few_ratings(read_lessons(inputs, ["train"]), size, seed, rubric)
    if kind == KINDS[0]:
        lessons = replace(lessons, unrated=(), extras=replace(lessons.extras, natives=()))
        config, start = config.model_copy(update={"loss": "mse"}), None
    scorer = as_ensemble([lessons.teach(config, seed, start)])
    test = read_examples(inputs["data"], inputs["features"], ["test"])
    found = (Scores.of(scorer.predict(e.features), e.features, e.credit, rubric) for e in test)
    scores = np.array([each.sentence["total"] for each in found])
    ratings = np.array([example.utterance.ratings["total"] for example in test])
    weak = ratings <= 4
    return pcc(scores, ratings), rmse(scores, ratings), rmse(scores[weak], ratings[weak])


if __name__ == "__main__":
    work = Path(sys.argv[1])
    config = load_config(work / "config.json")
    with tempfile.TemporaryDirectory() as scratch:
        write_start(inputs_in(work), config.scorer, config.seed, Path(scratch))
        trials = (delayed(trial)(work, Path(scratch), *own) for own in product(SIZES, KINDS, SEEDS))
        figures = np.array(Parallel(worker_count())(trials))
    means = figures.reshape(len(SIZES), len(KINDS), len(SEEDS), -1).mean(2)
    header = [f"{name}, {kind}" for name in ("PCC", "RMSE", "RMSE at 4 or less") for kind in KINDS]
    rows = ([size or "all", *row.T.ravel()] for size, row in zip(SIZES, means, strict=True))
    print(table(["Ratings", *header], rows))
