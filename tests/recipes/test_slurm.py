import os
import shutil

import pytest

from sse_py.core.files import read_jsonl
from sse_py.recipe.engine.artifacts import Artifact
from tests.recipes.helpers import run, stages
from tests.recipes.slurm import one_node_cluster

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 or not shutil.which("slurmctld"), reason="needs root and Slurm's daemons"
)
ON_SLURM = ["--cmd", "slurm", "--nj", 3, "--set", "run.slurm.partition=speech"]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with one_node_cluster() as config, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLURM_CONF", str(config))
        yield


def test_a_cluster_gives_the_output_of_a_local_run(demo, work):
    names = ["frames/learners", "ali"]
    for name in [*names, "frames/learners.cache"]:
        shutil.rmtree(work / name)
    assert "3 of 3 shards to do, in 3 jobs" in run(*stages(work, 3, 5), *ON_SLURM)
    for name in names:
        assert Artifact.open(work / name).digest == Artifact.open(demo / name).digest


def test_a_failed_shard_names_its_log_and_is_the_only_one_redone(demo, work):
    shutil.rmtree(work / "ali")
    digest = list(read_jsonl(work / "frames" / "learners" / "index.jsonl"))[60]["digest"]
    (lost,) = work.glob(f"frames/learners.cache/prosody-*/*/{digest}.safetensors")
    lost.rename(work / "aside")
    output = run(*stages(work, 5), *ON_SLURM, ok=False)
    assert f"shards [1], in {work / 'log' / 'align.ali.1.log'}: The cached frames" in output
    (work / "aside").rename(lost)
    assert "1 of 3 shards to do" in run(*stages(work, 5), *ON_SLURM)
    assert Artifact.open(work / "ali").digest == Artifact.open(demo / "ali").digest


def test_a_partition_that_does_not_exist_is_named(work):
    shutil.rmtree(work / "ali")
    output = run(*stages(work, 5), "--cmd=slurm", "--set=run.slurm.partition=none", ok=False)
    assert "invalid partition" in output
