"""Train the listener's ear and its guide on the pool, with its heads for voices and for fillers.

The guide is trained once without each fold of the speakers. The model gets their mean, and each one
hears its own fold for the networks that judge its leads. The ear leaves some natives out for those.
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
from sse_py.train.listener.ear import train_ear
from sse_py.train.listener.fillers import fit_fillers
from sse_py.train.listener.guide import mean_guide, train_guide
from sse_py.train.listener.lessons import Lesson
from sse_py.train.listener.voices import MIN_SPEAKERS, Conversation, fit_voices, word_sums

OPTIONS = {"folds", "epochs", "learning_rate", "native_ratio"}
GUIDES_KINDS = ("learners", "native", "cut")
SPLICED_KINDS = ("misread", "nonsense", "syllables", "cut")

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    fold_of = TakeStore(job).folds(job.config.listener.folds)
    folds = sorted(set(fold_of.values()))
    # The ear takes about as long as the guide's folds together.
    parts: list[Row] = [{"parts": ["ear", "voices"]}, {"parts": [*folds, "fillers"]}]
    run_shards(job, parts, shard_size=1)
    guides = [Tdnn.load(job.folder, f"guide{fold}") for fold in folds]
    mean_guide(guides).save(job.folder, "guide")
    write_json(job.folder / "folds.json", fold_of)
    if not (job.folder / VOICES_FILE).exists():
        log.warning("with under %d speakers, the model will not tell voices apart", MIN_SPEAKERS)


def _shard_worker(job: Job) -> Worker:
    store, tdnn, seed = TakeStore(job), Tdnn.load(job.inputs["tdnn"]), job.config.seed

    def lesson(row: Row) -> Lesson:
        return Lesson.of(store.take(row), row["frames"], partial(store.frames, row), row["weight"])

    def ear() -> None:
        unheard, config = store.unheard_natives, job.config.ear
        read, spliced = (
            [lesson(r) for r in rows if r["source"] == "native" and r["speaker"] not in unheard]
            for rows in (store.rows("native"), store.rows(*SPLICED_KINDS))
        )
        width = config.layers * store.stores["native"].first_layer_width()
        checkpoint = job.scratch / "ear.safetensors"
        train_ear(read, spliced, width, config, seed, checkpoint).save(job.folder, "ear")

    def guide(fold: int) -> None:
        fold_of = store.folds(job.config.listener.folds)
        lessons = {
            kind: [
                lesson(row)
                for row in store.rows(kind)
                if fold_of.get(row["speaker"], fold) != fold and any(row["well_said"])
            ]
            for kind in GUIDES_KINDS
        }
        checkpoint = job.scratch / f"guide {fold + 1}.safetensors"
        trained = train_guide(tdnn, lessons, job.config.listener, seed_of(seed, fold), checkpoint)
        trained.save(job.folder, f"guide{fold}")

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
        for part in (part for row in rows for part in row["parts"]):
            {"ear": ear, "voices": voices, "fillers": fillers}.get(part, partial(guide, part))()
        return []

    return process


def inherit(_job: Job, _initial: Path) -> None:
    """An initial model brings its ear."""


STEP = Step(
    stage=9,
    inputs=("scenes",),
    found=TAKE_INPUTS,
    options=lambda job: [
        job.config.listener.model_dump(include=OPTIONS),
        job.sections("ear", "seed"),
    ],
    run=_run,
    shard_worker=_shard_worker,
)
