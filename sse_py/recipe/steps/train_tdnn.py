"""Train the TDNN on native speech with LF-MMI, in k2, or take the initial model's."""

import logging
import shutil
from functools import partial
from pathlib import Path

import numpy as np

from sse_py.core.errors import UserError
from sse_py.core.files import write_json
from sse_py.encoders.devices import choose_device
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.stores import FrameStore, describe_encoders
from sse_py.tables.utterance import Skipped, read_utterances

MIN_FRAMES_PER_PHONE = 2

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    import k2
    import torch

    from sse_py.train.asr.training import NativeReading, train_tdnn

    store = FrameStore(job.inputs["native_frames"])

    def load(key: str) -> np.ndarray:
        return store.load(key).tdnn_input

    readings, skipped = [], []
    for u in read_utterances(job.inputs["native_data"], ["train"]):
        phones = sum(min(map(len, ways)) for ways in u.pronunciations)
        if phones * MIN_FRAMES_PER_PHONE > store.length(u.id):
            skipped.append(Skipped(u.id, "native", "The transcript is too long for its audio."))
        else:
            readings.append(
                NativeReading(u.pronunciations, store.length(u.id), partial(load, u.id), u.weight)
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
    shutil.copyfile(job.inputs["native_frames"] / "encoders.json", job.folder / "encoders.json")


def inherit(job: Job, initial: Path) -> None:
    from sse_py.model.folder import Model

    model = Model.load(initial)
    model.tdnn.save(job.folder)
    write_json(job.folder / "encoders.json", describe_encoders(model.info.encoders))
    shutil.copyfile(initial / "README.md", job.folder / "README.md")


STEP = Step(
    stage=4,
    environment="k2",
    inputs=("native_data", "native_frames", "lang"),
    options=lambda job: job.sections("tdnn", "seed"),
    run=_run,
)
