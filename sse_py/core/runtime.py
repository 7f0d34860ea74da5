"""ONNX Runtime, as every network here uses it."""

from pathlib import Path

import onnxruntime


def open_graph(graph: Path | bytes) -> onnxruntime.InferenceSession:
    """It runs on its caller's thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Segments differ in length, so memory plans would grow with each new one.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
