"""The parts of a pasted passage that a reader may pass over: notes, titles, labels and counts."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

Span = tuple[int, int]
Lines = Sequence[re.Match[str]]

MAX_HEADING_WORDS = 10
COUNT_TOLERANCE = 0.2
"""People count titles and hyphenated words in different ways."""

_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|（[^（）]*）|【[^【】]*】")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LABEL = re.compile(r"(?<!\S)(?:(\d{1,3})|([a-zA-Z])|[ivx]{2,4})(?:\.\)?|\))(?=[ \t]+\S)")
_NAME = r"[^\sa-z\d]\S*(?: (?:[^\sa-z\d]\S*|and|de|van|von|bin|al)){0,6}"
_BYLINE = re.compile(rf"(?i:(?:\w+ ){{0,3}}by:? |adapted from |author: |source: |[—–] ?){_NAME}")
_CLOSING = re.compile(
    r"(?:^|(?<=[.!?\"”’]) )\W{0,5}"
    r"(the end|(?:total|word count|words)[ a-z]{0,8}:? \d+(?: words)?|\d+ words)\W{0,5}$",
    re.IGNORECASE,
)
_ENDS_A_CLAUSE = re.compile(r"[.,;…]\W{0,2}$")


def without_asides(text: str) -> str:
    """The text with spaces in the place of all that may be read or not."""
    # Each looks at what those before it have left.
    for find in (_word_counts, _line_numbers, _notes, _headings, _closings, _labels):
        kept = list(text)
        for start, end in find(list(_LINE.finditer(text))):
            kept[start:end] = " " * (end - start)
        text = "".join(kept)
    return text


def _notes(lines: Lines) -> Iterator[Span]:
    """What stands in brackets may be a name or a stage direction."""
    return (note.span() for line in lines[:1] for note in _BRACKETED.finditer(line.string))


def _headings(lines: Lines) -> Iterator[Span]:
    """A title and its bylines."""
    count = int(len(lines) > 1 and _is_title(lines[0], lines[1:]))
    while count < len(lines) - 1 and _is_byline(lines[count]):
        count += 1
    return (line.span() for line in lines[:count])


def _is_title(line: re.Match[str], rest: Lines) -> bool:
    """It is set apart, which the first line of a poem, a list or wrapped prose is not."""
    text, after = line[0], rest[0]
    if len(text.split()) > MAX_HEADING_WORDS:
        return False
    if _is_byline(after) and rest[1:]:
        return True
    if _ENDS_A_CLAUSE.search(text) or after[0][0].islower() or _LABEL.match(text):
        return False
    others = [own[0] for own in rest]
    is_prose = any(map(_ENDS_A_CLAUSE.search, others))
    has_own_case = _is_in_title_case(text) and not any(map(_is_in_title_case, others[:2]))
    is_short = 2 * len(text) < max(map(len, others[:2]))
    has_space = _is_spaced(line, after) and not any(_is_spaced(*own) for own in pairwise(rest[:2]))
    if text[-1] in '!?"”':
        return has_own_case and len(text.split()) > 1
    return has_space or (is_prose and (has_own_case or is_short))


def _is_spaced(line: re.Match[str], after: re.Match[str]) -> bool:
    return line.string.count("\n", line.end(), after.start()) > 1


def _is_in_title_case(text: str) -> bool:
    """Short words, such as "of" and "and", keep their small letters."""
    words = [
        word for word in re.findall(r"[^\W\d][\w'’]*", text) if len(word) > 4 or word.istitle()
    ]
    small = sum(word.islower() for word in text.split())
    return all(word[0].isupper() for word in words) and 2 * small <= len(text.split())


def _is_byline(line: re.Match[str]) -> bool:
    return bool(_BYLINE.fullmatch(line[0]))


def _closings(lines: Lines) -> Iterator[Span]:
    """Such as "The End", the author's name and the number of words, in any order."""
    for line in reversed(lines):
        if found := _CLOSING.search(line[0]):
            yield line.start() + found.start(1), line.end()
        elif line is not lines[0] and _is_byline(line) and not _ENDS_A_CLAUSE.search(line[0]):
            yield line.span()
        else:
            return


def _labels(lines: Lines) -> Iterator[Span]:
    """One starts its line, or follows the label before it in their order."""
    last = None
    for line in lines:
        for label in _LABEL.finditer(line[0]):
            number = int(label[1]) if label[1] else ord(label[2] or " ")
            if not label.start() or number - 1 == last:
                last = number
                yield line.start() + label.start(), line.start() + label.end()


def _line_numbers(lines: Lines) -> list[Span]:
    """Bare numbers that rise down the margin."""
    starts = [(line, re.match(r"\d{1,4}(?=\s+[^\s\d+×÷=*/−-])", line[0])) for line in lines]
    found = [(int(own[0]), line.start(), line.start() + own.end()) for line, own in starts if own]
    are_rising = len(found) > 1 and all(a[0] < b[0] for a, b in pairwise(found))
    return [(start, end) for _, start, end in found] if are_rising else []


def _word_counts(lines: Lines) -> list[Span]:
    """Numbers at the ends of lines that count the words so far, or those of their line."""
    ends = [re.search(r"(?<![^\s(\[|/])\d{1,4}(?=[)\]]?$)", line[0]) for line in lines]
    sizes = [len(line[0].split()) - bool(end) for line, end in zip(lines, ends, strict=True)]
    first = next((number for number, end in enumerate(ends) if end), 0)
    # The count may leave out a title.
    totals = zip(accumulate(sizes), accumulate([0] * first + sizes[first:]), sizes, strict=True)
    found = [
        (line.start() + end.start(), line.start() + end.end())
        for line, end, counts in zip(lines, ends, totals, strict=True)
        if end and any(abs(int(end[0]) - n) <= COUNT_TOLERANCE * n for n in counts)
    ]
    return found if 2 * len(found) > max(sum(map(bool, ends)), 2) else []
