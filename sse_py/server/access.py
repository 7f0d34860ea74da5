"""Who may call the server.

No other web site may, unless it is allowed the public API. Beyond loopback a caller needs the
token, and the class needs its own token everywhere.
"""

import ipaddress
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sse_py.core.errors import UserError
from sse_py.server.refusals import RefusedError, response_to

API_PREFIX = "/v1/"
"""All that holds data or does work lies under it. The pages themselves hold none."""
CLASS_PREFIX = "/v1/class"
SCORE_PATH, HEALTH_PATH = "/v1/score", "/health"
PUBLIC_PATHS = (SCORE_PATH, HEALTH_PATH)
DOCS_PATH = "/docs"
USUAL_PORTS = {"http": 80, "https": 443}
POLICY = (
    "default-src 'self'{inline}; img-src 'self' data:; media-src blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def origin_of(address: str) -> str:
    """As a browser would send it."""
    try:
        parts = urlsplit(address.strip().lower())
        port = "" if parts.port in (None, USUAL_PORTS.get(parts.scheme)) else f":{parts.port}"
    except ValueError:
        parts, port = urlsplit(""), ""
    host = parts.hostname or ""
    if not (parts.scheme and host) or "*" in host or parts.path.strip("/") or parts.query:
        raise UserError(
            f"{address!a} is no origin. Name one site, without a path, as in "
            "--allow-origin https://app.example.org."
        )
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    class_token: str | None = None
    origins: Collection[str] = ()
    """The other sites whose pages may call the public paths."""


class AccessControl:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        # Outside the guard, so that an allowed page can read a refusal too.
        self._shared = CORSMiddleware(
            self._guarded,
            allow_origins=list(access.origins),
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
            allow_private_network=True,
            expose_headers=["Retry-After"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        handle = (
            self._shared if self._is_shared(scope["path"], Headers(scope=scope)) else self._guarded
        )
        await handle(scope, receive, send)

    def _is_shared(self, path: str, headers: Headers) -> bool:
        return path in PUBLIC_PATHS and headers.get("origin") in self._access.origins

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Swagger UI starts from a script in its page.
        policy = POLICY.format(inline=" 'unsafe-inline'" * (scope["path"] == DOCS_PATH))

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update({**HEADERS, "Content-Security-Policy": policy})
            await send(message)

        try:
            self._check(scope["path"], Headers(scope=scope))
        except RefusedError as error:
            return await response_to(error)(scope, receive, send_guarded)
        await self._app(scope, receive, send_guarded)

    def _check(self, path: str, headers: Headers) -> None:
        # Another site can point its own name at 127.0.0.1, and would then count as this one.
        if not self._access.token and not is_loopback(_host_name(headers.get("host", ""))):
            raise RefusedError(
                403, "wrong_host", "Call it as localhost or 127.0.0.1, or start it with SSE_TOKEN."
            )
        if not path.startswith(API_PREFIX):
            return
        if _is_from_another_site(headers) and not self._is_shared(path, headers):
            raise RefusedError(403, "cross_site", "Another site's page may not call this server.")
        is_class = path.startswith(CLASS_PREFIX)
        token = self._access.class_token if is_class else self._access.token
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_given = scheme.lower() == "bearer" and secrets.compare_digest(
            given.encode(), (token or "").encode()
        )
        if (token or is_class) and not (token and is_given):
            owner = "The class" if is_class else "This server"
            message = f"{owner} needs its token, as 'Authorization: Bearer TOKEN'."
            raise RefusedError(401, "bad_token", message, {"WWW-Authenticate": "Bearer"})


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers set these two, and a page cannot. Other programs send neither."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
