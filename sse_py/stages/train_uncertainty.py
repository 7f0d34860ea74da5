"""Learn when not to trust the scorer: a grader with intervals, the prompt check, audio limits.

UNRATED_DATA may be DATA again; its recordings without ratings are used.
"""

import logging
from collections.abc import Sequence

import numpy as np

from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.errors import require_known
from sse_py.core.files import read_json, seed_of, write_json
from sse_py.core.progress import track
from sse_py.core.rubric import Rubric
from sse_py.core.training import spread
from sse_py.corpus.other_prompts import OtherPrompts
from sse_py.corpus.utterance import Utterance, read_rubric
from sse_py.scoring.scores import discount
from sse_py.stages.assembly import MODEL_INPUTS, assemble, trained_scorer
from sse_py.stages.doubtful_speech import DoubtfulSpeech
from sse_py.stages.step import Job, Step
from sse_py.stages.stores import AlignmentStore, FrameStore, read_examples
from sse_py.uncertainty.audio_quality import AudioLimits, clipped_share, noise_level
from sse_py.uncertainty.calibration import COVERAGE
from sse_py.uncertainty.graders import GRADERS
from sse_py.uncertainty.match_examples import evidence_for, harder_pairs
from sse_py.uncertainty.prompt_match import PromptMatch, match_evidence
from sse_py.uncertainty.training import DEV_FOLD, HeldOut, calibrate, fit_candidates, fit_grader
from sse_py.uncertainty.trust import Trust, TrustInfo, save_groups
from sse_py.uncertainty.unscripted import UnscriptedHead
from sse_py.uncertainty.vectors import Response, Vectoriser

MAX_RECORDINGS = 1200
"""For the prompt check and the audio limits, which have few parameters."""
SOURCES = ("pseudo", "noisy", "unrated")

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    config, seed, rubric = job.config.uncertainty, job.config.seed, read_rubric(job.inputs["data"])
    names = config.graders or list(GRADERS)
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
        aspect: _held_out(aspect, rubric, utterances, responses, vectors, artificial)
        for aspect in rubric.aspects
    }

    candidates = fit_candidates(names, held_out[rubric.main_aspect], seed)
    best = max(candidates, key=lambda name: candidates[name].auc_rr)
    log.info("the model gets the grader %s", best)
    fitted = {
        aspect: candidates[best] if aspect == rubric.main_aspect else fit_grader(best, own, seed)
        for aspect, own in held_out.items()
    }
    info = TrustInfo(
        grader=best,
        aspects={aspect: calibrate(own, fitted[aspect].doubts) for aspect, own in held_out.items()},
        prompt_match=_fit_prompt_match(job, spread(training, MAX_RECORDINGS), rubric),
        audio_limits=_fit_audio_limits(job, spread(training, MAX_RECORDINGS)),
    )
    head = UnscriptedHead.fit([e for e in examples if e.utterance.split == "train"])
    trust = Trust(info, vectoriser, {aspect: own.state for aspect, own in fitted.items()}, head)
    dev = [u for u in utterances if u.split == "dev" and rubric.main_aspect in u.ratings]
    info.unscripted_widening = _widening(job, trust, spread(dev, config.unscripted_sample))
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


def _held_out(
    aspect: str,
    rubric: Rubric,
    utterances: Sequence[Utterance],
    responses: Sequence[Response],
    vectors: np.ndarray,
    artificial: dict[str, np.ndarray],
) -> HeldOut:
    rows = [index for index, utterance in enumerate(utterances) if aspect in utterance.ratings]
    rated, own = [utterances[row] for row in rows], [responses[row] for row in rows]
    scores = np.array([discount(r.mean(r.prediction.sentence), r.credit) for r in own])
    panels = [utterance.rater_scores.get(aspect, []) for utterance in rated]
    return HeldOut(
        vectors=vectors[rows],
        scores=rubric.scale.from_unit(scores[:, rubric.aspects.index(aspect)]),
        ratings=np.array([utterance.ratings[aspect] for utterance in rated]),
        rater_variance=np.array([np.var(p, ddof=1) / len(p) if p[1:] else np.nan for p in panels]),
        speakers=[utterance.speaker for utterance in rated],
        folds=np.array([DEV_FOLD if r.member is None else r.member for r in own]),
        artificial=artificial,
    )


def _fit_prompt_match(job: Job, utterances: Sequence[Utterance], rubric: Rubric) -> PromptMatch:
    aligned, others = AlignmentStore(job.inputs["ali"]), OtherPrompts(utterances)
    alignments = aligned.alignments_of({utterance.id for utterance in utterances})
    evidence: dict[bool, list[np.ndarray | None]] = {True: [], False: []}
    fair = []
    for utterance in track(utterances, "true and false prompts"):
        words, seed = utterance.pronunciations, seed_of(job.config.seed, utterance.id)
        acoustics, alignment = aligned.acoustics(utterance.id), alignments[utterance.id]
        other = others.draw(utterance, seed)
        own = match_evidence(alignment, acoustics.posteriors)
        evidence[True].append(own)
        evidence[False].append(evidence_for(other, acoustics, aligned.costs))
        if rubric.is_upper_half(utterance.ratings):
            fair.append(own)
            for prompt, speech, matches in harder_pairs(words, other, acoustics, alignment, seed):
                evidence[matches].append(evidence_for(prompt, speech, aligned.costs))
    groups = (
        [e for e in group if e is not None] for group in (evidence[True], evidence[False], fair)
    )
    readings, wrong, fair_readings = groups
    return PromptMatch.fit(readings, wrong, fair_readings, job.config.uncertainty.refusal_rate)


def _fit_audio_limits(job: Job, utterances: Sequence[Utterance]) -> AudioLimits:
    frames, aligned = FrameStore(job.inputs["frames"]), AlignmentStore(job.inputs["ali"])
    return AudioLimits.fit(
        [clipped_share(load_audio(u.audio)) for u in track(utterances, "clipping")],
        [
            noise_level(frames.load(u.id).prosody, aligned.acoustics(u.id).posteriors)
            for u in utterances
        ],
    )


def _widening(job: Job, trust: Trust, dev: Sequence[Utterance]) -> float:
    """How much wider the intervals must be to cover dev recordings whose prompts are withheld."""
    scorer = Scorer(assemble(job, trust))
    main, needed = scorer.rubric.main_aspect, []
    calibration = trust.info.aspects[main].response
    for utterance in track(dev, "scoring with the prompt withheld"):
        if scores := scorer.score(utterance.audio).scores:
            error = utterance.ratings[main] - scores[main].value
            reach = scores[main].std * (calibration.above if error > 0 else calibration.below)
            needed.append(abs(error) / max(abs(reach), 0.01))
    return max(float(np.quantile(needed, COVERAGE)), 1.0) if needed else 1.0


STEP = Step(
    inputs={
        **MODEL_INPUTS,
        "pseudo": "decode_pseudo",
        "features": "make_features",
        "unrated_data": "prepare_native or prepare_data",
    },
    options=lambda job: job.sections("uncertainty", "seed"),
    run=_run,
)
