"""The acoustic model: a TDNN on frozen frames, with an LF-MMI head and a cross-entropy head."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sse_py.asr.tdnn import Acoustics, Tdnn
from sse_py.core.config import TdnnConfig
from sse_py.text.phones import PHONES
from sse_py.train.loop import arrays_of


class TrainableTdnn(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, input_width: int, config: TdnnConfig) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.register_buffer("mean", torch.zeros(input_width))
        self.register_buffer("scale", torch.ones(input_width))
        self.input = nn.Conv1d(input_width, width, 1)
        self.layers = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=dilation, dilation=dilation)
            for dilation in config.dilations
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in config.dilations)
        self.heads = nn.Conv1d(width, 2 * len(PHONES), 1)

    def forward(self, frames: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, frames, width] and which frames are not padding, to both heads' outputs."""
        hidden = self.input(((frames - self.mean) * self.scale).transpose(1, 2))
        for layer, norm in zip(self.layers, self.norms, strict=True):
            hidden = functional.dropout(hidden, self.config.dropout, self.training)
            hidden = hidden + functional.relu(layer(hidden * present[:, None]))
            hidden = norm(hidden.transpose(1, 2)).transpose(1, 2)
        chain, posteriors = self.heads(hidden).transpose(1, 2).chunk(2, dim=2)
        return chain.log_softmax(2), posteriors.log_softmax(2)

    @classmethod
    def of(cls, tdnn: Tdnn) -> "TrainableTdnn":
        network = cls(len(tdnn.weights["mean"]), tdnn.config)
        network.heads = nn.Conv1d(tdnn.config.width, len(tdnn.weights["heads.bias"]), 1)
        network.load_state_dict({name: torch.tensor(own) for name, own in tdnn.weights.items()})
        return network

    @torch.no_grad()
    def listen(self, frames: np.ndarray) -> Acoustics:
        """As `Tdnn.listen`, for k2's environment, which has no ONNX Runtime."""
        heads = self.eval()(torch.tensor(frames)[None].float(), torch.ones(1, len(frames)))
        return Acoustics(*(head[0].half().numpy() for head in heads))

    def export(self) -> Tdnn:
        return Tdnn(self.config, arrays_of(self))
