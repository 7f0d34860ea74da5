"""An output replaces only what `sse` wrote: each kind of file is known by its content."""

import csv
import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import check_writable
from sse_py.report.alignments import TIERS
from sse_py.report.results_file import is_results_header

Recogniser = Callable[[Iterable[str]], bool]
"""Says from a file's lines whether `sse` wrote it."""


def refuse_to_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    taken = {os.path.realpath(path) for path in inputs if path and "\0" not in str(path)}
    for output in filter(None, outputs):
        if os.path.realpath(output) in taken:
            raise UserError(f"{output} is also an input or another output. Choose another name.")
        taken.add(os.path.realpath(output))


def refuse_to_replace(path: Path | None, is_ours: Recogniser) -> None:
    """Also where the system would refuse, so that this is known before the scoring."""
    if not path:
        return
    if path.exists() and not _is_replaceable(path, is_ours):
        raise UserError(
            f"{path} exists, and is not an earlier output of this kind. Remove it, or choose "
            "another name."
        )
    check_writable(path)


def _is_replaceable(path: Path, is_ours: Recogniser) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        return not path.stat().st_size or is_ours(lines)


def is_assessments(lines: Iterable[str]) -> bool:
    return _is_results(lines, "text_source")


def is_speaker_grades(lines: Iterable[str]) -> bool:
    return _is_results(lines, "responses")


def is_ctm(lines: Iterable[str]) -> bool:
    return all(re.fullmatch(r"\S+ 1 \d+\.\d\d \d+\.\d\d \S+\n", line) for line in lines)


def is_textgrid(lines: Iterable[str]) -> bool:
    return tuple(re.findall(r'^\s+name = "(.*)"', "".join(lines), re.MULTILINE)) == TIERS


def _is_results(lines: Iterable[str], own_field: str) -> bool:
    first = next(iter(lines), "")
    try:
        return {"format", "status", "scale", own_field} <= set(json.loads(first))
    except ValueError, TypeError:
        header = next(csv.reader([first[:10_000]]), [])
        return own_field in header and is_results_header(header)
