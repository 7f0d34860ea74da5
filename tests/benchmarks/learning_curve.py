"""What unrated speech is worth: scorers from nothing on few ratings, with and without the anchor.

usage: python -m tests.benchmarks.learning_curve WORK     (a work folder of egs/speechocean762)

Each cell is one network, averaged over seeds. A seed also draws which recordings keep their
ratings. The anchor is the recipe's, which saw all the training audio and no rating.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import torch

from sse_py.core.config import load_config
from sse_py.core.metrics import pcc, rmse
from sse_py.evaluation.markdown import table
from sse_py.model.scores import Scores
from sse_py.recipe.stores import read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.anchor import load_anchor
from sse_py.train.export import as_ensemble
from sse_py.train.published import predict
from sse_py.train.scorer import train_network

SIZES, LOSSES, SEEDS = (100, 300, 1000, None), ("mse", "imse"), range(2)
WORK = Path(sys.argv[1])


@cache
def examples(split):
    return read_examples(WORK / "data" / "learners", WORK / "features", [split])


def trial(setting):
    size, loss, seed = setting
    torch.set_num_threads(1)
    config = load_config(WORK / "config.json", [("scorer.loss", loss)]).scorer
    rubric, order = read_rubric(WORK / "data" / "learners"), np.random.default_rng(seed).permutation
    rated = [examples("train")[index] for index in order(len(examples("train")))[:size]]
    targets = predict(load_anchor(WORK / "anchor"), [e.features for e in rated])
    scorer = as_ensemble([train_network(rated, targets, config, seed)])
    found = (
        Scores.of(scorer.predict(e.features), e.features, e.credit, rubric)
        for e in examples("test")
    )
    scores = np.array([each.sentence["total"] for each in found])
    ratings = np.array([example.utterance.ratings["total"] for example in examples("test")])
    weak = ratings <= 4
    return pcc(scores, ratings), rmse(scores, ratings), rmse(scores[weak], ratings[weak])


if __name__ == "__main__":
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        figures = np.array(list(pool.map(trial, product(SIZES, LOSSES, SEEDS))))
    means = figures.reshape(len(SIZES), len(LOSSES), len(SEEDS), -1).mean(2)
    header = [f"{name}, {loss}" for name in ("PCC", "RMSE", "RMSE at 4 or less") for loss in LOSSES]
    rows = ([size or "all", *row.T.ravel()] for size, row in zip(SIZES, means, strict=True))
    print(table(["Ratings", *header], rows))
