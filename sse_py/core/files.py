"""Digests, and files that appear whole or not at all."""

import glob
import hashlib
import importlib.util
import json
import logging
import math
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sse_py.core.errors import UserError

SAVE_AS_UTF_8 = "Save it as UTF-8, which Excel calls 'CSV UTF-8'."

log = logging.getLogger(__name__)


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def seed_of(*parts: str | int) -> int:
    """A seed that depends on its parts alone, and so not on order or sharding."""
    return int(digest_of(parts)[:8], 16)


def bytes_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def folder_digest(folder: Path) -> str:
    return digest_of({path.name: file_digest(path) for path in folder.iterdir() if path.is_file()})


@contextmanager
def writing(place: Path | str, scratch: Path | None = None) -> Iterator[None]:
    """Say where a write failed, where the system's error names no file or a scratch file."""
    try:
        yield
    except OSError as error:
        is_named = error.filename and str(error.filename) != str(scratch)
        if is_named or isinstance(error, BrokenPipeError) or not error.strerror:
            raise
        raise OSError(error.errno, error.strerror, str(place)) from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` when the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_for(path, path.parent) as scratch:
        yield scratch
        os.replace(scratch, path)


def check_writable(path: Path) -> None:
    """Raise now the OSError that `atomic` would raise after the work. It changes nothing."""
    # Windows cannot replace a file that is read-only, or open in a spreadsheet.
    with suppress(FileNotFoundError):
        path.open("r+b").close()
    with _scratch_for(path, next(filter(os.path.exists, path.parents))) as scratch:
        scratch.touch()


def scratch_files(path: Path) -> list[Path]:
    """Those of writes to `path` that are under way, or were killed."""
    return list(path.parent.glob(f"{glob.escape(_scratch_stem(path))}.????????.tmp"))


def _scratch_stem(path: Path) -> str:
    # Cut, since the name itself may be as long as a name can be.
    return f".{path.name[:55]}"


@contextmanager
def _scratch_for(path: Path, folder: Path) -> Iterator[Path]:
    scratch = folder / f"{_scratch_stem(path)}.{uuid.uuid4().hex[:8]}.tmp"
    with writing(path, scratch):
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | str) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_json(path: Path, value: Any) -> None:
    write_file(path, json.dumps(value, indent=1, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}") from error


def write_jsonl(path: Path, rows: Iterable[Any]) -> None:
    write_lines(path, map(json.dumps, rows))


def read_jsonl(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8") as stream:
        yield from map(json.loads, stream)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(f"{line}\n" for line in lines)


def package_file(package: str, name: str) -> Path:
    """A data file of an installed package, which is not imported for it."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise UserError(f"The package {package} is missing. Install sse-py again.")
    return Path(spec.origin).with_name(name)


def storable(name: str) -> str:
    """A file's name may hold bytes that are no text, which JSON cannot. They become such as %E9."""
    return re.sub("[\ud800-\udfff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)


def read_user_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def read_user_text(path: Path) -> str:
    """The text of a file that a user wrote: Unicode, or plainly Western text in Windows-1252."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(read_user_bytes(path), 1, 1 << 18, math.inf, encodings)
    # Other code pages also decode as Windows-1252, into a chaos that would garble names.
    sure = [text for text in readings if text.encoding != "cp1252" or not text.chaos]
    if not sure:
        raise UserError(f"{path} is not text in a known encoding. {SAVE_AS_UTF_8}")
    text = min(sure, key=lambda text: encodings.index(text.encoding))
    if text.encoding == "cp1252":
        _warn_of_other_readings(str(text), path)
    return str(text)


def _warn_of_other_readings(text: str, path: Path) -> None:
    """These code pages give letters for the same bytes, and the file does not say which it has."""
    words = [word for word in dict.fromkeys(re.split(r'[\s,;"]', text)) if not word.isascii()]
    for encoding, name in {"cp1250": "Central European", "cp1254": "Turkish"}.items():
        others = {word: word.encode("cp1252").decode(encoding, "replace") for word in words}
        if pairs := [
            f"{own!r:.40} for {other!r:.40}" for own, other in others.items() if own != other
        ]:
            log.warning(
                "%s is not UTF-8, and is read as Western. If it is %s (Windows-%s), that gives "
                "%s. %s", path, name, encoding[2:], ", ".join(pairs[:3]), SAVE_AS_UTF_8,
            )  # fmt: skip
