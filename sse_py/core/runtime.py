"""ONNX Runtime, as every network here uses it."""

from pathlib import Path

import onnxruntime


def open_graph(graph: Path | bytes) -> onnxruntime.InferenceSession:
    """It runs on its caller's thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Recordings differ in length, so an arena and memory plans would grow with each new one.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
