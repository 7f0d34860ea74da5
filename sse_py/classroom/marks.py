"""What a person's mark may be of, and where in the passage it stands."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sse_py.assess.assessment import WordResult
from sse_py.text.prompt import PromptWord

WORD, SCORE, LAST_WORD, HEARD, TIME = "word:", "score:", "last_word", "heard", "time"
"""A word's offset follows the first, and an aspect the second."""
Value = str | int | float | None


class Mark(NamedTuple):
    value: Any
    given_by: str
    saved_at: str


def offset_of(item: str, value: Value) -> int | None:
    """None for a mark that is of no word."""
    if item.startswith(WORD):
        return int(item.removeprefix(WORD))
    return int(value) if item == LAST_WORD and value is not None else None


def moved_mark(item: str, value: Value, offsets: Mapping[int, int]) -> tuple[str, Value] | None:
    """`offsets` has the new ones by the old. None if its word has no place."""
    if (old := offset_of(item, value)) is None:
        return item, value
    if old not in offsets:
        return None
    return (item, offsets[old]) if item == LAST_WORD else (f"{WORD}{offsets[old]}", value)


def starts_of(words: Iterable[WordResult | PromptWord]) -> dict[int, int]:
    """By each character's offset, its word's. Another release may have cut the words otherwise."""
    return {
        word.offset + place: word.offset
        for word in words
        if word.offset is not None
        for place in range(len(word.text))
    }
