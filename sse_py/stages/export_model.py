"""Write the model folder, which holds all that scoring needs but the encoder."""

from sse_py.asr.tdnn import Tdnn
from sse_py.assess.card import model_card
from sse_py.assess.model import Model, ModelInfo
from sse_py.corpus.utterance import read_rubric, read_utterances
from sse_py.scoring.ensemble import Ensemble
from sse_py.stages.step import Job, Step
from sse_py.stages.stores import FrameStore


def _run(job: Job) -> None:
    training = list(read_utterances(job.inputs["data"], ["train"]))
    info = ModelInfo(
        rubric=read_rubric(job.inputs["data"]),
        levels=["word", "phone"] if any(u.words[0].phone_accuracy for u in training) else [],
        encoders=FrameStore(job.inputs["frames"]).encoders,
        align=job.upstream_options("ali")["align"],
    )
    scorer = Ensemble.load(job.inputs["scorer"], job.upstream_options("scorer")["scorer"]["loss"])
    Model(info, Tdnn.load(job.inputs["tdnn"]), scorer).save(job.folder)
    corpus = job.upstream_options("data")
    sources = ["synthetic"] * 2 if corpus["synthetic"] else [corpus["kind"], "librispeech"]
    (job.folder / "README.md").write_text(model_card(info, training, *sources), encoding="utf-8")


STEP = Step(
    inputs={
        "data": "prepare_data",
        "frames": "cache_frames",
        "tdnn": "train_tdnn",
        "ali": "align",
        "scorer": "train_scorer",
    },
    run=_run,
)
