"""Train the TDNN on native speech."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sse_py.asr.prompt_graph import Words
from sse_py.core.config import TdnnConfig
from sse_py.corpus.weights import by_weight
from sse_py.train.asr.lfmmi import LfMmi
from sse_py.train.asr.tdnn import TrainableTdnn
from sse_py.train.loop import batches_by_length, fit, spread

RECORDINGS_FOR_STATISTICS = 100


@dataclass(frozen=True)
class NativeReading:
    transcript: Words
    length: int
    load_frames: Callable[[], np.ndarray]
    weight: float = 1.0


def train_tdnn(
    readings: Sequence[NativeReading],
    lang: Path,
    config: TdnnConfig,
    device: torch.device,
    seed: int,
    checkpoint: Path,
) -> TrainableTdnn:
    torch.manual_seed(seed)
    some = spread(readings, RECORDINGS_FOR_STATISTICS)
    sample = torch.from_numpy(np.concatenate([reading.load_frames() for reading in some])).float()
    model = TrainableTdnn(sample.shape[1], config)
    model.mean, model.scale = sample.mean(0), 1 / (sample.std(0) + 1e-3)
    del sample
    model.to(device)
    criterion, weighted = LfMmi(lang, device), [(reading, reading.weight) for reading in readings]

    def loss_of(batch: list[NativeReading]) -> Tensor:
        frames = pad_sequence([torch.from_numpy(r.load_frames()) for r in batch], True)
        present = pad_sequence([torch.ones(r.length) for r in batch], True)
        chain, posteriors = model(frames.to(device).float(), present.to(device))
        lengths = [reading.length for reading in batch]
        losses, targets = criterion(chain, lengths, [reading.transcript for reading in batch])
        cross_entropy = -(targets * posteriors).sum()
        return (losses.sum() + config.cross_entropy_weight * cross_entropy) / sum(lengths)

    fit(
        model,
        lambda rng: batches_by_length(by_weight(weighted, rng), config.batch_frames, rng),
        loss_of,
        name="LF-MMI",
        epochs=config.epochs,
        learning_rate=config.learning_rate,
        seed=seed,
        checkpoint=checkpoint,
    )
    return model
