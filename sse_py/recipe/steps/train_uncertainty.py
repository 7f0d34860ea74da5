"""Learn when not to trust the scorer: a grader with intervals, the prompt check, audio limits.

UNRATED_DATA may be DATA again; its recordings without ratings are used.
"""

import logging

from sse_py.core.errors import require_known
from sse_py.core.files import read_json, write_json
from sse_py.core.progress import track
from sse_py.model.listener import Listener
from sse_py.model.trust import Trust, TrustInfo, save_groups
from sse_py.model.vectors import Response, Vectoriser
from sse_py.recipe.assembly import LIMITS_FILE, MODEL_INPUTS, assemble, trained_scorer
from sse_py.recipe.doubtful_speech import DoubtfulSpeech
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.stores import HearingStore, read_examples, read_natives
from sse_py.tables.utterance import read_rubric
from sse_py.train.examples import Example
from sse_py.train.graders import GRADERS
from sse_py.train.loop import spread, use_one_thread
from sse_py.train.policy import fit_policy
from sse_py.train.prompt_check import Sound, fit_prompt_check
from sse_py.train.uncertainty import calibrate, fit_candidates, fit_grader, held_out_of
from sse_py.train.unscripted import fit_unscripted_head, fit_widening

MAX_RECORDINGS = 1200
"""For the prompt check and the audio limits, which have few parameters."""
SOURCES = ("pseudo", "noisy", "unrated")

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    use_one_thread()
    config, seed, rubric = job.config.uncertainty, job.config.seed, read_rubric(job.inputs["data"])
    names = list(GRADERS) if config.graders == "all" else config.graders
    for name in names:
        require_known(name, GRADERS, "grader")
    scorer, folds = trained_scorer(job), read_json(job.inputs["scorer"] / "training.json")["folds"]
    examples = read_examples(job.inputs["data"], job.inputs["features"], ["train", "dev"])
    utterances = [example.utterance for example in examples]
    responses = [
        Response(e.features, scorer.predict(e.features), e.credit, folds.get(e.utterance.speaker))
        for e in track(examples, "out-of-fold scores")
    ]
    training = [utterance for utterance in utterances if utterance.split == "train"]
    vectoriser = Vectoriser.fit([response for response in responses if response.member is not None])
    vectors, doubtful = vectoriser(responses), DoubtfulSpeech(job, training)
    artificial = {
        source: vectoriser(
            [Response(f, scorer.predict(f), 1.0) for f in getattr(doubtful, source)()]
        )
        for source in SOURCES
        if f"ddn_mt_{source}" in names
    }
    held_out = {
        aspect: held_out_of(aspect, rubric, utterances, responses, vectors, artificial)
        for aspect in rubric.aspects
    }

    candidates = fit_candidates(names, held_out[rubric.main_aspect], seed)
    best = max(candidates, key=lambda name: candidates[name].auc_rr)
    log.info("the model gets the grader %s", best)
    fitted = {
        aspect: candidates[best] if aspect == rubric.main_aspect else fit_grader(best, own, seed)
        for aspect, own in held_out.items()
    }
    heard, sample = (
        HearingStore(job.inputs["frames"], job.inputs["ali"]),
        spread(training, MAX_RECORDINGS),
    )
    ear = Listener.load(job.inputs["listener"]).ear
    info = TrustInfo(
        grader=best,
        predictor=GRADERS[best]().predictor,
        aspects={aspect: calibrate(own, fitted[aspect].doubts) for aspect, own in held_out.items()},
        prompt_match=fit_prompt_check(
            sample,
            lambda key: Sound.of(heard.hearing(key), ear),
            heard.costs,
            rubric,
            config.refusal_rate,
            seed,
        ),
    )
    policy = fit_policy(sample, heard.hearing, info.aspects[rubric.main_aspect].response)
    policy = policy.model_copy(update=read_json(job.inputs["listener"] / LIMITS_FILE))
    head = fit_unscripted_head(
        [*(e for e in examples if e.utterance.split == "train"), *_natives(job)]
    )
    trust = Trust(info, vectoriser, {aspect: own.state for aspect, own in fitted.items()}, head)
    dev = [u for u in utterances if u.split == "dev" and rubric.main_aspect in u.ratings]
    info.unscripted_widening = fit_widening(
        assemble(job, trust, policy), spread(dev, config.unscripted_sample)
    )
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
    inputs={
        **MODEL_INPUTS,
        "pseudo": "decode_pseudo",
        "features": "make_features",
        "perturbed": "perturb_features",
        "unrated_data": "prepare_native or prepare_data",
    },
    options=lambda job: job.sections("uncertainty", "seed"),
    run=_run,
)
