"""Check a rated corpus, hold a dev set out of train by speaker, and write lhotse manifests."""

import logging

from sse_py.core.files import write_json
from sse_py.corpus.importers import import_corpus
from sse_py.corpus.splits import hold_out
from sse_py.stages.preparation import fingerprint, usable_utterances, write_splits
from sse_py.stages.step import Job, Row, Step

log = logging.getLogger(__name__)


def _options(job: Job) -> Row:
    config = job.config.corpus
    return {
        "contents": fingerprint(job, import_corpus(job.inputs["corpus"], config)),
        **config.model_dump(include={"kind", "synthetic", "dev_share", "max_unusable_share"}),
    }


def _run(job: Job) -> None:
    corpus = import_corpus(job.inputs["corpus"], job.config.corpus)
    assert corpus.rubric is not None
    scale = corpus.rubric.scale
    log.info("aspects: %s, from %g to %g", ", ".join(corpus.rubric.aspects), scale.low, scale.high)
    utterances = hold_out(usable_utterances(job, corpus), "dev", job.config.corpus.dev_share)
    write_splits(job, utterances)
    write_json(job.folder / "rubric.json", corpus.rubric.model_dump())


STEP = Step(arguments={"corpus": "the rated corpus"}, inputs={}, options=_options, run=_run)
