"""Networks that score together, and their files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn

from sse_py.core.config import NetworkConfig
from sse_py.core.files import read_json, write_json
from sse_py.core.training import save_weights
from sse_py.features.phone_features import PhoneFeatures
from sse_py.scoring.batch import Batch
from sse_py.scoring.network import Network


@dataclass(frozen=True)
class Prediction:
    """What each member says of one recording. The first axis is the member."""

    sentence: np.ndarray
    words: np.ndarray
    stress: np.ndarray
    phones: np.ndarray
    embedding: np.ndarray


class Ensemble:
    def __init__(self, members: Sequence[Network]) -> None:
        self.members = [member.eval() for member in members]

    @torch.no_grad()
    def predict(self, features: PhoneFeatures) -> Prediction:
        batch = Batch.of([features])
        outputs = zip(*(member(batch) for member in self.members), strict=True)
        sentence, *finer, _, embedding = (torch.stack(output).numpy() for output in outputs)
        words, stress, phones = (values.clip(-1, 1) for values in finer)
        return Prediction(sentence[:, 0], words, stress, phones, embedding[:, 0])

    def save(self, folder: Path, name: str) -> None:
        description = {"members": len(self.members), "network": self.members[0].config.model_dump()}
        write_json(folder / f"{name}.json", description)
        save_weights(nn.ModuleList(self.members).state_dict(), folder / f"{name}.safetensors")

    @classmethod
    def load(cls, folder: Path, name: str) -> "Ensemble":
        description = read_json(folder / f"{name}.json")
        weights = load_file(folder / f"{name}.safetensors")
        config = NetworkConfig(**description["network"])
        sizes = len(weights["0.inputs.state_mean"]), len(weights["0.class_tokens"])
        members = [Network(config, *sizes) for _ in range(description["members"])]
        nn.ModuleList(members).load_state_dict(weights)
        return cls(members)
