"""Write the model folder, which holds all that scoring needs but the encoder."""

import shutil

from sse_py.core.files import read_json
from sse_py.corpus.credits import CREDITS, credits_of
from sse_py.corpus.earlier_splits import SPLITS_FILE
from sse_py.model.policy import Policy
from sse_py.model.trust import Trust
from sse_py.recipe.assembly import MODEL_INPUTS, assemble
from sse_py.recipe.engine.step import Job, Step
from sse_py.tables.utterance import read_utterances
from sse_py.train.card import model_card


def _run(job: Job) -> None:
    fitted = job.inputs["uncertainty"]
    model = assemble(job, Trust.load(fitted), Policy(**read_json(fitted / "policy.json")))
    model.save(job.folder)
    shutil.copyfile(job.inputs["data"] / SPLITS_FILE, job.folder / SPLITS_FILE)
    training = list(read_utterances(job.inputs["data"], ["train"]))
    native, appendix = "none; both are those of the model below", ""
    if (initial := job.inputs["tdnn"] / "README.md").exists():
        heading = "The card of the model that it started from"
        appendix = "\n#" + initial.read_text(encoding="utf-8").replace("Model card", heading, 1)
    else:
        rooms = job.upstream_options("scenes")["corpora"]
        native = "; ".join(filter(None, [_credits(job, "native_data"), credits_of(rooms)]))
    card = model_card(model.info, training, _credits(job, "data"), native)
    (job.folder / "README.md").write_text(card + appendix, encoding="utf-8")


def _credits(job: Job, data: str) -> str:
    made = job.upstream_options(data)
    return CREDITS["synthetic"] if made["synthetic"] else credits_of(made["corpora"])


STEP = Step(
    stage=12, inputs=("uncertainty",), found=(*MODEL_INPUTS, "native_data", "scenes"), run=_run
)
