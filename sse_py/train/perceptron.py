"""A small network over numbers and categories, in torch. model/perceptron.py is its twin."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sse_py.model.perceptron import Perceptron
from sse_py.text.phones import PHONES
from sse_py.train.loop import arrays_of, fit

CATEGORIES = 2 * len(PHONES)
MIN_STEPS_PER_EPOCH, MAX_BATCH = 60, 512


class TrainablePerceptron(nn.Module):
    """It starts as `start`, a linear function. Its hidden layers read numbers like `sample`'s."""

    mean: Tensor
    scale: Tensor

    def __init__(
        self, start: Perceptron, sample: np.ndarray, width: int, dropout: float = 0
    ) -> None:
        super().__init__()
        rows = torch.from_numpy(sample.reshape(-1, sample.shape[-1]))
        self.register_buffer("mean", rows.mean(0))
        self.register_buffer("scale", 1 / (rows.std(0, correction=0) + 0.01))
        self.direct = nn.Linear(start.weights["direct.weight"].shape[1], 1)
        self.input, self.embedding = (
            nn.Linear(rows.shape[1], width),
            nn.Embedding(CATEGORIES, width),
        )
        self.hidden, self.output = nn.Linear(width, width), nn.Linear(width, 1)
        nn.init.normal_(self.embedding.weight, std=0.05)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        self.load_state_dict({k: torch.tensor(v) for k, v in start.weights.items()}, strict=False)
        self._dropout = dropout

    def forward(self, numbers: Tensor, categories: Tensor | None = None) -> Tensor:
        hidden = self.input((numbers[..., -len(self.mean) :] - self.mean) * self.scale)
        if categories is not None:
            hidden = hidden + self.embedding(categories).sum(-2)
        hidden = self.hidden(functional.dropout(hidden.relu(), self._dropout, self.training))
        direct = self.direct(numbers[..., : self.direct.in_features])
        return (direct + self.output(hidden.relu()))[..., 0]


def fit_perceptron(
    model: TrainablePerceptron,
    inputs: Sequence[np.ndarray],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    name: str,
    epochs: int,
    seed: int,
) -> Perceptron:
    """`loss_of` takes a batch's values, and its indices along the first axis of `inputs`."""
    tensors, count = list(map(torch.from_numpy, inputs)), len(inputs[0])
    size = int(np.clip(count // MIN_STEPS_PER_EPOCH, 1, MAX_BATCH))
    fit(
        model,
        lambda rng: torch.from_numpy(rng.permutation(count)).split(size),
        lambda rows: loss_of(model(*(tensor[rows] for tensor in tensors)), rows),
        name=name,
        epochs=epochs,
        learning_rate=3e-3,
        weight_decay=0.05,
        seed=seed,
    )
    return Perceptron(arrays_of(model))
