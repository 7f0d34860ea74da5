"""Put the outputs of the training steps together as a model."""

from pathlib import Path

from sse_py.asr.tdnn import Tdnn
from sse_py.core.errors import UserError
from sse_py.core.files import read_json
from sse_py.encoders.transcriber import transcriber_among
from sse_py.model.ensemble import Ensemble
from sse_py.model.folder import Model, ModelInfo
from sse_py.model.listener import Listener
from sse_py.model.location import initial_model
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
    "listener": "train_listener or reuse_listener",
}
LIMITS_FILE = "limits.json"
"""The listener's part of the policy, in its step's output."""
VOICES_FILE = "voices.safetensors"
"""The output of train_voices, which has none where there are too few speakers."""
FILLERS_FILE = "fillers.safetensors"


def initial_folder(job: Job) -> Path:
    folder = initial_model(job.config.init_model)
    if folder is None:
        raise UserError("init_model is 'none', so there is nothing to reuse. Train this part.")
    return folder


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
        transcriber=transcriber_among(encoders),
        align=job.upstream_options("ali")["align"],
    )
    tdnn, listener = Tdnn.load(job.inputs["tdnn"]), Listener.load(job.inputs["listener"])
    return Model(info, tdnn, trained_scorer(job), listener, trust, policy)
