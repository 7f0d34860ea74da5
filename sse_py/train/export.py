"""Networks in torch to the arrays that scoring runs on, and back."""

from collections.abc import Sequence

import torch

from sse_py.model.ensemble import Ensemble
from sse_py.train.loop import arrays_of
from sse_py.train.network import Network


def as_ensemble(members: Sequence[Network]) -> Ensemble:
    return Ensemble(members[0].config, list(map(arrays_of, members)))


def trainable_member(ensemble: Ensemble, number: int) -> Network:
    weights = ensemble.members[number % len(ensemble.members)]
    member = Network(
        ensemble.config, len(weights["inputs.state_mean"]), len(weights["class_tokens"])
    )
    member.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return member.eval()
