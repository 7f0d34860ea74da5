"""Train the anchor model on the pseudo references. It needs no ratings."""

from sse_py.core.files import read_jsonl
from sse_py.core.training import spread, use_one_thread
from sse_py.features.phone_features import FeatureMaker
from sse_py.scoring.anchor import References, train_anchor
from sse_py.scoring.ensemble import Ensemble
from sse_py.stages.step import Job, Step
from sse_py.stages.stores import AlignmentStore, FrameStore, PseudoStore

MAX_PHONES_A_RECORDING = 3000
"""A long reading uses fewer of its references, so that a batch stays small."""


def _run(job: Job) -> None:
    use_one_thread()
    config = job.config.anchor
    frames, aligned = FrameStore(job.inputs["frames"]), AlignmentStore(job.inputs["ali"])
    pseudo = PseudoStore(job.inputs["pseudo"])
    labels = {r["id"]: r[config.label] for r in read_jsonl(job.inputs["labels"] / "labels.jsonl")}

    def load(key: str) -> References:
        maker = FeatureMaker(frames.load(key), aligned.acoustics(key).posteriors)
        alignments = pseudo.alignments(key)
        count = max(MAX_PHONES_A_RECORDING // len(alignments[0].spans), 2)
        chosen = spread(range(len(alignments)), count)
        return [maker(alignments[i]) for i in chosen], [labels[key][i] for i in chosen]

    checkpoint = job.scratch / "checkpoint.safetensors"
    anchor = train_anchor(list(labels), load, config, job.config.seed, checkpoint)
    Ensemble([anchor]).save(job.folder, "anchor")


STEP = Step(
    inputs={
        "frames": "cache_frames",
        "ali": "align",
        "pseudo": "decode_pseudo",
        "labels": "label_pseudo",
    },
    options=lambda job: job.sections("anchor", "seed"),
    run=_run,
)
