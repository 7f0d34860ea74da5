import os
import re
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*arguments, script="run.sh", ok=True):
    """Run one of the recipe's scripts, and return all that it printed."""
    command = [ROOT / script, *map(str, arguments)]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (result.returncode == 0) == ok, result.stdout
    assert "Traceback" not in result.stdout, result.stdout
    return result.stdout


def stages(work, first, last=None):
    return ["--work", work, "--stage", first, "--stop-stage", last or first]


def rebuilt(output):
    """The names of the outputs that a run wrote."""
    return [Path(path).name for path in re.findall(r"wrote (.*) in \d+ s", output)]


def kill_when(condition, *arguments):
    command = [ROOT / "run.sh", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while not condition():
            assert process.poll() is None, "the run ended before it could be killed"
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
