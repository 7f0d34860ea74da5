"""A reading as a row of a list and a point of a chart, in the report and in a class alike."""

from collections.abc import Mapping
from typing import Any

from anyascii import anyascii

from sse_py.assess.assessment import Assessment
from sse_py.core.rubric import Rubric
from sse_py.report.class_summary import share_interval
from sse_py.report.time_taken import second_reading

Row = dict[str, Any]
EXCERPT_CHARACTERS = 120


def described(name: str, pupil: str | None, text: str | None, date: str | None) -> Row:
    """`plain` lets a search for "soren" find Søren, whose letter has no accent to take off."""
    names = f"{name} {pupil or ''}"
    return {
        "name": name,
        "pupil": pupil,
        "plain": "" if names.isascii() else anyascii(names),
        "excerpt": (text or "")[:EXCERPT_CHARACTERS],
        "date": date,
    }


def figures(assessment: Assessment, by_person: Mapping[str, float]) -> Row:
    """A person's score has no interval. The rate's is that of the share of correct words."""
    modelled = (assessment.scores or {}).items()
    scores = {aspect: score.model_dump(exclude={"std"}) for aspect, score in modelled}
    scores |= {aspect: {"value": value} for aspect, value in by_person.items()}
    row: Row = {"scores": scores, "rate": None, "percent_correct": None}
    words = [word for word in assessment.words if word.in_prompt]
    correct, attempted = sum(word.is_correct for word in words), len(words)
    if timed := assessment.reading:
        correct, attempted = timed.words_correct, timed.words_attempted
        row["reading"] = timed.model_dump()
    if (rate := assessment.words_correct_per_minute) is not None:
        row["rate"] = {"value": rate}
        if taken := second_reading(assessment):
            row["rate"]["over_time_taken"] = 60 * correct / taken.seconds
    if rate and correct:
        low, high = (rate * end * attempted / correct for end in share_interval(correct, attempted))
        row["rate"] |= {"low": round(low, 1), "high": round(high, 1)}
    if rate is not None and attempted and assessment.text_source != "transcript":
        row["percent_correct"] = 100 * correct / attempted
    return row


def shown_rubric(rubric: Rubric) -> dict[str, Any]:
    return {**rubric.model_dump(), "main": rubric.main_aspect}
