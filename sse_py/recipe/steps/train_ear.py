"""Train the listener's ear, once without each fold of the speakers.

The model gets their mean, and each one hears its own fold for the networks that judge its leads.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sse_py.asr.tdnn import Tdnn
from sse_py.core.files import seed_of, write_json
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.take_store import TAKE_INPUTS, TakeStore
from sse_py.train.listener.ear import Lesson, mean_ear, train_ear

OPTIONS = {"folds", "epochs", "learning_rate", "native_ratio"}


def _run(job: Job) -> None:
    fold_of = TakeStore(job).folds(job.config.listener.folds)
    folds = sorted(set(fold_of.values()))
    run_shards(job, ({"fold": fold} for fold in folds), shard_size=1)
    mean_ear([Tdnn.load(job.folder, f"ear{fold}") for fold in folds]).save(job.folder, "ear")
    write_json(job.folder / "folds.json", fold_of)


def _shard_worker(job: Job) -> Worker:
    store, config = TakeStore(job), job.config.listener
    fold_of = store.folds(config.folds)
    lessons = {
        key: Lesson.of(store.take(key), row["frames"], partial(store.tdnn_input, key))
        for key, row in store.rows.items()
        if row["speaker"] in fold_of and any(row["well_said"])
    }

    def train(fold: int) -> Row:
        by_source: dict[str, list[Lesson]] = {"learners": [], "native": [], "cut": []}
        for key, lesson in lessons.items():
            if fold_of[(row := store.rows[key])["speaker"]] != fold:
                by_source[row["source"]].append(replace(lesson, weight=row["weight"]))
        checkpoint, seed = (
            job.scratch / f"ear {fold + 1}.safetensors",
            seed_of(job.config.seed, fold),
        )
        ear = train_ear(Tdnn.load(job.inputs["tdnn"]), by_source, config, seed, checkpoint)
        ear.save(job.folder, f"ear{fold}")
        return {}

    return lambda _shard, rows: [train(**row) for row in rows]


def inherit(_job: Job, _initial: Path) -> None:
    """An initial model brings its ear."""


STEP = Step(
    stage=9,
    inputs=("takes",),
    found=TAKE_INPUTS,
    options=lambda job: [job.config.listener.model_dump(include=OPTIONS), job.config.seed],
    run=_run,
    shard_worker=_shard_worker,
)
