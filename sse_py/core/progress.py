"""Progress as log lines, which read well both in a terminal and in a log file."""

import logging
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")
SECONDS_BETWEEN_LINES = 10

log = logging.getLogger(__name__)


class Progress:
    def __init__(self, what: str, total: int) -> None:
        self._what, self._total = what, total
        self._started = self._reported = time.monotonic()

    def update(self, done: int) -> None:
        now = time.monotonic()
        if 0 < done < self._total and now - self._reported >= SECONDS_BETWEEN_LINES:
            self._reported = now
            left = (now - self._started) * (self._total - done) / done
            log.info("%s: %d of %d, about %.0f s left", self._what, done, self._total, left)


def track(items: Collection[T], what: str) -> Iterator[T]:
    progress = Progress(what, len(items))
    for done, item in enumerate(items):
        progress.update(done)
        yield item
