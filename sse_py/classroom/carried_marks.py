"""Which of a reading's marks still apply when its passage is edited, and to what."""

import difflib
import functools
import re
from collections.abc import Iterable

from sse_py.classroom.reading import LAST_WORD, WORD, Value
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import PromptWord, fold, parse_prompt

MIN_SHARED = 2 / 3
"""Of the shorter one's words. With fewer it is another passage, whose "the" is another word."""


def carried(marks: Iterable[tuple[str, Value]], old: str, new: str) -> dict[str, tuple[str, Value]]:
    """By its item in the old passage, each mark that has a place in the new one, as it is there."""
    found: dict[str, tuple[str, Value]] = {}
    for item, value in marks:
        if not (offsets := _moved(old, new)):
            break
        if item.startswith(WORD):
            if (offset := offsets.get(int(item.removeprefix(WORD)))) is not None:
                found[item] = (f"{WORD}{offset}", value)
        elif item != LAST_WORD or value is None:
            found[item] = (item, value)
        elif value in offsets:
            found[item] = (item, offsets[int(value)])
    return found


@functools.lru_cache(maxsize=1)
def _moved(old: str, new: str) -> dict[int, int]:
    """The new offset of each word that stays, whatever its punctuation and its capitals."""
    before, after = (parse_prompt(text, Lexicon()).words for text in (old, new))
    matcher = difflib.SequenceMatcher(None, _letters(before), _letters(after), autojunk=False)
    runs = matcher.get_matching_blocks()
    moved = {before[a + n].offset: after[b + n].offset for a, b, size in runs for n in range(size)}
    return moved if len(moved) >= MIN_SHARED * min(len(before), len(after)) else {}


def _letters(words: Iterable[PromptWord]) -> list[str]:
    return [re.sub(r"\W", "", fold(word.text)).lower() for word in words]
