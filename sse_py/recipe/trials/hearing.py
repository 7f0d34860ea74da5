"""Measure through `Scorer` whether wrong sounds and stress are heard, in the speech or the prompt.

It uses the test learners, and the tables in evaluation.natives and evaluation.drills.
"""

from collections.abc import Iterator
from pathlib import Path

from sse_py.core.files import digest_of, file_digest, seed_of
from sse_py.encoders.devices import choose_device
from sse_py.experiments.hearing import RepeatingScorer
from sse_py.experiments.hearing_figures import hearing_figures
from sse_py.experiments.hearing_sets import (
    drill_batches,
    hear_batch,
    learner_batches,
    native_batches,
)
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Worker
from sse_py.recipe.preparation import user_lexicon
from sse_py.tables.utterance import read_rubric, read_utterances

BATCHES_A_SHARD = 4


def _tables(job: Job) -> Iterator[Row]:
    config = job.config.evaluation
    for table in config.natives:
        yield from native_batches(Path(table), config.hearing_sample)
    for table in config.drills:
        yield from drill_batches(Path(table))


def measure(job: Job) -> Row:
    data, sample = job.inputs["data"], job.config.evaluation.hearing_sample
    test, main = list(read_utterances(data, ["test"])), read_rubric(data).main_aspect
    work = [*learner_batches(test, main, sample), *_tables(job)]
    work.sort(key=lambda batch: seed_of(batch["recordings"][0]["id"]))
    rows = run_encoder_shards(job, work, BATCHES_A_SHARD)
    return hearing_figures(pair for row in rows for pair in row["found"])


def shard_worker(job: Job) -> Worker:
    scorer = RepeatingScorer.load(job.inputs["model"], device=choose_device(job.config.run.device))
    scorer.lexicon = user_lexicon(job)
    return lambda _shard, rows: [{"found": hear_batch(scorer, batch)} for batch in rows]


def options(job: Job) -> Row:
    tables = [
        [batch["set"], batch.get("words"), row["text"], file_digest(Path(row["audio"]))]
        for batch in _tables(job)
        for row in batch["recordings"]
    ]
    return {"sample": job.config.evaluation.hearing_sample, "tables": digest_of(tables)}
