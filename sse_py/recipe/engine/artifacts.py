"""A step's output folder, with a stamp that says what it was made from.

The stamp holds a key (a digest of the options, the code and the inputs) and a digest of each
file. Work happens in a sibling `.partial` folder, which a rerun with the same key takes up again.
"""

import fcntl
import logging
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, file_digest, read_json, write_json, writing
from sse_py.recipe.engine.code import code_digest

STAMP = "stamp.json"
SCRATCH = "scratch"
"""A subfolder for checkpoints and the like, which is deleted when the step ends."""

log = logging.getLogger(__name__)


class UnusableArtifactError(UserError):
    """`step` is the step to run again, where the stamp tells."""

    def __init__(self, message: str, step: str | None = None) -> None:
        super().__init__(message)
        self.step = step


@dataclass(frozen=True)
class Artifact:
    path: Path
    stamp: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Artifact":
        try:
            return cls(path, read_json(path / STAMP))
        except UserError:
            raise UnusableArtifactError(f"{path} is missing or unfinished.") from None

    @classmethod
    def open(cls, path: Path) -> "Artifact":
        """Read an artifact that is whole, and as new as all that it was made from."""
        artifact = cls.read(path)
        for name, digest in artifact.stamp["files"].items():
            if not _is_unchanged(path / name, digest, artifact.stamp.get("written", {}).get(name)):
                raise UnusableArtifactError(f"{path / name} is missing or has been changed.")
        for ancestor in artifact.lineage():
            code = ancestor.stamp.get("code")
            if code is None or any(code_digest(root) != made for root, made in code.items()):
                raise UnusableArtifactError(
                    f"{ancestor.path} is stale: the code that made it has changed.", ancestor.step
                )
            for source, digest in ancestor._sources:
                if source.digest != digest:
                    raise UnusableArtifactError(
                        f"{ancestor.path} is stale: {source.path} has changed since.", ancestor.step
                    )
        return artifact

    @property
    def step(self) -> str:
        return str(self.stamp["step"])

    @property
    def options(self) -> Any:
        return self.stamp["options"]

    @property
    def inputs(self) -> dict[str, Path]:
        """Where each input of its step was, by name."""
        return {name: (self.path / own).resolve() for name, own in self.stamp["names"].items()}

    @cached_property
    def digest(self) -> str:
        return digest_of([self.stamp["files"], self.options])

    def lineage(self) -> list["Artifact"]:
        """All that this was made from and that is still on disk, oldest first, then itself."""
        found: dict[Path, Artifact] = {}

        def visit(artifact: Artifact) -> None:
            if artifact.path.resolve() not in found:
                for source, _ in artifact._sources:
                    visit(source)
                found[artifact.path.resolve()] = artifact

        visit(self)
        return list(found.values())

    @cached_property
    def _sources(self) -> list[tuple["Artifact", str]]:
        paths = {(self.path / name).resolve(): made for name, made in self.stamp["inputs"].items()}
        return [(self.read(path), made) for path, made in paths.items() if (path / STAMP).exists()]


Opener = Callable[[Path], Artifact]


def build(
    step: str,
    output: Path,
    options: Any,
    inputs: Mapping[str, Artifact],
    make: Callable[[Path], None],
    is_intact: Callable[[], bool] = lambda: True,
    code: Sequence[str] = (),
) -> None:
    """Call `make` with a folder to fill, unless `output` is current. `code` names what makes it."""
    key = key_of(step, options, inputs, code)
    if output.exists() and not (output / STAMP).exists() and not _is_empty_folder(output):
        raise UserError(f"{output} was not made by this recipe. Remove it, or name another output.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.with_name(f".{output.name}.lock").open("w") as lock:
        take_lock(lock.fileno(), output)
        if skips(output, key, is_intact):
            return
        partial = _partial_folder(output, key)
        started = time.monotonic()
        with writing(output):
            make(partial)
        names = {n: os.path.relpath(a.path.resolve(), output.resolve()) for n, a in inputs.items()}
        stamp = {
            "step": step,
            "key": key,
            "options": options,
            "code": {root: code_digest(root) for root in code},
            "names": names,
            "inputs": {names[name]: artifact.digest for name, artifact in inputs.items()},
            "seconds": round(time.monotonic() - started, 1),
        }
        _publish(partial, output, stamp)
        log.info("wrote %s in %.0f s", output, stamp["seconds"])


def key_of(step: str, options: Any, inputs: Mapping[str, Artifact], code: Sequence[str]) -> str:
    sources = {name: artifact.digest for name, artifact in inputs.items()}
    return digest_of([step, options, sources, {root: code_digest(root) for root in code}])


def skips(
    output: Path, key: str, is_intact: Callable[[], bool], opener: Opener = Artifact.open
) -> bool:
    """Whether `output` is current, which is then logged."""
    try:
        if Artifact.read(output).stamp["key"] == key and opener(output) and is_intact():
            log.info("%s is current; skipping", output)
            return True
    except UnusableArtifactError:
        pass
    return False


def take_lock(descriptor: int, guarded: Path) -> None:
    """It is held until every process that shares this open file has closed it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(f"Another run is writing {guarded}. Wait for it to end.") from None


def _size_and_time(path: Path) -> list[int]:
    return [(status := path.stat()).st_size, status.st_mtime_ns]


def _is_unchanged(path: Path, digest: str, written: list[int] | None) -> bool:
    """A step may write gigabytes, so a file that nothing has touched is not read again."""
    return path.is_file() and (_size_and_time(path) == written or file_digest(path) == digest)


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _partial_folder(output: Path, key: str) -> Path:
    partial = output.with_name(f"{output.name}.partial")
    marker = partial / SCRATCH / f"{key}.key"
    if marker.exists():
        log.info("resuming %s", partial)
    else:
        shutil.rmtree(partial, ignore_errors=True)
        marker.parent.mkdir(parents=True)
        marker.touch()
    return partial


def _publish(partial: Path, output: Path, stamp: dict[str, Any]) -> None:
    for leftover in list(partial.rglob(".*.tmp")):
        leftover.unlink()
    names = sorted(path.relative_to(partial) for path in partial.rglob("*") if path.is_file())
    files = {str(name): file_digest(partial / name) for name in names if name.parts[0] != SCRATCH}
    shutil.rmtree(partial / SCRATCH)
    written = {name: _size_and_time(partial / name) for name in files}
    write_json(partial / STAMP, {**stamp, "files": files, "written": written})
    # Renamed before it is deleted, so that a kill cannot leave half of the old output in place.
    old = output.with_name(f".{output.name}.old")
    shutil.rmtree(old, ignore_errors=True)
    if output.exists():
        output.rename(old)
    partial.rename(output)
    shutil.rmtree(old, ignore_errors=True)
