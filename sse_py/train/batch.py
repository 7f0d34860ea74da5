"""Recordings' features, packed for the network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sse_py.features.phone_features import PhoneFeatures


@dataclass(frozen=True)
class Batch:
    """The first four have a row for each phone, with the recordings end to end."""

    phones: Tensor
    classical: Tensor
    states: Tensor
    word_of: Tensor
    """Counts the words that were said, through the whole batch."""
    present: Tensor
    """[pieces, longest piece]: the places that the phones fill, in order."""
    words_present: Tensor
    """The same for words, each in the piece where it starts."""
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
        steps = np.concatenate([np.diff(r.words, prepend=-1) for r in recordings])
        starts = torch.from_numpy(steps > 0)
        words = torch.bincount(torch.repeat_interleave(lengths)[starts], minlength=len(lengths))
        return cls(
            phones=joined("phones"),
            classical=joined("classical"),
            states=joined("states").float(),
            word_of=starts.cumsum(0) - 1,
            present=torch.arange(int(lengths.max())) < lengths[:, None],
            words_present=torch.arange(int(words.max())) < words[:, None],
            piece_shares=shares / shares.sum(1, keepdim=True),
        )


def padded(rows: Tensor, present: Tensor) -> Tensor:
    """A row for each phone or word, to [pieces, longest piece, width]."""
    hidden = rows.new_zeros(*present.shape, rows.shape[1])
    hidden[present] = rows
    return hidden


def group_means(values: Tensor, group_of: Tensor) -> Tensor:
    """The mean of the rows of each group."""
    counts = torch.bincount(group_of)
    sums = values.new_zeros(len(counts), values.shape[1]).index_add(0, group_of, values)
    return sums / counts[:, None]
