"""Cache the encoders' frames and the pitch of each recording, on the GPU where there is one.

Frames go to OUTPUT.cache under a digest of their audio, so only new recordings are encoded.
"""

import functools
import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sse_py.audio.decode import load_audio
from sse_py.audio.prosody import track_prosody
from sse_py.audio.segments import MAX_FRAMES, rows_of, segments_of
from sse_py.core.config import EncoderConfig, SegmentConfig
from sse_py.core.errors import UserError
from sse_py.core.files import file_digest, read_json, seed_of, write_json, write_jsonl
from sse_py.core.frames import FRAME_RATE, FrameCache, is_whole, save_arrays
from sse_py.encoders.base import Encoder
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import laid_out
from sse_py.recipe.engine.artifacts import Artifact
from sse_py.recipe.engine.code import code_digest
from sse_py.recipe.engine.shards import encodes_on_local_gpu, run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import FrameStore, cache_beside, describe_encoders
from sse_py.tables.utterance import read_utterances, speech_digest
from sse_py.train.perturb import toward_learner

BYTES_FILE = "bytes.json"
HEADER_START = 8

log = logging.getLogger(__name__)


def _encoders(job: Job) -> list[EncoderConfig]:
    """Native speech trains only the TDNN, so the layers that the scorer pools are not computed."""
    if Artifact.read(job.inputs["speech"]).step != "prepare_native":
        return job.config.encoders
    read = (encoder for encoder in job.config.encoders if encoder.tdnn_layers)
    return [encoder.model_copy(update={"pooled_layers": []}) for encoder in read]


def _describe(job: Job) -> Row:
    code = {part: code_digest(f"{__name__}:_cache_{part}") for part in ("frames", "prosody")}
    return {**describe_encoders(_encoders(job)), **job.sections("segments"), "code": code}


def _cache(job: Job) -> FrameCache:
    return FrameCache(cache_beside(job.output), _describe(job))


def _run(job: Job) -> None:
    cache, on_gpu = _cache(job), encodes_on_local_gpu(job)
    index, todo = [], {}
    for u in read_utterances(job.inputs["speech"]):
        index.append({"id": u.id, "digest": u.digest})
        if not all(map(is_whole, cache.paths(u.digest))):
            todo[u.digest] = {"audio": u.audio, "digest": u.digest, "perturbation": u.perturbation}
    log.info("encoding %d of %d recordings", len(todo), len(index))
    if todo:
        # Here, so that a wrong encoder fails once and a conversion is not done by every job.
        for encoder in _encoders(job):
            load_encoder(encoder, "cuda" if on_gpu else "cpu")
        # The cache is this step's record of what is done, and the shards differ on each run.
        for stale in job.scratch.glob("*.jsonl"):
            stale.unlink()
        run_encoder_shards(job, todo.values())
    rows = ({**row, "frames": _length(cache.paths(row["digest"])[-1])} for row in index)
    write_jsonl(job.folder / "index.jsonl", rows)
    write_json(job.folder / "encoders.json", _describe(job))
    write_json(job.folder / BYTES_FILE, _cached_bytes(cache, (row["digest"] for row in index)))


def _length(prosody: Path) -> int:
    with safe_open(prosody, "numpy") as mapped:
        return int(mapped.get_slice("prosody").get_shape()[0])


def _shard_worker(job: Job) -> Worker:
    cache, device = _cache(job), choose_device(job.config.run.device)
    log.info("encoding on the %s", device)
    on_gpu = int(job.config.run.gpu_batch_seconds * FRAME_RATE) // MAX_FRAMES
    batch_size = max(on_gpu, 1) if device == "cuda" else 1

    def process(_shard: int, rows: list[Row]) -> list[Row]:
        for batch in [rows] if batch_size > 1 else [[row] for row in rows]:
            takes = [_Take(row, cache.paths(row["digest"]), cache.segments) for row in batch]
            _cache_frames(takes, cache.encoders, device, batch_size)
            _cache_prosody(takes)
        return []

    return process


class _Take:
    def __init__(self, row: Row, paths: list[Path], config: SegmentConfig) -> None:
        self.paths, self.segments = paths, segments_of(_samples(row), config)
        self.rows = rows_of(self.segments)


def _cache_frames(
    takes: list[_Take], configs: list[EncoderConfig], device: str, batch_size: int
) -> None:
    for number, config in enumerate(configs):
        if todo := [take for take in takes if not is_whole(take.paths[number])]:
            waves = [segment.wave for take in todo for segment in take.segments]
            encoded = iter(_encoder(config.model_dump_json(), device).encode(waves, batch_size))
            for take in todo:
                parts = [next(encoded) for _ in take.segments]
                save_arrays(laid_out(parts, take.rows), take.paths[number])


def _cache_prosody(takes: list[_Take]) -> None:
    for take in takes:
        prosody = np.concatenate([track_prosody(own.wave) for own in take.segments])[take.rows]
        save_arrays(
            {"prosody": prosody, "offset": np.array([take.segments[0].start])}, take.paths[-1]
        )


@functools.cache
def _encoder(config: str, device: str) -> Encoder:
    return load_encoder(EncoderConfig.model_validate_json(config), device)


def _samples(row: Row) -> np.ndarray:
    path = Path(row["audio"])
    if not path.is_file() or speech_digest(file_digest(path), row["perturbation"]) != row["digest"]:
        raise UserError(f"{path} has changed since stage 1. Run again from --stage 1.")
    samples = load_audio(path)
    if row["perturbation"]:
        rng = np.random.default_rng(seed_of(row["digest"]))
        samples = toward_learner(samples, rng)
    return samples


def _cached_bytes(cache: FrameCache, digests: Iterable[str]) -> int:
    paths = (path for digest in digests for path in cache.paths(digest))
    return sum(path.stat().st_size for path in paths if _has_header(path))


def _has_header(path: Path) -> bool:
    """A crash can leave a file of the right size that holds only zeros."""
    try:
        with path.open("rb", buffering=0) as file:
            return file.read(HEADER_START + 1)[HEADER_START:] == b"{"
    except OSError:
        return False


def _is_intact(job: Job) -> bool:
    """To parse each file would take seconds, and one that is lost or cut has fewer bytes."""
    store = FrameStore(job.output)
    digests = (digest for digest, _ in store.index.values())
    return bool(_cached_bytes(store.cache, digests) == read_json(job.output / BYTES_FILE))


STEP = Step(
    stage=3,
    inputs=("speech",),
    options=_describe,
    run=_run,
    shard_worker=_shard_worker,
    is_intact=_is_intact,
)
