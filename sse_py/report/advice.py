"""What a learner is told of a word, in the terminal and on the pages alike."""

from itertools import groupby

from sse_py.assess.assessment import Assessment, Syllable, WordResult
from sse_py.assess.pace import MAX_WAIT_SECONDS
from sse_py.text.syllables import STRESS_MARKS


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
        pieces += [*[("+", True)] * (place in added), pair]
    runs = ((own, mark) for mark, own in groupby(pieces, lambda piece: piece[1]))
    return [(text, mark) for own, mark in runs if (text := "".join(letter for letter, _ in own))]


def remarks(word: WordResult) -> list[str]:
    found = []
    if word.error == "self_corrected":
        first = f" from “{word.heard_text}”" if word.heard_text else ""
        found.append(f"you corrected yourself{first}")
    elif word.heard_text:
        found.append(f"you said “{word.heard_text}”")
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
    """How much was read, and how fast."""
    if (rate := assessment.words_correct_per_minute) is None:
        return None
    amount = "" if assessment.completeness is None else f"{assessment.completeness:.0%} complete; "
    if timed := assessment.reading:
        amount = (
            f"{timed.words_correct} of {timed.words_attempted} words correct "
            f"({timed.percent_correct:.0f}%) in {timed.seconds:.0f} s; "
        )
    return f"{amount}{rate:.0f} words correct a minute"


def delivery_summary(assessment: Assessment) -> str | None:
    if not (found := assessment.delivery) or not found.words_per_minute:
        return None
    return (
        f"{found.speech_seconds:.0f} s of speech; {found.words_per_minute:.0f} words a minute, "
        f"in runs of {found.mean_run:.0f}; pauses: {len(assessment.pauses)}; "
        f"fillers: {found.fillers}"
    )
