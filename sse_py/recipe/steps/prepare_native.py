"""Check the native corpora, and write their lhotse manifests."""

from pathlib import Path

from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.preparation import (
    DOWNLOADS,
    corpora_of,
    describe,
    usable_utterances,
    write_splits,
)


def inherit(job: Job, _initial: Path) -> None:
    """With an initial model no step needs native speech, so the manifests are empty."""
    write_splits(job, [])


STEP = Step(
    stage=1,
    arguments=DOWNLOADS,
    options=lambda job: describe(job, corpora_of(job, "native")),
    run=lambda job: write_splits(job, usable_utterances(job, corpora_of(job, "native"))),
)
