"""Alignments as Praat TextGrid and as CTM."""

import re
from collections.abc import Iterator
from pathlib import Path

from praatio import textgrid

from sse_py.assess.assessment import Assessment, PhoneResult, WordResult
from sse_py.core.files import digest_of


def file_name(key: str) -> str:
    """A name that stays in its folder, and that differs for different ids."""
    safe = re.sub(r"[^\w-]", "_", key)[:80]
    return safe if safe == key else f"{safe}-{digest_of(key)[:6]}"


def write_textgrid(assessment: Assessment, path: Path) -> None:
    phones = [phone for word in assessment.words for phone in word.phones]
    tiers: dict[str, list[tuple[WordResult | PhoneResult, str | None]]] = {
        "words": [(word, word.text) for word in assessment.words],
        "errors": [(word, word.error) for word in assessment.words if word.error != "none"],
        "phones": [(phone, phone.phone) for phone in phones],
        "heard": [(phone, phone.heard) for phone in phones],
    }
    grid = textgrid.Textgrid()
    for name, items in tiers.items():
        spans = [
            (item.start, item.end, label)
            for item, label in items
            if label and item.start != item.end
        ]
        grid.addTier(textgrid.IntervalTier(name, spans, 0, assessment.duration))
    path.parent.mkdir(parents=True, exist_ok=True)
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def ctm_lines(assessment: Assessment) -> Iterator[str]:
    """A line for each word that was said. Spaces part the fields, so none may stay inside one."""
    for word in assessment.words:
        if word.start is not None and word.end is not None:
            key, text = ("_".join(field.split()) for field in (assessment.id or "-", word.text))
            yield f"{key} 1 {word.start:.2f} {word.end - word.start:.2f} {text}\n"
