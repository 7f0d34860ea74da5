"""The takes in the output of make_scenes, with their frames."""

from collections import Counter
from functools import cached_property

import numpy as np
from safetensors import safe_open

from sse_py.core.files import read_json, read_jsonl
from sse_py.core.frames import Frames
from sse_py.corpus.splits import speaker_folds
from sse_py.recipe.engine.step import Job, Row
from sse_py.recipe.stores import FrameStore
from sse_py.tables.utterance import Utterance, read_utterances
from sse_py.text.lexicon import Lexicon
from sse_py.train.listener.takes import Take

TAKE_INPUTS = ("data", "frames", "native_frames", "tdnn", "scenes")
ONE_UNHEARD_IN = 5


class TakeStore:
    def __init__(self, job: Job) -> None:
        self._data, self._folder = job.inputs["data"], job.inputs["scenes"]
        self._rows = list(read_jsonl(self._folder / "takes.jsonl"))
        own = read_json(self._folder / "lexicon.json")
        self._lexicon = Lexicon({word: list(map(tuple, ways)) for word, ways in own.items()})
        self.stores = {
            "learners": FrameStore(job.inputs["frames"]),
            "native": FrameStore(job.inputs["native_frames"]),
        }

    @cached_property
    def learners(self) -> dict[str, Utterance]:
        return {f"learners/{u.id}": u for u in read_utterances(self._data, ["train", "dev"])}

    @cached_property
    def unheard_natives(self) -> set[str]:
        """The speakers whom the ear leaves out, so that its leads can be judged on new voices."""
        frames = Counter[str]()
        for row in self.rows("native"):
            frames[row["speaker"]] += row["frames"]
        return {speaker for speaker, _ in frames.most_common()[1::ONE_UNHEARD_IN]}

    def rows(self, *kinds: str) -> list[Row]:
        return [row for row in self._rows if row["kind"] in kinds]

    def unheard(self, kind: str) -> list[Row]:
        """The rows that the ear did not learn from."""
        unheard = self.unheard_natives
        return [r for r in self.rows(kind) if r["source"] != "native" or r["speaker"] in unheard]

    def take(self, row: Row) -> Take:
        words = self.learners[row["key"]].words if row["kind"] == "learners" else []
        is_rated = any(word.phone_accuracy for word in words)
        return Take.from_row(row, self._lexicon, words if is_rated else None)

    def frames(self, row: Row) -> Frames:
        if row["kind"] in self.stores:
            return self.stores[row["kind"]].load(row["id"])
        return Frames(own := self.array(row, "frames"), own[:, :0], self.array(row, "prosody"), 0)

    def array(self, row: Row, name: str) -> np.ndarray:
        with safe_open(self._folder / f"{row['shard']}.safetensors", "numpy") as shard:
            return shard.get_tensor(f"{name}/{row['key']}")

    def folds(self, count: int) -> dict[str, int]:
        """For each speaker that a network may learn from. The dev speakers are in none."""
        training = (u for u in self.learners.values() if u.split == "train" and u.ratings)
        fold_of = {f"learners/{s}": fold for s, fold in speaker_folds(training, count).items()}
        natives, used = (
            sorted({row["speaker"] for row in self.rows("native")}),
            set(fold_of.values()),
        )
        return fold_of | {speaker: rank % len(used) for rank, speaker in enumerate(natives)}
