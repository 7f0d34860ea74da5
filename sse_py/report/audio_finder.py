"""The file that a recording was scored from, known by its digest wherever it has moved."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from sse_py.assess.assessment import Assessment
from sse_py.audio.decode import read_audio_file
from sse_py.core.errors import RecordingError
from sse_py.core.files import bytes_digest, storable
from sse_py.report.shown import FILE_FAULTS

LEVELS = 3
"""How far above and below the results file's folder it looks."""


class AudioFinder:
    def __init__(self, results: Path) -> None:
        self._folder = Path(os.path.abspath(results)).parent

    def find(self, assessment: Assessment) -> Path:
        """Raises `RecordingError`, whose message names no path, since pages show it."""
        fault = RecordingError("missing_audio", FILE_FAULTS["missing_audio"])
        for path in filter(os.path.isfile, self._candidates(assessment)):
            try:
                if assessment.audio_digest in (None, bytes_digest(read_audio_file(path))):
                    return path
                fault = RecordingError(
                    "bad_audio", "The audio file is not the one that was scored."
                )
            except RecordingError as error:
                fault = error
        raise fault

    def _candidates(self, assessment: Assessment) -> Iterator[Path]:
        yield Path(assessment.audio_path or "")
        yield self._folder / (assessment.audio or "").replace("\\", "/")
        # Without a digest, a file of the same name may be anyone's.
        if assessment.audio_digest and (old := assessment.audio_path or assessment.audio):
            yield Path(unquote(old, errors="surrogateescape"))
            parts = PureWindowsPath(old).parts
            for base in [self._folder, *self._folder.parents[:LEVELS]]:
                yield from (base.joinpath(*parts[start:]) for start in range(1, len(parts)))
            yield from self._below.get(parts[-1], ())

    @cached_property
    def _below(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for folder, subfolders, names in os.walk(self._folder):
            is_deepest = len(Path(folder).relative_to(self._folder).parts) == LEVELS
            subfolders[:] = [name for name in subfolders if name[0] != "." and not is_deepest]
            for name in names:
                found[storable(name)].append(Path(folder, name))
        return found
