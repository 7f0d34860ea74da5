"""One reading of a class, and what people have marked on it."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sse_py.assess.assessment import Assessment, TimedReading
from sse_py.assess.feedback import unsaid
from sse_py.classroom.marks import (
    HEARD,
    LAST_WORD,
    SCORE,
    TIME,
    WORD,
    Mark,
    Value,
    moved_mark,
    offset_of,
    starts_of,
)
from sse_py.classroom.running_record import (
    MARKS,
    TIMES,
    corrected,
    model_marks,
    over_either_time,
    with_time,
)
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of
from sse_py.core.rubric import Rubric
from sse_py.report.habits import habits_cell, habits_with_words
from sse_py.report.rows import figures
from sse_py.review.queue import check_scores, doubt_of
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import PromptWord, parse_prompt


@dataclass(frozen=True)
class Details:
    """What the teacher says of a recording."""

    pupil: str | None
    date: datetime.date
    passage: str
    timed: float | None

    def has_task_of(self, other: Details) -> bool:
        return (self.passage, self.timed) == (other.passage, other.timed)


@dataclass(frozen=True)
class Reading:
    """`stored_marks` are the latest for its present passage, at their original offsets."""

    id: int
    name: str
    audio: str
    details: Details
    assessment_json: str | None = None
    stored_marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def passage_key(self) -> str:
        return digest_of(self.details.passage)

    @cached_property
    def assessment(self) -> Assessment | None:
        """None while it waits."""
        stored = self.assessment_json
        return Assessment.model_validate_json(stored) if stored else None

    @cached_property
    def modelled(self) -> Assessment:
        """With the passage's words where the model marked none, and with all that she marked."""
        if not self.assessment:
            raise UserError("This reading is not scored yet. Try again in a moment.")
        update = {"id": self.name, "speaker": self.details.pupil, "date": str(self.details.date)}
        words = self.assessment.words
        if not any(word.in_prompt for word in words):
            words = [unsaid(word, "not_reached") for word in self._prompt if not word.optional]
        offsets = {offset_of(item, mark.value) for item, mark in self.stored_marks.items()}
        if absent := offsets - {None} - starts_of(words).keys():
            # A word that may be left out, such as a title's, is absent unless the model heard it.
            words = list(words)
            for word in (own for own in self._prompt if absent & starts_of([own]).keys()):
                later = (n for n, own in enumerate(words) if (own.offset or 0) > word.offset)
                words.insert(next(later, len(words)), unsaid(word))
        return self.assessment.model_copy(update={**update, "words": words})

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """A word that was marked in two parts, and is now one, is wrong if either part was."""
        stored = sorted(self.stored_marks.items(), key=lambda pair: pair[1].value != "correct")
        found = {}
        for item, mark in stored:
            if placed := self._placed(item, mark.value):
                found[placed[0]] = mark._replace(value=placed[1])
        return found

    def parts_of(self, item: str) -> list[str]:
        """The other stored items that count as this one."""
        stored = self.stored_marks.items()
        placed = ((own, self._placed(own, mark.value)) for own, mark in stored if own != item)
        return [own for own, now in placed if now and now[0] == item]

    def _placed(self, item: str, value: Value) -> tuple[str, Value] | None:
        if not self.assessment or offset_of(item, value) is None:
            return item, value
        return moved_mark(item, value, self._starts)

    @cached_property
    def _starts(self) -> dict[int, int]:
        return starts_of(self.modelled.words)

    @cached_property
    def _prompt(self) -> list[PromptWord]:
        return parse_prompt(self.details.passage, Lexicon()).words

    @cached_property
    def marked(self) -> Assessment:
        time = self.marks.get(TIME)
        return with_time(self._corrected, self.either_time, time and time.value)

    @cached_property
    def either_time(self) -> dict[str, TimedReading]:
        return over_either_time(self._corrected, self.details.timed) if self.assessment else {}

    @cached_property
    def _corrected(self) -> Assessment:
        words = {int(offset): mark for offset, mark in self._marks_of(WORD).items()}
        last = self.marks.get(LAST_WORD)
        return corrected(self.modelled, self.details.timed, words, last and last.value)

    @property
    def scores_by_person(self) -> dict[str, float]:
        return self._marks_of(SCORE)

    def check(self, changes: Mapping[str, Value], rubric: Rubric) -> None:
        offsets = model_marks(self.modelled, self.details.timed)
        allowed: dict[str, Any] = {f"{WORD}{offset}": MARKS for offset in offsets}
        allowed |= {LAST_WORD: offsets, HEARD: [1], TIME: TIMES}
        for item, value in changes.items():
            if item.startswith(SCORE) and not isinstance(value, str):
                check_scores({item.removeprefix(SCORE): value}, rubric)
            elif item not in allowed or (value is not None and value not in allowed[item]):
                raise UserError(f"This reading can have no mark {value!a} for {item!a}.")

    def summary(self, rubric: Rubric) -> dict[str, Any]:
        """All that a list needs of its assessment and its marks."""
        marked, by_person = self.marked, self.scores_by_person
        is_reviewed = rubric.main_aspect in by_person or HEARD in self.marks
        read = [word for word in marked.words if word.in_prompt and word.error != "not_reached"]
        errors = Counter("late" if word.late else word.error for word in read)
        counts = {mark: errors[MARKS.get(mark, mark)] for mark in [*MARKS, "late"]}
        return {
            **figures(marked, by_person),
            "status": "reviewed" if is_reviewed else marked.status,
            "is_heard": HEARD in self.marks,
            "doubt": doubt_of(self.modelled, rubric),
            "reading": marked.reading and marked.reading.model_dump(),
            "counts": counts if marked.reading else {},
            "changed_words": len(self._marks_of(WORD)),
            "marked_by": sorted({mark.given_by for mark in self.marks.values()}),
            "habits": habits_cell(habits_with_words(marked)),
        }

    def _marks_of(self, kind: str) -> dict[str, Any]:
        own = (pair for pair in self.marks.items() if pair[0].startswith(kind))
        return {item.removeprefix(kind): mark.value for item, mark in own}
