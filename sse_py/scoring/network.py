"""The scorer and the anchor: a small transformer over phones, with a class token an aspect."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sse_py.core.config import NetworkConfig
from sse_py.features.phone_features import COLUMNS, PhoneFeatures
from sse_py.scoring.batch import Batch, group_means
from sse_py.text.phones import PHONES

PHONES_FOR_STATISTICS = 20_000
MAX_INPUT_SCALE = 50
STATE_GAIN = 0.2
"""The states are many, and at full gain they would be learnt long before the other features."""


class Outputs(NamedTuple):
    """Scores from -1 to 1, for [recordings, aspects], for the words said and for their phones."""

    sentence: Tensor
    words: Tensor
    phones: Tensor
    embedding: Tensor


class Network(nn.Module):
    classical_mean: Tensor
    classical_scale: Tensor
    state_mean: Tensor
    state_scale: Tensor

    def __init__(self, config: NetworkConfig, state_width: int, aspects: int) -> None:
        super().__init__()
        self.config = config
        width = config.width
        for name, size in (("classical", len(COLUMNS)), ("state", state_width)):
            self.register_buffer(f"{name}_mean", torch.zeros(size))
            self.register_buffer(f"{name}_scale", torch.ones(size))
        self.phone_embedding = nn.Embedding(len(PHONES), width)
        nn.init.normal_(self.phone_embedding.weight, std=0.3)
        self.classical_input = nn.Linear(len(COLUMNS), width)
        self.state_input = nn.Parameter(torch.zeros(width, state_width))
        self.word_context = nn.Linear(width, width)
        # Order comes from this convolution and not from positions, so no length is unseen.
        self.context = nn.Conv1d(width, width, 3, padding=1)
        self.class_tokens = nn.Parameter(0.02 * torch.randn(aspects, width))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, config.heads, 2 * width, config.dropout, batch_first=True, norm_first=True
            )
            for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(width)
        self.sentence_weights = nn.Parameter(0.02 * torch.randn(aspects, width))
        self.sentence_bias = nn.Parameter(torch.zeros(aspects))
        self.word_head = nn.Linear(width, 1)
        self.phone_head = nn.Linear(width, 1)

    def standardise(self, sample: Sequence[PhoneFeatures]) -> None:
        """Take the inputs' means and scales from training data."""
        step = sum(len(features.phones) for features in sample) // PHONES_FOR_STATISTICS + 1

        def moments(arrays: Iterable[np.ndarray]) -> tuple[Tensor, Tensor]:
            rows = torch.from_numpy(np.concatenate([array[::step] for array in arrays])).float()
            spread = (rows - rows.mean(0)).square().mean(0).sqrt()
            return rows.mean(0), (1 / spread).clamp(max=MAX_INPUT_SCALE)

        self.classical_mean, self.classical_scale = moments(f.classical for f in sample)
        self.state_mean, self.state_scale = moments(f.states for f in sample)

    def with_aspects(self, rows: list[int]) -> "Network":
        """A copy whose aspects start from these aspects of this one."""
        weights = self.state_dict()
        for name in ("class_tokens", "sentence_weights", "sentence_bias"):
            weights[name] = weights[name][rows]
        copy = Network(self.config, len(self.state_mean), len(rows))
        copy.load_state_dict(weights)
        return copy

    def forward(self, batch: Batch) -> Outputs:
        classical = (batch.classical - self.classical_mean) * self.classical_scale
        states = (batch.states - self.state_mean) * self.state_scale
        if self.training and self.config.state_dropout:
            keep = 1 - self.config.state_dropout
            states = states * (torch.rand_like(states) < keep) / keep
        rows = self.phone_embedding(batch.phones) + self.classical_input(classical.clamp(-6, 6))
        rows = rows + functional.linear(states, self.state_input) * STATE_GAIN
        words = functional.gelu(self.word_context(group_means(rows, batch.word_of)))
        rows = rows + words[batch.word_of]

        hidden = rows.new_zeros(*batch.present.shape, rows.shape[1])
        hidden[batch.present] = rows
        hidden = hidden + functional.gelu(self.context(hidden.transpose(1, 2))).transpose(1, 2)
        aspects = len(self.class_tokens)
        hidden = torch.cat([self.class_tokens.expand(len(hidden), -1, -1), hidden], dim=1)
        padding = functional.pad(~batch.present, (aspects, 0))
        for layer in self.layers:
            hidden = layer(hidden, src_key_padding_mask=padding)
        hidden = self.norm(hidden)

        tokens, rows = hidden[:, :aspects], hidden[:, aspects:][batch.present]
        tokens = tokens + group_means(rows, batch.piece_of)[:, None]
        pieces = torch.tanh((tokens * self.sentence_weights).sum(2) + self.sentence_bias)
        return Outputs(
            sentence=batch.piece_shares @ pieces,
            words=self.word_head(group_means(rows, batch.word_of))[:, 0],
            phones=self.phone_head(rows)[:, 0],
            embedding=batch.piece_shares @ tokens.mean(1),
        )
