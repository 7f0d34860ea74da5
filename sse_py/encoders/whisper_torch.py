"""Whisper's encoder in torch, for a GPU and for the models that are too large for ONNX."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import WhisperModel

from sse_py.core.config import EncoderConfig
from sse_py.encoders.base import Encoder
from sse_py.encoders.devices import choose_device
from sse_py.encoders.whisper_onnx import log_mel, mel_filters


class WhisperEncoder(Encoder):
    def __init__(self, config: EncoderConfig, folder: Path, device: str) -> None:
        super().__init__(config)
        self._device = choose_device(device)
        whisper = WhisperModel.from_pretrained(
            folder, attn_implementation="eager", dtype=torch.float32
        )
        self._model = whisper.encoder.to(self._device).eval()
        self._filters = mel_filters(whisper.config.num_mel_bins)

    @torch.inference_mode()
    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        embedded = list(map(self._embed, waves))
        bias = pad_sequence([e.new_zeros(len(e)) for e in embedded], True, -torch.inf)
        hidden, kept = pad_sequence(embedded, True), []
        for number, layer in enumerate(self._model.layers[: max(self.config.layers)], 1):
            hidden = layer(hidden, bias[:, None, None])
            if number in self.config.layers:
                kept.append(functional.layer_norm(hidden, hidden.shape[-1:]))
        frames = torch.stack(kept, dim=1).cpu()
        return [frames[index, :, : len(e)].numpy() for index, e in enumerate(embedded)]

    def _embed(self, wave: np.ndarray) -> Tensor:
        mel = torch.tensor(log_mel(wave, self._filters), device=self._device)
        hidden = functional.gelu(self._model.conv2(functional.gelu(self._model.conv1(mel)))).T
        return hidden + self._model.embed_positions.weight[: len(hidden)]
