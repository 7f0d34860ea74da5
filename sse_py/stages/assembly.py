"""Put the outputs of the training steps together as a model."""

from sse_py.asr.tdnn import Tdnn
from sse_py.assess.model import Model, ModelInfo
from sse_py.core.config import EncoderConfig
from sse_py.core.files import read_json
from sse_py.corpus.utterance import read_rubric
from sse_py.encoders.hub import locate
from sse_py.scoring.ensemble import Ensemble
from sse_py.stages.step import Job
from sse_py.stages.stores import FrameStore
from sse_py.uncertainty.trust import Trust

MODEL_INPUTS = {
    "data": "prepare_data",
    "frames": "cache_frames",
    "tdnn": "train_tdnn or reuse_tdnn",
    "ali": "align",
    "scorer": "train_scorer",
}


def trained_scorer(job: Job) -> Ensemble:
    return Ensemble.load(job.inputs["scorer"], job.upstream_options("scorer")["scorer"]["loss"])


def assemble(job: Job, trust: Trust) -> Model:
    encoders = FrameStore(job.inputs["frames"]).encoders
    trained = read_json(job.inputs["scorer"] / "training.json")
    info = ModelInfo(
        rubric=read_rubric(job.inputs["data"]),
        finer_scores_from=trained["finer_scores_from"],
        scores_stress=trained["scores_stress"],
        encoders=encoders,
        transcriber=next((e for e in encoders if locate(e).can_transcribe), EncoderConfig()),
        align=job.upstream_options("ali")["align"],
    )
    return Model(info, Tdnn.load(job.inputs["tdnn"]), trained_scorer(job), trust)
