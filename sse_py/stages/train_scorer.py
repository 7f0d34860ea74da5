"""Train the scorer with iMSE, with its word and phone heads.

It is an ensemble, and each member leaves one fold of the speakers out. An ensemble is also
trained for each loss in scorer.baselines, for the evaluation to compare.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sse_py.asr.search import align_reading
from sse_py.assess.model import FinerSource, Model, initial_model
from sse_py.core.artifacts import Artifact
from sse_py.core.config import AlignConfig
from sse_py.core.errors import UserError, suggest
from sse_py.core.files import folder_digest, seed_of, write_json
from sse_py.core.progress import track
from sse_py.core.training import use_one_thread
from sse_py.corpus.splits import assign_folds
from sse_py.corpus.utterance import read_rubric
from sse_py.features.phone_features import FeatureMaker
from sse_py.scoring.anchor import anchor_targets
from sse_py.scoring.ensemble import Ensemble
from sse_py.scoring.examples import Example
from sse_py.scoring.losses import LOSSES
from sse_py.scoring.network import Network
from sse_py.scoring.planted import plant_errors
from sse_py.scoring.training import train_network
from sse_py.stages.step import Job, Row, Step
from sse_py.stages.stores import AlignmentStore, FrameStore, read_examples


def _options(job: Job) -> Row:
    initial = initial_model(job.config.init_model)
    return {**job.sections("scorer", "seed"), "initial": initial and folder_digest(initial)}


def _run(job: Job) -> None:
    use_one_thread()
    config, aspects = job.config.scorer, read_rubric(job.inputs["data"]).aspects
    losses = list(dict.fromkeys([config.loss, *config.baselines]))
    for loss in losses:
        if loss not in LOSSES:
            raise UserError(f"There is no loss '{loss}'. {suggest(loss, LOSSES)}")
    examples = read_examples(job.inputs["data"], job.inputs["features"], ["train"])
    folds = np.array(assign_folds([example.utterance for example in examples], config.folds))
    if len(set(folds)) < 2:
        raise UserError("The scorer needs aligned, rated recordings of two speakers or more.")
    folder = initial_model(job.config.init_model)
    initial = Model.load(folder) if folder else None
    examples, source = _with_finer_labels(examples, initial)
    planted = (
        planted_examples(job.inputs, examples, job.config.seed) if config.planted_share else []
    )
    fold_of = {e.utterance.speaker: int(fold) for e, fold in zip(examples, folds, strict=True)}
    anchor = Ensemble.load(job.inputs["anchor"], "anchor")
    targets = anchor_targets(anchor, examples, config.anchor_mapping)

    for loss in losses:
        members = [
            train_network(
                [example for example, own in zip(examples, folds, strict=True) if own != fold],
                targets[folds != fold],
                config.model_copy(update={"loss": loss}),
                seed_of(job.config.seed, fold),
                job.scratch / f"{loss} {fold + 1}.safetensors",
                start=_starting_point(initial, fold, aspects) if initial else None,
                planted=[e for e in planted if fold_of[e.utterance.speaker] != fold],
            )
            for fold in range(folds.max() + 1)
        ]
        Ensemble(members).save(job.folder, loss)
    write_json(job.folder / "training.json", {"folds": fold_of, "finer_scores_from": source})


def planted_examples(inputs: dict[str, Path], examples: list[Example], seed: int) -> list[Example]:
    """A copy of each example, aligned to a prompt with planted errors."""
    frames, aligned = FrameStore(inputs["frames"]), AlignmentStore(inputs["ali"])
    costs = AlignConfig(**Artifact.read(inputs["ali"]).options["align"])
    rubric, planted = read_rubric(inputs["data"]), []
    for example in track(examples, "planting errors"):
        key = example.utterance.id
        utterance = plant_errors(example.utterance, np.random.default_rng(seed_of(seed, key)))
        acoustics = aligned.acoustics(key)
        alignment = align_reading(utterance.pronunciations, acoustics.chain, costs)
        if len(alignment.spans):
            features = FeatureMaker(frames.load(key), acoustics.posteriors)(alignment)
            planted.append(Example.of(utterance, features, rubric))
    return planted


def _starting_point(initial: Model, fold: int, aspects: list[str]) -> Network:
    """An aspect starts from the one of its name, or else from the main one."""
    members, known = initial.scorer.members, initial.info.rubric
    rows = [known.aspects.index(a if a in known.aspects else known.main_aspect) for a in aspects]
    return members[fold % len(members)].with_aspects(rows)


def _with_finer_labels(
    examples: list[Example], initial: Model | None
) -> tuple[list[Example], FinerSource]:
    """Where no word or phone is rated, the heads learn model-made labels and do not drift."""
    if not all(np.isnan(example.phones).all() for example in examples):
        return examples, "ratings"
    if initial is None:
        return [example.with_gop_labels() for example in examples], "gop"
    predictions = (initial.scorer.predict(example.features) for example in examples)
    labelled = [
        replace(example, words=prediction.words.mean(0), phones=prediction.phones.mean(0))
        for example, prediction in zip(examples, predictions, strict=True)
    ]
    return labelled, "initial model"


STEP = Step(
    inputs={
        "data": "prepare_data",
        "frames": "cache_frames",
        "ali": "align",
        "features": "make_features",
        "anchor": "train_anchor",
    },
    options=_options,
    run=_run,
)
