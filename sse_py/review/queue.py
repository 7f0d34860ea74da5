"""What any review desk is, over a results file or over a class."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sse_py.assess import reasons
from sse_py.assess.assessment import Assessment
from sse_py.core.errors import RecordingError
from sse_py.core.rubric import Rubric

MAX_DOUBT = 1e9


@dataclass(frozen=True)
class Waiting:
    key: str
    id: str | None
    speaker: str | None
    flagged: bool


class Reviewable(Protocol):
    """An unknown key raises `NotFoundError`."""

    rubric: Rubric
    name: str

    def queue(self) -> list[Waiting]:
        """The most doubtful first."""

    def scores(self) -> dict[str, dict[str, float]]:
        """People's, by key and aspect."""

    def assessment(self, key: str) -> Assessment: ...

    def audio_of(self, key: str) -> Path: ...

    def record(self, key: str, scores: Mapping[str, float | None], given_by: str) -> None:
        """None withdraws a score."""


def is_flagged(assessment: Assessment) -> bool:
    """A recording that is off the prompt gets the lowest score, so a person should confirm it."""
    return assessment.status in ("review", "off_prompt")


def doubt_of(assessment: Assessment, rubric: Rubric) -> tuple[bool, bool, float]:
    """Flagged recordings lead, and of those, the ones that may not be readings at all."""
    is_unread = assessment.has_reason(reasons.OFF_PROMPT, reasons.WEAK_MATCH, reasons.OTHER_VOICE)
    std = assessment.scores[rubric.main_aspect].std if assessment.scores else MAX_DOUBT
    return is_flagged(assessment), is_unread, std


def check_scores(scores: Mapping[str, float | None], rubric: Rubric) -> None:
    for aspect, score in scores.items():
        if aspect not in rubric.aspects:
            raise RecordingError("bad_score", f"There is no aspect {aspect!a}.")
        if score is not None and not rubric.scale.low <= score <= rubric.scale.high:
            raise RecordingError("bad_score", f"{rubric.scale.complaint(aspect, score)}.")
