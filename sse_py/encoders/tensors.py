"""A part of a safetensors file, which may be on Hugging Face's hub."""

import json
from typing import IO

import numpy as np

from sse_py.core.frames import Arrays


def read_part(stream: IO[bytes], part: str) -> Arrays:
    """The tensors under `model.PART.`, as float32 and without that prefix.

    They lie side by side, so one read fetches them and little else.
    """
    length = int.from_bytes(stream.read(8), "little")
    entries = {
        name.removeprefix("model."): e for name, e in json.loads(stream.read(length)).items()
    }
    wanted = {name: entry for name, entry in entries.items() if name.startswith(f"{part}.")}
    if not wanted:
        return {}
    offsets = [offset for entry in wanted.values() for offset in entry["data_offsets"]]
    first = min(offsets)
    stream.seek(8 + length + first)
    data, tensors = memoryview(stream.read(max(offsets) - first)), {}
    for name, entry in wanted.items():
        start, end = (offset - first for offset in entry["data_offsets"])
        values = _as_floats(data[start:end], entry["dtype"])
        tensors[name.removeprefix(f"{part}.")] = values.reshape(entry["shape"])
    return tensors


def _as_floats(data: memoryview, kind: str) -> np.ndarray:
    if kind == "BF16":
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
    return np.frombuffer(data, {"F16": "<f2", "F32": "<f4"}[kind]).astype(np.float32, copy=False)
