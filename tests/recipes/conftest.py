import shutil

import pytest

from tests.recipes.helpers import run


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The work folder of one whole run of egs/demo. Tests must not change it."""
    work = tmp_path_factory.mktemp("recipes") / "a demo $(date)"
    run("--work", work)
    return work


@pytest.fixture
def work(demo, tmp_path):
    """A copy of the demo's work folder."""
    return shutil.copytree(demo, tmp_path / "work")
