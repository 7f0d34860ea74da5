"""Tell run.sh which of its calls have nothing to do.

One process answers for the whole run, so that torch is imported, the source is parsed and each
output is hashed once, and not once a step. A call is its words and then an empty one, each
ending in NUL. The answer is a line: `skip` or `run`.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from sse_py.recipe.engine.artifacts import STAMP, Artifact
from sse_py.recipe.engine.runner import Call


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answers, opener = os.dup(1), cache(Artifact.open)
    os.dup2(2, 1)
    for words in _calls():
        is_skipped = False
        # The step's own script meets the same error, and reports it.
        with suppress(Exception, SystemExit):
            is_skipped = Path(words[-1], STAMP).exists() and Call(words, opener).skip_if_current()
        if not is_skipped:
            opener.cache_clear()
        os.write(answers, b"skip\n" if is_skipped else b"run\n")


def _calls() -> Iterator[list[str]]:
    call = b""
    while byte := sys.stdin.buffer.read(1):
        call += byte
        if call.endswith(b"\0\0"):
            yield os.fsdecode(call[:-2]).split("\0")
            call = b""


if __name__ == "__main__":
    main()
