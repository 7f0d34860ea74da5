"""Learn to hear "um" and "uh", by planting them in the learners' and the natives' speech."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import seed_of
from sse_py.core.frames import Arrays, save_arrays
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import hear
from sse_py.model.fillers import FillerDetector, filler_inputs
from sse_py.recipe.assembly import FILLERS_FILE
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import AlignmentStore, FrameStore
from sse_py.tables.utterance import read_utterances
from sse_py.train.hesitations import AlignedSpeech
from sse_py.train.listener.fillers import fit_filler_network, plant_fillers, principal_axes
from sse_py.train.loop import spread, use_one_thread

AXES_FILE = "axes.safetensors"
NATIVE_SHARE = 0.12
"""For each learner's recording. Theirs are several times as long."""
EVERY_FRAME, EVERY_FRAME_FOR_AXES = 2, 10


def _run(job: Job) -> None:
    use_one_thread()
    rows, count = list[Row](), job.config.listener.filler_recordings
    for data, frames, share in (
        ("data", "frames", 1),
        ("native_data", "native_frames", NATIVE_SHARE),
    ):
        plain = [u for u in read_utterances(job.inputs[data], ["train"]) if not u.perturbation]
        rows += [
            {"frames": frames, "id": u.id, "audio": u.audio, "words": u.pronunciations}
            for u in spread(plain, max(round(count * share), 1))
        ]
    rows.sort(key=lambda row: seed_of(row["id"]))
    stores = _stores(job)
    sample = [
        stores[r["frames"]].load(r["id"]).tdnn_input[::EVERY_FRAME_FOR_AXES].copy() for r in rows
    ]
    projection = principal_axes(np.concatenate(sample))
    save_arrays({"projection": projection}, job.scratch / AXES_FILE)
    shards = [load_file(job.scratch / row["file"]) for row in run_encoder_shards(job, rows)]
    inputs, labels = ([own[name] for own in shards] for name in ("inputs", "labels"))
    detector = FillerDetector(projection, fit_filler_network(inputs, labels, job.config.seed))
    save_arrays(detector.arrays(), job.folder / FILLERS_FILE)


def _stores(job: Job) -> dict[str, FrameStore]:
    return {name: FrameStore(job.inputs[name]) for name in ("frames", "native_frames")}


def _shard_worker(job: Job) -> Worker:
    stores, tdnn = _stores(job), Tdnn.load(job.inputs["tdnn"])
    costs, device = AlignmentStore(job.inputs["ali"]).costs, choose_device(job.config.run.device)
    encoders = [load_encoder(encoder, device) for encoder in stores["native_frames"].encoders]
    projection = load_file(job.scratch / AXES_FILE)["projection"]

    def study(row: Row) -> Arrays | None:
        frames = stores[row["frames"]].load(row["id"])
        alignment = align_reading(row["words"], tdnn.listen(frames.tdnn_input).chain, costs)
        if not len(alignment.spans):
            return None
        speech = AlignedSpeech.of(load_audio(row["audio"]), frames, alignment)
        rng = np.random.default_rng(seed_of(job.config.seed, "fillers", row["id"]))
        samples, labels = plant_fillers(speech, rng)
        hearing = hear(samples, encoders, tdnn)
        inputs = filler_inputs(hearing, projection).astype(np.float16)
        labels = np.pad(labels, (0, len(inputs)))[hearing.frames.offset :][: len(inputs)]
        return {"inputs": inputs[::EVERY_FRAME], "labels": labels[::EVERY_FRAME]}

    def process(shard: int, rows: list[Row]) -> list[Row]:
        if not (found := list(filter(None, map(study, rows)))):
            return []
        arrays = {name: np.concatenate([own[name] for own in found]) for name in found[0]}
        save_arrays(arrays, job.scratch / f"{shard}.safetensors")
        return [{"file": f"{shard}.safetensors"}]

    return process


def inherit(_job: Job, _initial: Path) -> None:
    """An initial model brings its fillers."""


STEP = Step(
    stage=9,
    inputs=("ali",),
    found=("data", "frames", "tdnn", "native_data", "native_frames"),
    options=lambda job: [job.config.listener.filler_recordings, job.config.seed],
    run=_run,
    shard_worker=_shard_worker,
)
