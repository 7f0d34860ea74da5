"""The table of encoder families, by the `model_type` of their config.json."""

from collections.abc import Callable

from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError, suggest
from sse_py.encoders.base import Encoder
from sse_py.encoders.devices import require_torch
from sse_py.encoders.hub import Source, locate

# One ONNX file holds at most 2 GB, which the large Whisper models exceed.
MAX_ONNX_WIDTH = 1024


def _whisper(source: Source, device: str) -> Encoder:
    if device == "cpu" and source.settings["d_model"] <= MAX_ONNX_WIDTH:
        from sse_py.encoders.whisper_onnx import WhisperOnnxEncoder

        return WhisperOnnxEncoder(source)
    require_torch(f"{source.pinned.name} on the {device}")
    from sse_py.encoders.whisper_torch import WhisperEncoder

    return WhisperEncoder(source.pinned, source.with_weights(), device)


def _wav2vec2(source: Source, device: str) -> Encoder:
    require_torch(source.pinned.name)
    from sse_py.encoders.wav2vec2 import Wav2Vec2Encoder

    return Wav2Vec2Encoder(source.pinned, source.with_weights(), device)


def _fbank(source: Source, _device: str) -> Encoder:
    require_torch(source.pinned.name)
    from sse_py.encoders.fbank import FbankEncoder

    return FbankEncoder(source.pinned)


FAMILIES: dict[str, Callable[[Source, str], Encoder]] = {
    "whisper": _whisper,
    "wav2vec2": _wav2vec2,
    "hubert": _wav2vec2,
    "wavlm": _wav2vec2,
    "fbank": _fbank,
}


def load_encoder(config: EncoderConfig, device: str = "cpu") -> Encoder:
    source = locate(config)
    family, settings = source.family, source.settings
    if family not in FAMILIES:
        raise UserError(f"{config.name} is of the type '{family}'. {suggest(family, FAMILIES)}")
    depth = settings.get("encoder_layers") or settings["num_hidden_layers"]
    if max(config.layers) > depth:
        raise UserError(f"{config.name} has layers 1 to {depth}, and no {max(config.layers)}.")
    return FAMILIES[family](source, device)
