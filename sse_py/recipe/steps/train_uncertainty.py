"""Learn when not to trust the scorer: a grader with intervals, the prompt check, audio limits.

It also fits the scores of speech without a prompt.
"""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from sse_py.core.errors import require_known
from sse_py.core.files import read_json, seed_of, write_json
from sse_py.core.progress import track
from sse_py.features.heard import Heard
from sse_py.model.familiarity import Familiarity, sound_prints, widening_for
from sse_py.model.listener import Listener
from sse_py.model.trust import Trust, TrustInfo, save_groups
from sse_py.model.vectors import Response, Vectoriser
from sse_py.recipe.assembly import LIMITS_FILE, MODEL_INPUTS, trained_scorer
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.stores import HearingStore, read_examples, read_natives
from sse_py.recipe.take_store import TakeStore
from sse_py.tables.utterance import read_rubric
from sse_py.train.examples import Example
from sse_py.train.familiarity import NO_FOLD, fit_familiarity
from sse_py.train.flaws import FlawCosts
from sse_py.train.graders import GRADERS
from sse_py.train.loop import spread, use_one_thread
from sse_py.train.policy import fit_policy
from sse_py.train.prompt_check import fit_prompt_check
from sse_py.train.uncertainty import HeldOut
from sse_py.train.unscripted import fit_unscripted_head

MAX_RECORDINGS = 1200
"""For the prompt check and the audio limits, which have few parameters."""
FAMILIAR_TAKES = {"copy": 600, "cut": 600, "native": 1000}

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    use_one_thread()
    config, seed, rubric = job.config.uncertainty, job.config.seed, read_rubric(job.inputs["data"])
    names = list(GRADERS) if config.graders == "all" else config.graders
    for name in names:
        require_known(name, GRADERS, "grader")
    scorer, folds = trained_scorer(job), read_json(job.inputs["scorer"] / "training.json")["folds"]
    examples = read_examples(job.inputs["data"], job.inputs["features"], ["train", "dev"])
    learnt = [example for example in examples if example.utterance.split == "train"]
    responses = [
        Response(e.features, scorer.predict(e.features), e.credit, folds.get(e.utterance.speaker))
        for e in track(examples, "out-of-fold scores")
    ]
    vectoriser = Vectoriser.fit([response for response in responses if response.member is not None])
    utterances, vectors = [example.utterance for example in examples], vectoriser(responses)
    has_natives = job.upstream_options("scorer")["scorer"]["native_ratio"]
    natives = read_natives(job.inputs["scenes"], rubric) if has_natives else []
    some = spread(natives, len(learnt) // 10 + 1)
    best_read = vectoriser([Response(e.features, scorer.predict(e.features), 1.0) for e in some])
    held_out = {
        aspect: HeldOut(aspect, rubric, utterances, responses, vectors, best_read)
        for aspect in rubric.aspects
    }
    main = held_out[rubric.main_aspect]
    candidates = {name: main.fit_grader(name, seed) for name in names}
    figures = {name: round(float(own.auc_rr), 4) for name, own in candidates.items()}
    best = max(candidates, key=lambda name: candidates[name].auc_rr)
    log.info("the model gets the grader %s. Held-out AUC_RR: %s", best, figures)
    fitted = {
        aspect: candidates[best] if own is main else own.fit_grader(best, seed)
        for aspect, own in held_out.items()
    }

    store, sample = (
        HearingStore(job.inputs["frames"], job.inputs["ali"]),
        spread(learnt, MAX_RECORDINGS),
    )
    familiarity, novelty = _familiarity(job, examples, folds)
    listener = Listener.load(job.inputs["listener"])

    def heard(key: str) -> Heard:
        return listener.hear(store.hearing(key))

    training = [example.utterance for example in sample]
    check = fit_prompt_check(training, heard, store.costs, rubric, config.refusal_rate, seed)
    info = TrustInfo(
        grader=best, predictor=GRADERS[best]().predictor, aspects={}, prompt_match=check
    )
    widening = widening_for(novelty, info.novelty_widening)
    for aspect, own in held_out.items():
        info.aspects[aspect] = own.calibrate(fitted[aspect].doubts * widening[own.rows])
    policy = fit_policy(training, store.hearing, info.aspects[rubric.main_aspect].response, novelty)
    stalls = dict(zip(rubric.aspects, FlawCosts.fit(learnt).hesitation.tolist(), strict=True))
    limits = read_json(job.inputs["listener"] / LIMITS_FILE)
    write_json(job.folder / "policy.json", policy.model_dump() | limits | {"stall_costs": stalls})
    # With natives, the scale has the same top with a prompt and without.
    head = fit_unscripted_head(learnt + natives)
    states = {aspect: own.state for aspect, own in fitted.items()}
    Trust(info, vectoriser, states, head, familiarity).save(job.folder)
    save_groups({n: own.state for n, own in candidates.items()}, job.folder / "graders.safetensors")
    write_json(job.folder / "graders.json", {"error_unit": main.rmse, "held_out_auc_rr": figures})


def _familiarity(
    job: Job, examples: Sequence[Example], folds: Mapping[str, int]
) -> tuple[Familiarity, np.ndarray]:
    """With each example's novelty. Natives, other rooms and words alone are familiar too."""
    store, count = TakeStore(job), len(set(folds.values()))
    rows = [row for kind, most in FAMILIAR_TAKES.items() for row in spread(store.rows(kind), most)]
    sounds = [sound_prints(store.stores["learners"].load(e.utterance.id)) for e in examples]
    sounds += [sound_prints(store.frames(row)) for row in rows]
    own = [folds.get(example.utterance.speaker, NO_FOLD) for example in examples]
    names = (row["speaker"].removeprefix("learners/") for row in rows)
    own += [folds.get(name, seed_of(name) % count) for name in names]
    familiarity, novelty = fit_familiarity(sounds, own)
    return familiarity, novelty[: len(examples)]


STEP = Step(
    stage=11,
    inputs=("scorer", "listener"),
    found=(*MODEL_INPUTS, "features", "scenes", "native_frames"),
    options=lambda job: job.sections("uncertainty", "seed"),
    run=_run,
)
