"""A results file with its reviews: what to hear next, and the final table."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sse_py.assess.assessment import Assessment
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of
from sse_py.report.class_results import ClassResults
from sse_py.report.playback import find_audio
from sse_py.report.results_file import spreadsheet_safe
from sse_py.review.store import ReviewStore

log = logging.getLogger(__name__)


class BadScoreError(UserError):
    """The reviewer's mistake, and not the store's."""


class Desk:
    def __init__(self, path: Path) -> None:
        self.results = ClassResults.read(path)
        self.rubric = self.results.rubric
        if not self.rubric.aspects:
            raise UserError(f"No recording of {path} has scores, so its aspects are unknown.")
        self.recordings = {_key(assessment): assessment for assessment in self.results.assessments}
        self.store = ReviewStore(path.with_name(f"{path.stem}.reviews.sqlite"))
        if others := [
            k for k, own in self.store.scores().items() if own and k not in self.recordings
        ]:
            log.warning(
                "%d reviews in %s are of other recordings or prompts; they are kept, and not used",
                len(others),
                self.store.path,
            )

    def most_doubtful_first(self) -> list[str]:
        """Flagged recordings lead, and of those, the ones that may not be readings at all."""

        def doubt(key: str) -> tuple[bool, bool, float]:
            assessment = self.recordings[key]
            score = self.results.main_score(assessment)
            is_unread = any(reason.code == "off_prompt" for reason in assessment.reasons)
            return assessment.status == "review", is_unread, score.std if score else float("inf")

        return sorted(self.recordings, key=doubt, reverse=True)

    def record(self, key: str, scores: Mapping[str, float | None]) -> None:
        scale = self.rubric.scale
        for aspect, score in scores.items():
            if aspect not in self.rubric.aspects:
                raise BadScoreError(f"There is no aspect {aspect!a}.")
            if score is not None and not scale.low <= score <= scale.high:
                raise BadScoreError(f"{scale.complaint(aspect, score)}.")
        self.store.record(key, self.recordings[key].id, scores)

    def export(self, people_only: bool = False) -> bytes:
        """A CSV table of the final scores. Excel needs its byte-order mark to read UTF-8."""
        text = io.StringIO()
        csv.writer(text).writerows(map(spreadsheet_safe, self._rows(people_only)))
        return text.getvalue().encode("utf-8-sig")

    def _rows(self, people_only: bool) -> Iterator[list[Any]]:
        aspects, reviews, uses = self.rubric.aspects, self.store.scores(), Counter[str]()
        sources = [f"{aspect}_by" for aspect in aspects]
        yield ["id", "audio", "speaker", "text", *aspects, *sources, "model_status"]
        for number, (key, assessment) in enumerate(self.recordings.items(), 1):
            modelled = {} if people_only else assessment.scores or {}
            final = {aspect: (score.value, "model") for aspect, score in modelled.items()}
            final |= {aspect: (score, "person") for aspect, score in reviews.get(key, {}).items()}
            scores, givers = zip(*(final.get(a, (None, None)) for a in aspects), strict=True)
            # In a rated table, rows that share an id are one recording.
            name = assessment.id or str(number)
            uses[name] += 1
            name += f" ({uses[name]})" if uses[name] > 1 else ""
            audio = find_audio(assessment, self.results.path) or assessment.audio_path
            described = [name, audio and str(audio), assessment.speaker, assessment.text]
            yield [*described, *scores, *givers, assessment.status]


def _key(assessment: Assessment) -> str:
    """It outlasts scoring again, but not a new take, a new prompt or another scale.

    Stored reviews are found by it, so it is part of their format.
    """
    prompt = assessment.text if assessment.text_source == "prompt" else None
    take = assessment.audio_digest or assessment.audio
    return digest_of([assessment.id, assessment.speaker, take, prompt, assessment.scale])
