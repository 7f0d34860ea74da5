"""Train the anchor model on the pseudo references. It needs no ratings."""

from sse_py.core.training import use_one_thread
from sse_py.scoring.anchor import save_anchor, train_anchor
from sse_py.stages.pseudo_references import PSEUDO_INPUTS, PseudoReferences
from sse_py.stages.step import Job, Step


def _run(job: Job) -> None:
    use_one_thread()
    config, checkpoint = job.config.anchor, job.scratch / "checkpoint.safetensors"
    references = PseudoReferences(job, config.label)
    anchor = train_anchor(references.keys, references.load, config, job.config.seed, checkpoint)
    save_anchor(anchor, job.folder)


STEP = Step(inputs=PSEUDO_INPUTS, options=lambda job: job.sections("anchor", "seed"), run=_run)
