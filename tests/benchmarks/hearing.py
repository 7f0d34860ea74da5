"""The tests of hearing of docs/evaluation.md, for the shipped model or another.

usage: python -m tests.benchmarks.hearing [--model DIR] [--corpus SPEECHOCEAN762] [--sample N]
           [--drill TABLE] [TABLE ...]

Each TABLE is native speech that the model never heard. Of the corpus, the test set is used.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path

from sse_py.core.config import CorpusConfig, EvaluationConfig
from sse_py.core.threads import worker_count
from sse_py.corpus.speechocean762 import import_speechocean762
from sse_py.evaluation.markdown import hearing_tables
from sse_py.experiments.hearing import RepeatingScorer
from sse_py.experiments.hearing_figures import hearing_figures
from sse_py.experiments.hearing_sets import (
    drill_batches,
    hear_batch,
    learner_batches,
    native_batches,
)

load = cache(RepeatingScorer.load)


def batches(args):
    for table in args.tables:
        yield from native_batches(table, args.sample)
    if args.drill:
        yield from drill_batches(args.drill)
    if args.corpus:
        utterances = import_speechocean762(args.corpus, CorpusConfig(), args.corpus).utterances
        yield from learner_batches(
            [u for u in utterances if u.split == "test"], "total", args.sample
        )


def measure(model, batch):
    return hear_batch(load(model), batch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--drill", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--sample", type=int, default=EvaluationConfig().hearing_sample)
    parser.add_argument("--model")
    args = parser.parse_args()
    with ProcessPoolExecutor(worker_count()) as pool:
        found = chain.from_iterable(pool.map(partial(measure, args.model), batches(args)))
        print("\n\n".join(hearing_tables(hearing_figures(found))))
