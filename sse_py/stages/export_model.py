"""Write the model folder, which holds all that scoring needs but the encoder."""

import shutil

from sse_py.assess.card import model_card
from sse_py.core.artifacts import Artifact
from sse_py.corpus.utterance import read_utterances
from sse_py.stages.assembly import MODEL_INPUTS, assemble
from sse_py.stages.earlier_splits import SPLITS_FILE
from sse_py.stages.step import Job, Step
from sse_py.uncertainty.trust import Trust


def _run(job: Job) -> None:
    model = assemble(job, Trust.load(job.inputs["uncertainty"]))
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


STEP = Step(inputs={**MODEL_INPUTS, "uncertainty": "train_uncertainty"}, run=_run)
