"""Fixtures for all tests. k2's environment loads this too, so it imports little at the top."""

import importlib.util
import os

import pytest

import sse_py

os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

if importlib.util.find_spec("hypothesis"):
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@pytest.fixture(scope="session")
def scorer():
    return sse_py.Scorer.load()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.pluginmanager.hasplugin("xdist"):
        # These need the demo, and would otherwise wait for the other worker to end it.
        items.sort(key=lambda item: item.path.name == "test_custom.py")
        for item in items:
            # These take about as long as all the others.
            is_demos = item.path.name in ("test_demo.py", "test_slurm.py", "test_cases.py")
            item.add_marker(pytest.mark.xdist_group(str(is_demos)))
