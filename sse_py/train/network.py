"""The scorer: transformers over phones and then over words, with a class token an aspect."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from sse_py.core.config import NetworkConfig
from sse_py.features.phone_features import COLUMNS
from sse_py.model.ensemble import RECOGNITION_GAIN, STATE_GAIN, WORST_PHONE_SHARPNESS
from sse_py.text.phones import PHONES
from sse_py.train.batch import Batch, group_means, padded
from sse_py.train.inputs import Inputs


class Outputs(NamedTuple):
    """Scores from -1 to 1, for [recordings, aspects], for the words said and for their phones."""

    sentence: Tensor
    words: Tensor
    phones: Tensor
    recognition: Tensor
    """The log probability of each expected phone, from its pooled states alone."""
    embedding: Tensor


class PhoneReader(nn.Module):
    """One vector a phone, which says how its sound differs from the expected one."""

    def __init__(self, width: int, state_width: int) -> None:
        super().__init__()
        self._sizes = [width, width, len(PHONES)]
        self.embedding, self.gates = (nn.Embedding(len(PHONES), width) for _ in range(2))
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.classical = nn.Linear(len(COLUMNS), width)
        self.states = nn.Parameter(torch.zeros(sum(self._sizes), state_width))
        self.recognition_bias = nn.Parameter(torch.zeros(len(PHONES)))
        self.recognised = nn.Linear(3, width)

    def forward(self, phones: Tensor, classical: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        shared, gated, logits = functional.linear(states, self.states).split(self._sizes, dim=1)
        # Unlike the TDNN, this recogniser learns from learners, and so forgives a fair accent.
        heard = (logits * RECOGNITION_GAIN + self.recognition_bias).log_softmax(1)
        expected = heard.gather(1, phones[:, None])[:, 0]
        goodness = [expected.clamp(min=-10) / 2, 2 * expected.exp(), 2 * heard.amax(1).exp()]
        rows = self.embedding(phones) + self.classical(classical)
        # The gates let each expected phone listen for other things in the states.
        rows = rows + (shared + gated * self.gates(phones)) * STATE_GAIN
        return rows + self.recognised(torch.stack(goodness, dim=1).detach()), expected


class Level(nn.Module):
    """A transformer over each piece's class tokens and its phones, or its words."""

    def __init__(self, config: NetworkConfig, layers: int) -> None:
        super().__init__()
        width = config.width
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, config.heads, 2 * width, config.dropout, batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(
        self, tokens: Tensor, units: Tensor, present: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The new tokens, a row for each unit that is present, and each piece's mean unit."""
        hidden, aspects = torch.cat([tokens, units], dim=1), tokens.shape[1]
        padding = functional.pad(~present, (aspects, 0))
        for layer in self.layers:
            hidden = layer(hidden, src_key_padding_mask=padding)
        tokens, units = self.norm(hidden).tensor_split([aspects], dim=1)
        means = (units * present[..., None]).sum(1) / present.sum(1, keepdim=True).clamp(min=1)
        return tokens, units[present], means


class Network(nn.Module):
    def __init__(self, config: NetworkConfig, state_width: int, aspects: int) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.inputs = Inputs(state_width, config.state_dropout)
        self.reader = PhoneReader(width, state_width)
        self.word_context = nn.Linear(width, width)
        # Order comes from this convolution and not from positions, so no length is unseen.
        self.context = nn.Conv1d(width, width, 3, padding=1)
        self.class_tokens = nn.Parameter(0.02 * torch.randn(aspects, width))
        self.phone_level, self.word_level = Level(config, config.layers), Level(config, 1)
        self.worst_phone = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        self.sentence_weights = nn.Parameter(0.02 * torch.randn(aspects, width))
        self.sentence_bias = nn.Parameter(torch.zeros(aspects))
        self.word_head = nn.Linear(width, 1)
        self.phone_head = nn.Linear(width, 1)

    def with_aspects(self, rows: list[int]) -> "Network":
        """A copy whose aspects start from these aspects of this one."""
        weights = self.state_dict()
        for name in ("class_tokens", "sentence_weights", "sentence_bias"):
            weights[name] = weights[name][rows]
        copy = Network(self.config, len(self.inputs.state_mean), len(rows))
        copy.load_state_dict(weights)
        return copy

    def forward(self, batch: Batch) -> Outputs:
        rows, recognition = self.reader(batch.phones, *self.inputs(batch))
        in_word = functional.gelu(self.word_context(group_means(rows, batch.word_of)))
        hidden = padded(rows + in_word[batch.word_of], batch.present)
        hidden = hidden + functional.gelu(self.context(hidden.transpose(1, 2))).transpose(1, 2)
        tokens = self.class_tokens.expand(len(hidden), -1, -1)
        tokens, rows, mean_phone = self.phone_level(tokens, hidden, batch.present)
        phones = self.phone_head(rows)

        # Raters mark a word down for its worst phone, however many good ones it has.
        weights = (-WORST_PHONE_SHARPNESS * phones.clamp(-2, 2)).exp()
        worst = group_means(weights * rows, batch.word_of) / group_means(weights, batch.word_of)
        hidden = padded(
            group_means(rows, batch.word_of) + self.worst_phone(worst), batch.words_present
        )
        tokens, words, mean_word = self.word_level(tokens, hidden, batch.words_present)
        accuracy = self.word_head(words)[:, 0]

        tokens = tokens + (mean_phone + mean_word)[:, None] / 2
        pieces = torch.tanh((tokens * self.sentence_weights).sum(2) + self.sentence_bias)
        sentence, embedding = batch.piece_shares @ pieces, batch.piece_shares @ tokens.mean(1)
        return Outputs(sentence, accuracy, phones[:, 0], recognition, embedding)
