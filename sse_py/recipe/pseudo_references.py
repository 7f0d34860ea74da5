"""What an anchor learns from: features against each pseudo reference, pooled when asked for."""

from sse_py.core.files import read_jsonl
from sse_py.features.phone_features import FeatureMaker
from sse_py.recipe.engine.step import Job
from sse_py.recipe.stores import AlignmentStore, FrameStore, PseudoStore
from sse_py.train.anchor import References
from sse_py.train.loop import spread

PSEUDO_INPUTS = ("frames", "ali", "pseudo", "labels")
MAX_PHONES_A_RECORDING = 3000
"""A long reading uses fewer of its references, so that a batch stays small."""


class PseudoReferences:
    def __init__(self, job: Job, label: str) -> None:
        self._frames, self._pseudo = (
            FrameStore(job.inputs["frames"]),
            PseudoStore(job.inputs["pseudo"]),
        )
        self._aligned = AlignmentStore(job.inputs["ali"])
        rows = list(read_jsonl(job.inputs["labels"] / "labels.jsonl"))
        self._labels = {row["id"]: row[label] for row in rows}
        self._most = job.config.anchor.max_references
        self.weights = {row["id"]: row["weight"] for row in rows}

    def load(self, key: str) -> References:
        maker = FeatureMaker(self._frames.load(key), self._aligned.acoustics(key).posteriors)
        alignments = self._pseudo.alignments(key)
        count = max(MAX_PHONES_A_RECORDING // len(alignments[0].spans), 2)
        chosen = spread(range(len(alignments)), min(count, self._most or count))
        return [maker(alignments[i]) for i in chosen], [self._labels[key][i] for i in chosen]
