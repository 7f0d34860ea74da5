"""The parts of a pasted passage that a reader may pass over: notes, titles, labels and counts.

Where a line could be the passage's own, it is. A teacher can put any other in brackets.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, starmap

Span = tuple[int, int]
Lines = Sequence[re.Match[str]]

MAX_HEADING_LINES, MAX_HEADING_WORDS = 4, 10
COUNT_TOLERANCE, MIN_COUNTED_WORDS = 0.2, 4
"""People count titles and hyphenated words in different ways."""

_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|（[^（）]*）|【[^【】]*】")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LABEL = re.compile(r"(?<!\S)(\d{1,3}|[a-zA-Z]|[ivx]{2,4})(?:\.\)?|\))(?=[ \t]+\S|[^\W\d]{2})")
_SPEAKER = re.compile(r"[A-Z][\w.'’]*(?: [A-Z\d][\w.'’]*){0,2}:(?=\s+\S)")
_NAME = r"[^\Wa-z\d][\w.'’-]*(?: (?:[^\Wa-z\d][\w.'’-]*|and|de|van|von|bin|al)){0,6}"
_CREDIT = "written|illustrated|retold|adapted|translated|story|pictures|words|poem|and"
_BYLINE = re.compile(
    rf"(?i:(?:(?:{_CREDIT}) ){{0,3}}by:? |adapted from |author: |source: |[—–] ?){_NAME}"
    r"|by \w+ \w+"
)
_CLOSING = re.compile(
    r"(?:^|(?<=[.!?\"”’]) )\W{0,5}"
    r"(the end|(?:total|word count|words)[ a-z]{0,8}:? \d+(?: words)?|\d+ words)\W{0,5}$",
    re.IGNORECASE,
)
_ENDS_A_SENTENCE = re.compile(r"[.!?…]\W{0,2}$")
_IS_SAID = re.compile(r"^[\"“‘'—–]|[,;:]$|,.*!$")
_IN_A_TITLE = re.compile(r"[^a-z].*|an?|and|at|by|for|from|in|of|on|or|the|to|with")


def without_asides(text: str) -> str:
    """The text with spaces in the place of all that may be read or not."""
    # Each looks at what those before it have left.
    for find in (_word_counts, _line_numbers, _notes, _headings, _closings, _labels, _speakers):
        kept = list(text)
        for start, end in find(list(_LINE.finditer(text))):
            kept[start:end] = " " * (end - start)
        text = "".join(kept)
    return text


def _notes(lines: Lines) -> Iterator[Span]:
    """What stands in brackets may be a name or a stage direction."""
    return (note.span() for line in lines[:1] for note in _BRACKETED.finditer(line.string))


def _headings(lines: Lines) -> Iterator[Span]:
    """The most lines at the top that are a title, with any subtitle and bylines."""
    counts = range(min(MAX_HEADING_LINES, len(lines) - 1), 0, -1)
    count = next((n for n in counts if _is_heading(lines[:n], lines[n:])), 0)
    return (line.span() for line in lines[:count])


def _is_heading(head: Lines, body: Lines) -> bool:
    """It is set apart, which the first line of a poem, a list or a story is not."""
    title, *others = (line[0] for line in head)
    first = body[0][0]
    if len(title.split()) > MAX_HEADING_WORDS or _IS_SAID.search(title):
        return False
    if _BYLINE.fullmatch(head[-1][0]):
        return all(_BYLINE.fullmatch(own) or _is_in_title_case(own) for own in others)
    is_titled, is_open = _is_in_title_case(title), not _ENDS_A_SENTENCE.search(title)
    is_short = 2 * len(title) < len(first)
    if _is_spaced(head[-1], body[0]) and not any(starmap(_is_spaced, pairwise(head))):
        is_like_the_rest = len(body) > 1 and _is_spaced(*body[:2]) and not is_short
        if others or is_titled:
            is_list = is_like_the_rest and _is_in_title_case(first)
            return all(map(_is_in_title_case, [title, *others])) and not is_list
        return (is_open or title.endswith("?")) and not is_like_the_rest
    if others or first[0].islower() or _LABEL.match(title) or _SPEAKER.match(title):
        return False
    has_sentences = any(_ENDS_A_SENTENCE.search(line[0]) for line in body)
    if is_titled and (is_open or title.endswith("?")) and not _is_in_title_case(first):
        return has_sentences and (is_short or bool(_ENDS_A_SENTENCE.search(first)))
    return is_open and is_short and has_sentences


def _is_spaced(line: re.Match[str], after: re.Match[str]) -> bool:
    return line.string.count("\n", line.end(), after.start()) > 1


def _is_in_title_case(text: str) -> bool:
    words = re.findall(r"[^\W\d][\w'’]*", text)
    is_one_cry = len(words) == 1 and text.endswith("!")
    return not is_one_cry and all(map(_IN_A_TITLE.fullmatch, words))


def _closings(lines: Lines) -> Iterator[Span]:
    """Such as "The End", the author's name and the number of words, in any order."""
    for line in reversed(lines):
        if found := _CLOSING.search(line[0]):
            yield line.start() + found.start(1), line.end()
        elif _BYLINE.fullmatch(line[0]) and line is not lines[0] and line[0][-1] != ".":
            yield line.span()
        else:
            return


