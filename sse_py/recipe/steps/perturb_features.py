"""Compute features for copies of the rated training recordings, in other voices and channels.

Each copy is encoded and aligned anew, and its frames are not kept. Each training recording is also
aligned to a prompt with planted errors. Passages are cut out of the
native speech and changed likewise, once as they are and once with flaws.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sse_py.asr.prompt_graph import Words
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import seed_of, write_jsonl
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import Hearing, analyse, hear
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import (
    NATIVES,
    PLANTED,
    TWINS,
    AlignmentStore,
    FrameStore,
    HearingStore,
    native_passage,
    save_features,
)
from sse_py.tables.utterance import Utterance, read_utterances
from sse_py.train.hesitations import AlignedSpeech
from sse_py.train.loop import spread
from sse_py.train.natives import first_passage, flawed_reading, sound_reading
from sse_py.train.perturb import another_take
from sse_py.train.planted import plant_errors


def _run(job: Job) -> None:
    training = list(read_utterances(job.inputs["data"], ["train"]))
    aligned, seed = AlignmentStore(job.inputs["ali"]), job.config.seed
    copies = (
        _row("index", f"{copy}/{u.id}", u)
        for copy in range(job.config.augment.copies)
        for u in training
        if u.ratings
    )
    planted = (_planted(u, seed_of(seed, u.id)) for u in training if u.id in aligned)
    natives = (_row(NATIVES, f"{NATIVES}/{u.id}", u) for u in _natives(job))
    rows = list(run_encoder_shards(job, itertools.chain(copies, planted, natives)))
    for index in ("index", PLANTED, NATIVES, TWINS):
        write_jsonl(job.folder / f"{index}.jsonl", (row for row in rows if row["index"] == index))


def _natives(job: Job) -> Sequence[Utterance]:
    """A perturbed recording's frames are of audio that was not kept."""
    if not (count := job.config.augment.native_phrases):
        return []
    utterances = read_utterances(job.inputs["native_data"], ["train"])
    return spread([utterance for utterance in utterances if not utterance.perturbation], count)


def _row(index: str, key: str, utterance: Utterance) -> Row:
    own = {"id": utterance.id, "audio": utterance.audio, "words": utterance.pronunciations}
    return {"index": index, "key": key, **own}


def _planted(utterance: Utterance, seed: int) -> Row:
    changed = plant_errors(utterance, np.random.default_rng(seed))
    return {**_row(PLANTED, f"{PLANTED}/{utterance.id}", changed), "seed": seed}


def _shard_worker(job: Job) -> Worker:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])
    device, tdnn = choose_device(job.config.run.device), Tdnn.load(job.inputs["tdnn"])
    native_frames = FrameStore(job.inputs["native_frames"])
    encoders = cache(lambda: [load_encoder(encoder, device) for encoder in heard.frames.encoders])

    def readings_of(row: Row) -> Iterator[tuple[Row, Hearing, Words]]:
        seed = seed_of(job.config.seed, row["key"])
        if row["index"] == NATIVES:
            yield from passages_of({**row, "seed": seed})
        elif row["index"] == PLANTED:
            yield {**row, "words": None}, heard.hearing(row["id"]), row["words"]
        else:
            take = another_take(load_audio(row["audio"]), np.random.default_rng(seed))
            yield {**row, "words": None}, hear(take, encoders(), tdnn), row["words"]

    def passages_of(row: Row) -> Iterator[tuple[Row, Hearing, Words]]:
        frames, rng = native_frames.load(row["id"]), np.random.default_rng(row["seed"])
        whole = align_reading(row["words"], tdnn.listen(frames.tdnn_input).chain, heard.costs)
        if not (words := first_passage(whole)):
            return
        speech = AlignedSpeech.of(load_audio(row["audio"]), frames, whole)
        for index, (samples, errors) in (
            (NATIVES, (sound_reading(speech, words, rng), 0)),
            (TWINS, flawed_reading(speech, words, rng)),
        ):
            own = {"index": index, "key": f"{index}/{row['id']}", "errors": errors}
            passage = {**row, **own, "words": row["words"][words.start : words.stop]}
            yield passage, hear(samples, encoders(), tdnn), native_passage(passage).pronunciations

    def process(shard: int, rows: list[Row]) -> list[Row]:
        readings = itertools.chain.from_iterable(map(readings_of, rows))
        found = ((row, analyse(own, words, heard.costs).features) for row, own, words in readings)
        return save_features(job.folder, shard, found)

    return process


STEP = Step(
    stage=8,
    inputs=("ali",),
    found=("data", "frames", "tdnn", "native_data", "native_frames"),
    options=lambda job: job.sections("augment", "seed"),
    run=_run,
    shard_worker=_shard_worker,
)
