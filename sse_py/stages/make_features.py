"""Compute one vector for each aligned phone: GOP, tempo, pitch and pooled encoder states."""

from collections.abc import Callable

from sse_py.asr.alignment import Alignment
from sse_py.core.files import write_jsonl
from sse_py.core.frames import Arrays, save_arrays
from sse_py.features.phone_features import FeatureMaker
from sse_py.stages.shards import run_shards
from sse_py.stages.step import Job, Row, Step
from sse_py.stages.stores import AlignmentStore, FrameStore, feature_arrays


def _run(job: Job) -> None:
    alignments = AlignmentStore(job.inputs["ali"]).alignments()
    work = ({"id": key, **alignment.as_row()} for key, alignment in alignments)
    write_jsonl(job.folder / "index.jsonl", run_shards(job, work))


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    frames, aligned = FrameStore(job.inputs["frames"]), AlignmentStore(job.inputs["ali"])

    def process(shard: int, rows: list[Row]) -> list[Row]:
        arrays: Arrays = {}
        for row in rows:
            maker = FeatureMaker(frames.load(row["id"]), aligned.acoustics(row["id"]).posteriors)
            arrays |= feature_arrays(row["id"], maker(Alignment.from_row(row)))
        save_arrays(arrays, job.folder / f"{shard}.safetensors")
        return [{"id": row["id"], "key": row["id"], "shard": shard} for row in rows]

    return process


STEP = Step(inputs={"frames": "cache_frames", "ali": "align"}, run=_run, shard_worker=_shard_worker)
