"""Recordings' features, packed for the network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sse_py.features.phone_features import PhoneFeatures


@dataclass(frozen=True)
class Batch:
    """The first five have a row for each phone, with the recordings end to end."""

    phones: Tensor
    classical: Tensor
    states: Tensor
    word_of: Tensor
    """Counts the words that were said, through the whole batch."""
    piece_of: Tensor
    present: Tensor
    """[pieces, longest piece]: the places that the phones fill, in order."""
    piece_shares: Tensor
    """[recordings, pieces]: each piece's share of a recording's phones."""

    @classmethod
    def of(cls, recordings: Sequence[PhoneFeatures]) -> "Batch":
        def joined(name: str) -> Tensor:
            return torch.from_numpy(np.concatenate([getattr(r, name) for r in recordings]))

        sizes = [np.diff(r.piece_ends, prepend=0) for r in recordings]
        lengths = torch.from_numpy(np.concatenate(sizes))
        owners = torch.from_numpy(np.repeat(np.arange(len(sizes)), [len(s) for s in sizes]))
        shares = (owners == torch.arange(len(sizes))[:, None]) * lengths
        starts = np.concatenate([np.diff(r.words, prepend=-1) > 0 for r in recordings])
        return cls(
            phones=joined("phones"),
            classical=joined("classical"),
            states=joined("states").float(),
            word_of=torch.from_numpy(starts.cumsum() - 1),
            piece_of=torch.repeat_interleave(lengths),
            present=torch.arange(int(lengths.max())) < lengths[:, None],
            piece_shares=shares / shares.sum(1, keepdim=True),
        )


def group_means(values: Tensor, group_of: Tensor) -> Tensor:
    """The mean of the rows of each group."""
    counts = torch.bincount(group_of)
    sums = values.new_zeros(len(counts), values.shape[1]).index_add(0, group_of, values)
    return sums / counts[:, None]
