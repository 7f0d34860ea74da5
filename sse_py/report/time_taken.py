"""How long a reader took up to their last word, whether the model or a person says which it is."""

from sse_py.assess.assessment import Assessment, TimedReading
from sse_py.assess.pace import counted, extent, spans_of
from sse_py.assess.reasons import ENDED_EARLY


def span_read(assessment: Assessment, is_timed: bool) -> tuple[float, float]:
    """Where a person heard words that the model has no times for, the speech about them counts."""
    words = assessment.words
    read = [word for word in words if word.in_prompt and word.error != "not_reached"]
    beyond = spans_of([word for word in words if word.error == "not_reached"])
    spoken = spans_of(words) or [(0.0, assessment.duration or 0.0)]
    said = [word for word in read if word.was_said]
    start = extent(words)[0] if said and said[0].start is not None else min(spoken)[0]
    if said and said[-1].end is not None:
        # A timed reader's further tries at the passage's words count.
        return start, extent(words if is_timed and not beyond else read)[1]
    return start, min((own for own, _ in beyond if own > start), default=max(e for _, e in spoken))


def over_time_taken(assessment: Assessment) -> TimedReading:
    """For one that is timed."""
    start, end = span_read(assessment, is_timed=True)
    return counted(assessment.words, end - start, None)


def second_reading(assessment: Assessment) -> TimedReading | None:
    """For a timed recording that ended early: the reader may have stopped, or only the recorder."""
    if not assessment.reading or not assessment.has_reason(ENDED_EARLY):
        return None
    taken = over_time_taken(assessment)
    return taken if 0 < taken.seconds < assessment.reading.seconds else None
