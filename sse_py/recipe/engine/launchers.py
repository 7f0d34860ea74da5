"""Start a step's jobs, here or as a Slurm array, and wait for them."""

import shlex
import shutil
import subprocess
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sse_py.core.config import SlurmConfig
from sse_py.core.errors import UserError


@dataclass(frozen=True)
class Launch:
    """Job N runs `command` with N as its last argument, and logs to `log(N)`."""

    command: list[str]
    jobs: int
    log_stem: Path
    on_wait: Callable[[], None]

    def log(self, index: int) -> Path:
        return Path(f"{self.log_stem}.{index}.log")


def run_locally(launch: Launch) -> None:
    with ExitStack() as stack:
        processes = []
        for index in range(launch.jobs):
            stream = stack.enter_context(launch.log(index).open("w"))
            process = subprocess.Popen([*launch.command, str(index)], stdout=stream, stderr=stream)
            stack.callback(process.kill)
            processes.append(process)
        _wait(processes, launch)


def run_on_slurm(launch: Launch, config: SlurmConfig, wants_gpu: bool) -> None:
    if not shutil.which("sbatch"):
        raise UserError("--cmd slurm needs sbatch on PATH. Use a login node, or --cmd local.")
    name = f"sse-{launch.log_stem.name}-{uuid.uuid4().hex[:6]}"
    options = [
        *("--wait", "--parsable", "--export=ALL", "--cpus-per-task=1"),
        f"--job-name={name}",
        f"--array=0-{launch.jobs - 1}",
        f"--output={str(launch.log_stem).replace('%', '%%')}.%a.log",
        f"--mem={config.memory}",
        f"--time={config.time}",
        *[f"--partition={config.partition}"] * bool(config.partition),
        *[f"--gres=gpu:{config.gpus}"] * bool(wants_gpu and config.gpus),
        f'--wrap=exec {shlex.join(launch.command)} "$SLURM_ARRAY_TASK_ID"',
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(["sbatch", *options], stdout=pipe, stderr=pipe, text=True) as process:
        try:
            _wait([process], launch)
        except BaseException:
            subprocess.run(["scancel", f"--name={name}"])
            raise
        job_id, complaint = process.communicate()
    if not job_id.strip():
        raise UserError(f"Slurm refused the jobs. Check run.slurm. {complaint.strip()}")


def _wait(processes: Sequence[subprocess.Popen[Any]], launch: Launch) -> None:
    while any(process.poll() is None for process in processes):
        launch.on_wait()
        time.sleep(0.2)
