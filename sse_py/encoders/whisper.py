"""Whisper's encoder in torch, run on the real frames alone and not on 30 padded seconds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import WhisperFeatureExtractor, WhisperModel

from sse_py.core.config import EncoderConfig
from sse_py.encoders.base import Encoder


class WhisperFrames(nn.Module):
    """A waveform to the chosen layers' frames, in operations that export to ONNX."""

    fourier: Tensor
    mel_filters: Tensor

    def __init__(self, folder: Path, layers: list[int]) -> None:
        super().__init__()
        self.layers = layers
        self.encoder = WhisperModel.from_pretrained(
            folder, attn_implementation="eager", dtype=torch.float32
        ).encoder
        extractor = WhisperFeatureExtractor.from_pretrained(folder)
        self.hop, self.window = extractor.hop_length, extractor.n_fft
        basis = torch.fft.rfft(torch.diag(torch.hann_window(self.window))).T
        self.register_buffer("fourier", torch.cat([basis.real, basis.imag])[:, None].contiguous())
        self.register_buffer("mel_filters", torch.tensor(extractor.mel_filters.T).float())

    def log_mel(self, wave: Tensor) -> Tensor:
        """[1, bins, 100 a second]. Its floor follows the loudest frame, so it takes one wave."""
        padded = functional.pad(wave[None, None], (self.window // 2, self.window // 2), "reflect")
        real, imaginary = functional.conv1d(padded, self.fourier, stride=self.hop).chunk(2, dim=1)
        mel = (self.mel_filters @ (real**2 + imaginary**2)[..., :-1]).clamp(min=1e-10).log10()
        return (torch.maximum(mel, mel.max() - 8) + 4) / 4

    def embed(self, wave: Tensor) -> Tensor:
        hidden = functional.gelu(self.encoder.conv1(self.log_mel(wave)))
        hidden = functional.gelu(self.encoder.conv2(hidden))[0].T
        return hidden + self.encoder.embed_positions.weight[: hidden.shape[0]]

    def transform(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        """[batch, frames, width] to [batch, layers, frames, width]."""
        kept = []
        for number, layer in enumerate(self.encoder.layers[: max(self.layers)], 1):
            hidden = layer(hidden, mask)
            if number in self.layers:
                # A few frames have huge norms, which would swamp a mean over a phone.
                kept.append(functional.layer_norm(hidden, [self.encoder.config.d_model]))
        return torch.stack(kept, dim=1)

    def forward(self, wave: Tensor) -> Tensor:
        return self.transform(self.embed(wave)[None], None)[0]


class WhisperEncoder(Encoder):
    def __init__(self, config: EncoderConfig, folder: Path, device: str) -> None:
        super().__init__(config)
        self._device = device
        self._model = WhisperFrames(folder, config.layers).to(device).eval()

    @torch.inference_mode()
    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        embedded = [self._model.embed(torch.tensor(wave, device=self._device)) for wave in waves]
        bias = pad_sequence([e.new_zeros(len(e)) for e in embedded], True, -torch.inf)
        frames = self._model.transform(pad_sequence(embedded, True), bias[:, None, None]).cpu()
        return [frames[index, :, : len(e)].numpy() for index, e in enumerate(embedded)]
