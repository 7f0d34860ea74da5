"""Train the listener's ear on the pool, with its heads for voices and for fillers.

The ear is trained once without each fold of the speakers. The model gets their mean, and each one
hears its own fold for the networks that judge its leads.
"""

import logging
from dataclasses import asdict
from functools import partial
from itertools import groupby
from pathlib import Path

from sse_py.asr.alignment import Alignment
from sse_py.asr.tdnn import Tdnn
from sse_py.core.files import seed_of, write_json
from sse_py.core.frames import save_arrays
from sse_py.features.analysis import Hearing
from sse_py.recipe.assembly import FILLERS_FILE, VOICES_FILE
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.take_store import TAKE_INPUTS, TakeStore
from sse_py.train.listener.ear import Lesson, mean_ear, train_ear
from sse_py.train.listener.fillers import fit_fillers
from sse_py.train.listener.voices import MIN_SPEAKERS, Conversation, fit_voices, word_sums

OPTIONS = {"folds", "epochs", "learning_rate", "native_ratio"}
KINDS = ("learners", "native", "cut")

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    fold_of = TakeStore(job).folds(job.config.listener.folds)
    folds = sorted(set(fold_of.values()))
    run_shards(job, ({"part": part} for part in [*folds, "voices", "fillers"]), shard_size=1)
    mean_ear([Tdnn.load(job.folder, f"ear{fold}") for fold in folds]).save(job.folder, "ear")
    write_json(job.folder / "folds.json", fold_of)
    if not (job.folder / VOICES_FILE).exists():
        log.warning("with under %d speakers, the model will not tell voices apart", MIN_SPEAKERS)


def _shard_worker(job: Job) -> Worker:
    store, tdnn, seed = TakeStore(job), Tdnn.load(job.inputs["tdnn"]), job.config.seed

    def ear(fold: int) -> None:
        fold_of = store.folds(job.config.listener.folds)
        lessons = {
            kind: [
                Lesson.of(store.take(row), row["frames"], partial(store.frames, row), row["weight"])
                for row in store.rows(kind)
                if fold_of.get(row["speaker"], fold) != fold and any(row["well_said"])
            ]
            for kind in KINDS
        }
        checkpoint = job.scratch / f"ear {fold + 1}.safetensors"
        trained = train_ear(tdnn, lessons, job.config.listener, seed_of(seed, fold), checkpoint)
        trained.save(job.folder, f"ear{fold}")

    def voices() -> None:
        rows = [row for row in store.rows("turn", "cut") if "fold" in row]
        if len({row["speaker"] for row in rows}) < MIN_SPEAKERS:
            return
        width, conversations = store.stores["learners"].first_layer_width(), []
        for turns in (list(own) for _, own in groupby(rows, lambda row: row["scene"])):
            sums = [word_sums(store.frames(t), Alignment.from_row(t), width) for t in turns]
            conversations.append(
                Conversation(turns[0]["fold"], [t["speaker"] for t in turns], sums)
            )
        save_arrays(asdict(fit_voices(conversations, seed)), job.folder / VOICES_FILE)

    def fillers() -> None:
        rows = store.rows("hesitant")
        hearings = [Hearing.of(store.frames(row), tdnn) for row in rows]
        detector = fit_fillers(hearings, [store.array(row, "fillers") for row in rows], seed)
        save_arrays(detector.arrays(), job.folder / FILLERS_FILE)

    def process(_shard: int, rows: list[Row]) -> list[Row]:
        for part in (row["part"] for row in rows):
            {"voices": voices, "fillers": fillers}.get(part, partial(ear, part))()
        return []

    return process


def inherit(_job: Job, _initial: Path) -> None:
    """An initial model brings its ear."""


STEP = Step(
    stage=9,
    inputs=("scenes",),
    found=TAKE_INPUTS,
    options=lambda job: [job.config.listener.model_dump(include=OPTIONS), job.config.seed],
    run=_run,
    shard_worker=_shard_worker,
)
