"""Learn when not to trust the scorer: a grader with intervals, the prompt check, audio limits.

It also fits the scores of speech without a prompt.
"""

import logging

import numpy as np

from sse_py.core.errors import require_known
from sse_py.core.files import read_json, write_json
from sse_py.model.listener import Listener
from sse_py.model.trust import Trust, TrustInfo, save_groups
from sse_py.model.vectors import Response, Vectoriser
from sse_py.recipe.assembly import LIMITS_FILE, MODEL_INPUTS, trained_scorer
from sse_py.recipe.doubtful_speech import DoubtfulSpeech
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.held_out_takes import held_out_takes, native_prints, read_answers
from sse_py.recipe.stores import HearingStore, read_examples, read_natives
from sse_py.tables.utterance import read_rubric
from sse_py.train.examples import Example
from sse_py.train.graders import GRADERS
from sse_py.train.loop import spread, use_one_thread
from sse_py.train.policy import fit_policy
from sse_py.train.prompt_check import BothModels, fit_prompt_check
from sse_py.train.uncertainty import (
    calibrate,
    fit_candidates,
    fit_grader,
    fit_novelty_widening,
    held_out_of,
)
from sse_py.train.unscripted import fit_unscripted_head, fit_widening

MAX_RECORDINGS = 1200
"""For the prompt check and the audio limits, which have few parameters."""
SOURCES = ("pseudo", "unrated")

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    use_one_thread()
    config, seed, rubric = job.config.uncertainty, job.config.seed, read_rubric(job.inputs["data"])
    names = list(GRADERS) if config.graders == "all" else config.graders
    for name in names:
        require_known(name, GRADERS, "grader")
    scorer, folds = trained_scorer(job), read_json(job.inputs["scorer"] / "training.json")["folds"]
    examples = read_examples(job.inputs["data"], job.inputs["features"], ["train", "dev"])
    takes, familiarity = held_out_takes(job, examples, scorer, folds, native_prints(job))
    learnt = [example for example in examples if example.utterance.split == "train"]
    training = [example.utterance for example in learnt]
    vectoriser = Vectoriser.fit(
        [t.response for t in takes if t.kind == "clean" and t.utterance.split == "train"]
    )
    vectors, doubtful = vectoriser([take.response for take in takes]), DoubtfulSpeech(job, training)
    artificial = {
        source: vectoriser(
            [Response(f, scorer.predict(f), 1.0) for f in getattr(doubtful, source)()]
        )
        for source in SOURCES
        if f"ddn_mt_{source}" in names
    }
    held_out = {
        aspect: held_out_of(aspect, rubric, takes, vectors, artificial) for aspect in rubric.aspects
    }

    candidates = fit_candidates(names, held_out[rubric.main_aspect], seed)
    best = max(candidates, key=lambda name: candidates[name].auc_rr)
    log.info("the model gets the grader %s", best)
    fitted = {
        aspect: candidates[best] if aspect == rubric.main_aspect else fit_grader(best, own, seed)
        for aspect, own in held_out.items()
    }
    slope = fit_novelty_widening(held_out[rubric.main_aspect], candidates[best].doubts)
    heard, sample = (
        HearingStore(job.inputs["frames"], job.inputs["ali"]),
        spread(training, MAX_RECORDINGS),
    )
    ear = Listener.load(job.inputs["listener"]).ear
    info = TrustInfo(
        grader=best,
        predictor=GRADERS[best]().predictor,
        aspects={
            aspect: calibrate(own, fitted[aspect].doubts, slope) for aspect, own in held_out.items()
        },
        novelty_widening=slope,
        prompt_match=fit_prompt_check(
            sample,
            lambda key: BothModels.of(heard.hearing(key), ear),
            heard.costs,
            rubric,
            config.refusal_rate,
            seed,
        ),
    )
    novelty = np.array([take.response.novelty for take in takes if take.kind == "clean"])
    policy = fit_policy(sample, heard.hearing, info.aspects[rubric.main_aspect].response, novelty)
    policy = policy.model_copy(update=read_json(job.inputs["listener"] / LIMITS_FILE))
    answers = read_answers(job.inputs["answers"])
    head, responses = fit_unscripted_head([*learnt, *_natives(job)], answers, scorer, folds)
    states = {aspect: own.state for aspect, own in fitted.items()}
    trust = Trust(info, vectoriser, states, head, familiarity)
    info.unscripted_widening = fit_widening(trust, rubric, answers, responses)
    write_json(job.folder / "policy.json", policy.model_dump())
    trust.save(job.folder)
    save_groups(
        {name: c.state for name, c in candidates.items()}, job.folder / "graders.safetensors"
    )
    write_json(
        job.folder / "graders.json",
        {
            "error_unit": held_out[rubric.main_aspect].rmse,
            "held_out_auc_rr": {name: round(c.auc_rr, 4) for name, c in candidates.items()},
        },
    )


def _natives(job: Job) -> list[Example]:
    """So that the scale has the same top with a prompt and without."""
    if not job.upstream_options("scorer")["scorer"]["native_ratio"]:
        return []
    return read_natives(job.inputs["perturbed"], read_rubric(job.inputs["data"]))


STEP = Step(
    stage=11,
    inputs=("scorer", "listener", "spoilt", "answers"),
    found=(*MODEL_INPUTS, "pseudo", "features", "perturbed", "native_data", "native_frames"),
    options=lambda job: job.sections("uncertainty", "seed"),
    run=_run,
)
