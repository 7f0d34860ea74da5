"""Train the scorer with iMSE, with its word, stress and phone heads.

It is an ensemble, and each member leaves one fold of the speakers out. An ensemble is also
trained for each loss in scorer.baselines, for the evaluation to compare.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from safetensors.numpy import load_file

from sse_py.assess.model import FinerSource, Model
from sse_py.assess.model_folder import initial_model
from sse_py.core.errors import UserError, require_known
from sse_py.core.files import folder_digest, seed_of, write_json
from sse_py.core.frames import Arrays, save_arrays
from sse_py.core.progress import track
from sse_py.core.training import use_one_thread
from sse_py.corpus.splits import assign_folds
from sse_py.corpus.utterance import read_rubric
from sse_py.scoring.anchor import load_anchor
from sse_py.scoring.ensemble import Ensemble
from sse_py.scoring.examples import FINER_LEVELS, Example
from sse_py.scoring.losses import LOSSES
from sse_py.scoring.network import Network
from sse_py.scoring.published import predict
from sse_py.scoring.training import train_network
from sse_py.stages.shards import run_shards
from sse_py.stages.step import Job, Row, Step
from sse_py.stages.stores import PLANTED, read_examples

MODEL_LABELS = "labels.safetensors"


def _options(job: Job) -> Row:
    initial = initial_model(job.config.init_model)
    return {**job.sections("scorer", "seed"), "initial": initial and folder_digest(initial)}


def _run(job: Job) -> None:
    config, examples = job.config.scorer, _examples(job, "features")
    for loss in config.losses:
        require_known(loss, LOSSES, "loss")
    fold_of = _folds(job, examples)
    folds = sorted(set(fold_of.values()))
    if len(folds) < 2:
        raise UserError("The scorer needs aligned, rated recordings of two speakers or more.")
    initial = _initial(job)
    source = _finer_source(examples, initial)
    scores_stress = any(not np.isnan(example.stress).all() for example in examples) or bool(
        initial and source == "initial model" and initial.info.scores_stress
    )
    if initial and source == "initial model":
        _save_model_labels(job, initial, [*examples, *_examples(job, "perturbed")])
    del examples
    run_shards(
        job,
        ({"loss": loss, "fold": fold} for loss in config.losses for fold in folds),
        shard_size=1,
    )
    for loss in config.losses:
        members = [Ensemble.load(job.scratch, f"trained {loss} {f}").members[0] for f in folds]
        Ensemble(members).save(job.folder, loss)
    trained = {"folds": fold_of, "finer_scores_from": source, "scores_stress": scores_stress}
    write_json(job.folder / "training.json", trained)


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    config, aspects = job.config.scorer, read_rubric(job.inputs["data"]).aspects
    initial, rated = _initial(job), _examples(job, "features")
    source, fold_of = _finer_source(rated, initial), _folds(job, rated)
    labelled = _with_finer_labels(job, [*rated, *_examples(job, "perturbed")], source)
    examples, copies = labelled[: len(rated)], labelled[len(rated) :]
    planted = _examples(job, "perturbed", PLANTED) if config.planted_share else []
    targets = predict(load_anchor(job.inputs["anchor"]), [e.features for e in examples])

    def train(loss: str, fold: int) -> Row:
        rows = [row for row, e in enumerate(examples) if fold_of[e.utterance.speaker] != fold]
        member = train_network(
            [examples[row] for row in rows],
            targets[rows],
            config.model_copy(update={"loss": loss}),
            seed_of(job.config.seed, fold),
            job.scratch / f"{loss} {fold + 1}.safetensors",
            start=_starting_point(initial, fold, aspects) if initial else None,
            copies=copies,
            planted=[e for e in planted if fold_of[e.utterance.speaker] != fold],
        )
        Ensemble([member]).save(job.scratch, f"trained {loss} {fold}")
        return {}

    return lambda _shard, rows: [train(**row) for row in rows]


def _examples(job: Job, features: str, index: str = "index") -> list[Example]:
    return read_examples(job.inputs["data"], job.inputs[features], ["train"], index)


def _folds(job: Job, examples: list[Example]) -> dict[str, int]:
    utterances = [example.utterance for example in examples]
    folds = assign_folds(utterances, job.config.scorer.folds)
    return {utterance.speaker: fold for utterance, fold in zip(utterances, folds, strict=True)}


def _initial(job: Job) -> Model | None:
    folder = initial_model(job.config.init_model)
    return Model.load(folder) if folder else None


def _starting_point(initial: Model, fold: int, aspects: list[str]) -> Network:
    """An aspect starts from the one of its name, or else from the main one."""
    members, known = initial.scorer.members, initial.info.rubric
    rows = [known.aspects.index(a if a in known.aspects else known.main_aspect) for a in aspects]
    return members[fold % len(members)].with_aspects(rows)


def _finer_source(examples: list[Example], initial: Model | None) -> FinerSource:
    if not all(np.isnan(example.phones).all() for example in examples):
        return "ratings"
    return "initial model" if initial else "gop"


def _save_model_labels(job: Job, initial: Model, examples: list[Example]) -> None:
    """Once, for all the jobs."""
    use_one_thread()
    labels: Arrays = {}
    for row, example in enumerate(track(examples, "the initial model's word and phone scores")):
        said = initial.scorer.predict(example.features)
        labels |= {f"{level}/{row}": getattr(said, level).mean(0) for level in FINER_LEVELS}
    save_arrays(labels, job.scratch / MODEL_LABELS)


def _with_finer_labels(job: Job, examples: list[Example], source: FinerSource) -> list[Example]:
    """Where no word or phone is rated, the heads learn model-made labels and do not drift."""
    if source == "ratings":
        return examples
    if source == "gop":
        return [example.with_gop_labels() for example in examples]
    labels: Row = load_file(job.scratch / MODEL_LABELS)
    return [
        replace(example, **{level: labels[f"{level}/{row}"] for level in FINER_LEVELS})
        for row, example in enumerate(examples)
    ]


STEP = Step(
    inputs={
        "data": "prepare_data",
        "frames": "cache_frames",
        "ali": "align",
        "features": "make_features",
        "perturbed": "perturb_features",
        "anchor": "train_anchor",
    },
    options=_options,
    run=_run,
    shard_worker=_shard_worker,
)
