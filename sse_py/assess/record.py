"""The words of an assessment, the reader's and the others', and what is counted from them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.assess.assessment import Assessment, Pause, WordResult, words_a_minute
from sse_py.assess.delivery import delivery_of
from sse_py.assess.feedback import Feedback, as_extra, in_order, unsaid
from sse_py.assess.pace import counted, extent, mark_late_words, pauses
from sse_py.assess.part import Part
from sse_py.core.frames import FRAME_RATE
from sse_py.features.attempts import Attempt


def filled_pauses(part: Part, feedback: Feedback) -> list[Pause]:
    own = (span for span in part.timeline.fillers.tolist() if part.is_own[span[0]])
    return [Pause(start=start, end=end) for start, end in (feedback.times(*span) for span in own)]


def record(
    own: list[WordResult], part: Part, timed: float | None, feedback: Feedback, result: Assessment
) -> None:
    """Fill in `result` from the reader's `own` words. It has its fillers already."""
    clock = feedback.times(0, 0)[0] + np.flatnonzero(part.is_own) / FRAME_RATE

    def seconds_of(words: Sequence[WordResult]) -> float:
        """Less those in which others talk."""
        first, last = np.searchsorted(clock, np.array(extent(words)) - 1e-6)
        return int(last - first) / FRAME_RATE

    words = _with_others(own, part, feedback)
    mark_late_words(words)
    prompt = [word for word in words if word.in_prompt]
    result.completeness = round(sum(word.was_said for word in prompt) / max(len(prompt), 1), 4)
    result.words = words + [unsaid(word, "not_reached") for word in part.unreached]
    result.pauses = pauses(words, fillers := result.filled_pauses)
    result.delivery = delivery_of(own, len(result.pauses), fillers, seconds_of(own))
    if timed:
        begins, ends = extent(result.words)
        result.reading = counted(result.words, ends - begins, timed)
        result.words_correct_per_minute = result.reading.rate
    else:
        seconds = round(seconds_of([word for word in own if word.in_prompt]), 1)
        result.words_correct_per_minute = words_a_minute(sum(w.is_correct for w in prompt), seconds)


def _with_others(own: Sequence[WordResult], part: Part, feedback: Feedback) -> list[WordResult]:
    words = {word.offset: word for word in own if word.in_prompt}
    extras, given = [word for word in own if not word.in_prompt], []
    for attempt, told in _told_in_place(list(words.values()), part, feedback):
        if (own_try := words[told.offset]).start is not None:
            extras.append(as_extra(own_try, "repeated"))
        words[told.offset] = told
        given.append(attempt)
    extras += [
        feedback.talk(run[0].start, run[-1].end) for run in part.timeline.runs_of_talk(given)
    ]
    return in_order(list(words.values()), extras)


def _told_in_place(
    words: list[WordResult], part: Part, feedback: Feedback
) -> Iterator[tuple[Attempt, WordResult]]:
    """Those given after the word before, and before the reader got them right or went on."""
    tellings: dict[int | None, list[Attempt]] = {}
    for attempt in part.told:
        tellings.setdefault(attempt.word.offset, []).append(attempt)
    starts = [math.inf if word.start is None else word.start for word in words]
    earliest, limits = 0.0, np.minimum.accumulate([math.inf, *starts[::-1]])[::-1]
    for number, word in enumerate(words):
        # One who reads it all again is not helping with the last word.
        latest = limits[number + (not word.is_correct and not part.timeline.has_rival)]
        for attempt in tellings.get(word.offset, ()):
            start, end = feedback.times(attempt.start, attempt.end)
            if earliest <= start < latest:
                word = unsaid(attempt.word, "told")
                word.start, word.end = start, end
                yield attempt, word
                break
        earliest = word.start or earliest
