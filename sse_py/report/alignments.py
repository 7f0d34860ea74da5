"""Alignments as Praat TextGrid and as CTM."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from anyascii import anyascii
from praatio import textgrid

from sse_py.assess.assessment import Assessment, PhoneResult, WordResult
from sse_py.core.files import atomic, digest_of, write_lines
from sse_py.text.prompt import bare, fold
from sse_py.text.spoken import readings

TIERS = ("words", "errors", "phones", "heard")
UNKNOWN_WORD = "unk"
MAX_NAME_BYTES = 225
"""A file's name may have 255, with its digest, its number and its suffix."""


def textgrid_paths(ids: Iterable[str], folder: Path) -> Iterator[Path]:
    return (folder / f"{name}.TextGrid" for name in _safe_names(ids, "."))


def write_textgrid(assessment: Assessment, path: Path) -> None:
    phones = [phone for word in assessment.words for phone in word.phones]
    tiers: list[list[tuple[WordResult | PhoneResult, str | None]]] = [
        [(word, word.text) for word in assessment.words],
        [(word, word.error) for word in assessment.words if word.error != "none"],
        [(phone, phone.phone) for phone in phones],
        [(phone, phone.heard) for phone in phones],
    ]
    grid = textgrid.Textgrid()
    for name, items in zip(TIERS, tiers, strict=True):
        spans = [
            (item.start, item.end, label)
            for item, label in items
            if label and item.start != item.end
        ]
        grid.addTier(textgrid.IntervalTier(name, spans, 0, assessment.duration))
    with atomic(path) as scratch:
        grid.save(str(scratch), "long_textgrid", includeBlankSpaces=True)


def write_ctm(assessments: Iterable[Assessment], path: Path) -> None:
    """A line for each word that was said, in the order and the alphabet of NIST's tools."""
    names = _safe_names((a.id or "-" for a in assessments), "-", ascii_only=True)
    words = sorted(
        (name, word.start, word.end - word.start, _ctm_word(word))
        for name, assessment in zip(names, assessments, strict=True)
        for word in assessment.words
        if word.start is not None and word.end is not None
    )
    write_lines(path, ("{} 1 {:.2f} {:.2f} {}".format(*word) for word in words))


def _ctm_word(word: WordResult) -> str:
    """Letters, hyphens and apostrophes alone, so a number is spelt as it is usually read."""
    if word.error == "inserted" and word.text.startswith("/"):
        return UNKNOWN_WORD
    text = bare(fold(word.text).strip())
    if not re.fullmatch("[A-Za-z'-]+", text):
        text = "-".join(next(iter(readings(text)), [UNKNOWN_WORD]))
    return text.replace(".", "")


def _safe_names(ids: Iterable[str], joint: str, ascii_only: bool = False) -> Iterator[str]:
    """Names that stay in their folder, and that differ even where case is ignored."""
    uses: Counter[str] = Counter()
    for key in ids:
        safe = re.sub(r"[^\w-]", "_", anyascii(key) if ascii_only else key)[:80]
        safe = safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
        name = safe if safe == key else f"{safe}-{digest_of(key)[:6]}"
        while (count := uses[name.lower()]) > 0:
            uses[name.lower()] += 1
            name += f"{joint}{count + 1}"
        uses[name.lower()] = 1
        yield name
