"""Kaldi's text files: a key, white space, and a value on each line."""

from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text


def read_mapping(path: Path, required: bool = True) -> dict[str, str]:
    mapping: dict[str, str] = {}
    if not required and not path.exists():
        return mapping
    for number, line in enumerate(read_user_text(path).splitlines(), 1):
        if line.strip():
            key, *value = line.strip().split(maxsplit=1)
            if key in mapping:
                raise UserError(f"{path}, line {number}: the id {key} is there twice. Remove one.")
            mapping[key] = "".join(value)
    return mapping


def read_speaker_groups(folder: Path) -> dict[str, dict[str, str]]:
    """Each speaker's age and gender, where the folder has them."""
    groups: dict[str, dict[str, str]] = {}
    for name in ("age", "gender"):
        for speaker, value in read_mapping(folder / f"spk2{name}", required=False).items():
            groups.setdefault(speaker, {})[name] = value
    return groups
