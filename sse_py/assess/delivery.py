"""How something was said: how fast, in what runs, and with how many pauses and fillers."""

from bisect import bisect_left
from collections.abc import Sequence

from sse_py.asr.phrases import MIN_PAUSE_SECONDS
from sse_py.assess.assessment import Delivery, Pause, WordResult, words_a_minute
from sse_py.assess.pace import extent
from sse_py.text.phones import is_vowel


def delivery_of(
    words: Sequence[WordResult], pauses: int, fillers: Sequence[Pause], seconds: float
) -> Delivery:
    """`words` are the speaker's own, and `seconds` is the time from their first to their last.

    A word that is said again adds to the speech and its syllables, but is counted once.
    """
    first, last = extent(words)
    sounds = sorted(
        (phone.start, phone.end, is_vowel(phone.heard or phone.phone or "-"))
        for word in words
        for phone in word.phones
        if phone.start is not None and phone.end is not None
        if first <= phone.start < last or not last
    )
    runs: list[list[float]] = []
    middles = sorted((filler.start + filler.end) / 2 for filler in fillers)
    for start, end, _ in sounds:
        gap = (runs[-1][1], start) if runs else (-MIN_PAUSE_SECONDS, start)
        is_filled = bisect_left(middles, gap[0]) < bisect_left(middles, gap[1])
        if is_filled or round(gap[1] - gap[0], 3) >= MIN_PAUSE_SECONDS:
            runs.append([start, end])
        runs[-1][1] = max(runs[-1][1], end)
    speech, said = sum(end - start for start, end in runs), sum(word.was_said for word in words)
    return Delivery(
        speech_seconds=round(speech, 2),
        words_per_minute=words_a_minute(said, seconds),
        syllables_per_second=round(sum(vowel for *_, vowel in sounds) / speech, 2) if speech else 0,
        mean_run=round(said / max(len(runs), 1), 1),
        pauses_per_minute=words_a_minute(pauses, seconds),
        fillers=len(fillers),
    )
