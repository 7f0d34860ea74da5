"""Score waiting readings in the background. The folder is the queue, so a restart goes on."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager

from sse_py.assess.assessment import Assessment
from sse_py.assess.scorer import Scorer
from sse_py.classroom.reading import Reading
from sse_py.classroom.store import ClassStore
from sse_py.core.cancelling import cancelled_by
from sse_py.core.errors import NotFoundError, RecordingError, StoreError

MAX_TRIES = 3
"""A recording that takes the server down, as by its memory, must not do so for ever."""
RETRY_SECONDS = 5
FAILED = RecordingError("not_scored", "Scoring this recording failed. You can score it again.")

log = logging.getLogger(__name__)


class Backlog:
    def __init__(self, store: ClassStore, scorer: Scorer, workers: int) -> None:
        self._store, self._scorer = store, scorer
        self._pool, self._stopped = ThreadPoolExecutor(workers, "class"), threading.Event()
        self._lock, self._in_hand, self._done = threading.Lock(), set[int](), 0
        self._fault: str | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        self.wake()
        try:
            yield
        finally:
            self._stopped.set()
            self._pool.shutdown(cancel_futures=True)

    def wake(self) -> None:
        """Take up whatever waits."""
        with self._lock:
            new = [key for key in self._store.waiting() if key not in self._in_hand]
            if new and not self._in_hand:
                self._done = 0
            self._in_hand.update(new)
            for key in new:
                self._pool.submit(self._work, key)

    def progress(self) -> dict[str, int | str | None]:
        """`done` counts from when the queue was last empty."""
        with self._lock:
            return {"waiting": len(self._in_hand), "done": self._done, "fault": self._fault}

    def _work(self, key: int) -> None:
        while not self._stopped.is_set():
            try:
                with self._lock:
                    if key not in self._store.waiting():
                        self._in_hand.remove(key)
                        self._done, self._fault = self._done + 1, None
                        return
                self._score(self._store.reading(key))
            except NotFoundError:
                continue
            except StoreError as error:
                self._fault = f"Scoring is held up. {error}"
                self._stopped.wait(RETRY_SECONDS)

    def _score(self, reading: Reading) -> None:
        if self._store.count_try(reading.id) > MAX_TRIES:
            return self._store.keep_assessment(reading, self._failure(reading))
        try:
            self._store.keep_assessment(reading, self._assess(reading))
        except CancelledError:
            self._store.count_try(reading.id, -1)
        except NotFoundError, StoreError:
            raise
        except Exception:
            log.exception("reading %d could not be scored", reading.id)
            self._store.keep_assessment(reading, self._failure(reading))

    def _assess(self, reading: Reading) -> Assessment:
        details = reading.details
        try:
            audio = self._store.audio_of(reading).read_bytes()
        except RecordingError as gone:
            return self._scorer.failure(gone, text=details.passage)
        with cancelled_by(self._stopped):
            return self._scorer.score(audio, details.passage, timed=details.timed)

    def _failure(self, reading: Reading) -> Assessment:
        return self._scorer.failure(FAILED, text=reading.details.passage)
