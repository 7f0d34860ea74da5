"""Split a step's recordings into shards, and run them in parallel jobs.

Shards have a fixed size and run on one thread, so the number of jobs cannot change a result.
A shard's output appears whole, and a rerun does only the shards that lack one.
"""

import itertools
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from sse_py.core.config import Config
from sse_py.core.errors import UserError
from sse_py.core.files import read_json, read_jsonl, write_json, write_jsonl
from sse_py.core.progress import Progress
from sse_py.stages.cli import exit_after, start_logging
from sse_py.stages.step import Job, Row, load_step

SHARD_SIZE = 50
MAX_DEFAULT_JOBS = 8

log = logging.getLogger("sse_py.stages.shards")


def run_shards(
    job: Job, rows: Iterable[Row], size: int = SHARD_SIZE, jobs: int | None = None
) -> Iterator[Row]:
    """Pass `rows` through the step's shard worker, and return its rows in order."""
    remaining, count = iter(rows), 0
    while shard := list(itertools.islice(remaining, size)):
        write_jsonl(job.scratch / f"{count}.in.jsonl", shard)
        count += 1
    todo = [number for number in range(count) if not _result(job, number).exists()]
    jobs = min(job.config.run.nj or jobs or min(os.cpu_count() or 1, MAX_DEFAULT_JOBS), len(todo))
    if todo:
        log.info("%d of %d shards to do, in %d jobs", len(todo), count, jobs)
        plan = job.scratch / "plan.json"
        paths = {name: str(path) for name, path in vars(job).items() if isinstance(path, Path)}
        write_json(
            plan,
            {
                "step": job.step,
                "config": job.config.model_dump(),
                "inputs": {name: str(path) for name, path in job.inputs.items()},
                "paths": paths,
                "shards": [todo[index::jobs] for index in range(jobs)],
            },
        )
        _run_locally(job, [sys.executable, "-m", "sse_py.stages.shards", str(plan)], jobs, todo)
        _check(job, todo, jobs)
    return (row for number in range(count) for row in read_jsonl(_result(job, number)))


def _result(job: Job, shard: int) -> Path:
    return job.scratch / f"{shard}.out.jsonl"


def _job_log(job: Job, index: int | str) -> Path:
    return job.log_dir / f"{job.step}.{job.output.name}.{index}.log"


def _run_locally(job: Job, command: list[str], jobs: int, todo: list[int]) -> None:
    with ExitStack() as stack:
        processes = []
        for index in range(jobs):
            stream = stack.enter_context(_job_log(job, index).open("w"))
            process = subprocess.Popen([*command, str(index)], stdout=stream, stderr=stream)
            stack.callback(process.kill)
            processes.append(process)
        progress = Progress("shards", len(todo))
        while any(process.poll() is None for process in processes):
            progress.update(sum(_result(job, shard).exists() for shard in todo))
            time.sleep(0.2)


def _check(job: Job, todo: list[int], jobs: int) -> None:
    failed = {place % jobs for place, shard in enumerate(todo) if not _result(job, shard).exists()}
    reports = []
    for path in (_job_log(job, index) for index in sorted(failed)):
        lines = path.read_text(errors="replace").splitlines() if path.exists() else []
        reports.append(f"  {path}: {lines[-1] if lines else 'killed, perhaps for lack of memory'}")
    if reports:
        heading = "Some shards failed. A rerun redoes only those. Their logs, with the last line:"
        raise UserError("\n".join([heading, *reports]))


def _work() -> None:
    plan, index = read_json(Path(sys.argv[1])), int(sys.argv[2])
    start_logging(plan["step"])
    # Before torch loads, which is when its thread pools read these.
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    job = Job(
        plan["step"],
        Config.model_validate(plan["config"]),
        {name: Path(path) for name, path in plan["inputs"].items()},
        **{name: Path(path) for name, path in plan["paths"].items()},
    )
    make_worker = load_step(job.step).shard_worker
    assert make_worker is not None
    process = make_worker(job)
    parent = os.getppid()
    for shard in plan["shards"][index]:
        if os.getppid() != parent:
            raise UserError("The step that started this job has been killed.")
        rows = process(shard, list(read_jsonl(job.scratch / f"{shard}.in.jsonl")))
        write_jsonl(_result(job, shard), rows)
        log.info("shard %d is done", shard)


if __name__ == "__main__":
    exit_after(_work)
