"""The output of prepare_takes, with the frames that its takes refer to."""

from functools import cached_property

import numpy as np
from safetensors import safe_open

from sse_py.core.files import read_json, read_jsonl
from sse_py.core.frames import Frames
from sse_py.corpus.splits import speaker_folds
from sse_py.recipe.engine.step import Job
from sse_py.recipe.stores import FrameStore
from sse_py.tables.utterance import Utterance, read_utterances
from sse_py.text.lexicon import Lexicon
from sse_py.train.listener.takes import Take

TAKE_INPUTS = ("data", "frames", "native_frames", "tdnn", "takes")


class TakeStore:
    def __init__(self, job: Job) -> None:
        self._inputs = inputs = job.inputs
        self.rows = {row["key"]: row for row in read_jsonl(inputs["takes"] / "takes.jsonl")}
        own = read_json(inputs["takes"] / "lexicon.json")
        self._lexicon = Lexicon({word: list(map(tuple, ways)) for word, ways in own.items()})
        self._stores = {
            "learners": FrameStore(inputs["frames"]),
            "native": FrameStore(inputs["native_frames"]),
        }

    @cached_property
    def learners(self) -> dict[str, Utterance]:
        utterances = read_utterances(self._inputs["data"], ["train", "dev"])
        return {f"learners/{u.id}": u for u in utterances}

    def take(self, key: str) -> Take:
        words = self.learners[key].words if key in self.learners else []
        is_rated = any(word.phone_accuracy for word in words)
        return Take.from_row(self.rows[key], self._lexicon, words if is_rated else None)

    def frames(self, key: str) -> Frames:
        """Of a take that is not a cut one."""
        return self._stores[self.rows[key]["source"]].load(self.rows[key]["id"])

    def tdnn_input(self, key: str) -> np.ndarray:
        if (row := self.rows[key])["source"] != "cut":
            return self.frames(key).tdnn_input
        with safe_open(self._inputs["takes"] / f"{row['shard']}.safetensors", "numpy") as shard:
            return shard.get_tensor(key)

    def folds(self, count: int) -> dict[str, int]:
        """For each speaker that an ear may learn from. The dev speakers are in none."""
        training = (u for u in self.learners.values() if u.split == "train" and u.ratings)
        fold_of = {f"learners/{s}": fold for s, fold in speaker_folds(training, count).items()}
        natives = sorted({r["speaker"] for r in self.rows.values() if r["source"] == "native"})
        used = max(fold_of.values()) + 1
        return fold_of | {speaker: rank % used for rank, speaker in enumerate(natives)}
