"""Which stored score is of which recording, once results have been scored again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from sse_py.assess.assessment import Assessment
from sse_py.core.errors import StoreError
from sse_py.core.files import digest_of
from sse_py.review.store import Entry, ReviewStore

Scores = dict[str, dict[str, float]]
"""By recording, then by aspect."""


class Reviews:
    """A score follows its take, so it outlasts a mended name or a renamed file."""

    def __init__(self, path: Path, recordings: Mapping[str, Assessment]) -> None:
        self.path, self._store, self._recordings = path, ReviewStore(path), recordings
        self._takes = {key: _take_of(own) for key, own in recordings.items()}
        self._with_take = defaultdict(list)
        for key, take in self._takes.items():
            if take:
                self._with_take[take].append(key)
        earlier = [e for e in self._store.entries() if not e.take and self._takes.get(e.recording)]
        if earlier:
            # Reviews that can only be read still serve a report.
            with suppress(StoreError):
                self._store.add_takes([e._replace(take=self._takes[e.recording]) for e in earlier])

    def create(self) -> None:
        self._store.create()

    def record(self, key: str, scores: Mapping[str, float | None]) -> None:
        id, take = self._recordings[key].id, self._takes[key]
        self._store.record([Entry(key, id, *scored, take) for scored in scores.items()])

    def scores(self) -> Scores:
        entries = self._store.entries()
        return _latest((key, entry) for entry in entries if (key := self._owner(entry)))

    def unused(self) -> list[tuple[str | None, dict[str, float]]]:
        """The id and scores of each review that fits none of the recordings."""
        left = [entry for entry in self._store.entries() if not self._owner(entry)]
        ids = {entry.recording: entry.id for entry in left}
        latest = _latest((entry.recording, entry) for entry in left)
        return [(ids[key], scores) for key, scores in latest.items() if scores]

    def _owner(self, entry: Entry) -> str | None:
        if entry.recording in self._recordings:
            return entry.recording
        keys = self._with_take.get(entry.take or "", [])
        if len(keys) > 1:
            keys = [key for key in keys if self._recordings[key].id == entry.id]
        return keys[0] if len(keys) == 1 else None


def key_of(assessment: Assessment) -> str:
    """Stored reviews are found by it, so it is part of their format."""
    audio, prompt = assessment.audio_digest or assessment.audio, _prompt_of(assessment)
    return digest_of([assessment.id, assessment.speaker, audio, prompt, assessment.scale])


def _take_of(assessment: Assessment) -> str | None:
    """What a person judges, whoever's it is. It is stored too."""
    audio = assessment.audio_digest
    return audio and digest_of([audio, _prompt_of(assessment), assessment.scale])


def _prompt_of(assessment: Assessment) -> str | None:
    return assessment.text if assessment.text_source == "prompt" else None


def _latest(entries: Iterable[tuple[str, Entry]]) -> Scores:
    found: Scores = {}
    for key, entry in entries:
        own = found.setdefault(key, {})
        if entry.score is None:
            own.pop(entry.aspect, None)
        else:
            own[entry.aspect] = entry.score
    return found
