"""The test of hearing of docs/evaluation.md, for the shipped model or another.

usage: python -m tests.benchmarks.hearing [--model DIR] [--corpus SPEECHOCEAN762] [TABLE ...]

Each TABLE is native speech that the model never heard. Of the corpus, the test set is used.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from sse_py.audio.decode import load_audio
from sse_py.core.config import CorpusConfig
from sse_py.core.files import seed_of
from sse_py.core.threads import worker_count
from sse_py.corpus.speechocean762 import import_speechocean762
from sse_py.evaluation.markdown import hearing_tables
from sse_py.experiments.hearing import RepeatingScorer, observe
from sse_py.experiments.hearing_figures import hearing_figures, native_rows, set_name

load = cache(RepeatingScorer.load)


def recordings(args):
    for table in args.tables:
        for row in native_rows(table):
            yield set_name(table), row.id, row.audio, row.get("text"), None
    if args.corpus:
        for u in import_speechocean762(args.corpus, CorpusConfig(), args.corpus).utterances:
            if u.split == "test":
                yield "learners", u.id, u.audio, u.text, u.words


def measure(model, recording):
    name, key, audio, text, rated = recording
    return name, observe(load(model), load_audio(audio), text, rated, seed_of(key))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()
    with ProcessPoolExecutor(worker_count()) as pool:
        found = pool.map(partial(measure, args.model), recordings(args), chunksize=8)
        print("\n\n".join(hearing_tables(hearing_figures(found))))
