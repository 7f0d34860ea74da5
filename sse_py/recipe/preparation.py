"""What preparing rated speech and preparing native speech share."""

import logging
from dataclasses import asdict
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, write_lines
from sse_py.corpus.validation import audio_digest, validate
from sse_py.recipe.engine.step import Job
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import SPLITS, Utterance
from sse_py.text.lexicon import Lexicon

MAX_WORDS_SHOWN = 20

log = logging.getLogger(__name__)


def user_lexicon(job: Job) -> Lexicon:
    path = job.config.corpus.lexicon
    return Lexicon.read(Path(path) if path else None)


def fingerprint(job: Job, corpus: Corpus) -> str:
    """Changes with any prompt, rating or byte of audio, and with the user's lexicon."""
    rows = [digest_of([asdict(u), audio_digest(u)]) for u in corpus.utterances]
    rubric = corpus.rubric and corpus.rubric.model_dump()
    return digest_of([rows, corpus.faults, rubric, user_lexicon(job).own])


def usable_utterances(job: Job, corpus: Corpus) -> list[Utterance]:
    """Report every problem, and stop if the corpus is not fit to go on with."""
    findings = validate(corpus, user_lexicon(job))
    guesses = [f"{word} {guess}" for word, guess in sorted(findings.guessed.items())]
    write_lines(job.folder / "unknown_words.txt", guesses)
    unusable = [f"{corpus.places.get(s.id, s.id)}: {s.cause}" for s in findings.skipped]
    limit = job.config.corpus.max_unusable_share
    faults = findings.faults
    if not findings.usable or len(unusable) > limit * len(corpus.utterances):
        faults.append(
            f"{len(unusable)} of {len(corpus.utterances)} recordings are unusable, "
            f"and corpus.max_unusable_share is {limit:g}"
        )
    if guesses:
        shown = guesses if faults else guesses[:MAX_WORDS_SHOWN]
        log.warning(
            "%d unknown words have guessed phones, which corpus.lexicon can correct%s:\n  %s",
            len(guesses),
            "" if faults else f"; all are in {job.output / 'unknown_words.txt'}",
            "\n  ".join(shown),
        )
    if faults:
        heading = f"{job.inputs['corpus']} has these problems. Mend them, and run stage 1 again."
        raise UserError("\n  ".join([heading, *unusable, *faults]))
    job.record_skipped(findings.skipped, corpus.places)
    return findings.usable


def write_splits(job: Job, utterances: list[Utterance]) -> None:
    from sse_py.corpus.manifests import write_manifests

    for split in SPLITS:
        members = [utterance for utterance in utterances if utterance.split == split]
        write_manifests(members, job.folder / split)
        if members:
            log.info(
                "%s: %d recordings (%d rated), %d speakers, %.2f hours",
                split,
                len(members),
                sum(bool(utterance.ratings) for utterance in members),
                len({utterance.speaker for utterance in members}),
                sum(utterance.duration for utterance in members) / 3600,
            )
