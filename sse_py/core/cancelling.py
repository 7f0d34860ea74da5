"""Long work that can be called off from another thread."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar

_CALLED_OFF: ContextVar[threading.Event | None] = ContextVar("called_off", default=None)


@contextmanager
def cancelled_by(event: threading.Event) -> Iterator[None]:
    token = _CALLED_OFF.set(event)
    try:
        yield
    finally:
        _CALLED_OFF.reset(token)


def checkpoint() -> None:
    """Raises `CancelledError` if the work that this is a part of has been called off."""
    if (event := _CALLED_OFF.get()) and event.is_set():
        raise CancelledError
