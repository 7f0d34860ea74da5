"""Learn to tell the voices in a recording apart, from the training learners and the natives."""

import logging
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import seed_of
from sse_py.core.frames import Arrays, save_arrays
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import hear
from sse_py.recipe.assembly import VOICES_FILE
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import FrameStore
from sse_py.recipe.take_store import TAKE_INPUTS, TakeStore
from sse_py.tables.utterance import read_utterances
from sse_py.train.listener.voices import (
    MIN_SPEAKERS,
    Conversation,
    converse,
    fit_voices,
    pair_up,
    word_sums,
)
from sse_py.train.loop import spread, use_one_thread

MAX_SPEAKERS, RECORDINGS_A_SPEAKER = 400, 20

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    use_one_thread()
    store, keys = TakeStore(job), defaultdict(list)
    for source, data in (("learners", "data"), ("native", "native_data")):
        for u in read_utterances(job.inputs[data], ["train"]):
            if not u.perturbation and (row := store.rows.get(f"{source}/{u.id}")):
                keys[row["speaker"]].append(row["key"])
    speakers = spread([speaker for speaker, own in keys.items() if len(own) > 1], MAX_SPEAKERS)
    if len(speakers) < MIN_SPEAKERS:
        log.warning("with under %d speakers, the model will not tell voices apart", MIN_SPEAKERS)
        return
    chosen = {speaker: list(spread(keys[speaker], RECORDINGS_A_SPEAKER)) for speaker in speakers}
    rows = ({"fold": fold, "keys": turns} for fold, turns in pair_up(chosen, job.config.seed))
    done = list(run_encoder_shards(job, rows))
    sums: Arrays = {}
    for shard in {row["shard"] for row in done}:
        sums |= load_file(job.scratch / f"{shard}.safetensors")
    conversations = []
    for row in done:
        heard = [key for key in row["keys"] if len(sums[key])]
        names = [store.rows[key]["speaker"] for key in heard]
        conversations.append(Conversation(row["fold"], names, [sums[key] for key in heard]))
    save_arrays(asdict(fit_voices(conversations, job.config.seed)), job.folder / VOICES_FILE)


def _shard_worker(job: Job) -> Worker:
    store, tdnn = TakeStore(job), Tdnn.load(job.inputs["tdnn"])
    native, device = FrameStore(job.inputs["native_frames"]), choose_device(job.config.run.device)
    encoders = [load_encoder(encoder, device) for encoder in native.encoders]
    width = native.first_layer_width()

    def turn(key: str) -> tuple[np.ndarray, np.ndarray]:
        spans = [(attempt.start, attempt.end) for attempt in store.take(key).attempts]
        return load_audio(store.rows[key]["audio"]), np.array(spans)

    def process(shard: int, rows: list[Row]) -> list[Row]:
        sums: Arrays = {}
        for row in rows:
            rng = np.random.default_rng(seed_of(job.config.seed, row["keys"]))
            samples, spans = converse(list(map(turn, row["keys"])), rng)
            frames = hear(samples, encoders, tdnn).frames
            for key, own in zip(row["keys"], spans, strict=True):
                sums[key] = word_sums(frames, own, width)
        save_arrays(sums, job.scratch / f"{shard}.safetensors")
        return [{**row, "shard": shard} for row in rows]

    return process


def inherit(_job: Job, _initial: Path) -> None:
    """An initial model brings its voices."""


STEP = Step(
    stage=9,
    inputs=("takes",),
    found=(*TAKE_INPUTS, "native_data"),
    options=lambda job: job.sections("seed"),
    run=_run,
    shard_worker=_shard_worker,
)
