"""What the networks make of a reading."""

from dataclasses import dataclass, replace

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words, required_phones
from sse_py.asr.tdnn import Acoustics
from sse_py.assess.decide import Amount, Evidence
from sse_py.core.frames import FRAME_RATE, SAMPLE_RATE
from sse_py.core.rubric import Score
from sse_py.features.analysis import Reading, credit_for
from sse_py.features.audio_quality import clipped_share, noise_level
from sse_py.model.folder import Model
from sse_py.model.prompt_match import match_evidence
from sse_py.model.scores import Scores
from sse_py.model.unscripted import Cues
from sse_py.model.vectors import Response


@dataclass(frozen=True)
class Marks:
    scores: Scores
    estimates: dict[str, Score]
    response: Response


def weigh(
    model: Model,
    samples: np.ndarray,
    reading: Reading,
    ear: Acoustics,
    words: Words,
    cues: Cues | None,
) -> tuple[Evidence, Marks | None]:
    """All but whether there is speech and whether it is English, which cost more to learn.

    There are `cues` where the words are a transcript.
    """
    hearing, rubric = reading.hearing, model.info.rubric
    measures = match_evidence(words, reading.alignment, hearing.acoustics, ear)
    allowance = model.policy.allowance_for(required_phones(words))
    evidence = Evidence(
        match=model.trust.info.prompt_match.log_odds(measures) + allowance,
        score=None,
        clipped_share=clipped_share(samples),
        noise_level=noise_level(hearing.frames.prosody, hearing.acoustics.posteriors),
        novelty=model.trust.novelty(hearing.frames),
        answer=_amount(reading.alignment, len(samples)) if cues else None,
    )
    if (response := _response(model, reading, words, cues)) is None:
        return evidence, None
    response = replace(response, novelty=evidence.novelty)
    scores = Scores.of(response.prediction, response.features, response.credit, rubric)
    if not model.info.scores_stress:
        scores = replace(scores, stress={})
    widening = model.trust.info.unscripted_widening if cues else 1.0
    estimates = model.trust.estimates(response, scores.sentence, rubric.scale, widening)
    main = estimates[rubric.main_aspect]
    evidence = replace(evidence, score=rubric.scale.to_unit(main.value), std=main.std / widening)
    return evidence, Marks(scores, estimates, response)


def _amount(alignment: Alignment, samples: int) -> Amount:
    frames = sum(alignment.spoken_frames)
    return Amount(len(np.unique(alignment.words)), frames / FRAME_RATE, samples / SAMPLE_RATE)


def _response(model: Model, reading: Reading, words: Words, cues: Cues | None) -> Response | None:
    if (features := reading.features) is None:
        return None
    prediction = model.scorer.predict(features)
    if cues:
        # A word of a transcript that is not in the audio is Whisper's fault, not the speaker's.
        return Response(features, model.trust.unscripted.revise(prediction, features, cues), 1.0)
    return Response(features, prediction, credit_for(features, words))
