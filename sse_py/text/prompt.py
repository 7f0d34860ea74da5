"""A prompt as people type it, to its words and the ways to pronounce each."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from anyascii import anyascii

from sse_py.core.errors import RecordingError
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import Pronunciation, parse_phones
from sse_py.text.spoken import readings

MAX_WORDS = 2000
MAX_WORD_CHARACTERS = 100
MAX_PRONUNCIATIONS = 12

# An amount keeps its "million". A dash, an ellipsis, or a comma with no space after it ends a word.
_TOKEN = re.compile(
    r"[^\s\w]{0,3}[$€£¥][\d.,]{1,20}\s+(?:thousand|million|billion|trillion)\b\S*"
    r"|\S+?(?:(?:—|--|…|\.\.\.|[–,;!?，。])(?=[^\W\d])|(?=\s)|\Z)"
)
_EDGE_PUNCTUATION = "\"'()[]{}<>.,;:!?*_-“”‘’«»…—–"


@dataclass(frozen=True)
class PromptWord:
    """A token as typed. `offset` is where it starts in the prompt."""

    text: str
    offset: int
    pronunciations: list[Pronunciation]
    guessed: bool = False


@dataclass(frozen=True)
class Prompt:
    """`ignored` holds the tokens in another script, which cannot be assessed."""

    text: str
    words: list[PromptWord]
    ignored: list[str]

    @property
    def pronunciations(self) -> list[list[Pronunciation]]:
        return [word.pronunciations for word in self.words]


def parse_prompt(text: str | None, lexicon: Lexicon, phones: str | None = None) -> Prompt:
    """`phones`, with `|` between words, fixes the pronunciation and may stand without a text."""
    if not phones:
        return _parse_text(text or "", lexicon)
    groups = [group.strip() for group in phones.strip().strip("|").split("|")]
    _check_size(groups, 4 * MAX_WORD_CHARACTERS)
    fixed = [parse_phones(group) for group in groups]
    if not text:
        offsets = [0, *itertools.accumulate(len(group) + len(" | ") for group in groups)]
        words = [PromptWord(group, offsets[i], [fixed[i]]) for i, group in enumerate(groups)]
        return Prompt(" | ".join(groups), words, [])
    prompt = _parse_text(text, lexicon)
    if len(prompt.words) != len(fixed):
        raise RecordingError(
            "bad_phones",
            f"The text has {len(prompt.words)} words but the phones have {len(fixed)}. "
            "Put | between words.",
        )
    pairs = zip(prompt.words, fixed, strict=True)
    return replace(prompt, words=[replace(w, pronunciations=[p], guessed=False) for w, p in pairs])


def bare(token: str) -> str:
    """A token without the punctuation around it."""
    return token.strip(_EDGE_PUNCTUATION) or token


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
    sayable = (m for m in _TOKEN.finditer(text) if re.search(r"[^\W_]|[&%+=@]", m[0]))
    tokens = list(itertools.islice(sayable, MAX_WORDS + 1))
    _check_size([_fold(token[0]).strip() for token in tokens], MAX_WORD_CHARACTERS)
    parsed = [_parse_word(token[0], token.start(), lexicon) for token in tokens]
    words = [word for word in parsed if word.pronunciations]
    if not words:
        cause = "is not written in English" if parsed else "has no words, or only punctuation"
        raise RecordingError("bad_prompt", f"The prompt {cause}.")
    return Prompt(text, words, [word.text for word in parsed if not word.pronunciations])


def _parse_word(token: str, offset: int, lexicon: Lexicon) -> PromptWord:
    if own := lexicon.own.get(bare(token).lower().replace("’", "'")):
        return PromptWord(token, offset, own)
    ways = readings(_fold(token))
    options = [[lexicon.pronounce(word) for word in way] for way in ways]
    # The usual form of every reading comes first, so that the cap never drops a whole reading.
    rounds = itertools.zip_longest(*(itertools.product(*choices) for choices in options))
    combinations = (way for found in itertools.islice(rounds, MAX_PRONUNCIATIONS) for way in found)
    pronunciations = dict.fromkeys(tuple(itertools.chain(*way)) for way in combinations if way)
    guessed = bool(ways) and not all(lexicon.look_up(word) for word in ways[0])
    return PromptWord(token, offset, list(pronunciations)[:MAX_PRONUNCIATIONS], guessed)


def _fold(token: str) -> str:
    """Latin letters, digits and punctuation as ASCII. Other scripts and pictures become spaces."""

    def fold(character: str) -> str:
        kind = unicodedata.category(character)
        if character.isascii() or character in "€£¥°":
            return character
        if kind in ("Mn", "Cf"):
            return ""
        is_latin = re.search("LATIN|FRACTION|APOSTROPHE|MINUS", unicodedata.name(character, ""))
        return anyascii(character) if is_latin or kind == "Nd" or kind[0] == "P" else " "

    return "".join(map(fold, token.replace("´", "'").replace("`", "'")))
