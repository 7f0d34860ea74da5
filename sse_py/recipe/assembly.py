"""Put the outputs of the training steps together as a model."""

from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import EncoderConfig
from sse_py.core.files import read_json
from sse_py.encoders.hub import locate
from sse_py.model.ensemble import Ensemble
from sse_py.model.folder import Model, ModelInfo
from sse_py.model.policy import Policy
from sse_py.model.trust import Trust
from sse_py.recipe.engine.step import Job
from sse_py.recipe.stores import FrameStore
from sse_py.tables.utterance import read_rubric

MODEL_INPUTS = {
    "data": "prepare_data",
    "frames": "cache_frames",
    "tdnn": "train_tdnn or reuse_tdnn",
    "ali": "align",
    "scorer": "train_scorer",
}


def trained_scorer(job: Job) -> Ensemble:
    return Ensemble.load(job.inputs["scorer"], job.upstream_options("scorer")["scorer"]["loss"])


def assemble(job: Job, trust: Trust, policy: Policy) -> Model:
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
    return Model(info, Tdnn.load(job.inputs["tdnn"]), trained_scorer(job), trust, policy)
