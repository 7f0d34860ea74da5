"""Encoder frames of one recording, and their cache on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from sse_py.core.config import EncoderConfig, SegmentConfig
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, write_file

SAMPLE_RATE = 16000
FRAME_RATE = 50
FRAME_SAMPLES = SAMPLE_RATE // FRAME_RATE

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Frames:
    """Arrays of [frames, width]. Frame 0 lies `offset` frames into the recording."""

    tdnn_input: np.ndarray
    states: np.ndarray
    prosody: np.ndarray
    offset: int

    def at(self, rows: np.ndarray | slice) -> "Frames":
        """These frames alone, on a clock of their own."""
        read = self.tdnn_input[rows]
        states = read if self.states is self.tdnn_input else self.states[rows]
        return Frames(read, states, self.prosody[rows], 0)

    @classmethod
    def gather(
        cls,
        encoders: Sequence[EncoderConfig],
        layers: Sequence[Arrays],
        prosody: np.ndarray,
        offset: int,
    ) -> "Frames":
        """`layers` holds each encoder's frames by layer number."""
        pairs = list(zip(encoders, layers, strict=True))
        states = read = np.hstack([found[str(n)] for c, found in pairs for n in c.tdnn_layers])
        if any(config.pooled_layers != config.tdnn_layers for config in encoders):
            pooled = (found[str(n)] for config, found in pairs for n in config.pooled_layers)
            states = np.hstack([read[:, :0], *pooled])
        return cls(read, states, prosody, offset)


class FrameCache:
    """One file for each encoder and recording, named by content, so it outlives a corpus edit."""

    def __init__(self, folder: Path, description: dict[str, Any]) -> None:
        """`description` has each encoder, its weights' key, the segments and the code's digests."""
        self.encoders = [EncoderConfig(**encoder) for encoder in description["encoders"]]
        self.segments = SegmentConfig(**description["segments"])
        code = {
            name: digest_of([own, description["segments"]])
            for name, own in description["code"].items()
        }
        self._folders = [
            folder / digest_of([key, encoder.layers, encoder.min_seconds, code["frames"]])[:12]
            for key, encoder in zip(description["keys"], self.encoders, strict=True)
        ] + [folder / f"prosody-{code['prosody'][:12]}"]

    def paths(self, digest: str) -> list[Path]:
        """A recording's files: one for each encoder, then its prosody."""
        return [folder / digest[:2] / f"{digest}.safetensors" for folder in self._folders]

    def pooled_widths(self, digest: str) -> list[int]:
        pairs = zip(self.encoders, map(_read, self.paths(digest)), strict=False)
        return [sum(found[str(n)].shape[1] for n in c.pooled_layers) for c, found in pairs]

    def first_layer_width(self, digest: str) -> int:
        pairs = zip(self.encoders, self.paths(digest), strict=False)
        return next(_read(path)[str(n)].shape[1] for c, path in pairs for n in c.tdnn_layers)

    def load(self, digest: str) -> Frames:
        *layers, signal = map(_read, self.paths(digest))
        return Frames.gather(self.encoders, layers, signal["prosody"], int(signal["offset"][0]))


def save_arrays(arrays: Arrays, path: Path) -> None:
    write_file(path, save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def is_whole(path: Path) -> bool:
    try:
        with safe_open(path, "numpy"):
            return True
    except (OSError, SafetensorError):
        return False


def _read(path: Path) -> Arrays:
    try:
        with safe_open(path, "numpy") as mapped:
            return {name: mapped.get_tensor(name) for name in mapped.keys()}  # noqa: SIM118
    except (OSError, SafetensorError):
        raise UserError(f"The cached frames in {path} are lost. Run stage 3 again.") from None
