"""A reading as its teacher has marked it: the model's marks, with hers in their place."""

import math
from collections.abc import Mapping

from sse_py.assess.assessment import Assessment, TimedReading, WordError, WordResult
from sse_py.assess.habits import habits_of
from sse_py.assess.pace import counted, extent, has_ended_early, has_finished
from sse_py.assess.reasons import ENDED_EARLY
from sse_py.report.time_taken import over_time_taken, span_read

MARKS: dict[str, WordError] = {
    "correct": "none",
    "misread": "mispronounced",
    "omitted": "omitted",
    "told": "told",
    "self_corrected": "self_corrected",
}
NO_WORD = -1
TIMES = ("given", "taken")
"""What the rate of a timed recording that ended early may be over."""


def is_judged(assessment: Assessment) -> bool:
    """A refused recording's marks are not of a reading, so she starts from a blank record."""
    return bool(assessment.scores) and assessment.status != "off_prompt"


def last_word_read(assessment: Assessment) -> int:
    """The offset of the last that was tried, by the model."""
    unread = ("not_reached", "omitted")
    read = (w.offset or 0 for w in assessment.words if w.in_prompt and w.error not in unread)
    return max(read, default=NO_WORD) if is_judged(assessment) else NO_WORD


def model_marks(assessment: Assessment, timed: float | None) -> dict[int, str]:
    """By offset. A word that it did not hear read is correct, if she says that it was read."""
    names, last = {error: mark for mark, error in MARKS.items()}, last_word_read(assessment)

    def mark(word: WordResult) -> str:
        if (word.offset or 0) > last:
            return "correct"
        return "late" if timed and word.late and word.is_correct else names[word.error]

    return {word.offset or 0: mark(word) for word in assessment.words if word.in_prompt}


def corrected(
    assessment: Assessment, timed: float | None, marks: Mapping[int, str], last_word: int | None
) -> Assessment:
    """Its counts, its rate and its habits follow her marks. Its scores stay the model's."""
    models_last = last_word_read(assessment)
    last = models_last if last_word is None else last_word
    final = model_marks(assessment, timed) | dict(marks)

    def marked(word: WordResult) -> WordResult:
        if not word.in_prompt:
            return word
        mark = final[word.offset or 0]
        error = "not_reached" if (word.offset or 0) > last else MARKS.get(mark, word.error)
        own = word.model_copy(update={"error": error, "late": mark == "late"})
        return _without_leaning(own) if own.is_correct and word.offset in marks else own

    record = assessment.model_copy(update={"words": list(map(marked, assessment.words))})
    reading, left = None, [word for word in record.words if word.error == "not_reached"]
    if last != NO_WORD:
        start, end = span_read(record, bool(timed))
        taken = end - start - (0 if timed else _others_time(assessment, end))
        # The model has applied the rule to its own last word, and knows what followed the time.
        if timed and (
            all(word.error != "not_reached" for word in assessment.words)
            if last == models_last
            else has_finished(len(left), taken, timed)
        ):
            for word in left:
                word.error, word.late = "omitted", False
        reading = counted(record.words, taken, timed)
    return record.model_copy(
        update={
            "reading": reading,
            "words_correct_per_minute": reading and reading.rate,
            "scores": assessment.scores if is_judged(assessment) else None,
            "habits": habits_of([record]),
        }
    )


def _without_leaning(word: WordResult) -> WordResult:
    """One that she heard to be right is among a habit's words, and does not show it."""
    phones = [
        phone.model_copy(update={"leans": {rival: min(n, 0) for rival, n in phone.leans.items()}})
        for phone in word.phones
    ]
    return word.model_copy(update={"phones": phones})


def over_either_time(marked: Assessment, timed: float | None) -> dict[str, TimedReading]:
    """By `TIMES`, if it ended early. Only she knows whether the pupil or the recorder gave up."""
    if not (
        marked.reading and timed and has_ended_early(marked.words, marked.duration or 0, timed)
    ):
        return {}
    return dict(zip(TIMES, (marked.reading, over_time_taken(marked)), strict=True))


def with_time(
    marked: Assessment, either: Mapping[str, TimedReading], chosen: str | None
) -> Assessment:
    """Its early end is no longer a doubt once she has chosen, or has heard the pupil finish."""
    reading = either.get(chosen or "", marked.reading)
    if not reading or not (chosen if either else marked.has_reason(ENDED_EARLY)):
        return marked
    reasons = [reason for reason in marked.reasons if reason.code != ENDED_EARLY.code]
    return marked.model_copy(
        update={
            "reading": reading,
            "words_correct_per_minute": reading.rate,
            "reasons": reasons,
            "status": marked.status if reasons else "scored",
        }
    )


def _others_time(assessment: Assessment, until: float) -> float:
    """An untimed rate leaves out other talk, which the model's own rate tells the length of."""
    rate, correct = assessment.words_correct_per_minute, sum(w.is_correct for w in assessment.words)
    if not (rate and correct):
        return 0.0
    first, last = (
        extent(assessment.words)[0],
        extent([w for w in assessment.words if w.in_prompt])[1],
    )
    others = [
        (word.start, word.end - word.start)
        for word in assessment.words
        if word.start is not None and word.end and not word.was_said and first <= word.start < last
    ]
    passed, whole = (sum(n for start, n in others if start < end) for end in (until, math.inf))
    left_out = last - first - 60 * correct / rate
    return left_out * (passed / whole if whole else until >= last)
