import shutil

import numpy as np
import pytest

from tests.recipes.helpers import run
from tests.speech import RATE, save


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The work folder of one whole run of egs/demo. Tests must not change it."""
    work = tmp_path_factory.mktemp("recipes") / "a demo $(date)"
    noise = tmp_path_factory.mktemp("noise")
    save(noise / "hiss.wav", np.random.default_rng(0).normal(0, 0.1, RATE))
    run("--work", work, "--noise", noise)
    return work


@pytest.fixture
def work(demo, tmp_path):
    """A copy of the demo's work folder."""
    return shutil.copytree(demo, tmp_path / "work")
