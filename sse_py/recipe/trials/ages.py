"""Train a scorer with each loss on adults and test it on children, and the reverse.

Each is one network from nothing, without copies or planted errors. Its anchor has heard both ages,
though none of their ratings. It needs evaluation.shifts, and a corpus with both ages.
"""

from collections.abc import Iterator

import numpy as np

from sse_py.evaluation.agreement import summary
from sse_py.experiments.shifts import across_ages
from sse_py.model.scores import Scores
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Worker
from sse_py.recipe.stores import read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.anchor import anchor_scores, load_anchor
from sse_py.train.examples import Example
from sse_py.train.export import as_ensemble
from sse_py.train.scorer import train_network


def _directions(job: Job) -> Iterator[tuple[str, tuple[list[Example], list[Example]]]]:
    main = read_rubric(job.inputs["data"]).main_aspect
    training, test = (
        [
            example
            for example in read_examples(job.inputs["data"], job.inputs["features"], [split])
            if main in example.utterance.ratings
        ]
        for split in ("train", "test")
    )
    utterances = ([example.utterance for example in part] for part in (training, test))
    for name, source, target in across_ages(*utterances):
        yield name, ([training[row] for row in source], [test[row] for row in target])


def measure(job: Job) -> Row:
    work = (
        {"set": name, "loss": loss}
        for name, _ in (_directions(job) if job.config.evaluation.shifts else ())
        for loss in job.config.scorer.losses
    )
    figures: Row = {}
    for row in run_shards(job, work, shard_size=1):
        figures.setdefault(row["set"], {})[row["loss"]] = row["figures"]
    return figures


def shard_worker(job: Job) -> Worker:
    directions, rubric = dict(_directions(job)), read_rubric(job.inputs["data"])
    anchor, main = load_anchor(job.inputs["anchor"]), rubric.main_aspect

    def run(row: Row) -> Row:
        training, test = directions[row["set"]]
        config = job.config.scorer.model_copy(update={"loss": row["loss"]})
        targets = anchor_scores(anchor, training)
        scorer = as_ensemble([train_network(training, targets, config, job.config.seed)])
        scores = [Scores.of(scorer.predict(e.features), e.features, e.credit, rubric) for e in test]
        ratings = np.array([example.utterance.ratings[main] for example in test])
        return {**row, "figures": summary(np.array([s.sentence[main] for s in scores]), ratings)}

    return lambda _shard, rows: [run(row) for row in rows]


def options(job: Job) -> Row:
    return job.sections("scorer", "seed") if job.config.evaluation.shifts else {}
