"""The plain install: its size, its first download, and its wheels for other machines.

usage: python -m tests.benchmarks.install
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.recipes.helpers import ROOT
from tests.speech import save, say

PLATFORMS = {
    "macOS on Arm": ["macosx_14_0_arm64"],
    "Windows": ["win_amd64"],
    "Linux on Arm": [f"manylinux{v}_aarch64" for v in ("2014", "_2_17", "_2_26", "_2_27", "_2_28")],
}
PYTHONS = ["3.14"]
# It scores a file, and prints the bytes of all the HTTP answers that that took.
COUNT_DOWNLOADS = """
import sys, huggingface_hub
from sse_py import Scorer
answers = []
huggingface_hub.get_session().event_hooks["response"].append(answers.append)
print(Scorer.load().score(sys.argv[1], "We call it bear.").status, file=sys.stderr)
print(sum(answer.num_bytes_downloaded for answer in answers))
"""


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if not path.is_symlink()) / 1e6


def main(folder):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
    )
    (wheel,) = folder.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    env = os.environ | {
        "PYTHONPATH": "",
        "HF_HOME": f"{folder}/hub",
        "SSE_CACHE": f"{folder}/cache",
    }
    python = folder / "env" / "bin" / "python"
    empty = megabytes(folder / "env")
    subprocess.run(
        [python, "-m", "pip", "install", wheel], env=env, check=True, capture_output=True
    )
    print(f"it adds {megabytes(folder / 'env') - empty:.0f} MB to an environment of {empty:.0f} MB")
    take = save(folder / "take.wav", say("We call it bear"))
    fetched = subprocess.check_output([python, "-c", COUNT_DOWNLOADS, take], env=env, cwd=folder)
    print(f"a first score downloads {int(fetched) / 1e6:.0f} MB")
    for (name, tags), version in itertools.product(PLATFORMS.items(), PYTHONS):
        options = [f"--python-version={version}", *(f"--platform={tag}" for tag in tags)]
        command = [python, "-m", "pip", "download", "--only-binary=:all:", "-d", folder / "wheels"]
        result = subprocess.run(
            [*command, *options, wheel], env=env, capture_output=True, text=True
        )
        print(f"{name}, Python {version}:", result.stderr[-300:] if result.returncode else "wheels")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
