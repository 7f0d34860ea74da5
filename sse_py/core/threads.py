"""Recordings, and their segments, are worked on side by side, one thread each.

That is faster than threads inside one product, and it does not collapse on a busy machine.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from sse_py.core.cancelling import cancelled_by

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_WORKERS = 8
AHEAD = 8
"""Results that may wait for each worker, so that one long recording idles no other."""

_LOCK, _LIMIT, _USERS = threading.Lock(), ExitStack(), set[object]()


def worker_count() -> int:
    """The cores that this process may use, within a container's quota."""
    from joblib import cpu_count

    return min(int(cpu_count()), MAX_WORKERS)


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], most: int = MAX_WORKERS
) -> Iterator[Result]:
    """The results in order. If the caller stops early, the work in hand is called off."""
    workers, stopped = min(worker_count(), most), threading.Event()
    pending: deque[Future[Result]] = deque()

    def run(item: Item) -> Result:
        with cancelled_by(stopped):
            return work(item)

    pool = ThreadPoolExecutor(workers)
    try:
        for item in items:
            pending.append(pool.submit(run, item))
            while pending and (pending[0].done() or len(pending) > AHEAD * workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last thread to leave lifts it."""
    with _LOCK:
        if not _USERS:
            _LIMIT.enter_context(_controller().limit(limits=1, user_api="blas"))
        _USERS.add(user := object())
    try:
        yield
    finally:
        with _LOCK:
            _USERS.remove(user)
            if not _USERS:
                _LIMIT.close()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
