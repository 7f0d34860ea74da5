"""A results file with its reviews: what to hear next, and the final table."""

import csv
import io
import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sse_py.assess import reasons
from sse_py.assess.assessment import Assessment
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import digest_of
from sse_py.report.audio_finder import AudioFinder
from sse_py.report.class_results import ClassResults
from sse_py.report.results_file import reading_columns, spreadsheet_safe
from sse_py.review.store import ReviewStore
from sse_py.tables.table import TIMED_COLUMNS

REVIEWS_SUFFIX = ".reviews.sqlite"

log = logging.getLogger(__name__)


class BadScoreError(UserError):
    """The reviewer's mistake, and not the store's."""


class Desk:
    def __init__(self, path: Path) -> None:
        self.results = ClassResults.read(path)
        self.rubric, self.audio = self.results.rubric, AudioFinder(path)
        self._keys = list(map(_key, self.results.assessments))
        self.recordings = dict(zip(self._keys, self.results.assessments, strict=True))
        self.store = ReviewStore(path.with_name(f"{path.stem}{REVIEWS_SUFFIX}"))
        if others := [
            k for k, own in self.store.scores().items() if own and k not in self.recordings
        ]:
            log.warning(
                "%d reviews in %s are of other recordings or prompts; they are kept, and not used",
                len(others),
                self.store.path,
            )

    def reviewed_results(self) -> ClassResults:
        stored = self.store.scores()
        reviews = {place: stored[key] for place, key in enumerate(self._keys) if stored.get(key)}
        return replace(self.results, reviews=reviews)

    def describe_reviews(self) -> str:
        path, count = self.store.path, len(self.reviewed_results().reviews)
        if count:
            return f"used the reviews of {count} of {len(self._keys)} recordings, from {path}"
        others = sorted(p.name for p in path.parent.glob(f"*{REVIEWS_SUFFIX}") if p != path)
        advice = f" To use those in {' or '.join(others)}, copy it to that name." * bool(others)
        return f"found no reviews in {path}, so no score is a person's.{advice}"

    def most_doubtful_first(self) -> list[str]:
        """Flagged recordings lead, and of those, the ones that may not be readings at all."""

        def doubt(key: str) -> tuple[bool, bool, float]:
            assessment = self.recordings[key]
            score = self.results.main_score(assessment)
            is_unread = assessment.has_reason(
                reasons.OFF_PROMPT, reasons.WEAK_MATCH, reasons.OTHER_VOICE
            )
            return is_flagged(assessment), is_unread, score.std if score else float("inf")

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
        results, aspects, uses = self.reviewed_results(), self.rubric.aspects, Counter[str]()
        sources = [f"{aspect}_by" for aspect in aspects]
        is_timed = not people_only and any(own.reading for own in results.assessments)
        timed = TIMED_COLUMNS if is_timed else ()
        yield ["id", "audio", "speaker", "text", *aspects, *sources, "model_status", *timed]
        for place in dict(zip(self._keys, itertools.count(), strict=False)).values():
            assessment, by_person = results.assessments[place], results.by_person(place)
            final = by_person if people_only else results.final_scores(place)
            scores = [final.get(aspect) for aspect in aspects]
            givers = ["person" if a in by_person else "model" * (a in final) for a in aspects]
            # In a rated table, rows that share an id are one recording.
            name = assessment.id or str(place + 1)
            uses[name] += 1
            name += f" ({uses[name]})" if uses[name] > 1 else ""
            described = [name, self._path_of(assessment), assessment.speaker, assessment.text]
            figures = assessment.model_dump(include=set(timed)) | dict(
                reading_columns(assessment.reading)
            )
            yield [*described, *scores, *givers, assessment.status, *map(figures.get, timed)]

    def _path_of(self, assessment: Assessment) -> str | None:
        """Blank where another take stands in its place, which the scores are not for."""
        try:
            return str(self.audio.find(assessment))
        except RecordingError as error:
            log.warning("%a: %s", assessment.id, error)
            return assessment.audio_path if error.code == "missing_audio" else None


def is_flagged(assessment: Assessment) -> bool:
    """A recording that is off the prompt gets the lowest score, so a person should confirm it."""
    return assessment.status in ("review", "off_prompt")


def _key(assessment: Assessment) -> str:
    """It outlasts scoring again, but not a new take, a new prompt or another scale.

    Stored reviews are found by it, so it is part of their format.
    """
    prompt = assessment.text if assessment.text_source == "prompt" else None
    take = assessment.audio_digest or assessment.audio
    return digest_of([assessment.id, assessment.speaker, take, prompt, assessment.scale])
