"""Pauses and rates, and the rules of oral reading fluency for a timed reading."""

import itertools
import re
from collections.abc import Sequence
from contextlib import suppress

from sse_py.asr.phrases import MIN_PAUSE_SECONDS
from sse_py.assess.assessment import Pause, TimedReading, WordResult
from sse_py.audio.decode import MAX_SECONDS
from sse_py.core.errors import RecordingError
from sse_py.tables.table import parse_number

MAX_WAIT_SECONDS = 3.0
"""For a word to be begun, or to be corrected."""

LAST_WORDS = 5
"""One who stops among these, with time to spare, takes the passage to be over."""

MIN_TIMED_SECONDS = 5
"""A smaller number is more likely to be minutes."""

_TIME = re.compile(
    r"(?:(?:00?:)?(\d{1,2}):(?=[0-5]\d$))?(.*?) ?(?:(min(?:ute)?s?)|s|secs?|seconds?)?", re.DOTALL
)


def parse_timed(timed: float | str) -> float:
    """Seconds, from a number or from text such as "60", "60 s", "1 min" or "1:00"."""
    seconds = 0.0
    if found := _TIME.fullmatch(str(timed)[:40].strip().lower()):
        with suppress(ValueError):
            count = parse_number(found[2]) or 0
            seconds = 60 * int(found[1] or 0) + count * (60 if found[3] else 1)
    if not MIN_TIMED_SECONDS <= seconds <= MAX_SECONDS:
        raise RecordingError(
            "bad_timed",
            f"A timed reading takes {MIN_TIMED_SECONDS} to {MAX_SECONDS} seconds, such as 60. "
            f"{str(timed)[:40]!a} is not that.",
        )
    return seconds


def pauses(words: Sequence[WordResult], fillers: Sequence[Pause] = ()) -> list[Pause]:
    """The silent ones inside the reading."""
    first, last = extent(words)
    sounds = [*spans_of(words), *((filler.start, filler.end) for filler in fillers)]
    spans = sorted(span for span in sounds if first <= span[0] < last)
    gaps = ((before[1], after[0]) for before, after in itertools.pairwise(spans))
    return [Pause(start=a, end=b) for a, b in gaps if round(b - a, 3) >= MIN_PAUSE_SECONDS]


def extent(words: Sequence[WordResult]) -> tuple[float, float]:
    """From the first try at a word of the prompt to the last."""
    spans = spans_of([word for word in words if word.error != "inserted"]) or [(0, 0)]
    return min(spans)[0], max(spans)[1]


def mark_late_words(words: Sequence[WordResult]) -> None:
    """A long silence before a skipped word belongs to that word, and not to the next."""
    end, has_waited = None, False
    for word in words:
        if word.start is None:
            end, has_waited = None, False
            continue
        has_waited |= end is not None and word.start - end > MAX_WAIT_SECONDS
        if word.in_prompt:
            word.late, has_waited = word.was_said and (word.late or has_waited), False
        if word.in_prompt or end is not None:
            end = word.end


def has_finished(words_left: int, taken: float, timed: float) -> bool:
    """Words that are left at the end of a finished reading are omitted."""
    return not words_left or (words_left <= LAST_WORDS and is_time_left(taken, timed))


def is_time_left(seconds: float, timed: float) -> bool:
    return seconds < timed - MAX_WAIT_SECONDS


def stops_short(words: Sequence[WordResult]) -> bool:
    return [word.error for word in words if word.in_prompt][-1:] == ["omitted"]


def counted(words: Sequence[WordResult], taken: float, timed: float | None) -> TimedReading:
    """One who does not finish a timed reading is given the whole time."""
    attempted = [word for word in words if word.in_prompt and word.error != "not_reached"]
    if timed:
        taken = timed if _is_unfinished(words) else min(taken, timed)
    correct = sum(word.is_correct and not word.late for word in attempted)
    return TimedReading.of(taken, len(attempted), correct)


def has_ended_early(words: Sequence[WordResult], duration: float, timed: float) -> bool:
    """Whether the recording stops while the reader still has words and time."""
    return _is_unfinished(words) and is_time_left(duration - extent(words)[0], timed)


def _is_unfinished(words: Sequence[WordResult]) -> bool:
    return any(word.error == "not_reached" for word in words)


def spans_of(words: Sequence[WordResult]) -> list[tuple[float, float]]:
    return [(w.start, w.end) for w in words if w.start is not None and w.end is not None]
