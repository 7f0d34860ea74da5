"""A hearing, with what the listener's two networks make of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from sse_py.asr.rivals import Heads
from sse_py.asr.tdnn import Acoustics, Tdnn
from sse_py.features.analysis import Hearing

Head = Literal["ear_ctc", "guide_ctc", "ear", "guide", "chain", "posteriors"]
"""The last two are the TDNN's."""
HEADS: list[Head] = ["ear_ctc", "guide_ctc", "ear", "guide"]
"""Those that a new listener weighs rivals with."""
UNITS = {"ear_ctc": 1, "guide_ctc": 1, "ear": 3, "guide": 3, "chain": 2, "posteriors": 3}
"""How many nats of each weigh about alike, since all but CTC's add up by the frame."""


@dataclass(frozen=True)
class Heard(Hearing):
    """The guide knows learners and forgives an accent. The ear hears the sound that was made."""

    guide: Acoustics
    ear: Acoustics

    @classmethod
    def by(cls, guide: Tdnn, ear: Tdnn, hearing: Hearing) -> Self:
        read = hearing.frames.tdnn_input
        return cls(hearing.frames, hearing.acoustics, guide.listen(read), ear.listen(read))

    def heads(self, names: Sequence[Head]) -> list[Heads]:
        """CTC's come first, in `names` too."""
        spiky = {"ear_ctc": self.ear.chain, "guide_ctc": self.guide.chain}
        by_frame = {"ear": self.ear.posteriors, "guide": self.guide.posteriors}
        by_frame |= vars(self.acoustics)
        return [
            Heads.of([scores[n] for n in own], scores is spiky, [UNITS[n] for n in own])
            for scores in (spiky, by_frame)
            if (own := [name for name in names if name in scores])
        ]

    def at(self, rows: np.ndarray | slice) -> "Heard":
        parts = (self.acoustics, self.guide, self.ear)
        return Heard(self.frames.at(rows), *(own.at(rows) for own in parts))
