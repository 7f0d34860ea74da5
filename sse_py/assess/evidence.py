"""What the networks make of the reader's part."""

from dataclasses import dataclass, replace

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import required_phones
from sse_py.assess.decide import Amount, Evidence
from sse_py.assess.part import Part, Recording
from sse_py.core.frames import FRAME_RATE
from sse_py.core.rubric import Score
from sse_py.features.analysis import Reading, credit_for
from sse_py.features.audio_quality import noise_level
from sse_py.features.phone_features import stalling
from sse_py.model.folder import Model
from sse_py.model.prompt_match import match_evidence
from sse_py.model.scores import Scores
from sse_py.model.vectors import Response


@dataclass(frozen=True)
class Marks:
    scores: Scores
    estimates: dict[str, Score]
    response: Response


def weigh(
    model: Model, recording: Recording, part: Part, confidence: float | None
) -> tuple[Evidence, Marks | None]:
    """Only a transcript has a `confidence`."""
    (heard, found), rubric = part.alone(recording.heard), model.info.rubric
    words = [word.pronunciations for word in part.reached]
    match = model.trust.info.prompt_match.log_odds(match_evidence(words, found, heard))
    evidence = Evidence(
        match=match + model.policy.allowance_for(required_phones(words)),
        score=None,
        clipped_share=recording.clipped_share,
        noise_level=noise_level(heard.frames.prosody, heard.acoustics.posteriors),
        english=part.english,
        novelty=model.trust.novelty(heard.frames),
        answer=None if confidence is None else _amount(found, part, recording),
        is_mostly_other=found.spoken_frames[1] > found.spoken_frames[0],
        has_rival=part.timeline.has_rival,
        is_unclear=part.is_unclear,
        is_cut_off=part.is_cut_off,
        has_ended_early=part.has_ended_early,
    )
    if (features := Reading(heard, found).features) is None:
        return evidence, None
    prediction, credit, widening = model.scorer.predict(features), credit_for(features, words), 1.0
    if confidence is not None:
        prediction = model.trust.unscripted.revise(prediction, features, confidence)
        # A word of a transcript that is not in the audio is Whisper's fault, not the speaker's.
        credit, widening = 1.0, model.trust.info.unscripted_widening
    costs = np.array([model.policy.stall_costs.get(aspect, 0) for aspect in rubric.aspects])
    prediction = replace(
        prediction, sentence=(prediction.sentence - costs * stalling(found)).clip(-1)
    )
    response = Response(features, prediction, credit, novelty=evidence.novelty)
    scores = Scores.of(prediction, features, credit, rubric)
    estimates = model.trust.estimates(response, scores.sentence, rubric.scale, widening)
    main = estimates[rubric.main_aspect]
    evidence = replace(evidence, score=rubric.scale.to_unit(main.value), std=main.std / widening)
    return evidence, Marks(scores, estimates, response)


def _amount(found: Alignment, part: Part, recording: Recording) -> Amount:
    seconds = recording.duration - np.count_nonzero(~part.is_own) / FRAME_RATE
    return Amount(len(np.unique(found.words)), sum(found.spoken_frames) / FRAME_RATE, seconds)
