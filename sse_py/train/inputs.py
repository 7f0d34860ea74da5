"""A network's inputs, standardised with the means and scales of its training data."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sse_py.features.phone_features import COLUMNS, PhoneFeatures
from sse_py.train.batch import Batch
from sse_py.train.loop import spread

RECORDINGS_FOR_STATISTICS, PHONES_FOR_STATISTICS = 500, 20_000
MAX_INPUT_SCALE = 50


class Inputs(nn.Module):
    classical_mean: Tensor
    classical_scale: Tensor
    state_mean: Tensor
    state_scale: Tensor

    def __init__(self, state_width: int, state_dropout: float) -> None:
        super().__init__()
        self._kept_of_256 = max(round(256 * (1 - state_dropout)), 1)
        for name, size in (("classical", len(COLUMNS)), ("state", state_width)):
            self.register_buffer(f"{name}_mean", torch.zeros(size))
            self.register_buffer(f"{name}_scale", torch.ones(size))

    def standardise(self, training: Sequence[PhoneFeatures]) -> None:
        sample = spread(training, RECORDINGS_FOR_STATISTICS)
        step = sum(len(features.phones) for features in sample) // PHONES_FOR_STATISTICS + 1

        def moments(arrays: Iterable[np.ndarray]) -> tuple[Tensor, Tensor]:
            rows = torch.from_numpy(np.concatenate([array[::step] for array in arrays])).float()
            deviation = (rows - rows.mean(0)).square().mean(0).sqrt()
            return rows.mean(0), (1 / deviation).clamp(max=MAX_INPUT_SCALE)

        self.classical_mean, self.classical_scale = moments(f.classical for f in sample)
        self.state_mean, self.state_scale = moments(f.states for f in sample)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The classical features and the pooled states, a row for each phone."""
        classical = (batch.classical - self.classical_mean) * self.classical_scale
        states = (batch.states - self.state_mean) * self.state_scale
        if self.training and self._kept_of_256 < 256:
            # Eight bytes from each draw, since a draw for each value is slow on a CPU.
            draws = torch.empty(states.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
            kept = draws.view(torch.uint8)[: states.numel()].view_as(states) < self._kept_of_256
            states = states * kept * (256 / self._kept_of_256)
        return classical.clamp(-6, 6), states
