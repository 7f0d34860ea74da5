import io
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import pytest
import soundfile
import uvicorn

from sse_py.server.access import Access
from sse_py.server.app import create_app

TEXT = "The old farmer walked down to the river."
PASSAGE = "Answer the telephone, then come back and sit down with the others."
HOSTILE = "<img src=x onerror=window.hacked=1></script>"
SSE = [sys.executable, "-m", "sse_py.cli"]


@contextmanager
def serving(scorer, desk=None, token=None, workers=2, queue=8, port=0, store=None, origins=()):
    """A client of a real server on a thread of this process."""
    access = Access(token, store and store.folder.token(), origins)
    app = create_app(scorer, desk, store, access, workers, queue)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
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


def wav(samples, rate=16000):
    stored = io.BytesIO()
    soundfile.write(stored, samples, rate, format="WAV")
    return stored.getvalue()


def wait_until(is_done, pause=lambda: time.sleep(0.05)):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline, "it did not happen in a minute"
        pause()


def wait_for_download(page, downloads, content):
    """Both browsers save into this folder, and only Chromium tells the driver of it."""

    def is_saved():
        return content in (p.read_bytes() for p in downloads.glob("*") if p.suffix in ("", ".csv"))

    wait_until(is_saved, lambda: page.wait_for_timeout(100))


def expect_to_play(holder, word):
    """Its button plays that word of a recording alone. Returns the recording's address."""
    page = holder.page
    page.evaluate("""() => {
        window.player = null;
        HTMLAudioElement.prototype.play = function () {
            window.player = this;
            return HTMLMediaElement.prototype.play.call(this);
        };
    }""")
    holder.get_by_role("button", name=f"Play {word.text}").click()
    page.wait_for_function("() => player?.played.length && player.paused")
    played = page.evaluate("() => [player.played.start(0), player.currentTime]")
    assert played[0] == pytest.approx(word.start, abs=0.1)
    assert played[1] == pytest.approx(word.end, abs=0.4)
    return page.evaluate("() => player.src")


def store_marks(store, key, marks):
    """Unchecked, as a release that cut the passage otherwise would have."""
    rows = [(key, store.reading(key).passage_key, *own) for own in marks.items()]
    with store.folder.transaction() as database:
        query = "INSERT INTO marks VALUES (?, ?, ?, ?, 'Ms Lee', CURRENT_TIMESTAMP)"
        database.executemany(query, rows)
