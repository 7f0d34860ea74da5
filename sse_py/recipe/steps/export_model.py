"""Write the model folder, which holds all that scoring needs but the encoder."""

import shutil

from sse_py.core.files import read_json
from sse_py.model.policy import Policy
from sse_py.model.trust import Trust
from sse_py.recipe.assembly import MODEL_INPUTS, assemble
from sse_py.recipe.earlier_splits import SPLITS_FILE
from sse_py.recipe.engine.artifacts import Artifact
from sse_py.recipe.engine.step import Job, Step
from sse_py.tables.utterance import read_utterances
from sse_py.train.card import model_card


def _run(job: Job) -> None:
    fitted = job.inputs["uncertainty"]
    model = assemble(job, Trust.load(fitted), Policy(**read_json(fitted / "policy.json")))
    model.save(job.folder)
    shutil.copyfile(job.inputs["data"] / SPLITS_FILE, job.folder / SPLITS_FILE)
    corpus = job.upstream_options("data")
    sources = ["synthetic"] * 2 if corpus["synthetic"] else [corpus["kind"], "librispeech"]
    training = list(read_utterances(job.inputs["data"], ["train"]))
    if Artifact.read(job.inputs["tdnn"]).step == "reuse_tdnn":
        initial = (job.inputs["tdnn"] / "README.md").read_text(encoding="utf-8")
        card = (
            model_card(model.info, training, sources[0], "reused")
            + "\n#"
            + initial.replace("Model card", "The card of the model that it started from", 1)
        )
    else:
        card = model_card(model.info, training, *sources)
    (job.folder / "README.md").write_text(card, encoding="utf-8")


STEP = Step(stage=12, inputs={**MODEL_INPUTS, "uncertainty": "train_uncertainty"}, run=_run)
