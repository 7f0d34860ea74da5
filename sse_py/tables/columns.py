"""Which of a table's columns holds the audio, the prompt, the speaker and the date."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sse_py.core.errors import UserError

USUAL_NAMES = {
    "audio": (
        "audio path", "audio filepath", "audio file", "audio filename", "file path", "path", "file",
        "file name", "wav", "wav file", "sound file", "recording", "clip",
    ),
    "text": (
        "prompt", "prompt text", "sentence", "sentences", "passage", "passage text", "reference",
        "reference text", "expected text", "target", "target text", "script", "transcript",
        "transcription", "phrase", "word", "words",
    ),
    "speaker": (
        "speaker id", "pupil id", "student id", "learner id", "candidate id", "speaker name",
        "pupil", "pupil name", "student", "student name", "learner", "candidate", "reader", "child",
        "full name", "name",
    ),
    "date": ("reading date", "date read", "recording date", "date recorded", "test date"),
}  # fmt: skip
"""Other headers for a column. Of several for the audio or the speaker, the earliest here counts."""
NOT_PROMPTS = ("audio", "id", "speaker", "rater", "date")
TO_TRANSCRIBE = "To have the speech transcribed instead, add an empty 'text' column."

# Three words, or two of which the second is no name.
_SENTENCE = re.compile(r"[A-Za-z]\S*\s+([a-z]|[A-Za-z]\S*\s+[A-Za-z])")


def headers_for(column: str, header: Sequence[str]) -> list[str]:
    """The cells of a lower-case header that may mean `column`, the likeliest first."""
    if column in header:
        return [column]
    return headers_among((column, *USUAL_NAMES[column]), header)


def headers_among(names: Iterable[str], header: Iterable[str]) -> list[str]:
    """In the order of `names`, whatever stands between a header's words."""
    written = {re.sub(r"[\W_]", "", name): name for name in header}
    return [written[key] for name in names if (key := name.replace(" ", "")) in written]


def standard_names(cells: Mapping[str, Sequence[str]], table: str) -> dict[str, str]:
    """Each column's name, given its filled cells. A prompt is never passed over in silence."""
    names = {name: name for name in cells}
    for column in ("audio", "speaker", "date"):
        names |= dict.fromkeys(headers_for(column, list(cells))[:1], column)
    if "text" in cells:
        return names
    named = [name for name in headers_for("text", list(cells)) if cells[name]]
    # A column such as "passage" may only number the texts.
    worded = [name for name in named if re.search("[A-Za-z]", "".join(cells[name]))]
    if len(worded) == 1:
        return names | {worded[0]: "text"}
    others = (name for name in cells if names[name] not in NOT_PROMPTS)
    unused = worded or [name for name in others if _are_sentences(cells[name])] or named
    if unused and not {"phones", "choices"} & set(cells):
        raise UserError(
            f"{table} has no 'text' column, but {' or '.join(map(repr, unused))} may hold its "
            f"prompts. Name the column of prompts 'text'. {TO_TRANSCRIBE}"
        )
    return names


def _are_sentences(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(_SENTENCE.search(cell[:200])) for cell in cells) >= len(cells) > 0
