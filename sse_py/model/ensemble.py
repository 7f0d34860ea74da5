"""The trained scorer, in NumPy: all members of the ensemble at once, for one recording.

sse_py/train/network.py is the same network in torch, and says why it is as it is.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from sse_py.core.config import NetworkConfig
from sse_py.core.files import read_json, write_json
from sse_py.core.frames import Arrays, save_arrays
from sse_py.core.layers import convolve, gelu, layer_norm, linear, log_softmax, relu
from sse_py.features.phone_features import PhoneFeatures

STATE_GAIN, RECOGNITION_GAIN = 0.2, 0.5
"""The states are many, and at full gain they would be learnt long before the other features."""
WORST_PHONE_SHARPNESS = 4


@dataclass(frozen=True)
class Prediction:
    """What each member says of one recording. The first axis is the member."""

    sentence: np.ndarray
    words: np.ndarray
    phones: np.ndarray
    embedding: np.ndarray


@dataclass(frozen=True)
class Ensemble:
    config: NetworkConfig
    members: list[Arrays]

    def save(self, folder: Path, name: str) -> None:
        description = {"members": len(self.members), "network": self.config.model_dump()}
        write_json(folder / f"{name}.json", description)
        weights = {f"{n}.{key}": a for n, own in enumerate(self.members) for key, a in own.items()}
        save_arrays(weights, folder / f"{name}.safetensors")

    @classmethod
    def load(cls, folder: Path, name: str) -> "Ensemble":
        description = read_json(folder / f"{name}.json")
        members: list[Arrays] = [{} for _ in range(description["members"])]
        for key, array in load_file(folder / f"{name}.safetensors").items():
            number, _, own = key.partition(".")
            members[int(number)][own] = array
        return cls(NetworkConfig(**description["network"]), members)

    def predict(self, features: PhoneFeatures) -> Prediction:
        weights, rows = self._weights, self._read_phones(features)
        firsts = np.flatnonzero(np.diff(features.words, prepend=-1))
        sizes = np.diff(firsts, append=rows.shape[1])

        def word_means(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values, firsts, axis=1) / sizes[:, None].astype(np.float32)

        rows += gelu(linear(word_means(rows), weights, "word_context")).repeat(sizes, axis=1)
        cuts, tokens = features.piece_ends[:-1], weights["class_tokens"]
        pieces = (p + gelu(convolve(p, weights, "context")) for p in np.split(rows, cuts, axis=1))
        by_phone = [self._level("phone_level", self.config.layers, tokens, p) for p in pieces]
        rows = np.concatenate([units for _, units in by_phone], axis=1)
        phones = linear(rows, weights, "phone_head")

        blame = np.exp(-WORST_PHONE_SHARPNESS * phones.clip(-2, 2))
        worst = layer_norm(word_means(blame * rows) / word_means(blame), weights, "worst_phone.0")
        worst = linear(gelu(linear(worst, weights, "worst_phone.1")), weights, "worst_phone.3")
        hidden = np.split(word_means(rows) + worst, np.searchsorted(firsts, cuts), axis=1)
        by_word = [
            self._level("word_level", 1, own, h)
            for (own, _), h in zip(by_phone, hidden, strict=True)
        ]
        words = linear(
            np.concatenate([units for _, units in by_word], axis=1), weights, "word_head"
        )

        summaries = np.stack(
            [
                own + (_mean(phone_units) + _mean(word_units)) / 2
                for (_, phone_units), (own, word_units) in zip(by_phone, by_word, strict=True)
            ]
        )
        scores = np.tanh(
            (summaries * weights["sentence_weights"]).sum(3) + weights["sentence_bias"]
        )
        shares = np.diff(features.piece_ends, prepend=0).astype(np.float32) / rows.shape[1]
        sentence, embedding = (np.tensordot(shares, v, 1) for v in (scores, summaries.mean(2)))
        return Prediction(
            sentence, words[..., 0].clip(-1, 1), phones[..., 0].clip(-1, 1), embedding
        )

    @cached_property
    def _weights(self) -> Arrays:
        weights = {name: np.stack([own[name] for own in self.members]) for name in self.members[0]}
        # The states are many, so their standardising is folded into their projection.
        scaled = weights["reader.states"] * weights["inputs.state_scale"][:, None]
        shift = -(scaled * weights["inputs.state_mean"][:, None]).sum(2)
        return weights | {"states.weight": scaled, "states.bias": shift}

    def _read_phones(self, features: PhoneFeatures) -> np.ndarray:
        """[members, phones, width]."""
        weights, phones, width = self._weights, features.phones, self.config.width
        projected = linear(features.states.astype(np.float32), weights, "states")
        shared, gated, logits = np.split(projected, [width, 2 * width], axis=2)
        heard = log_softmax(logits * RECOGNITION_GAIN + weights["reader.recognition_bias"][:, None])
        expected = heard[:, np.arange(len(phones)), phones]
        goodness = [np.maximum(expected, -10) / 2, 2 * np.exp(expected), 2 * np.exp(heard.max(2))]
        mean, scale = (weights[f"inputs.classical_{part}"][:, None] for part in ("mean", "scale"))
        classical = ((features.classical - mean) * scale).clip(-6, 6)
        rows = weights["reader.embedding.weight"][:, phones] + linear(
            classical, weights, "reader.classical"
        )
        rows += (shared + gated * weights["reader.gates.weight"][:, phones]) * STATE_GAIN
        return rows + linear(np.stack(goodness, axis=2), weights, "reader.recognised")

    def _level(
        self, name: str, layers: int, tokens: np.ndarray, units: np.ndarray
    ) -> list[np.ndarray]:
        """A transformer over one piece's class tokens and its phones, or its words."""
        weights, hidden = self._weights, np.concatenate([tokens, units], axis=1)
        for layer in (f"{name}.layers.{number}" for number in range(layers)):
            hidden += self._attend(
                layer_norm(hidden, weights, f"{layer}.norm1"), f"{layer}.self_attn"
            )
            inner = linear(
                layer_norm(hidden, weights, f"{layer}.norm2"), weights, f"{layer}.linear1"
            )
            hidden += linear(relu(inner), weights, f"{layer}.linear2")
        return np.split(layer_norm(hidden, weights, f"{name}.norm"), [tokens.shape[1]], axis=1)

    def _attend(self, hidden: np.ndarray, name: str) -> np.ndarray:
        weights, (members, length, _) = self._weights, hidden.shape
        parts = hidden @ weights[f"{name}.in_proj_weight"].swapaxes(1, 2)
        parts += weights[f"{name}.in_proj_bias"][:, None]
        by_head = parts.reshape(members, length, 3, self.config.heads, -1)
        queries, keys, values = by_head.transpose(2, 0, 3, 1, 4)
        shares = np.exp(log_softmax(queries @ keys.swapaxes(2, 3) * keys.shape[3] ** -0.5))
        mixed = (shares @ values).swapaxes(1, 2).reshape(hidden.shape)
        return linear(mixed, weights, f"{name}.out_proj")


def _mean(units: np.ndarray) -> np.ndarray:
    """A piece that lies inside one long word has no word of its own."""
    return units.sum(1, keepdims=True) / max(units.shape[1], 1)
