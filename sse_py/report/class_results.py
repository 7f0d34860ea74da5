"""A results file, read back for a report or for review."""

import io
import json
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from sse_py.assess.assessment import ASSESSMENT_FORMAT, Assessment
from sse_py.assess.reasons import OFF_PROMPT
from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text
from sse_py.core.rubric import Rubric, Scale

MAKE_ONE = "`sse score --table FILE --out results.jsonl` writes one."


@dataclass(frozen=True)
class ClassResults:
    """`reviews` holds people's scores, by an assessment's position."""

    path: Path
    assessments: list[Assessment]
    rubric: Rubric
    reviews: dict[int, dict[str, float]] = field(default_factory=dict)
    unused_reviews: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> ClassResults:
        if path.suffix.lower() == ".csv":
            raise UserError(f"{path} is a summary, and this needs a .jsonl file. {MAKE_ONE}")
        lines = enumerate(io.StringIO(read_user_text(path), newline=None), 1)
        assessments = [_parse(line, f"Line {n} of {path}") for n, line in lines if line.strip()]
        if not assessments:
            raise UserError(f"{path} holds no assessments. {MAKE_ONE}")
        aspects = {frozenset(a.scores): list(a.scores) for a in assessments if a.scores}
        (low, high), *other_scales = {assessment.scale for assessment in assessments}
        if other_scales or len(aspects) > 1:
            raise UserError(f"{path} mixes the results of models with different rubrics. Split it.")
        names = next(iter(aspects.values()), ["total"])
        for assessment in assessments:
            # Format 1 may hold zeros for a reading that the model could not judge.
            if assessment.status == "review" and assessment.has_reason(OFF_PROMPT):
                assessment.scores = assessment.words_correct_per_minute = None
                assessment.completeness = None
        return cls(path, assessments, Rubric(aspects=names, scale=Scale(low=low, high=high)))

    def final_scores(self, position: int) -> dict[str, float]:
        """A person's where there is one, and else the model's."""
        modelled = self.assessments[position].scores or {}
        return {name: score.value for name, score in modelled.items()} | self.by_person(position)

    def by_person(self, position: int) -> dict[str, float]:
        return self.reviews.get(position, {})

    def status(self, position: int) -> str:
        """`reviewed` once a person has given the main score."""
        is_reviewed = self.rubric.main_aspect in self.by_person(position)
        return "reviewed" if is_reviewed else self.assessments[position].status


def _parse(line: str, place: str) -> Assessment:
    try:
        fields = json.loads(line)
    except ValueError:
        raise UserError(
            f"{place} is not whole JSON. Each line must hold one assessment, so remove a last "
            "line that was cut short."
        ) from None
    if not isinstance(fields, dict) or "responses" in fields:
        raise UserError(f"{place} is not the assessment of a recording. {MAKE_ONE}")
    if isinstance(fields.get("format"), int) and fields["format"] > ASSESSMENT_FORMAT:
        raise UserError(f"{place} was written by a newer release. Upgrade this package.")
    try:
        return Assessment.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        raise UserError(f"{place} is not an assessment: {name}: {fault['msg']}.") from None
