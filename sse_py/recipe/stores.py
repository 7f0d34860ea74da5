"""Readers of the outputs that several steps use."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import groupby
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sse_py.asr.alignment import Alignment
from sse_py.asr.tdnn import Acoustics
from sse_py.core.config import AlignConfig, EncoderConfig
from sse_py.core.files import read_json, read_jsonl
from sse_py.core.frames import Arrays, FrameCache, Frames, save_arrays
from sse_py.core.rubric import Rubric
from sse_py.encoders.hub import locate
from sse_py.features.analysis import Hearing
from sse_py.features.phone_features import PhoneFeatures
from sse_py.recipe.engine.artifacts import Artifact
from sse_py.recipe.engine.step import Row
from sse_py.tables.utterance import Utterance, Word, read_rubric, read_utterances
from sse_py.train.examples import Example
from sse_py.train.planted import plant_errors


def natives_or_learners(inputs: Mapping[str, Path]) -> list[Utterance]:
    """The training speech. A run from an initial model has no natives."""
    natives = list(read_utterances(inputs["native_data"], ["train"]))
    return natives or list(read_utterances(inputs["data"], ["train"]))


def cache_beside(frames: Path) -> Path:
    return frames.with_name(f"{frames.name}.cache")


def describe_encoders(encoders: Sequence[EncoderConfig]) -> Row:
    """The contents of encoders.json."""
    sources = list(map(locate, encoders))
    return {
        "encoders": [source.pinned.model_dump() for source in sources],
        "keys": [source.key for source in sources],
    }


class FrameStore:
    """The output of cache_frames."""

    def __init__(self, folder: Path) -> None:
        self.cache = FrameCache(cache_beside(folder), read_json(folder / "encoders.json"))
        self.encoders = self.cache.encoders
        rows = read_jsonl(folder / "index.jsonl")
        self.index = {row["id"]: (row["digest"], row["frames"]) for row in rows}

    def length(self, key: str) -> int:
        return int(self.index[key][1])

    def pooled_widths(self) -> list[int]:
        """How many columns of the pooled states each encoder gives."""
        return self.cache.pooled_widths(next(iter(self.index.values()))[0])

    def first_layer_width(self) -> int:
        """How many columns of the TDNN's input its first layer gives."""
        return self.cache.first_layer_width(next(iter(self.index.values()))[0])

    def load(self, key: str) -> Frames:
        return self.cache.load(self.index[key][0])


class AlignmentStore:
    """The output of align."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.costs = AlignConfig(**Artifact.read(folder).options["align"])
        self._shard_of = {row["id"]: row["shard"] for row in self._rows()}

    def __contains__(self, key: str) -> bool:
        return key in self._shard_of

    def alignments(self) -> Iterator[tuple[str, Alignment]]:
        return ((row["id"], Alignment.from_row(row)) for row in self._rows())

    def acoustics(self, key: str) -> Acoustics:
        path = self._folder / "acoustics" / f"{self._shard_of[key]}.safetensors"
        with safe_open(path, "numpy") as shard:
            return Acoustics(*shard.get_tensor(f"id/{key}"))

    def _rows(self) -> Iterator[Row]:
        return read_jsonl(self._folder / "alignments.jsonl")


class HearingStore(AlignmentStore):
    """The outputs of cache_frames and align together, which are what `hear` gives."""

    def __init__(self, frames: Path, ali: Path) -> None:
        super().__init__(ali)
        self.frames = FrameStore(frames)

    def hearing(self, key: str) -> Hearing:
        return Hearing(self.frames.load(key), self.acoustics(key))


def save_features(
    folder: Path, shard: int, found: Iterable[tuple[Row, PhoneFeatures | None]], arrays: Arrays
) -> list[Row]:
    """Write a shard, with these other arrays, and return its rows."""
    rows = []
    for row, features in found:
        if features:
            arrays |= {f"{name}/{row['key']}": own for name, own in vars(features).items()}
        rows.append({**row, "shard": shard, "has_features": bool(features)})
    save_arrays(arrays, folder / f"{shard}.safetensors")
    return rows


def read_examples(data: Path, features: Path, splits: Collection[str]) -> list[Example]:
    """The rated recordings in the output of make_features."""
    rated = (u for u in read_utterances(data, splits) if u.ratings)
    return examples_of(rated, read_rubric(data), features)


def examples_of(
    utterances: Iterable[Utterance], rubric: Rubric, folder: Path, *kinds: str
) -> list[Example]:
    """From the output of make_features or, with `kinds` of take, from that of make_scenes."""
    by_id, examples = {utterance.id: utterance for utterance in utterances}, []
    for row, found in _read_features(folder, kinds):
        if (utterance := by_id.get(row["id"])) and row.get("source") != "native":
            if row.get("kind") == "planted":
                utterance = plant_errors(utterance, np.random.default_rng(row["seed"]))
            examples.append(Example.of(utterance, found, rubric))
    return examples


def native_passage(row: Row) -> Utterance:
    """With the errors of a twin's prompt."""
    words = [Word("", ways) for ways in row["words"]]
    passage = Utterance(row["scene"], row["audio"], "", "natives", "train", words=words)
    return plant_errors(passage, np.random.default_rng(row["seed"]), row["errors"])


def read_natives(scenes: Path, rubric: Rubric, kind: str = "passage") -> list[Example]:
    """Their label is synthetic: full marks. A twin has the id of its passage."""
    return [
        Example.of(native_passage(row), found, rubric).with_top_marks()
        for row, found in _read_features(scenes, [kind])
    ]


def _read_features(folder: Path, kinds: Collection[str]) -> Iterator[tuple[Row, PhoneFeatures]]:
    rows = read_jsonl(folder / ("takes.jsonl" if kinds else "index.jsonl"))
    wanted = (
        row for row in rows if row.get("has_features") and (not kinds or row["kind"] in kinds)
    )
    for shard, own in groupby(wanted, lambda row: row["shard"]):
        with safe_open(folder / f"{shard}.safetensors", "numpy") as arrays:
            for row in own:
                found = [arrays.get_tensor(f"{f.name}/{row['key']}") for f in fields(PhoneFeatures)]
                yield row, PhoneFeatures(*found)


class PseudoStore:
    """The output of decode_pseudo: the aligned pseudo references of each training recording."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.index = {row["id"]: row for row in read_jsonl(folder / "index.jsonl")}

    def alignments(self, key: str) -> list[Alignment]:
        row = self.index[key]
        with safe_open(self._folder / f"{row['shard']}.safetensors", "numpy") as shard:
            spans = shard.get_tensor(f"id/{key}")
        return [Alignment.of(part) for part in np.split(spans, np.cumsum(row["sizes"])[:-1])]
