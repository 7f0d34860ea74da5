"""Runs `sse serve` again for each line of its input, and kills it in the middle of a chosen save.

usage: python -m tests.web.mortal_server FUSE SERVE_OPTIONS...

The file FUSE holds a moment and a piece of SQL. The moment is `before` or `after` the commit of the
transaction that has that SQL, or `file` for the write of the audio that follows it.
"""

import os
import signal
import sqlite3
import sys
from pathlib import Path

import numpy as np

import sse_py.server.app  # noqa: F401
from sse_py import Scorer
from sse_py.cli import serve
from sse_py.cli.main import main

FUSE, lit = Path(sys.argv.pop(1)), set()


def die_at(moment):
    if moment in lit:
        FUSE.unlink()
        os.kill(os.getpid(), signal.SIGKILL)


class Mortal(sqlite3.Connection):
    def __init__(self, path):
        super().__init__(path)
        # So that a change reaches the file before its commit, as a large one does.
        self.execute("PRAGMA cache_size = 1")
        self.is_chosen = False
        self.set_trace_callback(self.watch)

    def watch(self, statement):
        moment, _, sql = FUSE.read_text().partition(" ") if FUSE.exists() else ("", "", "")
        if sql and sql in statement:
            self.is_chosen = True
            lit.add(moment)
        if self.is_chosen and statement == "COMMIT":
            die_at("before")

    def close(self):
        if self.is_chosen:
            die_at("after")
        super().close()


def cut_short(descriptor, fsync=os.fsync):
    if "file" in lit:
        os.ftruncate(descriptor, 100)
    die_at("file")
    fsync(descriptor)


if __name__ == "__main__":
    # Loaded once, since a start would otherwise take most of the test's time.
    scorer = Scorer.load()
    scorer.score(np.random.default_rng(0).normal(0, 0.1, 16000), "Hello", sample_rate=16000)
    serve.load_scorer, sqlite3.connect, os.fsync = lambda _args: scorer, Mortal, cut_short
    sys.argv.insert(1, "serve")
    for _ in sys.stdin:
        if not os.fork():
            main()
        print(f"ended by {os.wait()[1]}", file=sys.stderr, flush=True)
