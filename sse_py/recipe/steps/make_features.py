"""Compute one vector for each aligned phone: GOP, tempo, pitch and pooled encoder states."""

from collections.abc import Callable

from sse_py.asr.alignment import Alignment
from sse_py.core.files import write_jsonl
from sse_py.core.frames import Arrays, save_arrays
from sse_py.features.analysis import Reading
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.stores import AlignmentStore, HearingStore, feature_arrays


def _run(job: Job) -> None:
    alignments = AlignmentStore(job.inputs["ali"]).alignments()
    work = ({"id": key, **alignment.as_row()} for key, alignment in alignments)
    write_jsonl(job.folder / "index.jsonl", run_shards(job, work))


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])

    def process(shard: int, rows: list[Row]) -> list[Row]:
        arrays: Arrays = {}
        for row in rows:
            features = Reading(heard.hearing(row["id"]), Alignment.from_row(row)).features
            assert features is not None, "stage 5 keeps only alignments that have words"
            arrays |= feature_arrays(row["id"], features)
        save_arrays(arrays, job.folder / f"{shard}.safetensors")
        return [{"id": row["id"], "key": row["id"], "shard": shard} for row in rows]

    return process


STEP = Step(
    stage=8, inputs={"frames": "cache_frames", "ali": "align"}, run=_run, shard_worker=_shard_worker
)
