import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import uvicorn

from sse_py.server.app import create_app

TEXT = "The old farmer walked down to the river."
HOSTILE = "<img src=x onerror=window.hacked=1></script>"
SSE = [sys.executable, "-m", "sse_py.cli"]


@contextmanager
def serving(scorer, desk=None, token=None, workers=2, queue=8, port=0):
    """A client of a real server on a thread of this process."""
    config = uvicorn.Config(create_app(scorer, desk, token, workers, queue), log_level="warning")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", port)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def sse_serve(*arguments):
    """The command's process and its address. It is killed at the end, with no time to tidy up."""
    command = [*SSE, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"serving on (\S+)/", line) for line in process.stderr)
            yield process, next(filter(None, found))[1]
        finally:
            process.kill()


def post(client, audio, text=TEXT, **options):
    return client.post(
        "/v1/score", files={"audio": ("take.wav", audio)}, data={"text": text}, **options
    )


def cause(response):
    return response.status_code, response.json()["reasons"][0]["code"]
