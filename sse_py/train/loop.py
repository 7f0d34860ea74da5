"""The training loop of every network. A killed run resumes at its epoch, with the same result."""

import logging
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
import torch
from safetensors.torch import load_file, save
from threadpoolctl import threadpool_limits
from torch import Tensor, nn

from sse_py.core.files import seed_of, write_file
from sse_py.core.frames import Arrays
from sse_py.core.progress import track


class HasLength(Protocol):
    @property
    def length(self) -> int: ...


Timed = TypeVar("Timed", bound=HasLength)
Batch = TypeVar("Batch")
Item = TypeVar("Item")
WARM_UP_SHARE = 0.1

log = logging.getLogger(__name__)


def use_one_thread() -> None:
    """For the small networks: more threads gain little, and would tie weights to a machine."""
    torch.set_num_threads(1)
    threadpool_limits(1)


def arrays_of(network: nn.Module) -> Arrays:
    return {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}


def save_weights(weights: dict[str, Tensor], path: Path) -> None:
    write_file(path, save({name: w.detach().cpu().contiguous() for name, w in weights.items()}))


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` items, evenly spaced."""
    return items[:: max(math.ceil(len(items) / count), 1)]


def shuffled_batches(
    items: Sequence[Item], size: int, rng: np.random.Generator
) -> list[list[Item]]:
    order = [items[index] for index in rng.permutation(len(items)).tolist()]
    return [order[start : start + size] for start in range(0, len(order), size)]


def batches_by_length(
    items: Sequence[Timed], frames: int, rng: np.random.Generator
) -> list[list[Timed]]:
    """Batches of similar lengths in random order, each with its longest first as k2 wants."""
    batches: list[list[Timed]] = [[]]
    for item in sorted(items, key=lambda r: r.length * rng.uniform(0.9, 1.1)):
        if batches[-1] and (len(batches[-1]) + 1) * item.length > frames:
            batches.append([])
        batches[-1].append(item)
    return [sorted(batches[i], key=lambda r: -r.length) for i in rng.permutation(len(batches))]


def fit(
    model: nn.Module,
    batches: Callable[[np.random.Generator], Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    *,
    name: str,
    epochs: int,
    learning_rate: float,
    seed: int,
    checkpoint: Path | None = None,
    weight_decay: float = 0.01,
) -> None:
    """Train with AdamW, a linear warm-up and a cosine decay. `batches` draws one epoch."""
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=weight_decay, foreach=True)
    first = _restore(checkpoint, model, optimizer) if checkpoint and checkpoint.exists() else 0
    if first:
        log.info("%s: resuming after epoch %d", name, first)
    model.train()
    for epoch in range(first, epochs):
        torch.manual_seed(seed_of(seed, epoch))
        drawn = batches(np.random.default_rng(seed_of(seed, epoch)))
        total = 0.0
        for step, batch in enumerate(track(drawn, f"{name}, epoch {epoch + 1}")):
            done = (epoch + (step + 0.5) / len(drawn)) / epochs
            factor = min(done / WARM_UP_SHARE, 1) * (1 + math.cos(math.pi * done)) / 2
            optimizer.param_groups[0]["lr"] = learning_rate * factor
            optimizer.zero_grad()
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimizer.step()
            total += loss.item()
        if checkpoint:
            _save(checkpoint, model, optimizer, epoch + 1)
            log.info("%s: epoch %d of %d, loss %.4f", name, epoch + 1, epochs, total / len(drawn))
    model.eval()


def _save(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, epochs: int) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    save_weights({**tensors, "run/epochs": torch.tensor(epochs)}, path)


def _restore(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, value in load_file(path).items():
        group, name = key.split("/")
        groups.setdefault(group, {})[name] = value.clone()
    model.load_state_dict(groups.pop("model"))
    epochs = int(groups.pop("run")["epochs"])
    state = {int(index): values for index, values in groups.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    return epochs
