"""Which of a reading's marks still apply when its passage is edited, and to what."""

import difflib
import functools
import re
from collections.abc import Iterable

from sse_py.classroom.marks import Value, moved_mark
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import PromptWord, fold, parse_prompt

MIN_SHARED = 2 / 3
"""Of the shorter one's words. With fewer it is another passage, whose "the" is another word."""


def carried(marks: Iterable[tuple[str, Value]], old: str, new: str) -> dict[str, tuple[str, Value]]:
    """By its item in the old passage, each mark that has a place in the new one, as it is there."""
    return {
        item: moved
        for item, value in marks
        if (offsets := _moved(old, new)) and (moved := moved_mark(item, value, offsets))
    }


@functools.lru_cache(maxsize=1)
def _moved(old: str, new: str) -> dict[int, int]:
    """The new offsets within each word that stays, whatever its punctuation and its capitals."""
    before, after = (parse_prompt(text, Lexicon()).words for text in (old, new))
    matcher = difflib.SequenceMatcher(None, _letters(before), _letters(after), autojunk=False)
    runs = matcher.get_matching_blocks()
    pairs = [(before[a + n], after[b + n]) for a, b, size in runs for n in range(size)]
    if len(pairs) < MIN_SHARED * min(len(before), len(after)):
        return {}
    return {
        was.offset + place: now.offset + min(place, len(now.text) - 1)
        for was, now in pairs
        for place in range(len(was.text))
    }


def _letters(words: Iterable[PromptWord]) -> list[str]:
    return [re.sub(r"\W", "", fold(word.text)).lower() for word in words]
