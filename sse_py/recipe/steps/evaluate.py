"""Compare the exported model, the anchor alone, the baselines and the graders with the raters.

It also scores the test set from audio and text, tests the model's hearing, and makes any shifted
sets. results.json is also copied to the folder above OUTPUT.
"""

import logging
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sse_py.core import DEFAULT_REVIEW_RATE
from sse_py.core.files import atomic, digest_of, read_json, seed_of
from sse_py.core.metrics import share
from sse_py.core.progress import track
from sse_py.core.rubric import Rubric
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Figures, Judged, rounded
from sse_py.evaluation.page import PAGE, write_page
from sse_py.evaluation.results import write_results
from sse_py.experiments.graders import compare_graders, read_graders
from sse_py.experiments.shifts import Outcome, judged_of
from sse_py.model.calibration import is_doubtful
from sse_py.model.ensemble import Ensemble
from sse_py.model.folder import Model
from sse_py.model.scores import Scores, discount
from sse_py.model.vectors import Response
from sse_py.recipe.engine.artifacts import Artifact
from sse_py.recipe.engine.step import Job, Row, Step, load_step, skipped_so_far
from sse_py.recipe.preparation import user_lexicon
from sse_py.recipe.stores import FrameStore, HearingStore, read_examples
from sse_py.recipe.trials import ages, channels, hearing
from sse_py.tables.utterance import Skipped, read_utterances
from sse_py.train.anchor import load_anchor
from sse_py.train.examples import Example
from sse_py.train.loop import use_one_thread
from sse_py.train.other_prompts import OtherPrompts
from sse_py.train.prompt_check import evidence_for
from sse_py.train.published import Gopt, predict

TRIALS = {"channels": channels, "ages": ages, "hearing": hearing}

log = logging.getLogger(__name__)


def _options(job: Job) -> Row:
    options = {name: trial.options(job) for name, trial in TRIALS.items()}
    return {**options, "lexicon": digest_of(user_lexicon(job).own)}


def _run(job: Job) -> None:
    use_one_thread()
    started = time.monotonic()
    model, trained = Model.load(job.inputs["model"]), job.upstream_options("scorer")["scorer"]
    rubric, exported = model.info.rubric, trained["loss"]
    anchor = load_anchor(job.inputs["anchor"])
    losses = [loss for loss in trained["baselines"] if loss != exported]
    baselines = {loss: Ensemble.load(job.inputs["scorer"], loss) for loss in losses}
    skipped, frames = skipped_so_far(job.inputs["model"]), FrameStore(job.inputs["frames"])

    systems: dict[str, Figures] = {name: {} for name in ["anchor", *baselines, exported]}
    results: Figures = {"recordings": {}}
    for split in ("test", "dev"):
        examples = read_examples(job.inputs["data"], job.inputs["features"], [split])
        left_out = sum(row["split"] == split for row in skipped)
        results["recordings"][split] = {"scored": len(examples), "skipped": left_out}
        systems["anchor"][split] = agreement(_anchor_only(anchor, examples, rubric), rubric)
        for name, scorer in baselines.items():
            responses = _respond(scorer, examples, f"{name} on {split}")
            judged = [_judge(e, r, rubric) for e, r in zip(examples, responses, strict=True)]
            systems[name][split] = agreement(judged, rubric)
        responses = [
            replace(response, novelty=model.trust.novelty(frames.load(example.utterance.id)))
            for example, response in zip(
                examples, _respond(model.scorer, examples, f"{exported} on {split}"), strict=True
            )
        ]
        judged = [_judge(e, r, rubric, model) for e, r in zip(examples, responses, strict=True)]
        systems[exported][split] = agreement(judged, rubric)
        if split == "test" and any(rubric.main_aspect in e.utterance.ratings for e in examples):
            results["graders"] = _graders(job, model, judged, responses)
            results["prompt_check"] = _prompt_check(job, model, examples)

    outcomes, results["scorer"], shifts = channels.measure(replace(job, part="channels"))
    results["hearing"] = hearing.measure(replace(job, part="hearing"))
    if "word_stress" in (raters := results["hearing"].get("learners", {}).get("raters", {})):
        systems[exported]["test"]["word_stress"] = raters["word_stress"]
    if shifts:
        results["shifts"] = shifts | {"ages": ages.measure(replace(job, part="ages"))}
    described = {"aspects": rubric.aspects, "main_aspect": rubric.main_aspect, "exported": exported}
    results["scale"] = [rubric.scale.low, rubric.scale.high]
    results |= {"systems": systems, "skipped": skipped, "times": _times(job, started)}
    results = {**systems[exported], **described, **results}
    write_results(results, job.folder)
    write_page(*_as_users_get_it(job, results, outcomes), job.folder / PAGE)


