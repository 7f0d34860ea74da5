"""A results file with its reviews: what to hear next, and the final table."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sse_py.assess.assessment import Assessment
from sse_py.core.errors import NotFoundError, RecordingError
from sse_py.report.audio_finder import AudioFinder
from sse_py.report.class_results import ClassResults
from sse_py.report.results_file import reading_columns, spreadsheet_of
from sse_py.report.shown import shown_id
from sse_py.review.queue import Waiting, check_scores, doubt_of, is_flagged
from sse_py.review.reviews import Reviews, key_of
from sse_py.tables.table import TIMED_COLUMNS

REVIEWS_SUFFIX = ".reviews.sqlite"

log = logging.getLogger(__name__)


class Desk:
    def __init__(self, path: Path) -> None:
        self.results, self.name = ClassResults.read(path), path.name
        self.rubric, self.audio = self.results.rubric, AudioFinder(path)
        self._keys = list(map(key_of, self.results.assessments))
        self.recordings = dict(zip(self._keys, self.results.assessments, strict=True))
        self.store = Reviews(path.with_name(f"{path.stem}{REVIEWS_SUFFIX}"), self.recordings)
        if unused := self.store.unused():
            log.warning(
                "%d reviews in %s fit no recording as it is now; they are kept, and not used",
                len(unused),
                self.store.path,
            )

    def reviewed_results(self) -> ClassResults:
        stored = self.store.scores()
        reviews = {place: stored[key] for place, key in enumerate(self._keys) if stored.get(key)}
        return replace(self.results, reviews=reviews, unused_reviews=self.describe_unused())

    def describe_unused(self) -> list[str]:
        """With their scores, so that one that still holds can be given again."""
        return [
            f"{shown_id(id) or 'A recording'}: " + ", ".join(f"{a} {s:g}" for a, s in own.items())
            for id, own in self.store.unused()
        ]

    def describe_reviews(self) -> str:
        path, count = self.store.path, len(self.reviewed_results().reviews)
        if count:
            return f"used the reviews of {count} of {len(self._keys)} recordings, from {path}"
        others = sorted(p.name for p in path.parent.glob(f"*{REVIEWS_SUFFIX}") if p != path)
        advice = f" To use those in {' or '.join(others)}, copy it to that name." * bool(others)
        return f"found no reviews in {path}, so no score is a person's.{advice}"

    def most_doubtful_first(self) -> list[str]:
        recordings = self.recordings
        return sorted(recordings, key=lambda k: doubt_of(recordings[k], self.rubric), reverse=True)

    def queue(self) -> list[Waiting]:
        ordered = ((key, self.recordings[key]) for key in self.most_doubtful_first())
        return [
            Waiting(key, shown_id(own.id), own.speaker, is_flagged(own)) for key, own in ordered
        ]

    def scores(self) -> dict[str, dict[str, float]]:
        return self.store.scores()

    def assessment(self, key: str) -> Assessment:
        if key not in self.recordings:
            raise NotFoundError("The results file has no such recording.")
        return self.recordings[key]

    def audio_of(self, key: str) -> Path:
        return self.audio.find(self.assessment(key))

    def record(self, key: str, scores: Mapping[str, float | None], given_by: str = "") -> None:
        """A results file's reviews do not say whose they are."""
        self.assessment(key)
        check_scores(scores, self.rubric)
        self.store.record(key, scores)

    def export(self, people_only: bool = False) -> bytes:
        """A table of the final scores."""
        return spreadsheet_of(self._rows(people_only))

    def _rows(self, people_only: bool) -> Iterator[list[Any]]:
        results, aspects, uses = self.reviewed_results(), self.rubric.aspects, Counter[str]()
        sources = [f"{aspect}_by" for aspect in aspects]
        is_timed = not people_only and any(own.reading for own in results.assessments)
        is_dated = any(own.date for own in results.assessments)
        more = [*TIMED_COLUMNS] * is_timed + ["date"] * is_dated
        yield ["id", "audio", "speaker", "text", *aspects, *sources, "model_status", *more]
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
            figures = assessment.model_dump(include=set(more)) | dict(
                reading_columns(assessment.reading)
            )
            yield [*described, *scores, *givers, assessment.status, *map(figures.get, more)]

    def _path_of(self, assessment: Assessment) -> str | None:
        """Blank where another take stands in its place, which the scores are not for."""
        try:
            return str(self.audio.find(assessment))
        except RecordingError as error:
            log.warning("%a: %s", assessment.id, error)
            return assessment.audio_path if error.code == "missing_audio" else None
