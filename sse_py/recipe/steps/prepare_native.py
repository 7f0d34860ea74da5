"""Check native speech in LibriSpeech's layout, and write its lhotse manifests."""

from sse_py.corpus.librispeech import import_librispeech
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.preparation import fingerprint, usable_utterances, write_splits
from sse_py.tables.corpus import Corpus


def _import(job: Job) -> Corpus:
    return import_librispeech(job.inputs["corpus"], job.config.corpus)


STEP = Step(
    stage=1,
    arguments={"corpus": "a folder that holds LibriSpeech parts, such as train-clean-5"},
    inputs={},
    options=lambda job: [fingerprint(job, _import(job)), job.config.corpus.max_unusable_share],
    run=lambda job: write_splits(job, usable_utterances(job, _import(job))),
)
