"""Train the scorer with iMSE, with word and phone heads where the corpus rates them.

It is an ensemble, and each member leaves one fold of the speakers out. An ensemble is also
trained for each loss in scorer.baselines, for the evaluation to compare.
"""

import numpy as np

from sse_py.core.errors import UserError, suggest
from sse_py.core.files import seed_of
from sse_py.corpus.splits import assign_folds
from sse_py.scoring.anchor import map_to_ratings
from sse_py.scoring.ensemble import Ensemble
from sse_py.scoring.losses import LOSSES
from sse_py.scoring.training import train_network
from sse_py.stages.step import Job, Step
from sse_py.stages.stores import read_examples


def _run(job: Job) -> None:
    config = job.config.scorer
    losses = list(dict.fromkeys([config.loss, *config.baselines]))
    for loss in losses:
        if loss not in LOSSES:
            raise UserError(f"There is no loss '{loss}'. {suggest(loss, LOSSES)}")
    examples = read_examples(job.inputs["data"], job.inputs["features"], ["train"])
    folds = np.array(assign_folds([example.utterance for example in examples], config.folds))
    if len(set(folds)) < 2:
        raise UserError("The scorer needs aligned, rated recordings of two speakers or more.")

    anchor = Ensemble.load(job.inputs["anchor"], "anchor")
    outputs = np.array([anchor.predict(e.features).sentence.item() for e in examples])
    ratings = np.stack([example.sentence for example in examples])
    targets = np.broadcast_to(outputs[:, None], ratings.shape)
    if config.anchor_mapping == "quantile":
        targets = map_to_ratings(outputs, ratings)

    for loss in losses:
        members = [
            train_network(
                [example for example, own in zip(examples, folds, strict=True) if own != fold],
                targets[folds != fold],
                config.model_copy(update={"loss": loss}),
                seed_of(job.config.seed, fold),
                job.scratch / f"{loss} {fold + 1}.safetensors",
            )
            for fold in range(folds.max() + 1)
        ]
        Ensemble(members).save(job.folder, loss)


STEP = Step(
    inputs={"data": "prepare_data", "features": "make_features", "anchor": "train_anchor"},
    options=lambda job: job.sections("scorer", "seed"),
    run=_run,
)
