"""Every refusal has the `status` and `reasons` of an assessment that failed."""

import logging
from collections.abc import Mapping
from typing import Literal

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sse_py.assess.assessment import Reason
from sse_py.core.errors import INTERNAL_ERROR, NotFoundError, RecordingError, StoreError, UserError

TOO_BIG = ("too_large", "too_long", "prompt_too_long")

log = logging.getLogger(__name__)


class Refusal(BaseModel):
    status: Literal["error"] = "error"
    reasons: list[Reason]


class RefusedError(HTTPException):
    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, message, headers)
        self.code = code


def response_to(error: HTTPException) -> JSONResponse:
    code = getattr(error, "code", "not_found" if error.status_code == 404 else "bad_request")
    refusal = Refusal(reasons=[Reason(code=code, message=error.detail)])
    return JSONResponse(refusal.model_dump(), error.status_code, error.headers)


def status_of(code: str) -> int:
    """For the fault of a recording or a prompt."""
    return 413 if code in TOO_BIG else 422


def _refusal_of(error: UserError) -> RefusedError:
    match error:
        case RecordingError():
            return RefusedError(status_of(error.code), error.code, str(error))
        case NotFoundError():
            return RefusedError(404, "not_found", str(error))
        case StoreError():
            return RefusedError(500, "not_saved", str(error))
    return RefusedError(422, "bad_request", str(error))


def handle_refusals(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_request: Request, error: HTTPException) -> JSONResponse:
        # The form's parser has no status of its own for this limit.
        if error.status_code == 400 and "exceeded maximum size" in error.detail:
            error = RefusedError(413, "too_large", "A field of the form is over the limit of 1 MB.")
        return response_to(error)

    @app.exception_handler(UserError)
    async def mendable(_request: Request, error: UserError) -> JSONResponse:
        return response_to(_refusal_of(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(_request: Request, error: RequestValidationError) -> JSONResponse:
        # The default answer would repeat the input, which may be a whole file.
        faults = (f"{fault['loc'][-1]!a}: {fault['msg']}." for fault in error.errors())
        return response_to(RefusedError(422, "bad_request", " ".join(faults)))


class InternalErrors:
    """Answers for an unforeseen exception.

    The application's own handler for those lies outside all middleware, so an allowed site could
    not read its answer.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_answered = False

        async def send_noted(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        try:
            await self._app(scope, receive, send_noted)
        except Exception:
            if has_answered or scope["type"] != "http":
                raise
            log.exception("a request failed")
            fault = RefusedError(
                500, INTERNAL_ERROR, "The server failed at this. Its log says why."
            )
            await response_to(fault)(scope, receive, send)
