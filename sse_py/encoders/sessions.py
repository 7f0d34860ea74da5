"""Whisper's graphs in ONNX Runtime, from a cache on disk that is filled at first use."""

import logging
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal
from weakref import WeakValueDictionary

import onnxruntime

from sse_py.core.files import digest_of, scratch_files, write_file
from sse_py.core.runtime import open_graph
from sse_py.encoders.hub import Source

GRAPH_VERSION = 4
GRAPHS = {"encoder": ["encoder"], "decoder": ["memory", "decoder"]}
Part = Literal["encoder", "decoder"]

_LOCK = threading.Lock()
_OPEN: WeakValueDictionary[Path, onnxruntime.InferenceSession] = WeakValueDictionary()

log = logging.getLogger(__name__)


def sessions_of(source: Source, part: Part) -> list[onnxruntime.InferenceSession]:
    """All that use the same weights share them."""
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("SSE_CACHE") or base / "sse")
    name = digest_of([source.key, GRAPH_VERSION])
    paths = [folder / f"whisper-{name}-{graph}.onnx" for graph in GRAPHS[part]]
    with _LOCK:
        try:
            return list(map(_open, paths))
        except Exception:  # one is missing or damaged, and the runtime's errors have no common base
            log.info("preparing the %s of %s, once, in %s", part, source.pinned.name, folder)
        graphs = _build(source, part)
        try:
            for path, graph in zip(paths, graphs, strict=True):
                _keep(path, graph)
        except OSError as error:  # servers often run with a read-only home
            log.warning("it cannot be kept, so set SSE_CACHE to a writable folder: %s", error)
            return list(map(open_graph, graphs))
        return list(map(_open, paths))


def _keep(path: Path, graph: bytes) -> None:
    try:
        write_file(path, graph)
    except FileNotFoundError:
        if not path.exists():  # or else another process was quicker, and has tidied up
            raise


def _open(path: Path) -> onnxruntime.InferenceSession:
    if (session := _OPEN.get(path)) is None:
        session = _OPEN[path] = open_graph(path)
        # The graph is whole, so these are of a write that was killed or is needless.
        for scratch in scratch_files(path):
            with suppress(OSError):
                scratch.unlink()
    return session


def _build(source: Source, part: Part) -> list[bytes]:
    from sse_py.encoders import whisper_graphs as graphs

    weights, settings = source.tensors(part), source.settings
    if part == "encoder":
        return [graphs.encoder_graph(weights, settings)]
    final_norm = source.tensors("encoder.layer_norm")
    return [
        graphs.memory_graph(weights, settings, final_norm),
        graphs.decoder_graph(weights, settings),
    ]
