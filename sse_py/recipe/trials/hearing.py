"""Measure through `Scorer` whether wrong sounds and stress are heard, by changing the prompts.

It uses the test learners, and the tables of native speech in evaluation.natives.
"""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from sse_py.audio.decode import load_audio
from sse_py.core.files import digest_of, file_digest, seed_of
from sse_py.encoders.devices import choose_device
from sse_py.experiments.hearing import RepeatingScorer, observe
from sse_py.experiments.hearing_figures import hearing_figures, native_rows, set_name
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Worker
from sse_py.recipe.preparation import user_lexicon
from sse_py.tables.utterance import Word, read_rubric, read_utterances
from sse_py.train.listener.takes import best_rating
from sse_py.train.loop import spread


def _learners(job: Job) -> Iterator[Row]:
    """Without ratings of phones, the best recordings stand for well-said words."""
    main = read_rubric(job.inputs["data"]).main_aspect
    test = [u for u in read_utterances(job.inputs["data"], ["test"]) if main in u.ratings]
    best = best_rating(test, main)
    for u in spread(
        [u for u in test if u.text and not u.is_transcript], job.config.evaluation.hearing_sample
    ):
        is_rated = any(word.phone_accuracy for word in u.words)
        if is_rated or u.ratings[main] >= best:
            rated = list(map(asdict, u.words)) if is_rated else None
            yield {"set": "learners", "id": u.id, "audio": u.audio, "text": u.text, "rated": rated}


def _natives(job: Job) -> Iterator[Row]:
    for table in map(Path, job.config.evaluation.natives):
        for row in spread(native_rows(table), job.config.evaluation.hearing_sample):
            recording = {"id": row.id, "audio": str(row.audio), "text": row.get("text")}
            yield {**recording, "set": set_name(table), "rated": None}


def measure(job: Job) -> Row:
    work = sorted([*_learners(job), *_natives(job)], key=lambda row: seed_of(row["id"]))
    found = ((row["set"], row["seen"]) for row in run_encoder_shards(job, work))
    return hearing_figures(found)


def shard_worker(job: Job) -> Worker:
    scorer = RepeatingScorer.load(job.inputs["model"], device=choose_device(job.config.run.device))
    scorer.lexicon = user_lexicon(job)

    def hear(row: Row) -> Row:
        rated = row["rated"] and [Word(**word) for word in row["rated"]]
        seen = observe(scorer, load_audio(row["audio"]), row["text"], rated, seed_of(row["id"]))
        return {"set": row["set"], "seen": seen}

    return lambda _shard, rows: list(map(hear, rows))


def options(job: Job) -> Row:
    return {
        "sample": job.config.evaluation.hearing_sample,
        "natives": digest_of(
            [[r["set"], r["text"], file_digest(Path(r["audio"]))] for r in _natives(job)]
        ),
    }
