"""A grade for each speaker: the mean of their responses, with its own interval and review flag."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from sse_py.assess import reasons
from sse_py.assess.assessment import ASSESSMENT_FORMAT, Assessment, Reason, TimedReading
from sse_py.assess.habits import HabitPool, HabitWithWords
from sse_py.core.rubric import Score
from sse_py.model.calibration import doubt_of_mean, is_doubtful
from sse_py.model.folder import Model

UNUSABLE = Reason(
    code="unusable_responses",
    message="A third or more of the responses are unscored, too short, off the prompt or unusual.",
)
_UNUSUAL = (
    *(reasons.OFF_PROMPT, reasons.CLIPPED, reasons.NOISY, reasons.NOT_ENGLISH),
    *(reasons.UNFAMILIAR, reasons.TOO_LITTLE_SPEECH),
)


class SpeakerGrade(BaseModel):
    format: int = ASSESSMENT_FORMAT
    speaker: str
    responses: int
    scored: int
    status: Literal["scored", "review"]
    reasons: list[Reason]
    scale: tuple[float, float]
    scores: dict[str, Score] | None
    words_correct_per_minute: float | None = None
    reading: TimedReading | None = None
    """Their timed readings together, which the rate is for."""
    habits: list[HabitWithWords] = []


def grade_speaker(
    speaker: str,
    assessments: Sequence[Assessment],
    model: Model,
    review_rate: float,
    pool: HabitPool | None = None,
) -> SpeakerGrade:
    """Responses without scores are left out of the mean: a dead microphone is no failed test.

    A caller that has dropped the responses' words gives their `pool`.
    """
    pool = pool or HabitPool(assessments)
    rubric, scored = model.info.rubric, [a.scores for a in assessments if a.scores]
    unusable = sum(not a.scores or a.has_reason(*_UNUSUAL) for a in assessments)
    doubts, grades = [UNUSABLE] * (3 * unusable >= len(assessments)), {}
    for aspect, calibration in model.trust.info.aspects.items() if scored else ():
        values, stds = np.array([(s[aspect].value, s[aspect].std) for s in scored]).T
        std = calibration.speaker.factor * doubt_of_mean(stds, calibration.shared)
        grades[aspect] = calibration.speaker.estimate(values.mean(), std, rubric.scale)
        if aspect == rubric.main_aspect and is_doubtful(
            std, calibration.speaker.percentiles, review_rate
        ):
            doubts.append(reasons.UNCERTAIN)
    reading = _together([a.reading for a in assessments if a.reading])
    doubts += [reasons.OTHER_VOICE] * any(a.has_reason(reasons.OTHER_VOICE) for a in assessments)
    return SpeakerGrade(
        speaker=speaker,
        responses=len(assessments),
        scored=len(scored),
        status="review" if doubts else "scored",
        reasons=doubts,
        scale=(rubric.scale.low, rubric.scale.high),
        scores=grades or None,
        words_correct_per_minute=reading.rate if reading else None,
        reading=reading,
        habits=list(map(pool.with_words, pool.habits())),
    )


def _together(readings: Sequence[TimedReading]) -> TimedReading | None:
    counts = [(own.seconds, own.words_attempted, own.words_correct) for own in readings]
    return TimedReading.of(*map(sum, zip(*counts, strict=True))) if readings else None
