import fcntl
import shutil

import numpy as np
import pytest

from tests.recipes.helpers import run
from tests.speech import RATE, save


@pytest.fixture(scope="session")
def demo(tmp_path_factory, worker_id):
    """The work folder of one whole run of egs/demo, for all workers. Tests must not change it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    work = shared / "a demo $(date)"
    with (shared / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (work / "results.json").exists():
            noise = tmp_path_factory.mktemp("noise")
            save(noise / "hiss.wav", np.random.default_rng(0).normal(0, 0.1, RATE))
            run("--work", work, "--noise", noise)
    return work


@pytest.fixture
def work(demo, tmp_path):
    """A copy of the demo's work folder."""
    return shutil.copytree(demo, tmp_path / "work")
