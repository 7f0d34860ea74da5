"""Check the learners' corpora, hold dev and test speakers out, and write lhotse manifests."""

import logging
from contextlib import suppress
from dataclasses import replace

from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, write_json
from sse_py.corpus.earlier_splits import earlier_splits, initial_splits, write_splits_file
from sse_py.corpus.roles import Imported, shared_rubric
from sse_py.corpus.splits import hold_out, limit_unrated, shortfalls
from sse_py.corpus.summary import forecast, log_ratings
from sse_py.corpus.transcripts import lacks_prompt, with_transcripts
from sse_py.encoders.devices import choose_device
from sse_py.encoders.transcriber import transcriber_among
from sse_py.model.location import initial_model
from sse_py.recipe.engine.artifacts import Artifact, UnusableArtifactError
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.preparation import (
    DOWNLOADS,
    corpora_of,
    describe,
    usable_utterances,
    write_splits,
)
from sse_py.tables.utterance import Utterance, read_utterances

ROLES = ("rated", "unrated")
OPTIONS = {"dev_share", "test_share", "max_unrated_hours"}

log = logging.getLogger(__name__)


def _transcriber(job: Job, imported: Imported) -> EncoderConfig | None:
    is_needed = any(map(lacks_prompt, imported.corpus.utterances))
    return transcriber_among(job.config.encoders) if is_needed else None


def _with_texts(job: Job, imported: Imported) -> Imported:
    if not (whisper := _transcriber(job, imported)):
        return imported
    kept = job.output.with_name(f"{job.output.name}.transcripts")
    device = choose_device(job.config.run.device)
    return replace(imported, corpus=with_transcripts(imported.corpus, whisper, device, kept))


def _options(job: Job) -> Row:
    corpora = corpora_of(job, *ROLES)
    return {
        **describe(job, corpora),
        **job.config.corpus.model_dump(include=OPTIONS),
        "met": digest_of(initial_splits(initial_model(job.config.init_model))),
        "transcribers": [own.model_dump() for c in corpora if (own := _transcriber(job, c))],
    }


def _last_output(job: Job) -> list[Utterance]:
    """Unless the shares have changed. There may be none, or only a part of one."""
    with suppress(UnusableArtifactError, OSError, ValueError):
        last, config = Artifact.read(job.output).options, job.config.corpus
        if (last["test_share"], last["dev_share"]) == (config.test_share, config.dev_share):
            return list(read_utterances(job.output))
    return []


def _run(job: Job) -> None:
    corpora, config = corpora_of(job, *ROLES), job.config.corpus
    rubric = shared_rubric(corpora)
    scale = rubric.scale
    log.info("aspects: %s, from %g to %g", ", ".join(rubric.aspects), scale.low, scale.high)
    utterances = usable_utterances(job, [_with_texts(job, own) for own in corpora])
    if all(utterance.speaker == utterance.id for utterance in utterances):
        log.warning("no speakers are named, so one voice may be in two splits and flatter results")
    met = initial_splits(initial_model(job.config.init_model))
    earlier = earlier_splits(utterances, _last_output(job), met)
    for split, share in (("test", config.test_share), ("dev", config.dev_share)):
        utterances = hold_out(utterances, split, share, earlier)
    if faults := list(shortfalls(utterances, rubric)):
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
    write_splits_file(kept, met, job.folder)
    log_ratings(kept, rubric)
    write_json(job.folder / "rubric.json", rubric.model_dump())
    log.info("%s", forecast(kept, job.config))


STEP = Step(
    stage=1,
    arguments=DOWNLOADS,
    options=_options,
    run=_run,
)
