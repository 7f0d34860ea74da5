"""Whether graders that learnt from one age are unsure of the other.

usage: python -m tests.benchmarks.other_age WORK     (a work folder of egs/speechocean762)

The shipped model has heard both ages. So this trains a small ensemble and its graders on one, and
tests them on the test set's mixture of both, with the recipe's features.
"""

import multiprocessing
import sys
from functools import partial
from pathlib import Path

import numpy as np

from sse_py.core.config import load_config
from sse_py.evaluation.judged import ADULT_AGE
from sse_py.evaluation.markdown import table
from sse_py.evaluation.rejection import rejection
from sse_py.experiments.shifts import AGES
from sse_py.model.graders import doubt
from sse_py.model.vectors import Response, Vectoriser
from sse_py.recipe.stores import read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.export import as_ensemble
from sse_py.train.graders import GRADERS, load_grader
from sse_py.train.loop import use_one_thread
from sse_py.train.members import Lessons, folds_of
from sse_py.train.scorer import Extras
from sse_py.train.uncertainty import HeldOut

FOLDS = 3


def age_of(example):
    return AGES[int(example.utterance.groups["age"]) < ADULT_AGE]


def trial(work, age):
    use_one_thread()
    data, config = work / "data/learners", load_config()
    training, test = (read_examples(data, work / "features", [own]) for own in ("train", "test"))
    training = [example for example in training if age_of(example) == age]
    lessons, plain = (
        Lessons(training, [], {}, Extras()),
        config.scorer.model_copy(update={"loss": "mse"}),
    )
    scorer = as_ensemble([lessons.without_fold(n, FOLDS).teach(plain, n) for n in range(FOLDS)])
    rubric, fold_of = read_rubric(data), folds_of(training, FOLDS)

    def responses(examples):
        return [
            Response(
                e.features, scorer.predict(e.features), e.credit, fold_of.get(e.utterance.speaker)
            )
            for e in examples
        ]

    vectoriser = Vectoriser.fit(responses(training))
    known, mixed = (
        HeldOut("total", rubric, [e.utterance for e in own], found, vectoriser(found))
        for own in (training, test)
        for found in [responses(own)]
    )
    ratings, is_other = mixed.scores + mixed.errors, np.array([age_of(e) != age for e in test])
    figures = {"lowest scores": [rejection(mixed.scores, ratings, -mixed.scores).auc_rr, None]}
    for name in GRADERS:
        fitted = known.fit_grader(name, 0)
        ends = known.calibrate(fitted.doubts).response
        doubts = doubt(load_grader(name, fitted.state), mixed.vectors)
        reach = (mixed.errors / doubts / ends.factor)[is_other]
        covered = np.mean((ends.below <= reach) & (reach <= ends.above))
        figures[name] = [rejection(mixed.scores, ratings, doubts).auc_rr, covered]
    return figures


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(len(AGES)) as pool:
        first, second = pool.map(partial(trial, Path(sys.argv[1])), AGES)
    header = [f"from {age}: {figure}" for age in AGES for figure in ("AUC_RR", "coverage")]
    print(table(["", *header], ([name, *first[name], *second[name]] for name in first)))
