"""Split a step's recordings into shards, and run them in parallel jobs.

Shards have a fixed size and run on one thread, so the number of jobs cannot change a result.
A shard's output appears whole, and a rerun does only the shards that lack one.
"""

import itertools
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import TypeAdapter

from sse_py.core.errors import UserError
from sse_py.core.files import read_json, read_jsonl, write_json, write_jsonl
from sse_py.core.progress import Progress
from sse_py.core.threads import MAX_WORKERS, worker_count
from sse_py.encoders.devices import choose_device
from sse_py.recipe.engine.cli import exit_after, start_logging
from sse_py.recipe.engine.launchers import Launch, run_locally, run_on_slurm
from sse_py.recipe.engine.step import Job, Row, load_step

SHARD_SIZE = 50
ONE_THREAD = [f"{library}_NUM_THREADS=1" for library in ("OMP", "MKL", "OPENBLAS")]

log = logging.getLogger("sse_py.recipe.engine.shards")


def run_shards(
    job: Job,
    rows: Iterable[Row],
    jobs: int | None = None,
    wants_gpu: bool = False,
    shard_size: int = SHARD_SIZE,
) -> Iterator[Row]:
    """Pass `rows` through the step's shard worker, and return its rows in order."""
    remaining, count = iter(rows), 0
    while shard := list(itertools.islice(remaining, shard_size)):
        write_jsonl(job.scratch / f"{count}.in.jsonl", shard)
        count += 1
    todo = [number for number in range(count) if not _result(job, number).exists()]
    if todo:
        usual = worker_count() if job.config.run.cmd == "local" else MAX_WORKERS
        jobs = min(job.config.run.nj or jobs or usual, len(todo))
        log.info("%d of %d shards to do, in %d jobs", len(todo), count, jobs)
        _launch(job, [todo[index::jobs] for index in range(jobs)], wants_gpu)
    return (row for number in range(count) for row in read_jsonl(_result(job, number)))


def encodes_on_local_gpu(job: Job) -> bool:
    return job.config.run.cmd == "local" and choose_device(job.config.run.device) == "cuda"


def run_encoder_shards(
    job: Job, rows: Iterable[Row], shard_size: int = SHARD_SIZE
) -> Iterator[Row]:
    """For workers that load the encoders. By default a GPU gets one job, so that they fit it."""
    jobs = 1 if encodes_on_local_gpu(job) else None
    return run_shards(job, rows, jobs, wants_gpu=True, shard_size=shard_size)


def _result(job: Job, shard: int) -> Path:
    return job.scratch / f"{shard}.out.jsonl"


def _launch(job: Job, shards: list[list[int]], wants_gpu: bool) -> None:
    """`shards` holds each job's."""
    plan, todo = job.scratch / "plan.json", list(itertools.chain(*shards))
    write_json(plan, {"job": TypeAdapter(Job).dump_python(job, mode="json"), "shards": shards})
    progress = Progress("shards", len(todo))
    launch = Launch(
        command=[
            "env",
            *ONE_THREAD,
            sys.executable,
            "-P",
            "-m",
            "sse_py.recipe.engine.shards",
            str(plan),
        ],
        jobs=len(shards),
        log_stem=job.log_dir / f"{job.step}.{job.part or job.output.name}",
        on_wait=lambda: progress.update(sum(_result(job, shard).exists() for shard in todo)),
    )
    if job.config.run.cmd == "slurm":
        run_on_slurm(launch, job.config.run.slurm, wants_gpu)
    else:
        run_locally(launch)
    reports = [
        f"shards {failed}, in {launch.log(index)}: {_cause(launch.log(index))}"
        for index, own in enumerate(shards)
        if (failed := [shard for shard in own if not _result(job, shard).exists()])
    ]
    if reports:
        raise UserError(
            "\n  ".join(["These shards failed, and a rerun redoes only them:", *reports])
        )


def _cause(path: Path) -> str:
    lines = path.read_text(errors="replace").splitlines() if path.exists() else []
    errors = [line.partition("error: ")[2] for line in lines if "error: " in line]
    return errors[0] if errors else "the job was killed or crashed; see the log"


def _work() -> None:
    plan, index = read_json(Path(sys.argv[1])), int(sys.argv[2])
    job = TypeAdapter(Job).validate_python(plan["job"])
    start_logging(job.step)
    parent, make_worker = os.getppid(), load_step(job.step).shard_worker
    assert make_worker is not None
    process, failures = make_worker(job), 0
    for shard in plan["shards"][index]:
        if os.getppid() != parent:
            raise UserError("The step that started this job has been killed.")
        try:
            rows = process(shard, list(read_jsonl(job.scratch / f"{shard}.in.jsonl")))
        except Exception as error:  # the job's other shards need not fail with it
            log.error("error: %s", error, exc_info=not isinstance(error, UserError))
            failures += 1
        else:
            write_jsonl(_result(job, shard), rows)
            log.info("shard %d is done", shard)
    sys.exit(bool(failures))


if __name__ == "__main__":
    exit_after(_work)
