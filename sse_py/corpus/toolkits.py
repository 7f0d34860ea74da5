"""Kaldi data folders and lhotse manifests, read into the rows of a table."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sse_py.core.errors import RecordingError, UserError
from sse_py.corpus.clips import Clips, Source
from sse_py.corpus.kaldi_files import read_mapping, read_speaker_groups
from sse_py.tables.rated_table import SPLIT_NAMES
from sse_py.tables.table import Table, TableRow

KALDIS_OWN = ("spk", "dur", "num_frames", "num_samples", "uniq", "lang", "warp")
"""utt2NAME files that hold no ratings."""


def kaldi_folders(root: Path) -> list[Path]:
    return [path.parent for path in [*root.glob("wav.scp")] or sorted(root.glob("*/wav.scp"))]


def lhotse_manifests(root: Path) -> list[Path]:
    """The supervisions under `root`, or else its cuts."""
    if root.is_file():
        return [root] if re.search(r"\.jsonl?(\.gz)?$", root.name) else []
    patterns = ["*supervisions*.json*", "*/*supervisions*.json*", "*cuts*.json*", "*/*cuts*.json*"]
    return next(filter(None, (sorted(root.glob(pattern)) for pattern in patterns)), [])


def read_kaldi(root: Path, clips: Clips) -> Table:
    """Each file utt2NAME is a column NAME. A subfolder named train, dev or test is that split."""
    return _table(
        [row for folder in kaldi_folders(root) for row in _kaldi_rows(root, folder, clips)]
    )


def read_lhotse(root: Path, clips: Clips) -> Table:
    """Each key of a supervision's `custom` is a column. A manifest's name may tell its split."""
    rows = []
    for path in lhotse_manifests(root):
        split = _split_in(path.name if root.is_file() else str(path.relative_to(root)))
        for segment, recording in _supervised_recordings(path):
            custom = {name.lower(): value for name, value in (segment.custom or {}).items()}
            cells = {"split": split, **custom, "id": segment.id, "text": segment.text}
            cells |= {"speaker": segment.speaker, "gender": segment.gender or custom.get("gender")}
            place = f"{path.name}, {segment.id}"
            if recording is None or recording.transforms:
                fault = "Its recording is missing from the manifests, or has transforms."
                rows.append(TableRow(0, {}, Path(), fault, place))
            else:
                rows.append(_row(cells, place, clips, *_lhotse_audio(segment, recording, path)))
    return _table(rows)


def _kaldi_rows(root: Path, folder: Path, clips: Clips) -> Iterator[TableRow]:
    waves, texts = read_mapping(folder / "wav.scp"), read_mapping(folder / "text", required=False)
    speakers, groups = read_mapping(folder / "utt2spk", required=False), read_speaker_groups(folder)
    segments = read_mapping(folder / "segments", required=False)
    named = {path.name.removeprefix("utt2"): path for path in sorted(folder.glob("utt2*"))}
    columns = {name.lower(): read_mapping(p) for name, p in named.items() if name not in KALDIS_OWN}
    split = "" if folder == root else _split_in(folder.name)
    for key in {**(segments or waves), **texts}:
        place, speaker = f"{folder.name}, {key}", speakers.get(key, "")
        try:
            name, start, end = segments[key].split()[:3] if segments else (key, "0", "-1")
            entry, times = waves[name], (float(start), float(end) if float(end) >= 0 else None)
        except (KeyError, ValueError):
            yield TableRow(0, {}, Path(), "It has no sound line in wav.scp or segments.", place)
            continue
        source = Source(entry[:-1], True) if entry.endswith("|") else Source(_find(entry, folder))
        cells = {"split": split, **groups.get(speaker, {}), "id": key, "speaker": speaker}
        cells |= {"text": texts.get(key, ""), **{n: c.get(key, "") for n, c in columns.items()}}
        yield _row(cells, place, clips, source, *times)


def _supervised_recordings(path: Path) -> Iterator[tuple[Any, Any]]:
    import lhotse

    try:
        manifest = lhotse.load_manifest(path)
        if isinstance(manifest, lhotse.CutSet):
            recordings, segments, _ = manifest.decompose()
        else:
            beside = path.with_name(path.name.replace("supervisions", "recordings"))
            recordings, segments = lhotse.load_manifest(beside), manifest
        by_id = {recording.id: recording for recording in recordings}
        return iter([(segment, by_id.get(segment.recording_id)) for segment in segments])
    except (OSError, ValueError, TypeError, AttributeError, AssertionError) as error:
        raise UserError(f"lhotse cannot read {path} with its recordings: {error}") from None


def _lhotse_audio(
    segment: Any, recording: Any, manifest: Path
) -> tuple[Source, float, float | None]:
    wanted = segment.channel if isinstance(segment.channel, list) else [segment.channel]
    source = next((s for s in recording.sources if wanted[0] in s.channels), recording.sources[0])
    if source.type not in ("file", "command"):
        raise UserError(
            f"{manifest}: audio of the type '{source.type}' is not read. Save it as files."
        )
    is_one_of_many = len(wanted) == 1 < len(source.channels) and wanted[0] in source.channels
    channel = source.channels.index(wanted[0]) if is_one_of_many else None
    is_command = source.type == "command"
    location = source.source if is_command else _find(source.source, manifest.parent)
    end = segment.end if segment.end < recording.duration - 0.01 else None
    return Source(location, is_command, channel), segment.start, end


def _find(name: str, folder: Path) -> str:
    """Both toolkits write paths relative to where they ran, which is here or above their output."""
    candidates = [Path(name).absolute(), *(base / name for base in [folder, *folder.parents[:3]])]
    return str(next((path for path in candidates if path.is_file()), candidates[0]))


def _split_in(name: str) -> str:
    return next((word for word in re.findall("[a-z]+", name.lower()) if word in SPLIT_NAMES), "")


def _row(
    cells: dict[str, Any], place: str, clips: Clips, source: Source, start: float, end: float | None
) -> TableRow:
    plain = {
        name: str(value) for name, value in cells.items() if isinstance(value, str | int | float)
    }
    try:
        return TableRow(
            0, {**plain, "audio": clips.audio_of(source, start, end)}, Path(), None, place
        )
    except RecordingError as error:
        return TableRow(0, plain, Path(), str(error), place)


def _table(rows: list[TableRow]) -> Table:
    return Table(list(dict.fromkeys(name for row in rows for name in row.cells)), rows)
