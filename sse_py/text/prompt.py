"""A prompt as people type it, to its words and the ways to pronounce each."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from anyascii import anyascii

from sse_py.core.errors import RecordingError
from sse_py.text.context import Context, further_readings
from sse_py.text.fixed import variants_of, with_its_stress
from sse_py.text.homographs import fitting
from sse_py.text.layout import without_asides
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import (
    Marked,
    Pronunciation,
    Stresses,
    parse_phones,
    stresses_of,
    without_stress,
)
from sse_py.text.sound_alikes import likeliest_word
from sse_py.text.spoken import SYMBOLS, readings

MAX_WORDS = 2000
MAX_WORD_CHARACTERS = 100
MAX_PRONUNCIATIONS = 12
MAX_PHONES = 40_000
"""In all the ways to say its words, which its graph holds. 2,000 plain words have a third."""

# An amount keeps its "million". A dash, an ellipsis, a comma or a square bracket with no space
# after it ends a word, and so does an item's label.
_TOKEN = re.compile(
    r"[^\s\w]{0,3}[$€£¥][\d.,]{1,20}\s+(?:thousand|million|billion|trillion)\b\S*"
    r"|(?:\d{1,3}[.)]|[a-z]\))(?=[^\W\d]{2})"
    r"|\S+?(?:(?:—|--|…|\.\.\.|[–,;!?，。\]】])(?=[^\W\d])|(?=\s)|\Z)"
)
_BROKEN = re.compile(r"\b([^\W\d_]++)[-‐‑\u00ad](\s*+)(?=([^\W\d_]+))")
_SAYABLE = re.compile(rf"[^\W_]|[{''.join(SYMBOLS)}]")
_EDGE_PUNCTUATION = "\"'()[]{}<>.,;:!?*_-“”‘’«»…—–"

Form = tuple[Marked, ...]
"""One way to say a token: the phones of each word that it is read as."""


@dataclass(frozen=True)
class PromptWord:
    """A token as typed. `offset` is where it starts in the prompt."""

    text: str
    offset: int
    forms: dict[Pronunciation, Form]
    guessed: bool = False
    optional: bool = False
    stresses: frozenset[Stresses] = frozenset()
    """Of every form, with those that differ from one of `forms` only in their stress."""
    variants: tuple[Pronunciation, ...] = ()
    """Of a fixed pronunciation. They are accepted, but the result has the given phones."""

    @property
    def pronunciations(self) -> list[Pronunciation]:
        """The usual one first. The last is empty where the word may be left unsaid."""
        return [*self.forms, *[()] * self.optional]

    @property
    def size(self) -> int:
        return sum(map(len, self.forms))


@dataclass(frozen=True)
class Prompt:
    """`ignored` holds the tokens in another script, which cannot be assessed."""

    text: str
    words: list[PromptWord]
    ignored: list[str]

    @property
    def pronunciations(self) -> list[list[Pronunciation]]:
        return [word.pronunciations for word in self.words]

    def without_heading(self) -> "Prompt":
        return replace(self, words=list(itertools.dropwhile(lambda w: w.optional, self.words)))


def parse_prompt(text: str | None, lexicon: Lexicon, phones: str | None = None) -> Prompt:
    """`phones`, with `|` between words, fixes the pronunciation and may stand without a text."""
    if not phones:
        return _parse_text(text or "", lexicon)
    groups = [group.strip() for group in phones.strip().strip("|").split("|")]
    _check_size(groups, 4 * MAX_WORD_CHARACTERS)
    fixed = list(map(parse_phones, groups))
    check_phones(sum(map(len, fixed)))
    if not text:
        offsets = [0, *itertools.accumulate(len(group) + len(" | ") for group in groups)]
        forms = (_by_phones((way,) for way in _usual_ways(own, lexicon)) for own in fixed)
        words = list(map(_fixed_as, map(PromptWord, groups, offsets, forms), fixed))
        return Prompt(" | ".join(groups), words, [])
    prompt = _parse_text(text, lexicon)
    required = [word for word in prompt.words if not word.optional]
    words = required if len(fixed) == len(required) else prompt.words
    if len(words) != len(fixed):
        raise RecordingError(
            "bad_phones",
            f"The text has {len(words)} words but the phones have {len(fixed)}. "
            "Put | between words.",
        )
    return replace(prompt, words=list(map(_fixed_as, words, fixed)))


def _usual_ways(phones: Marked, lexicon: Lexicon) -> list[Marked]:
    """Those of the word that phones without a text most likely stand for."""
    word = likeliest_word(without_stress(phones))
    return lexicon.look_up(word) if word else []


def _fixed_as(word: PromptWord, phones: Marked) -> PromptWord:
    listed = [tuple(itertools.chain(*form)) for form in word.forms.values() if not word.guessed]
    forms = _by_phones([(with_its_stress(phones, listed),)])
    variants = variants_of(phones, listed)
    return PromptWord(word.text, word.offset, forms, optional=word.optional, variants=variants)


def word_alone(text: str, offset: int, lexicon: Lexicon) -> tuple[str, str | None]:
    """A word of a prompt, with its phones if it would otherwise lose its sense, as "live" does."""
    word = next((w for w in _parse_text(text, lexicon).words if w.offset == offset), None)
    if word is None:
        raise RecordingError("bad_prompt", "The prompt has no word at that place.")
    alone = _parse_text(bare(word.text), lexicon).words
    if len(alone) == 1 and (alone[0].forms.keys(), alone[0].stresses) == (
        word.forms.keys(),
        word.stresses,
    ):
        return bare(word.text), None
    return bare(word.text), " ".join(itertools.chain(*word.forms[word.pronunciations[0]]))


def bare(token: str) -> str:
    """A token without the punctuation around it."""
    return token.strip(_EDGE_PUNCTUATION) or token


def check_phones(count: int) -> None:
    if count > MAX_PHONES:
        raise RecordingError(
            "prompt_too_long",
            f"The prompt is over the limit of {MAX_PHONES:,} phones, in all the ways to read it. "
            "Long numbers and dates have many.",
        )


def _check_size(tokens: Sequence[str], max_characters: int) -> None:
    if len(tokens) > MAX_WORDS:
        raise RecordingError(
            "prompt_too_long", f"The prompt is over the limit of {MAX_WORDS} words."
        )
    if any(len(token) > max_characters for token in tokens):
        raise RecordingError(
            "prompt_too_long", f"A word is over the limit of {max_characters} characters."
        )


def _parse_text(text: str, lexicon: Lexicon) -> Prompt:
    sayable = (found[0] for found in _TOKEN.finditer(text) if _SAYABLE.search(found[0]))
    first = itertools.islice(sayable, MAX_WORDS + 1)
    _check_size([fold(token).strip() for token in first], MAX_WORD_CHARACTERS)
    required = without_asides(text)
    spans = list(_token_spans(text, required, lexicon))
    neighbours = ["", "", *(text[start:end] for start, end in spans), ""]
    all_capitals = text.isupper() and len(spans) > 1
    words, ignored, phones = [], [], 0
    for index, (start, end) in enumerate(spans):
        earlier, before, token, after = neighbours[index : index + 4]
        # A line's count may stand inside a broken word.
        said = required[start:end] if "\n" in token and required[start:end].strip() else token
        word = _parse_word(said, start, Context(before, after, all_capitals, earlier), lexicon)
        word = replace(word, text=token)
        check_phones(phones := phones + word.size)
        if _SAYABLE.search(token) and not _SAYABLE.search(required, start, end):
            word = replace(word, optional=True)
        if word.forms:
            words.append(word)
        elif _SAYABLE.search(token):
            ignored.append(word.text)
    if not words:
        cause = "is not written in English" if ignored else "has no words, or only punctuation"
        raise RecordingError("bad_prompt", f"The prompt {cause}.")
    if all(word.optional for word in words):
        words = [replace(word, optional=False) for word in words]
    return Prompt(text, words, ignored)


def _token_spans(text: str, required: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    """A word that was broken at the end of a line is one, also where pasting lost the break."""
    breaks = {
        place
        for own in _BROKEN.finditer(required)
        if "\n" in own[2] or (own[2] and lexicon.look_up(fold(own[1] + own[3])))
        for place in range(*own.span(2))
    }
    start = None
    for token in _TOKEN.finditer(text):
        start = token.start() if start is None else start
        if token.end() not in breaks or token.end() - start > MAX_WORD_CHARACTERS:
            yield start, token.end()
            start = None


def _unbroken_readings(token: str, lexicon: Lexicon) -> list[list[str]]:
    """Of a hyphenated word as one. Its parts are read instead where only they are words."""
    whole = readings(fold(_BROKEN.sub(r"\1", token))) if _BROKEN.search(token) else []
    is_split = any(map(str.isspace, token))
    return [way for way in whole if is_split or all(map(lexicon.look_up, way))]


def _parse_word(token: str, offset: int, context: Context, lexicon: Lexicon) -> PromptWord:
    if own := lexicon.own.get(bare(token).lower().replace("’", "'")):
        stresses = frozenset(map(stresses_of, own))
        return PromptWord(token, offset, _by_phones((phones,) for phones in own), stresses=stresses)
    folded = fold(token)
    found = [
        *_unbroken_readings(token, lexicon),
        *readings(folded),
        *further_readings(folded, context),
    ]
    ways = sorted(filter(None, found), key=lambda way: not all(map(lexicon.look_up, way)))
    options = [
        itertools.product(*(fitting(word, lexicon.pronounce(word), context) for word in way))
        for way in ways
    ]
    # The usual form of every reading comes first, so that the cap never drops a whole reading.
    rounds = itertools.islice(itertools.zip_longest(*options), MAX_PRONUNCIATIONS)
    forms = [form for own in rounds for form in own if form]
    kept = dict(itertools.islice(_by_phones(forms).items(), max(MAX_PRONUNCIATIONS, len(ways))))
    stresses = frozenset(stresses_of(itertools.chain(*form)) for form in forms)
    guessed = bool(ways) and not all(map(lexicon.look_up, ways[0]))
    return PromptWord(token, offset, kept, guessed, [] in found, stresses)


def _by_phones(forms: Iterable[Form]) -> dict[Pronunciation, Form]:
    """Of the forms that differ only in their stress, the first."""
    found: dict[Pronunciation, Form] = {}
    for form in forms:
        found.setdefault(without_stress(itertools.chain(*form)), form)
    return found


def fold(token: str) -> str:
    """Latin letters, digits and punctuation as ASCII. Other scripts and pictures become spaces."""

    def plain(character: str) -> str:
        kind = unicodedata.category(character)
        if character.isascii() or character in "€£¥" or character in SYMBOLS:
            return character
        if kind in ("Mn", "Cf"):
            return ""
        is_latin = re.search("LATIN|FRACTION|APOSTROPHE|MINUS", unicodedata.name(character, ""))
        return anyascii(character) if is_latin or kind == "Nd" or kind[0] == "P" else " "

    return "".join(map(plain, token.replace("´", "'").replace("`", "'")))