def _as_users_get_it(
    job: Job, results: Figures, stored: Mapping[str, Outcome]
) -> tuple[Figures, list[Judged]]:
    """From audio and text. Without a prompt, that is a blend and not the network alone."""
    test = [u for u in read_utterances(job.inputs["data"], ["test"]) if u.id in stored]
    judged = judged_of(test, [stored[u.id] for u in test])
    scored = {item.utterance.id for item in judged}
    cause = "No speech was heard in it, or its audio or its prompt is at fault."
    skipped = {key: Skipped(key, "test", cause).as_row() for key in stored}
    skipped |= {row["id"]: row for row in results["skipped"] if row["split"] == "test"}
    left_out = [row for key, row in skipped.items() if key not in scored]
    counts = {"test": {"scored": len(judged), "skipped": len(left_out)}}
    return results | {
        "test": _users_figures(results),
        "recordings": counts,
        "skipped": left_out,
    }, judged


def _users_figures(results: Figures) -> Figures:
    """Words and phones come from the test of hearing, since the listener revises their scores."""
    finer = results["hearing"].get("learners", {}).get("raters", {})
    own: Figures = results["scorer"]["test"]
    return own | {name: finer[name] for name in results["test"] if name in finer.keys() - own}


def _respond(scorer: Ensemble, examples: Sequence[Example], what: str) -> list[Response]:
    return [
        Response(e.features, scorer.predict(e.features), e.credit) for e in track(examples, what)
    ]


def _judge(
    example: Example, response: Response, rubric: Rubric, model: Model | None = None
) -> Judged:
    utterance, main = example.utterance, rubric.main_aspect
    scores = Scores.of(response.prediction, example.features, response.credit, rubric)
    if model is None:
        return Judged(utterance, scores)
    estimates = model.trust.estimates(response, scores.sentence, rubric.scale)
    review = is_doubtful(estimates[main].std, model.policy.doubt_percentiles, DEFAULT_REVIEW_RATE)
    return Judged(utterance, scores, estimates, review)


def _anchor_only(anchor: Gopt, examples: Sequence[Example], rubric: Rubric) -> list[Judged]:
    """Its one output, stretched to the scale, stands for every aspect.

    Unread words cost it what they cost the systems that it is compared with.
    """
    outputs = predict(anchor, [e.features for e in examples])[:, 0] if examples else np.zeros(0)
    outputs = discount(outputs, np.array([example.credit for example in examples]))
    return [
        Judged(example.utterance, Scores(dict.fromkeys(rubric.aspects, value)))
        for example, value in zip(examples, rubric.scale.from_unit(outputs).tolist(), strict=True)
    ]


def _graders(job: Job, model: Model, judged: list[Judged], responses: list[Response]) -> Figures:
    folder, rubric = job.inputs["uncertainty"], model.info.rubric
    fitted, graders = read_json(folder / "graders.json"), read_graders(folder)
    rows = [row for row, item in enumerate(judged) if rubric.main_aspect in item.utterance.ratings]
    rated, own = [judged[row] for row in rows], [responses[row] for row in rows]
    compared = compare_graders(rated, own, graders, fitted["error_unit"], model.trust, rubric)
    return {"chosen": model.trust.info.grader, **fitted, **compared}


def _prompt_check(job: Job, model: Model, examples: Sequence[Example]) -> Figures:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])
    others = OtherPrompts(e.utterance for e in examples)
    check, costs = model.trust.info.prompt_match, model.info.align
    wrong, fair = [], []
    for utterance in track([example.utterance for example in examples], "the prompt check"):
        sound = model.listener.hear(heard.hearing(utterance.id))
        other = others.draw(utterance, seed_of(utterance.id))
        wrong.append(check.log_odds(evidence_for(other, sound, costs)))
        if model.info.rubric.is_upper_half(utterance.ratings):
            fair.append(check.log_odds(evidence_for(utterance.pronunciations, sound, costs)))
    refused = {"other_prompts_refused": wrong, "fair_readings_refused": fair}
    return rounded({name: share(np.array(odds) < 0) for name, odds in refused.items()})


def _times(job: Job, started: float) -> list[Row]:
    steps = [
        (load_step(made.step).stage, f"{made.step} ({made.path.name})", made.stamp["seconds"])
        for made in Artifact.read(job.inputs["model"]).lineage()
    ]
    steps.append((STEP.stage, job.step, round(time.monotonic() - started, 1)))
    return [dict(zip(("stage", "step", "seconds"), row, strict=True)) for row in sorted(steps)]


def _finish(job: Job) -> None:
    with atomic(job.output.parent / "results.json") as scratch:
        shutil.copyfile(job.output / "results.json", scratch)
    results = read_json(job.output / "results.json")
    for name, figures in _users_figures(results).items():
        log.info("test %s: PCC %s, RMSE %s", name, figures["pcc"], figures["rmse"])
    left_out = len(results["skipped"])
    log.info("%d recordings were left out; see %s", left_out, job.output / "index.html")


STEP = Step(
    stage=13,
    inputs=("model",),
    found=("data", "frames", "ali", "features", "anchor", "scorer", "uncertainty"),
    options=_options,
    run=_run,
    shard_worker=lambda job: TRIALS[job.part].shard_worker(job),
    finish=_finish,
)
