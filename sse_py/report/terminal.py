"""An assessment for the terminal. Marks say everything that colour says."""

import re
import shutil
import textwrap
from collections.abc import Iterable

from sse_py.assess.assessment import Assessment, WordResult
from sse_py.assess.habits import HabitWithWords
from sse_py.report.advice import (
    delivery_summary,
    has_other_sounds,
    label_of,
    pace_of,
    remarks,
    spelt_parts,
)
from sse_py.report.habits import habit_line, habits_with_words
from sse_py.text.syllables import STRESS_MARKS

MARKS = {
    "none": "{}",
    "mispronounced": "*{}*",
    "self_corrected": "~{}",
    "omitted": "[{}]",
    "told": "{{{}}}",
    "inserted": "+{}",
    "repeated": "({})",
}
MAX_SOUNDS_SHOWN = 40
RED, RESET = "\x1b[1;31m", "\x1b[0m"


def render(assessment: Assessment, colour: bool = False) -> str:
    lines = [f"{assessment.id or 'recording'}: {assessment.status.replace('_', ' ')}"]
    lines += [f"  {reason.message}" for reason in assessment.reasons]
    if assessment.choices:
        lines += ["", *(f"  {c.probability:4.0%}  {c.text}" for c in assessment.choices)]
    if assessment.scores:
        lines += ["", *_scores(assessment), "", *_reading(assessment)]
    if assessment.habits:
        lines += ["", *_habits(habits_with_words(assessment))]
    text = "\n".join(map(printable, lines))
    return re.sub(r"\*\S+\*", lambda word: RED + word[0] + RESET, text) if colour else text


def render_habits(speaker: str, habits: Iterable[HabitWithWords]) -> str:
    return "\n".join(map(printable, [f"{speaker}:", *_habits(habits)]))


def printable(text: str) -> str:
    """Control characters in a prompt or a file's name must not reach the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _scores(assessment: Assessment) -> list[str]:
    scores = assessment.scores or {}
    width = max(map(len, scores))
    lines = [
        f"  {name:<{width}}  {score.value:4.1f} / {assessment.scale[1]:g}"
        f"   (90%: {score.low:.1f} to {score.high:.1f})"
        for name, score in scores.items()
    ]
    return lines + [
        f"  {line}" for line in (pace_of(assessment), delivery_summary(assessment)) if line
    ]


def _reading(assessment: Assessment) -> list[str]:
    reached = [word for word in assessment.words if word.error != "not_reached"]
    marked = " ".join(MARKS[word.error].format(_label(word)) for word in reached)
    if left := len(assessment.words) - len(reached):
        marked += f" | {left} not reached"
    lines = [f"  {line}" for line in textwrap.wrap(marked, shutil.get_terminal_size().columns - 4)]
    used = {word.error for word in reached} - {"none"}
    if used:
        lines.append("  key: " + "  ".join(m.format(e) for e, m in MARKS.items() if e in used))
    noted = [
        w for w in assessment.words if w.error == "mispronounced" or (w.in_prompt and remarks(w))
    ]
    width = max((len(_spelt(word)) for word in noted), default=0)
    details = [
        f"  {_spelt(word):<{width}}  {word.accuracy:4.1f}  "
        + "; ".join([*_sounds(word), *remarks(word)])
        for word in noted
    ]
    return [*lines, "", *details] if details else lines


def _habits(habits: Iterable[HabitWithWords]) -> list[str]:
    return [f"  habit: {habit_line(habit)}" for habit in habits]


def _spelt(word: WordResult) -> str:
    return "".join(f"<{text}>" if is_wrong else text for text, is_wrong in spelt_parts(word))


def _sounds(word: WordResult) -> list[str]:
    if word.error != "mispronounced":
        return []
    marks = {s.start: s.ipa[0] for s in word.syllables if s.ipa[0] in STRESS_MARKS.values()}
    expected = [marks.get(phone.start, "") + (phone.ipa or "-") for phone in word.phones]
    heard = " ".join(phone.heard_ipa or "-" for phone in word.phones)
    return [f"expected /{' '.join(expected)}/" + f"  heard /{heard}/" * has_other_sounds(word)]


def _label(word: WordResult) -> str:
    is_long = word.error == "inserted" and len(word.text) > MAX_SOUNDS_SHOWN
    return f"{word.text[:MAX_SOUNDS_SHOWN]}…/" if is_long else label_of(word)
