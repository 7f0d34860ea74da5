"""What unrated speech is worth: scorers from nothing on few ratings, with and without it.

usage: python -m tests.benchmarks.learning_curve WORK     (a work folder of egs/speechocean762)

Each trial is one network, which takes the ensemble's place in WORK's model and scores the test set
through `Scorer`. A seed also draws which recordings keep their ratings. Both kinds have those
recordings' copies and planted errors.
"""

import multiprocessing
import sys
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from sse_py.audio.decode import load_audio
from sse_py.core.config import load_config
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.metrics import pcc, rmse
from sse_py.core.threads import worker_count
from sse_py.evaluation.markdown import table
from sse_py.experiments.hearing import RepeatingScorer
from sse_py.experiments.shifts import Outcome
from sse_py.recipe.lessons import LESSON_INPUTS, pretrained, read_lessons
from sse_py.tables.utterance import read_rubric, read_utterances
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


@cache
def lessons_in(work):
    return read_lessons(inputs_in(work), ["train"])


def start_for(work, seed):
    use_one_thread()
    return pretrained(inputs_in(work), 0, load_config(work / "config.json").scorer, seed)


def train(work, starts, size, kind, seed):
    use_one_thread()
    config, start = load_config(work / "config.json").scorer, deepcopy(starts[seed])
    lessons = with_few_ratings(lessons_in(work), size, seed, read_rubric(inputs_in(work)["data"]))
    if kind == KINDS[0]:
        lessons = replace(lessons, unrated=(), extras=replace(lessons.extras, natives=()))
        config, start = config.model_copy(update={"loss": "mse"}), None
    return as_ensemble([lessons.teach(config, seed, start)])


def totals(work, networks, test):
    """[recordings, networks]. A recording without a score has NaN."""
    scorer = RepeatingScorer.load(work / "model")
    models, found = [replace(scorer.model, scorer=network) for network in networks], []
    for utterance in test:
        samples = load_audio(utterance.audio)
        for scorer.model in models:
            result = scorer.score(samples, utterance.text, sample_rate=SAMPLE_RATE)
            scores = Outcome.of(result, scorer.rubric).scores
            found.append(scores["total"].value if scores else np.nan)
    return np.reshape(found, (len(test), -1))


def figures_of(scores, ratings):
    scores, ratings = (values[~np.isnan(scores)] for values in (scores, ratings))
    weak = ratings <= 4
    return pcc(scores, ratings), rmse(scores, ratings), rmse(scores[weak], ratings[weak])


def over_seeds(values):
    return f"{values.mean():.3f} ± {values.std(ddof=1):.3f}"


if __name__ == "__main__":
    work, workers = Path(sys.argv[1]), worker_count()
    test = list(read_utterances(inputs_in(work)["data"], ["test"]))
    parts = [test[first::workers] for first in range(workers)]
    with multiprocessing.get_context("spawn").Pool(workers) as pool:
        starts = pool.map(partial(start_for, work), SEEDS)
        trials = product(SIZES, KINDS, SEEDS)
        networks = pool.starmap(partial(train, work, starts), trials, chunksize=1)
        scores = np.concatenate(pool.map(partial(totals, work, networks), parts))
    ratings = np.array([utterance.ratings["total"] for part in parts for utterance in part])
    figures = np.array([figures_of(own, ratings) for own in scores.T])
    cells = zip(product(SIZES, KINDS), figures.reshape(-1, len(SEEDS), 3), strict=True)
    rows = ([size or "all", kind, *map(over_seeds, own.T)] for (size, kind), own in cells)
    print(table(["Ratings", "", "PCC", "RMSE", "RMSE at 4 or less"], rows))
