"""Check a rated corpus, hold dev and test sets out by speaker, and write lhotse manifests."""

import logging
from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np

from sse_py.core.config import CorpusConfig, EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, write_json
from sse_py.core.metrics import whole_points
from sse_py.core.rubric import Rubric
from sse_py.corpus.importers import import_corpus
from sse_py.corpus.splits import hold_out, limit_unrated, shortfalls
from sse_py.corpus.transcripts import lacks_prompt, with_transcripts
from sse_py.encoders.devices import choose_device
from sse_py.encoders.transcriber import transcriber_among
from sse_py.recipe.earlier_splits import earlier_splits, initial_splits, write_splits_file
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.forecast import forecast
from sse_py.recipe.preparation import fingerprint, usable_utterances, write_splits
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance

MAX_POINTS_SHOWN = 11
UNUSED_OPTIONS = {"path", "native_path", "native_copies", "perturbed_native", "lexicon"}

log = logging.getLogger(__name__)


def _corpus(job: Job) -> Corpus:
    clips = job.output.with_name(f"{job.output.name}.clips")
    return _import_once(job.inputs["corpus"], job.config.corpus.model_dump_json(), clips)


@lru_cache(1)
def _import_once(path: Path, config: str, clips: Path) -> Corpus:
    """Both the digest and the work need the corpus, and its commands must not run twice."""
    return import_corpus(path, CorpusConfig.model_validate_json(config), clips)


def _transcriber(job: Job) -> EncoderConfig | None:
    is_needed = job.config.corpus.kind == "custom" and any(
        map(lacks_prompt, _corpus(job).utterances)
    )
    return transcriber_among(job.config.encoders) if is_needed else None


def _with_texts(job: Job, corpus: Corpus) -> Corpus:
    if not (whisper := _transcriber(job)):
        return corpus
    kept = job.output.with_name(f"{job.output.name}.transcripts")
    return with_transcripts(corpus, whisper, choose_device(job.config.run.device), kept)


def _options(job: Job) -> Row:
    options = job.config.corpus.model_dump(mode="json", exclude=UNUSED_OPTIONS)
    return {
        "contents": fingerprint(job, _corpus(job)),
        "met": digest_of(initial_splits(job)),
        "transcriber": (whisper := _transcriber(job)) and whisper.model_dump(),
        **options,
    }


def _run(job: Job) -> None:
    corpus, config = _corpus(job), job.config.corpus
    assert corpus.rubric is not None
    scale = corpus.rubric.scale
    log.info("aspects: %s, from %g to %g", ", ".join(corpus.rubric.aspects), scale.low, scale.high)
    utterances = usable_utterances(job, _with_texts(job, corpus))
    if all(utterance.speaker == utterance.id for utterance in utterances):
        log.warning("no speakers are named, so one voice may be in two splits and flatter results")
    earlier = earlier_splits(job, utterances)
    for split, share in (("test", config.test_share), ("dev", config.dev_share)):
        utterances = hold_out(utterances, split, share, earlier)
    if faults := list(shortfalls(utterances, corpus.rubric)):
        heading = (
            "There is too little to learn from. Add ratings, or leave out an aspect with --aspects."
        )
        raise UserError("\n  ".join([heading, *faults]))
    kept = limit_unrated(utterances, config.max_unrated_hours)
    if len(kept) < len(utterances):
        log.info(
            "%d unrated recordings are not used: they are of dev or test speakers, or are past "
            "corpus.max_unrated_hours",
            len(utterances) - len(kept),
        )
    write_splits(job, kept)
    write_splits_file(job, kept, job.folder)
    _describe_ratings(kept, corpus.rubric)
    write_json(job.folder / "rubric.json", corpus.rubric.model_dump())
    log.info("%s", forecast(kept, job.config))


def _describe_ratings(utterances: list[Utterance], rubric: Rubric) -> None:
    scale = rubric.scale
    step = max(np.ceil(scale.span / (MAX_POINTS_SHOWN - 1)), 1)
    for aspect in rubric.aspects:
        rated = [u for u in utterances if aspect in u.ratings]
        points = whole_points(np.array([u.ratings[aspect] for u in rated]), scale)
        counts = sorted(Counter(points // step * step + scale.low).items())
        log.info("ratings of %s: %s", aspect, ", ".join(f"{p:g}: {n}" for p, n in counts))


STEP = Step(
    stage=1,
    arguments={"corpus": "SpeechOcean762's folder or, with corpus.kind=custom, your own corpus"},
    inputs={},
    options=_options,
    run=_run,
)
