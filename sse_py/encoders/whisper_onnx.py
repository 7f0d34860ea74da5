"""Whisper's encoder in ONNX Runtime, which is faster on a CPU and starts without transformers."""

import logging
import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from sse_py.core.files import atomic, digest_of
from sse_py.core.frames import SAMPLE_RATE
from sse_py.encoders.base import Encoder
from sse_py.encoders.hub import Source

GRAPH_VERSION = 1

log = logging.getLogger(__name__)


class WhisperOnnxEncoder(Encoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source.pinned)
        name = digest_of([source.key, self.config.layers, GRAPH_VERSION])
        path = _cache_folder() / f"whisper-{name}.onnx"
        try:
            self._session = _open(path)
        except Exception:  # it is missing or damaged, and the runtime's errors have no common base
            _export(source.folder, self.config.layers, path)
            self._session = _open(path)

    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [self._session.run(None, {"wave": wave})[0] for wave in waves]


def _open(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    # Threads that spin after a call would hold the cores that torch needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _cache_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SSE_CACHE") or base / "sse")


def _export(folder: Path, layers: list[int], path: Path) -> None:
    from sse_py.encoders.whisper import WhisperFrames

    log.info("converting the encoder for this machine, once, into %s", path.parent)
    with atomic(path) as scratch, warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            WhisperFrames(folder, layers).eval(),
            (torch.zeros(SAMPLE_RATE),),
            str(scratch),
            input_names=["wave"],
            dynamic_axes={"wave": {0: "samples"}},
            opset_version=20,
            dynamo=False,
        )
