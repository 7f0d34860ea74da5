"""Train the anchor model on the pseudo references. It needs no ratings."""

from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.pseudo_references import PSEUDO_INPUTS, PseudoReferences
from sse_py.train.anchor import save_anchor, train_anchor
from sse_py.train.loop import use_one_thread


def _run(job: Job) -> None:
    use_one_thread()
    config, checkpoint = job.config.anchor, job.scratch / "checkpoint.safetensors"
    references = PseudoReferences(job, config.label)
    anchor = train_anchor(references.weights, references.load, config, job.config.seed, checkpoint)
    save_anchor(anchor, job.folder)


STEP = Step(
    stage=9, inputs=PSEUDO_INPUTS, options=lambda job: job.sections("anchor", "seed"), run=_run
)
