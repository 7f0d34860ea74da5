"""Compute features for copies of the rated training recordings, in other voices and channels.

Each copy is encoded and aligned anew. Its frames are not kept.
"""

from collections.abc import Callable

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.audio.perturb import another_take
from sse_py.core.files import seed_of, write_jsonl
from sse_py.core.frames import Arrays, save_arrays
from sse_py.core.training import choose_device
from sse_py.corpus.utterance import read_utterances
from sse_py.encoders.front_end import compute_frames
from sse_py.encoders.registry import load_encoder
from sse_py.features.reading import features_against
from sse_py.stages.shards import run_encoder_shards
from sse_py.stages.step import Job, Row, Step
from sse_py.stages.stores import AlignmentStore, FrameStore, feature_arrays


def _run(job: Job) -> None:
    work = (
        {"id": u.id, "key": f"{copy}/{u.id}", "audio": u.audio, "words": u.pronunciations}
        for copy in range(job.config.augment.copies)
        for u in read_utterances(job.inputs["data"], ["train"])
        if u.ratings
    )
    write_jsonl(job.folder / "index.jsonl", run_encoder_shards(job, work))


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    device = choose_device(job.config.run.device).type
    encoders = [load_encoder(e, device) for e in FrameStore(job.inputs["frames"]).encoders]
    tdnn, costs = Tdnn.load(job.inputs["tdnn"]), AlignmentStore(job.inputs["ali"]).costs

    def process(shard: int, rows: list[Row]) -> list[Row]:
        arrays: Arrays = {}
        index = []
        for row in rows:
            rng = np.random.default_rng(seed_of(job.config.seed, row["key"]))
            frames = compute_frames(another_take(load_audio(row["audio"]), rng), encoders)
            acoustics = tdnn.listen(frames.tdnn_input)
            if features := features_against(row["words"], frames, acoustics, costs):
                arrays |= feature_arrays(row["key"], features)
                index.append({"id": row["id"], "key": row["key"], "shard": shard})
        save_arrays(arrays, job.folder / f"{shard}.safetensors")
        return index

    return process


STEP = Step(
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
