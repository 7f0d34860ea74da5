"""What preparing learners' speech and preparing native speech share."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from sse_py.core.config import Config
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, write_lines
from sse_py.corpus.roles import Imported, import_sources
from sse_py.corpus.summary import log_size
from sse_py.corpus.validation import validate
from sse_py.recipe.engine.step import Job, Row
from sse_py.tables.utterance import SPLITS, Utterance
from sse_py.text.lexicon import Lexicon

MAX_WORDS_SHOWN = 20
DOWNLOADS = {"corpora": "the folder of stage 0, for each corpus that has no path of its own"}

log = logging.getLogger(__name__)


def user_lexicon(job: Job) -> Lexicon:
    path = job.config.corpus.lexicon
    return Lexicon.read(Path(path) if path else None)


def corpora_of(job: Job, *roles: str) -> list[Imported]:
    clips = job.output.with_name(f"{job.output.name}.clips")
    return _import_once(job.config.model_dump_json(), roles, job.inputs["corpora"], clips)


@lru_cache(1)
def _import_once(text: str, roles: tuple[str, ...], downloads: Path, clips: Path) -> list[Imported]:
    """Both the digest and the work need the corpora, and their commands must not run twice."""
    config = Config.model_validate_json(text)
    return import_sources(config.sources(*roles), config.corpus, downloads, clips)


def describe(job: Job, corpora: Sequence[Imported]) -> Row:
    """Changes with any prompt, rating or byte of audio, and with the user's lexicon."""
    return {
        "contents": digest_of([user_lexicon(job).own, *(own.fingerprint() for own in corpora)]),
        "corpora": [[own.source.name, own.source.kind] for own in corpora],
        **job.config.corpus.model_dump(include={"synthetic", "max_unusable_share"}),
    }


def usable_utterances(job: Job, corpora: Sequence[Imported]) -> list[Utterance]:
    """Report every problem, and stop if a corpus is not fit to go on with."""
    findings = [validate(own.corpus, user_lexicon(job)) for own in corpora]
    guessed = {word: guess for found in findings for word, guess in found.guessed.items()}
    guesses = [f"{word} {guess}" for word, guess in sorted(guessed.items())]
    write_lines(job.folder / "unknown_words.txt", guesses)
    limit = job.config.corpus.max_unusable_share
    reports = [own.problems(found, limit) for own, found in zip(corpora, findings, strict=True)]
    if guesses:
        log.warning(
            "%d unknown words have guessed phones, which corpus.lexicon can correct%s:\n  %s",
            len(guesses),
            "" if any(reports) else f"; all are in {job.output / 'unknown_words.txt'}",
            "\n  ".join(guesses if any(reports) else guesses[:MAX_WORDS_SHOWN]),
        )
    if any(reports):
        raise UserError("\n".join(filter(None, reports)))
    places = {key: place for own in corpora for key, place in own.corpus.places.items()}
    job.record_skipped((skipped for found in findings for skipped in found.skipped), places)
    return [utterance for found in findings for utterance in found.usable]


def write_splits(job: Job, utterances: list[Utterance]) -> None:
    from sse_py.corpus.manifests import write_manifests

    for split in SPLITS:
        members = [utterance for utterance in utterances if utterance.split == split]
        write_manifests(members, job.folder / split)
        log_size(split, members)
