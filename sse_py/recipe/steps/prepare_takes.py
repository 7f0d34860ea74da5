"""Gather the speech that the listener learns from, aligned as a user's prompt would be.

It is the training and dev learners, the natives, and lists of words that are cut out of both.
"""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import digest_of, seed_of, write_json, write_jsonl
from sse_py.core.frames import FRAME_SAMPLES, Arrays, save_arrays
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import hear
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.preparation import user_lexicon
from sse_py.recipe.stores import AlignmentStore, FrameStore
from sse_py.tables.utterance import Utterance, read_rubric, read_utterances
from sse_py.text.prompt import bare, parse_prompt
from sse_py.train.listener.cutting import cut_word_list
from sse_py.train.listener.takes import Take, best_rating, has_top_marks


def _run(job: Job) -> None:
    learners = [u for u in read_utterances(job.inputs["data"], ["train", "dev"]) if u.ratings]
    natives = list(read_utterances(job.inputs["native_data"], ["train"]))
    rows = [*_learners(job, learners), *(_row(u, "native", [True] * len(u.words)) for u in natives)]
    # A perturbed recording is aligned to audio that was not kept.
    uncut = [row for row in rows if not row.pop("perturbation") and any(row["well_said"])]
    uncut.sort(key=lambda row: seed_of(row["key"]))
    lists = (row for row in uncut for _ in range(1 + (row["source"] == "native")))
    for row in itertools.islice(lists, job.config.listener.word_lists):
        row["lists"] += 1
    write_jsonl(job.folder / "takes.jsonl", run_encoder_shards(job, rows))
    write_json(job.folder / "lexicon.json", user_lexicon(job).own)


def _learners(job: Job, learners: Sequence[Utterance]) -> Iterator[Row]:
    main = read_rubric(job.inputs["data"]).main_aspect
    rates_phones = any(word.phone_accuracy for u in learners for word in u.words)
    best = best_rating(learners, main)
    for u in learners:
        is_good = u.ratings.get(main, -np.inf) >= best
        yield _row(u, "learners", [has_top_marks(w) if rates_phones else is_good for w in u.words])


def _row(utterance: Utterance, source: str, well_said: list[bool]) -> Row:
    fields = ("id", "audio", "text", "phones", "perturbation", "weight")
    kept = {name: getattr(utterance, name) for name in fields}
    names = {"key": f"{source}/{utterance.id}", "speaker": f"{source}/{utterance.speaker}"}
    return {**kept, **names, "source": source, "well_said": well_said, "lists": 0}


def _shard_worker(job: Job) -> Worker:
    stores = {
        "learners": FrameStore(job.inputs["frames"]),
        "native": FrameStore(job.inputs["native_frames"]),
    }
    tdnn, costs = Tdnn.load(job.inputs["tdnn"]), AlignmentStore(job.inputs["ali"]).costs
    device, lexicon = choose_device(job.config.run.device), user_lexicon(job)
    encoders = [load_encoder(encoder, device) for encoder in stores["native"].encoders]

    def aligned(row: Row, chain: np.ndarray) -> Row | None:
        words = parse_prompt(row["text"], lexicon, row["phones"]).pronunciations
        alignment = align_reading(words, chain, costs)
        is_usable = len(alignment.spans) and len(words) == len(row["well_said"])
        return {**row, **alignment.as_row(), "frames": len(chain)} if is_usable else None

    def cut(row: Row, offset: int, number: int) -> tuple[Row, np.ndarray] | None:
        take, key = Take.from_row(row, lexicon, None), f"cut/{number}/{row['key']}"
        attempts, rng = take.attempts, np.random.default_rng(seed_of(job.config.seed, key))
        usable = [attempt.counts and take.well_said[attempt.index] for attempt in attempts]
        samples = load_audio(row["audio"])[offset * FRAME_SAMPLES :]
        if not (found := cut_word_list(samples, attempts, usable, row["source"] == "native", rng)):
            return None
        hearing = hear(found[0], encoders, tdnn)
        listed = {
            "text": None if row["phones"] else ", ".join(bare(a.word.text) for a in found[1]),
            "phones": row["phones"] and " | ".join(" ".join(a.phones) for a in found[1]),
            "well_said": [True] * len(found[1]),
        }
        own = aligned({**row, **listed, "key": key, "source": "cut"}, hearing.acoustics.chain)
        return (own, hearing.frames.tdnn_input) if own and not own["omitted"] else None

    def process(shard: int, rows: list[Row]) -> list[Row]:
        arrays: Arrays = {}
        takes = []
        for row in rows:
            frames = stores[row["source"]].load(row["id"])
            if take := aligned(row, tdnn.listen(frames.tdnn_input).chain):
                lists = [cut(take, frames.offset, number) for number in range(row["lists"])]
                arrays |= {own["key"]: inputs for own, inputs in filter(None, lists)}
                takes += [take, *({**own, "shard": shard} for own, _ in filter(None, lists))]
        save_arrays(arrays, job.folder / f"{shard}.safetensors")
        return takes

    return process


def inherit(_job: Job, _initial: Path) -> None:
    """An initial model brings its listener."""


STEP = Step(
    stage=8,
    inputs=("ali",),
    found=("data", "frames", "tdnn", "native_data", "native_frames"),
    options=lambda job: {
        "word_lists": job.config.listener.word_lists,
        "seed": job.config.seed,
        "lexicon": digest_of(user_lexicon(job).own),
    },
    run=_run,
    shard_worker=_shard_worker,
)
