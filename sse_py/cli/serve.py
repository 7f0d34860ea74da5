"""`sse serve`."""

import logging
import os
import re
import socket
from argparse import Namespace

import numpy as np
import uvicorn

from sse_py.cli.options import load_scorer
from sse_py.core.errors import UserError
from sse_py.core.frames import SAMPLE_RATE
from sse_py.review.desk import Desk
from sse_py.server.access import is_loopback

MIN_TOKEN_LENGTH = 16
MAKE_TOKEN = "export SSE_TOKEN=$(python3 -c 'import secrets; print(secrets.token_urlsafe())')"

log = logging.getLogger(__name__)


def run(args: Namespace) -> int:
    token = _token(args.host)
    if bool(args.cert) != bool(args.key):
        raise UserError("HTTPS needs both --cert and --key.")
    desk = Desk(args.review) if args.review else None
    if desk:
        desk.store.create()
    with _bind(args.host, args.port) as listener:
        scorer = load_scorer(args)
        # The dictionary and the speech detector load at first use, which no client should wait for.
        hiss = np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE)
        scorer.score(hiss, "Hello", sample_rate=SAMPLE_RATE)
        from sse_py.server.app import create_app

        config = uvicorn.Config(
            create_app(scorer, desk, token, args.workers, args.queue),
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
        uvicorn.Server(config).run([listener])
    return 0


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
