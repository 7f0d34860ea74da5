"""Put the outputs of the training steps together as a model."""

from sse_py.asr.tdnn import Tdnn
from sse_py.core.files import read_json
from sse_py.encoders.transcriber import transcriber_among
from sse_py.model.ensemble import Ensemble
from sse_py.model.folder import Model, ModelInfo
from sse_py.model.listener import Listener
from sse_py.model.policy import Policy
from sse_py.model.trust import Trust
from sse_py.recipe.engine.step import Job
from sse_py.recipe.stores import FrameStore
from sse_py.tables.utterance import read_rubric

MODEL_INPUTS = ("data", "frames", "tdnn", "ali", "scorer", "listener")
LIMITS_FILE = "limits.json"
"""The listener's part of the policy, in its step's output."""
VOICES_FILE, FILLERS_FILE = "voices.safetensors", "fillers.safetensors"
"""In the output of train_ear. It has no voices where there are too few speakers."""


def trained_scorer(job: Job) -> Ensemble:
    return Ensemble.load(job.inputs["scorer"], job.upstream_options("scorer")["scorer"]["loss"])


def assemble(job: Job, trust: Trust, policy: Policy) -> Model:
    cache = FrameStore(job.inputs["frames"]).cache
    trained = read_json(job.inputs["scorer"] / "training.json")
    info = ModelInfo(
        rubric=read_rubric(job.inputs["data"]),
        finer_scores_from=trained["finer_scores_from"],
        encoders=cache.encoders,
        transcriber=transcriber_among(cache.encoders),
        segments=cache.segments,
        align=job.upstream_options("ali")["align"],
    )
    tdnn, listener = Tdnn.load(job.inputs["tdnn"]), Listener.load(job.inputs["listener"])
    return Model(info, tdnn, trained_scorer(job), listener, trust, policy)
