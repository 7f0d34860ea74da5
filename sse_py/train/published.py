"""The paper's two networks, for the anchor and the reproduction. They score sentences alone."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from sse_py.core.config import NetworkConfig, PaperConfig
from sse_py.features.phone_features import COLUMNS, MAX_PIECE_PHONES, WORD_COLUMNS, PhoneFeatures
from sse_py.model.ensemble import STATE_GAIN
from sse_py.text.phones import PHONES
from sse_py.train.batch import Batch, padded
from sse_py.train.examples import Example
from sse_py.train.inputs import Inputs
from sse_py.train.loop import fit, shuffled_batches
from sse_py.train.losses import imse, where_rated
from sse_py.train.network import Level

LSTM_WIDTH = 64
PREDICTION_BATCH = 64


class Published(nn.Module):
    """Gives [recordings, aspects], from GOP, tempo, pitch, the phone and some pooled states."""

    def __init__(
        self, config: NetworkConfig, state_width: int, state_columns: np.ndarray | None
    ) -> None:
        super().__init__()
        self.config = config
        self._state_columns = None if state_columns is None else torch.from_numpy(state_columns)
        self.inputs = Inputs(state_width, config.state_dropout)
        self.phone_embedding = nn.Embedding(len(PHONES), config.width)
        nn.init.normal_(self.phone_embedding.weight, std=0.3)
        used = state_width if state_columns is None else len(state_columns)
        self.projection = nn.Linear(len(COLUMNS) + used, config.width)

    def standardise(self, sample: Sequence[PhoneFeatures]) -> None:
        self.inputs.standardise(sample)
        # Only off-task references have real words, so their edges would give an anchor the label.
        self.inputs.classical_scale[WORD_COLUMNS] = 0

    def embed(self, batch: Batch) -> Tensor:
        """[pieces, longest piece, width]."""
        classical, states = self.inputs(batch)
        if self._state_columns is not None:
            states = states[:, self._state_columns]
        rows = self.projection(torch.cat([classical, states * STATE_GAIN], dim=1))
        return padded(rows + self.phone_embedding(batch.phones), batch.present)


class Gopt(Published):
    """A transformer with learnt positions, a class token for each aspect, and a tanh."""

    def __init__(
        self,
        config: NetworkConfig,
        state_width: int,
        aspects: int,
        state_columns: np.ndarray | None = None,
    ) -> None:
        super().__init__(config, state_width, state_columns)
        width = config.width
        self.positions = nn.Parameter(0.02 * torch.randn(MAX_PIECE_PHONES, width))
        self.class_tokens = nn.Parameter(0.02 * torch.randn(aspects, width))
        self.level = Level(config, config.layers)
        self.head = nn.Linear(width, aspects)

    def forward(self, batch: Batch) -> Tensor:
        hidden = self.embed(batch)
        tokens = self.class_tokens.expand(len(hidden), -1, -1)
        tokens, _, _ = self.level(tokens, hidden + self.positions[: hidden.shape[1]], batch.present)
        return batch.piece_shares @ self.head(tokens).diagonal(0, 1, 2).tanh()


class Lstm(Published):
    """A bidirectional LSTM on the classical features alone."""

    def __init__(self, state_width: int, aspects: int) -> None:
        super().__init__(
            NetworkConfig(width=LSTM_WIDTH, state_dropout=0), state_width, np.arange(0)
        )
        self.lstm = nn.LSTM(LSTM_WIDTH, LSTM_WIDTH, batch_first=True, bidirectional=True)
        self.head = nn.Linear(2 * LSTM_WIDTH, aspects)

    def forward(self, batch: Batch) -> Tensor:
        packed = pack_padded_sequence(self.embed(batch), batch.present.sum(1), True, False)
        _, (last, _) = self.lstm(packed)
        return batch.piece_shares @ self.head(torch.cat(list(last), 1)).tanh()


def train_published(
    model: Published,
    examples: Sequence[Example],
    anchor: Published | None,
    config: PaperConfig,
    seed: int,
) -> Published:
    """With iMSE where there is an anchor, and else with MSE."""
    model.standardise([example.features for example in examples])
    ratings = torch.from_numpy(np.stack([example.sentence for example in examples]))
    pulls = torch.tensor(predict(anchor, [e.features for e in examples])) if anchor else ratings
    rho = config.rho if anchor else 0

    def loss_of(rows: list[int]) -> Tensor:
        scores = model(Batch.of([examples[row].features for row in rows]))
        said, rated, pulled = where_rated(scores, ratings[rows], pulls[rows])
        return imse(said, rated, pulled, rho).mean()

    fit(
        model,
        lambda rng: shuffled_batches(range(len(examples)), config.batch_size, rng),
        loss_of,
        name=type(model).__name__,
        epochs=config.epochs,
        learning_rate=config.learning_rate,
        seed=seed,
    )
    return model


@torch.no_grad()
def predict(model: Published, features: Sequence[PhoneFeatures]) -> np.ndarray:
    """[recordings, the model's aspects], from -1 to 1."""
    starts = range(0, len(features), PREDICTION_BATCH)
    batches = (Batch.of(features[start : start + PREDICTION_BATCH]) for start in starts)
    return torch.cat([model(batch) for batch in batches]).numpy()
