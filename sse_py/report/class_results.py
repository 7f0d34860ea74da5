"""A results file, read back for a report or for review."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from sse_py.assess.assessment import ASSESSMENT_FORMAT, Assessment
from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text
from sse_py.core.rubric import Rubric, Scale, Score

MAKE_ONE = "`sse score --table FILE --out results.jsonl` writes one."


@dataclass(frozen=True)
class ClassResults:
    """The rubric has no aspects where nothing could be scored."""

    path: Path
    assessments: list[Assessment]
    rubric: Rubric

    @classmethod
    def read(cls, path: Path) -> "ClassResults":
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
        rubric = Rubric(aspects=next(iter(aspects.values()), []), scale=Scale(low=low, high=high))
        return cls(path, assessments, rubric)

    def main_score(self, assessment: Assessment) -> Score | None:
        return assessment.scores[self.rubric.main_aspect] if assessment.scores else None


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
        field = ".".join(map(str, fault["loc"]))
        raise UserError(f"{place} is not an assessment: {field}: {fault['msg']}.") from None
