"""Who may call the server: no other web site, and beyond loopback only those with the token."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sse_py.server.refusals import RefusedError, response_to

API_PREFIX = "/v1/"
"""All that holds data or does work lies under it. The pages themselves hold none."""
HEALTH_PATH = "/health"
DOCS_PATH = "/docs"
POLICY = (
    "default-src 'self'{inline}; img-src 'self' data:; media-src blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class AccessControl:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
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
        if not self._token and not is_loopback(_host_name(headers.get("host", ""))):
            raise RefusedError(
                403, "wrong_host", "Call it as localhost or 127.0.0.1, or start it with SSE_TOKEN."
            )
        if not path.startswith(API_PREFIX):
            return
        if _is_from_another_site(headers):
            raise RefusedError(403, "cross_site", "Another site's page may not call this server.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer"
            and secrets.compare_digest(given.encode(), self._token.encode())
        ):
            message = "This server needs its token, as 'Authorization: Bearer TOKEN'."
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
