"""Train the scorer with iMSE, with its word and phone heads.

It starts from the initial model's, or else, with few ratings, is pretrained without them. Each
member of the ensemble leaves one fold of the speakers out. An ensemble is also trained for each
loss in scorer.baselines, for the evaluation to compare.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np
from safetensors.numpy import load_file

from sse_py.core.errors import UserError, require_known
from sse_py.core.files import folder_digest, seed_of, write_json
from sse_py.core.frames import save_arrays
from sse_py.model.ensemble import Ensemble
from sse_py.model.folder import Model
from sse_py.model.location import initial_model
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.lessons import LESSON_INPUTS, pretrained, read_copies, read_lessons
from sse_py.recipe.stores import read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.examples import Example
from sse_py.train.export import as_ensemble
from sse_py.train.finer_labels import finer_source, stand_in_labels, with_labels
from sse_py.train.loop import use_one_thread
from sse_py.train.losses import LOSSES
from sse_py.train.members import folds_of, starting_point
from sse_py.train.stretch import stretched

LABELS = "labels.safetensors"


def _options(job: Job) -> Row:
    initial = initial_model(job.config.init_model)
    return {**job.sections("scorer", "seed"), "initial": initial and folder_digest(initial)}


def _run(job: Job) -> None:
    use_one_thread()
    config = job.config.scorer
    for loss in config.losses:
        require_known(loss, LOSSES, "loss")
    fold_of = _prepare(job)
    folds = sorted(set(fold_of.values()))
    run_shards(job, ({"fold": fold} for fold in folds), shard_size=1)
    examples = _examples(job)
    for loss in config.losses:
        alone = [Ensemble.load(job.scratch, f"trained {loss} {fold}") for fold in folds]
        _calibrated(alone, examples, fold_of, config.max_stretch).save(job.folder, loss)


def _prepare(job: Job) -> dict[str, int]:
    """Write what all members share, and return each speaker's fold."""
    config, examples, initial = job.config.scorer, _examples(job), _initial(job)
    fold_of, source = folds_of(examples, config.folds), finer_source(examples, initial)
    if len(set(fold_of.values())) < 2:
        raise UserError("The scorer needs aligned, rated recordings of two speakers or more.")
    write_json(job.folder / "training.json", {"folds": fold_of, "finer_scores_from": source})
    if source != "ratings":
        copies = read_copies(job.inputs, (example.utterance for example in examples))
        save_arrays(stand_in_labels(examples + copies, initial), job.scratch / LABELS)
    return fold_of


def _calibrated(
    alone: Sequence[Ensemble], examples: Sequence[Example], fold_of: dict[str, int], most: float
) -> Ensemble:
    scores = [alone[fold_of[e.utterance.speaker]].predict(e.features).sentence[0] for e in examples]
    credits, ratings = [e.credit for e in examples], [e.sentence for e in examples]
    scorer = Ensemble(alone[0].config, [own.members[0] for own in alone])
    return stretched(scorer, np.array(scores), np.array(credits), np.array(ratings), most)


def _shard_worker(job: Job) -> Worker:
    config, aspects = job.config.scorer, read_rubric(job.inputs["data"]).aspects
    initial, lessons = _initial(job), read_lessons(job.inputs, ["train"])
    if (job.scratch / LABELS).exists():
        count, takes = len(lessons.rated), [*lessons.rated, *lessons.extras.copies]
        takes = with_labels(takes, load_file(job.scratch / LABELS))
        extras = replace(lessons.extras, copies=takes[count:])
        lessons = replace(lessons, rated=takes[:count], extras=extras)

    def train(fold: int) -> Row:
        seed = seed_of(job.config.seed, fold)
        # Each has a start of its own, since members that share one err more alike.
        start = (
            starting_point(initial, fold, aspects)
            if initial
            else pretrained(
                job.inputs,
                len(lessons.rated),
                config,
                seed,
                job.scratch / f"pretraining {fold + 1}.safetensors",
            )
        )
        for loss in config.losses:
            member = lessons.without_fold(fold, config.folds).teach(
                config.model_copy(update={"loss": loss}),
                seed,
                deepcopy(start),
                job.scratch / f"{loss} {fold + 1}.safetensors",
            )
            as_ensemble([member]).save(job.scratch, f"trained {loss} {fold}")
        return {}

    return lambda _shard, rows: [train(**row) for row in rows]


def _examples(job: Job) -> list[Example]:
    return read_examples(job.inputs["data"], job.inputs["features"], ["train"])


def _initial(job: Job) -> Model | None:
    folder = initial_model(job.config.init_model)
    return Model.load(folder) if folder else None


STEP = Step(
    stage=10,
    inputs=("features", "scenes", "anchor"),
    found=LESSON_INPUTS,
    options=_options,
    run=_run,
    shard_worker=_shard_worker,
)
