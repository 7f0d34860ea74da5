"""Time and peak memory of the data stages, on a table and on one ten times as long.

usage: python -m tests.benchmarks.scaling WORK [RECORDINGS]

WORK is a work folder of egs/speechocean762, whose recordings fill the tables.
"""

import csv
import sys
import tempfile
import time
from pathlib import Path

from sse_py.evaluation.markdown import table
from sse_py.tables.utterance import read_utterances
from tests.benchmarks.speed import peak_gigabytes
from tests.recipes.helpers import ROOT, run

STAGES = (1, 2, 3, 5, 6, 7, 8)


def measure(utterances, folder):
    with (folder / "table.csv").open("w", newline="") as stream:
        rows = ([u.audio, u.text, u.speaker, u.ratings["total"]] for u in utterances)
        csv.writer(stream).writerows([["audio", "text", "speaker", "total"], *rows])
    options = [
        "--recipe=egs/custom",
        f"--work={folder}",
        f"--corpus={folder}/table.csv",
        "--scale=0,10",
    ]
    run(*options, "--stage=4", "--stop-stage=4")
    for stage in STAGES:
        started = time.perf_counter()
        peak = peak_gigabytes(
            ROOT / "run.sh", *options, f"--stage={stage}", f"--stop-stage={stage}"
        )
        yield time.perf_counter() - started, peak


if __name__ == "__main__":
    count = int([*sys.argv, 100][2])
    corpus = list(read_utterances(Path(sys.argv[1]) / "data" / "learners"))
    large = corpus[:: len(corpus) // (10 * count)][: 10 * count]
    found = []
    for part in (large[::10], large):
        with tempfile.TemporaryDirectory() as folder:
            found.append(list(measure(part, Path(folder))))
    header = ["Stage", f"{count}: s", f"{10 * count}: s", f"{count}: GB", f"{10 * count}: GB"]
    rows = (
        [s, round(a[0]), round(b[0]), a[1], b[1]] for s, a, b in zip(STAGES, *found, strict=True)
    )
    print(table(header, rows))
