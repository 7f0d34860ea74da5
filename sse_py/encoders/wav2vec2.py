"""The wav2vec2 family: wav2vec 2.0, HuBERT and WavLM."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, Wav2Vec2FeatureExtractor

from sse_py.core.config import EncoderConfig
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.encoders.base import Encoder
from sse_py.encoders.devices import choose_device

RECEPTIVE_SAMPLES = 400


class Wav2Vec2Encoder(Encoder):
    def __init__(self, config: EncoderConfig, folder: Path, device: str) -> None:
        super().__init__(config)
        self._device = choose_device(device)
        self._standardise = Wav2Vec2FeatureExtractor.from_pretrained(folder).do_normalize
        self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).to(self._device).eval()
        self._model.encoder.layers = self._model.encoder.layers[: max(config.layers)]
        self._kept: list[Tensor] = []
        self._keeping = threading.Lock()
        for number in config.layers:
            self._model.encoder.layers[number - 1].register_forward_hook(self._keep)

    @torch.inference_mode()
    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        embedded = [self._embed(torch.tensor(wave, device=self._device)) for wave in waves]
        mask = pad_sequence([e.new_ones(len(e), dtype=torch.bool) for e in embedded], True)
        with self._keeping:
            self._kept.clear()
            self._model.encoder(pad_sequence(embedded, True), attention_mask=mask)
            frames = torch.stack(self._kept, dim=1).cpu()
        return [frames[index, :, : len(e)].numpy() for index, e in enumerate(embedded)]

    def _embed(self, wave: Tensor) -> Tensor:
        """The convolutions normalise over time, so they never see a padded batch."""
        if self._standardise:
            wave = (wave - wave.mean()) / (wave.var(correction=0) + 1e-7).sqrt()
        margin = (RECEPTIVE_SAMPLES - FRAME_SAMPLES) // 2
        features = self._model.feature_extractor(functional.pad(wave, (margin, margin))[None])
        return _first(self._model.feature_projection(features.transpose(1, 2)))[0]

    def _keep(self, _layer: Any, _inputs: Any, output: Any) -> None:
        hidden = _first(output)
        self._kept.append(functional.layer_norm(hidden, hidden.shape[-1:]))


def _first(output: Tensor | tuple[Tensor, ...]) -> Tensor:
    """The family's modules differ in whether they return their states inside a tuple."""
    return output[0] if isinstance(output, tuple) else output
