"""Bounds on what requests may cost, applied before a body is read."""

import asyncio
import time
from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sse_py.audio.decode import MAX_BYTES
from sse_py.server.refusals import RefusedError, response_to

FORM_OVERHEAD_BYTES = 1_100_000
MAX_OTHER_BYTES = 100_000
RETRY_SECONDS = 2
GRACE_SECONDS, MIN_BYTES_A_SECOND = 30.0, 10_000
"""An upload that falls behind this pace is dropped, or it could hold its place for ever."""


class Limits:
    """`queues` names the queue of each path that takes uploads.

    Each has `places` for those that are being received, waiting or being scored.
    """

    def __init__(self, app: ASGIApp, queues: Mapping[str, str], places: int) -> None:
        self._app, self._queues = app, queues
        self._free = dict.fromkeys(queues.values(), places)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        queue = self._queues.get(scope["path"])
        limit = MAX_BYTES + FORM_OVERHEAD_BYTES if queue else MAX_OTHER_BYTES
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await response_to(_too_large(limit))(scope, receive, send)
        if not queue:
            return await self._app(scope, _Body(receive, limit), send)
        if not self._free[queue]:
            wait = {"Retry-After": str(RETRY_SECONDS)}
            busy = RefusedError(503, "busy", "The server is busy. Try again in a moment.", wait)
            return await response_to(busy)(scope, receive, send)
        self._free[queue] -= 1
        try:
            await self._app(scope, _Body(receive, limit), send)
        finally:
            self._free[queue] += 1


class _Body:
    """Counts a body as it comes, since a chunked one declares no length."""

    def __init__(self, receive: Receive, limit: int) -> None:
        self._receive, self._limit = receive, limit
        self._started, self._size, self._is_whole = time.monotonic(), 0, False

    async def __call__(self) -> Message:
        if self._is_whole:
            return await self._receive()
        ahead = self._size / MIN_BYTES_A_SECOND - (time.monotonic() - self._started)
        try:
            message = await asyncio.wait_for(self._receive(), GRACE_SECONDS + min(ahead, 0))
        except TimeoutError:
            raise RefusedError(
                408, "too_slow", "The upload stalled.", {"Connection": "close"}
            ) from None
        self._size += len(message.get("body", b""))
        self._is_whole = not message.get("more_body")
        if self._size > self._limit:
            raise _too_large(self._limit)
        return message


def _too_large(limit: int) -> RefusedError:
    size = f"{min(limit, MAX_BYTES) / 1e6:g} MB"
    return RefusedError(413, "too_large", f"The upload is over the limit of {size}.")
