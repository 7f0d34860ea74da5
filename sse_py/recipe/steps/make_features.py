"""Compute one vector for each aligned phone: GOP, tempo, pitch and pooled encoder states."""

from sse_py.asr.alignment import Alignment
from sse_py.core.files import write_jsonl
from sse_py.features.analysis import Reading
from sse_py.features.phone_features import PhoneFeatures
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import AlignmentStore, HearingStore, save_features


def _run(job: Job) -> None:
    alignments = AlignmentStore(job.inputs["ali"]).alignments()
    work = ({"id": key, **alignment.as_row()} for key, alignment in alignments)
    write_jsonl(job.folder / "index.jsonl", run_shards(job, work))


def _shard_worker(job: Job) -> Worker:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])

    def described(row: Row) -> tuple[Row, PhoneFeatures | None]:
        reading = Reading(heard.hearing(row["id"]), Alignment.from_row(row))
        return {"id": row["id"], "key": row["id"]}, reading.features

    return lambda shard, rows: save_features(job.folder, shard, map(described, rows), {})


STEP = Step(stage=8, inputs=("frames", "ali"), run=_run, shard_worker=_shard_worker)
