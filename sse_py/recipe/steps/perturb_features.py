"""Compute features for copies of the rated training recordings, in other voices and channels.

Each copy is encoded and aligned anew, and its frames are not kept. Each recording is also aligned
to a prompt with planted errors.
"""

import itertools
from collections.abc import Callable

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import seed_of, write_jsonl
from sse_py.core.frames import Arrays, save_arrays
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import Hearing, analyse, hear
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.stores import PLANTED, AlignmentStore, HearingStore, feature_arrays
from sse_py.tables.utterance import Utterance, read_utterances
from sse_py.train.perturb import another_take
from sse_py.train.planted import plant_errors


def _run(job: Job) -> None:
    rated = [u for u in read_utterances(job.inputs["data"], ["train"]) if u.ratings]
    aligned, seed = AlignmentStore(job.inputs["ali"]), job.config.seed
    copies = (
        {"id": u.id, "key": f"{copy}/{u.id}", "audio": u.audio, "words": u.pronunciations}
        for copy in range(job.config.augment.copies)
        for u in rated
    )
    planted = (_planted(u, seed_of(seed, u.id)) for u in rated if u.id in aligned)
    rows = list(run_encoder_shards(job, itertools.chain(copies, planted)))
    write_jsonl(job.folder / "index.jsonl", (row for row in rows if "audio" in row))
    write_jsonl(job.folder / f"{PLANTED}.jsonl", (row for row in rows if "audio" not in row))


def _planted(utterance: Utterance, seed: int) -> Row:
    words = plant_errors(utterance, np.random.default_rng(seed)).pronunciations
    return {"id": utterance.id, "key": f"{PLANTED}/{utterance.id}", "seed": seed, "words": words}


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])
    device, tdnn = choose_device(job.config.run.device), Tdnn.load(job.inputs["tdnn"])
    encoders = [load_encoder(e, device) for e in heard.frames.encoders if job.config.augment.copies]

    def hearing_of(row: Row) -> Hearing:
        if "audio" not in row:
            return heard.hearing(row["id"])
        rng = np.random.default_rng(seed_of(job.config.seed, row["key"]))
        return hear(another_take(load_audio(row["audio"]), rng), encoders, tdnn)

    def process(shard: int, rows: list[Row]) -> list[Row]:
        arrays: Arrays = {}
        index = []
        for row in rows:
            if features := analyse(hearing_of(row), row.pop("words"), heard.costs).features:
                arrays |= feature_arrays(row["key"], features)
                index.append({**row, "shard": shard})
        save_arrays(arrays, job.folder / f"{shard}.safetensors")
        return index

    return process


STEP = Step(
    stage=8,
    inputs={
        "data": "prepare_data",
        "frames": "cache_frames",
        "tdnn": "train_tdnn or reuse_tdnn",
        "ali": "align",
    },
    options=lambda job: job.sections("augment", "seed"),
    run=_run,
    shard_worker=_shard_worker,
)
