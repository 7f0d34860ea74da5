"""Whether two stretches of one recording are in the same voice. It identifies nobody."""

from dataclasses import dataclass

import numpy as np

from sse_py.core.frames import Frames

MAX_COST = 9.0
"""The prior log odds against a second voice, however much it would have said."""
ENOUGH_FRAMES = 400
"""More speech than this is no surer a sample of a voice."""
SHORT_FRAMES = 50


@dataclass(frozen=True)
class Voices:
    """It reads the first columns of the TDNN's input: an encoder's low layers hold the voice."""

    mean: np.ndarray
    projection: np.ndarray
    weights: np.ndarray
    """From `differences` to log odds."""

    def group(self, frames: Frames, phrases: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """A label for each phrase's voice.

        `costs` is [phrases, 2], in log odds: against a new voice's starting there, and against its
        saying that phrase. The two groups that are likeliest to be one voice are joined, until
        all that are left differ by more than their costs.
        """
        points, lengths = self._points(frames, phrases)
        entry, saying = costs.T.astype(float)
        labels = np.arange(len(phrases))

        def against(own: int) -> np.ndarray:
            odds = differences(points[own], lengths[own], points, lengths) @ self.weights
            prior = np.minimum(entry + saying, MAX_COST)
            margins = odds - np.minimum(prior[own], prior)
            is_other_group = (labels == np.arange(len(labels))) & (labels != own)
            # Two short samples say little of each other, so they wait until the long ones are done.
            waits = np.maximum(lengths[own], lengths) < SHORT_FRAMES
            order = np.where(waits, np.exp(np.minimum(margins, 0)), margins)
            return np.where(is_other_group & (margins < 0), order, np.inf)

        table = np.array(list(map(against, range(len(labels)))))
        while np.isfinite(table.flat[best := int(table.argmin())]):
            kept, joined = pair = list(divmod(best, len(labels)))
            points[kept] = np.average(points[pair], 0, lengths[pair])
            lengths[kept], saying[kept] = lengths[pair].sum(), saying[pair].sum()
            entry[kept] = entry[pair].min()
            labels[labels == joined] = kept
            table[kept] = table[:, kept] = against(kept)
            table[joined] = table[:, joined] = np.inf
        return labels

    def odds_of_another(self, frames: Frames, first: np.ndarray, second: np.ndarray) -> float:
        """The log odds that two sets of phrases are in different voices."""
        sets = [self._points(frames, phrases) for phrases in (first, second)]
        pooled = [
            (np.average(p, 0, lengths)[None], lengths.sum(keepdims=True)) for p, lengths in sets
        ]
        return float(differences(*pooled[0], *pooled[1])[0] @ self.weights)

    def _points(self, frames: Frames, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        means = [frames.tdnn_input[a:b, : len(self.mean)].mean(0, np.float32) for a, b in phrases]
        return self.place(np.array(means)), np.diff(phrases)[:, 0].astype(float)

    def place(self, means: np.ndarray) -> np.ndarray:
        """From mean frames to the space in which voices lie apart."""
        return (means - self.mean) @ self.projection


def differences(
    first: np.ndarray, first_frames: np.ndarray, second: np.ndarray, second_frames: np.ndarray
) -> np.ndarray:
    """For pairs of points: their distance and angle, how much speech each rests on, and 1."""
    sizes = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    columns = [
        np.square(first - second).sum(-1),
        1 - (first * second).sum(-1) / (sizes + 1e-6),
        np.minimum(first_frames, second_frames).clip(max=ENOUGH_FRAMES),
        np.maximum(first_frames, second_frames).clip(max=ENOUGH_FRAMES),
    ]
    logs = np.log(np.maximum(np.stack(columns, axis=-1), 1e-4))
    return np.column_stack([logs, np.ones(len(logs))])