def _labels(lines: Lines) -> Iterator[Span]:
    """One follows the label before it, or starts both a line and a list."""
    last, is_between_sentences = None, True
    for line in lines:
        for label in _LABEL.finditer(line[0]):
            name = label[1]
            number = int(name) if name.isdigit() else ord(name[0])
            may_start = name in ("1", "a", "A") or name[0] in "ivx" or label[0].endswith(")")
            may_start |= name.isdigit() and is_between_sentences
            if number - 1 == last or (may_start and not label.start()):
                last = number
                yield line.start() + label.start(), line.start() + label.end()
        is_between_sentences = bool(_ENDS_A_SENTENCE.search(line[0]))


def _speakers(lines: Lines) -> list[Span]:
    """The names before the lines of a play."""
    tags = ((line, _SPEAKER.match(line[0])) for line in lines)
    found = [(line.start(), line.start() + tag.end()) for line, tag in tags if tag]
    return found if len(found) > 1 else []


def _line_numbers(lines: Lines) -> list[Span]:
    """Bare numbers in the margin that count the lines, or the words before them."""
    starts = [re.match(r"\d{1,4}(?=\s+[^\s\d+×÷=*/−-])", line[0]) for line in lines]
    sizes = (len(line[0].split()) - bool(own) for line, own in zip(lines, starts, strict=True))
    before = list(accumulate(sizes, initial=0))
    found = [(n, int(own[0]), own.end()) for n, own in enumerate(starts) if own]
    # Neither count need take in the heading.
    skipped = {place + 1 - number for place, number, _ in found}
    is_of_lines = len(skipped) == 1 and 0 <= min(skipped) <= MAX_HEADING_LINES
    is_of_words = any(
        all(_is_near(number, before[place] - before[head]) for place, number, _ in found)
        for head in range(min(MAX_HEADING_LINES, len(lines)))
    )
    is_enough = len(found) > 1 or (is_of_lines and found[0][1] == 5)
    spans = [(lines[place].start(), lines[place].start() + end) for place, _, end in found]
    return spans if is_enough and (is_of_lines or is_of_words) else []


def _word_counts(lines: Lines) -> list[Span]:
    """Numbers at the ends of lines that count the words so far, or those of their line."""
    ends = [re.search(r"(?<![^\s(\[|/])(?<!= )\d{1,4}(?=[)\]]?$)", line[0]) for line in lines]
    sizes = [len(line[0].split()) - bool(end) for line, end in zip(lines, ends, strict=True)]
    first = next((number for number, end in enumerate(ends) if end), 0)
    # The count may leave out a title.
    totals = zip(accumulate(sizes), accumulate([0] * first + sizes[first:]), sizes, strict=True)
    found = [
        (line.start() + end.start(), line.start() + end.end())
        for line, end, counts in zip(lines, ends, totals, strict=True)
        if end
        and max(counts) >= MIN_COUNTED_WORDS
        and any(_is_near(int(end[0]), n) for n in counts)
    ]
    return found if 2 * len(found) > max(sum(map(bool, ends)), 2) else []


def _is_near(number: int, count: int) -> bool:
    return abs(number - count) <= COUNT_TOLERANCE * count
