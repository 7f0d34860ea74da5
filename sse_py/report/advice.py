"""What a learner is told of a word, in the terminal and on the pages alike."""

import math
from itertools import groupby

from sse_py.assess.assessment import Assessment, Syllable, TimedReading, WordResult
from sse_py.assess.pace import MAX_WAIT_SECONDS
from sse_py.report.time_taken import second_reading
from sse_py.text.syllables import STRESS_MARKS

RATE = "words correct a minute"


def label_of(word: WordResult) -> str:
    """A word that was broken over two lines is shown on one. An inserted one's text is sounds."""
    return word.text if word.error == "inserted" else "".join(word.text.split())


def spelt_parts(word: WordResult) -> list[tuple[str, bool]]:
    """Its text in runs, each with whether it was said wrongly. An added sound is a run of "+"."""
    marks, added = [False] * len(word.text), set()
    for phone, is_missed in zip(word.phones, word.missed, strict=True):
        if is_missed and phone.letters and word.error == "mispronounced":
            start, end = phone.letters
            marks[start:end] = [True] * (end - start)
            added |= {start} if start == end else set()
    pieces = []
    for place, pair in enumerate([*zip(word.text, marks, strict=True), ("", False)]):
        is_shown = word.error == "inserted" or not pair[0].isspace()
        pieces += [("+", True)] * (place in added) + [pair] * is_shown
    runs = ((own, mark) for mark, own in groupby(pieces, lambda piece: piece[1]))
    return [(text, mark) for own, mark in runs if (text := "".join(letter for letter, _ in own))]


def has_other_sounds(word: WordResult) -> bool:
    return any(phone.heard != phone.phone for phone in word.phones)


def remarks(word: WordResult) -> list[str]:
    found = []
    if word.error == "self_corrected":
        first = f" from “{word.heard_text}”" if word.heard_text else ""
        found.append(f"you corrected yourself{first}")
    elif word.heard_text:
        found.append(f"you said “{word.heard_text}”")
    elif word.error == "mispronounced" and not has_other_sounds(word):
        pairs = zip(word.phones, word.missed, strict=True)
        weak = " and ".join(dict.fromkeys(f"/{phone.ipa}/" for phone, is_low in pairs if is_low))
        cause = f"for a weak {weak}" if weak else "as a whole"
        found.append(f"it was marked down {cause}, though no other sound was clearly heard")
    if word.late:
        found.append(f"it took you over {MAX_WAIT_SECONDS:g} seconds")
    if word.is_misstressed:
        heard = _stressed(word.syllables, [bool(s.heard_stressed) for s in word.syllables])
        expected = _stressed(word.syllables, [s.stressed for s in word.syllables])
        found.append(f"you stressed /{heard}/, not /{expected}/")
    return found


def _stressed(syllables: list[Syllable], flags: list[bool]) -> str:
    plain = (syllable.ipa.lstrip("".join(STRESS_MARKS.values())) for syllable in syllables)
    return ".".join(STRESS_MARKS["1"] * flag + ipa for ipa, flag in zip(plain, flags, strict=True))


def pace_of(assessment: Assessment) -> str | None:
    """How much was read, and how fast. A stored share is rounded, so these are from the counts."""
    if (rate := assessment.words_correct_per_minute) is None:
        return None
    if assessment.reading:
        return _timed_pace(assessment.reading, second_reading(assessment))
    words, parts = [word for word in assessment.words if word.in_prompt], []
    if assessment.completeness is not None:
        parts.append(f"{_percent(sum(word.was_said for word in words), len(words))} complete")
    if rate and (correct := sum(word.is_correct for word in words)):
        parts.append(f"{correct} correct in {_seconds(60 * correct / rate)}")
    return "; ".join([*parts, f"{_whole(rate)} {RATE}"])


def _timed_pace(reading: TimedReading, taken: TimedReading | None) -> str:
    correct, attempted, seconds = reading.words_correct, reading.words_attempted, reading.seconds
    pace = (
        f"{correct} of {attempted} words correct ({_percent(correct, attempted)}) "
        f"in {_seconds(seconds)}; {_whole(60 * correct / seconds) if seconds else 0} {RATE}"
    )
    if taken:
        other = _whole(60 * correct / taken.seconds)
        pace += f" over the time given, or {other} over the {_seconds(taken.seconds)} taken"
    return pace


def delivery_summary(assessment: Assessment) -> str | None:
    if not (found := assessment.delivery) or not found.words_per_minute:
        return None
    return (
        f"{_seconds(found.speech_seconds)} of speech; "
        f"{_whole(found.words_per_minute)} words a minute, in runs of {_whole(found.mean_run)}; "
        f"pauses: {len(assessment.pauses)}; fillers: {found.fillers}"
    )


def _whole(value: float) -> int:
    """A half goes up, as it does by hand and in the pages' scripts."""
    return math.floor(value + 0.5)


def _percent(count: int, total: int) -> str:
    return f"{_whole(100 * count / max(total, 1))}%"


def _seconds(seconds: float) -> str:
    return f"{round(seconds, 1):g} s"
