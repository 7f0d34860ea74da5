"""Train the TDNN on native speech with LF-MMI, in k2."""

import logging
import shutil
from functools import partial

import k2
import numpy as np
import torch

from sse_py.core.errors import UserError
from sse_py.encoders.devices import choose_device
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.stores import FrameStore
from sse_py.tables.utterance import Skipped, read_utterances
from sse_py.train.asr.training import NativeReading, train_tdnn

MIN_FRAMES_PER_PHONE = 2

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    store = FrameStore(job.inputs["frames"])

    def load(key: str) -> np.ndarray:
        return store.load(key).tdnn_input

    readings, skipped = [], []
    for u in read_utterances(job.inputs["data"], ["train"]):
        phones = sum(min(map(len, ways)) for ways in u.pronunciations)
        if phones * MIN_FRAMES_PER_PHONE > store.length(u.id):
            skipped.append(Skipped(u.id, "native", "The transcript is too long for its audio."))
        else:
            readings.append(
                NativeReading(u.pronunciations, store.length(u.id), partial(load, u.id))
            )
    job.record_skipped(skipped)
    if not readings:
        raise UserError("No native recording is long enough for its transcript. Check the corpus.")
    device = choose_device(job.config.run.device if k2.with_cuda else "cpu")
    log.info("training on %d recordings, on the %s", len(readings), device)
    checkpoint = job.scratch / "checkpoint.safetensors"
    lang, config = job.inputs["lang"], job.config
    train_tdnn(
        readings, lang, config.tdnn, torch.device(device), config.seed, checkpoint
    ).export().save(job.folder)
    shutil.copyfile(job.inputs["frames"] / "encoders.json", job.folder / "encoders.json")


STEP = Step(
    stage=4,
    environment="k2",
    inputs={"data": "prepare_native", "frames": "cache_frames", "lang": "prepare_lang"},
    options=lambda job: job.sections("tdnn", "seed"),
    run=_run,
)
