"""Whether graders that learnt from one age are unsure of the other.

usage: python -m tests.benchmarks.other_age WORK     (a work folder of egs/speechocean762)

The shipped model has heard both ages. So this trains a small ensemble and its graders on one, and
tests them on the test set's mixture of both, with the recipe's features.
"""

import multiprocessing
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from sse_py.core.config import load_config
from sse_py.evaluation.judged import ADULT_AGE
from sse_py.evaluation.markdown import table
from sse_py.evaluation.rejection import rejection
from sse_py.experiments.shifts import AGES
from sse_py.model.familiarity import sound_prints, widening_for
from sse_py.model.graders import doubt
from sse_py.model.vectors import Response, Vectoriser
from sse_py.recipe.engine.step import Job
from sse_py.recipe.held_out_takes import held_out_takes
from sse_py.recipe.stores import FrameStore, read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train import uncertainty
from sse_py.train.export import as_ensemble
from sse_py.train.graders import GRADERS, load_grader
from sse_py.train.loop import use_one_thread
from sse_py.train.members import Lessons, folds_of
from sse_py.train.scorer import Extras

FOLDS = 3


def age_of(example):
    return AGES[int(example.utterance.groups["age"]) < ADULT_AGE]


def trial(work, age):
    use_one_thread()
    data, frames, config = work / "data/learners", work / "frames/learners", load_config()
    training, test = (read_examples(data, work / "features", [own]) for own in ("train", "test"))
    training = [example for example in training if age_of(example) == age]
    lessons, plain = (
        Lessons(training, [], {}, Extras()),
        config.scorer.model_copy(update={"loss": "mse"}),
    )
    scorer = as_ensemble([lessons.without_fold(n, FOLDS).teach(plain, n) for n in range(FOLDS)])
    inputs = {"frames": frames, "spoilt": work / "spoilt"}
    job, rubric = Job("", config, inputs, work, work), read_rubric(data)
    takes, familiarity = held_out_takes(
        job, training, scorer, folds_of(training, FOLDS), np.zeros(0, np.float32)
    )
    vectoriser = Vectoriser.fit([take.response for take in takes if take.kind == "clean"])

    def seen(own):
        return uncertainty.held_out_of(
            "total", rubric, own, vectoriser([t.response for t in own]), {}
        )

    store, known = FrameStore(frames), seen(takes)
    novelties = [familiarity.novelty(sound_prints(store.load(e.utterance.id))).mean() for e in test]
    responses = (Response(e.features, scorer.predict(e.features), e.credit) for e in test)
    mixed = seen(
        [
            uncertainty.Take(example.utterance, replace(response, novelty=novelty), "clean")
            for example, response, novelty in zip(test, responses, novelties, strict=True)
        ]
    )
    is_other = np.array([age_of(example) != age for example in test])
    figures = {
        "lowest scores": [rejection(mixed.scores, mixed.ratings, -mixed.scores).auc_rr, None]
    }
    for name, fitted in uncertainty.fit_candidates(list(GRADERS), known, 0).items():
        slope = uncertainty.fit_novelty_widening(known, fitted.doubts)
        ends = uncertainty.calibrate(known, fitted.doubts, slope).response
        doubts = doubt(load_grader(name, fitted.state), mixed.vectors)
        doubts *= widening_for(mixed.novelty, slope)
        reach = (mixed.errors / doubts / ends.factor)[is_other]
        covered = np.mean((ends.below <= reach) & (reach <= ends.above))
        figures[name] = [rejection(mixed.scores, mixed.ratings, doubts).auc_rr, covered]
    return figures


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(len(AGES)) as pool:
        first, second = pool.map(partial(trial, Path(sys.argv[1])), AGES)
    header = [f"from {age}: {figure}" for age in AGES for figure in ("AUC_RR", "coverage")]
    print(table(["", *header], ([name, *first[name], *second[name]] for name in first)))
