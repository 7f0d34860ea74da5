"""What a step declares, and what it is given to run with."""

import importlib
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from sse_py.core.config import Config
from sse_py.core.errors import UserError
from sse_py.core.files import read_jsonl, write_jsonl
from sse_py.recipe.engine.artifacts import SCRATCH, Artifact
from sse_py.tables.utterance import Skipped

Row = dict[str, Any]
Worker = Callable[[int, list[Row]], list[Row]]
"""From a shard's number and rows to its results."""
SKIPPED = "skipped.jsonl"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """One call of a step. It fills `folder`, which becomes `output` when it is whole."""

    step: str
    config: Config
    inputs: dict[str, Path]
    output: Path
    log_dir: Path
    folder: Path = Path()
    part: str = ""
    """For a step that runs shards more than once: which time this is."""

    @property
    def scratch(self) -> Path:
        return self.folder / SCRATCH / self.part

    def sections(self, *names: str) -> Row:
        return self.config.model_dump(mode="json", include=set(names))

    def upstream_options(self, name: str) -> Any:
        """The options that an input was made with, which the configuration may have left since."""
        return Artifact.read(self.inputs[name]).options

    def record_skipped(self, skipped: Iterable[Skipped], places: Row | None = None) -> None:
        rows = [recording.as_row() for recording in skipped]
        for row in rows:
            log.warning("left out %s: %s", (places or {}).get(row["id"], row["id"]), row["cause"])
        write_jsonl(self.folder / SKIPPED, rows)


@dataclass(frozen=True)
class Step:
    """A step's one declaration."""

    stage: int
    run: Callable[[Job], None]
    inputs: tuple[str, ...] = ()
    """The outputs of other steps that its call names, each a key of `MAKERS`."""
    found: tuple[str, ...] = ()
    """Those that it also reads, which the stamps of its inputs lead to."""
    environment: Literal["main", "k2"] = "main"
    options: Callable[[Job], Any] = lambda job: None
    """All that the output depends on besides the inputs."""
    arguments: dict[str, str] = field(default_factory=dict)
    """Inputs that no step makes, with their help."""
    shard_worker: Callable[[Job], Worker] | None = None
    """Loads what the step needs once."""
    is_intact: Callable[[Job], bool] = lambda job: True
    """Whether what the step keeps outside its output is still there."""
    follows_its_code: Callable[[Job], bool] = lambda job: True
    """Whether an edit to the code that it runs makes the output stale."""
    finish: Callable[[Job], None] = lambda job: None
    """Runs last, even when the output was current."""


def load_step(name: str) -> Step:
    try:
        step: Step = importlib.import_module(f"sse_py.recipe.steps.{name}").STEP
    except ModuleNotFoundError as error:
        raise missing_package(name, error.name) from None
    return step


def missing_package(step: str, package: str | None) -> UserError:
    return UserError(
        f"{step} needs the package {package}, which its Python lacks. Run utils/setup.sh, "
        "or see docs/setup.md for your own SSE_PYTHON and K2_PYTHON."
    )


def skipped_so_far(artifact: Path) -> list[Row]:
    """The recordings left out on the way to an artifact, each with the step that left it."""
    return [
        {**row, "step": ancestor.step}
        for ancestor in Artifact.read(artifact).lineage()
        if (ancestor.path / SKIPPED).exists()
        for row in read_jsonl(ancestor.path / SKIPPED)
    ]
