"""`sse serve`."""

import logging
import os
import re
import socket
import sys
import threading
import webbrowser
from argparse import Namespace

import numpy as np
import uvicorn

from sse_py.classroom.folder import ClassFolder, open_privately
from sse_py.classroom.store import ClassStore
from sse_py.cli.options import load_scorer
from sse_py.core.errors import UserError
from sse_py.core.frames import SAMPLE_RATE
from sse_py.report.pages import render_page
from sse_py.review.desk import Desk
from sse_py.server.access import Access, is_loopback, origin_of

OPENER = "open-class.html"
MIN_TOKEN_LENGTH = 16
MAKE_TOKEN = "export SSE_TOKEN=$(python3 -c 'import secrets; print(secrets.token_urlsafe())')"

log = logging.getLogger(__name__)


def run(args: Namespace) -> int:
    token, origins = _token(args.host), list(map(origin_of, args.allow_origin or []))
    if bool(args.cert) != bool(args.key):
        raise UserError("HTTPS needs both --cert and --key.")
    desk = Desk(args.review) if args.review else None
    if desk:
        desk.store.create()
    with _bind(args.host, args.port) as listener:
        folder = ClassFolder(args.class_folder) if args.class_folder else None
        if folder and not (folder.path / OPENER).exists():
            folder.forget_setting("token")
        access = Access(token, folder.token() if folder else None, origins)
        if token and token == access.class_token:
            raise UserError(
                f"SSE_TOKEN is for learners, so it may not be the class's: {MAKE_TOKEN}"
            )
        scorer = load_scorer(args)
        store = ClassStore(folder, scorer.rubric) if folder else None
        # The dictionary and the speech detector load at first use, which no client should wait for.
        hiss = np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE)
        scorer.score(hiss, "Hello", sample_rate=SAMPLE_RATE)
        from sse_py.server.app import create_app

        config = uvicorn.Config(
            create_app(scorer, desk, store, access, args.workers, args.queue),
            log_level="warning",
            ws="none",
            ssl_certfile=args.cert,
            ssl_keyfile=args.key,
        )
        try:
            config.load()
        except OSError as error:
            raise UserError(f"Cannot use {args.cert} and {args.key} for HTTPS: {error}.") from None
        listener.listen()
        host = f"[{args.host}]" if ":" in args.host else args.host
        address = f"{'https' if args.cert else 'http'}://{host}:{listener.getsockname()[1]}"
        log.info("serving on %s/ (Ctrl+C stops it)", address)
        if desk:
            log.info("the review desk is at %s/review, and saves to %s", address, desk.store.path)
        if folder:
            _invite(folder, address)
        uvicorn.Server(config).run([listener])
    return 0


def _invite(folder: ClassFolder, address: str) -> None:
    """The browser is given a file, since other users can read a command's arguments."""
    here = re.sub(r"//(0\.0\.0\.0|\[::\]):", "//localhost:", address)
    link, opener = f"{here}/class/#token={folder.token()}", folder.path / OPENER
    with open(opener, "w", encoding="utf-8", opener=open_privately) as stream:
        stream.write(render_page("class_opener.html", link=link))
    log.info("the class is at %s\n     Keep that link from pupils. %s opens it too.", link, opener)
    # Without a display, Linux would start a text browser in this terminal.
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if sys.stderr.isatty() and has_display:
        threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()


def _token(host: str) -> str | None:
    """From the environment, since other users can read a command's arguments."""
    token = os.environ.get("SSE_TOKEN") or None
    if token is None and not is_loopback(host):
        raise UserError(f"Other machines can reach '{host}', so it needs a token: {MAKE_TOKEN}")
    if token and not re.fullmatch(f"[!-~]{{{MIN_TOKEN_LENGTH},}}", token):
        raise UserError(
            f"SSE_TOKEN needs {MIN_TOKEN_LENGTH} ASCII characters or more, no space: {MAKE_TOKEN}"
        )
    return token


def _bind(host: str, port: int) -> socket.socket:
    """Before the model loads, so that a port in use is told at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # With the protocol named, asyncio turns off the delay that would add 40 ms to an answer.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise UserError(f"Cannot listen on {host}, port {port} ({error}). Try --port.") from None
    return listener
