"""The review desk, over a class."""

from collections.abc import Mapping
from pathlib import Path

from sse_py.assess.assessment import Assessment
from sse_py.classroom.marks import SCORE
from sse_py.classroom.store import ClassStore, key_in
from sse_py.review.queue import Waiting


class ClassDesk:
    def __init__(self, store: ClassStore) -> None:
        self._store, self.rubric, self.name = store, store.rubric, store.folder.path.name

    def queue(self) -> list[Waiting]:
        """Those are flagged that the class's lists show as needing a listen."""
        scored = (row for row in self._store.rows() if "doubt" in row)
        return [
            Waiting(str(row["key"]), row["date"], row["pupil"] or row["name"], is_flagged)
            for row in sorted(scored, key=lambda row: row["doubt"], reverse=True)
            for is_flagged in [row["status"] in ("review", "off_prompt")]
        ]

    def scores(self) -> dict[str, dict[str, float]]:
        given = {
            str(row["key"]): {
                a: own["value"] for a, own in row["scores"].items() if "low" not in own
            }
            for row in self._store.rows()
        }
        return {key: scores for key, scores in given.items() if scores}

    def assessment(self, key: str) -> Assessment:
        return self._store.reading(key_in(key)).marked

    def audio_of(self, key: str) -> Path:
        return self._store.audio_of(self._store.reading(key_in(key)))

    def record(self, key: str, scores: Mapping[str, float | None], given_by: str) -> None:
        changes = {f"{SCORE}{aspect}": score for aspect, score in scores.items()}
        self._store.mark(key_in(key), changes, given_by)
