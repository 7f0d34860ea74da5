"""Whether a recording is a reading of its prompt at all: a logistic model of its alignment."""

import numpy as np
from pydantic import BaseModel

from sse_py.asr.alignment import Alignment
from sse_py.text.phones import SILENCE

POSTERIOR_FLOOR = -8.0
CHANCE_PEAK = 0.3


class PromptMatch(BaseModel):
    """Its log odds are shifted so that a recording under 0 is refused."""

    weights: list[float]
    bias: float

    def log_odds(self, evidence: np.ndarray | None) -> float:
        return -np.inf if evidence is None else float(evidence @ self.weights + self.bias)


def match_evidence(alignment: Alignment, posteriors: np.ndarray) -> np.ndarray | None:
    """How well the prompt's phones are heard where they were aligned, and what is left over."""
    if not len(alignment.spans):
        return None
    logs = np.maximum(posteriors.astype(np.float32), POSTERIOR_FLOOR)
    spans = [logs[start:end, phone] for _, phone, start, end in alignment.spans]
    peaks = np.exp([span.max() for span in spans])
    said = np.concatenate(spans)
    extra = (alignment.extras[:, 2] - alignment.extras[:, 1]).sum()
    extra_share = extra / (extra + len(said))
    missing = 1 - alignment.completeness
    speech = logs[logs.argmax(1) != SILENCE]
    return np.array(
        [
            said.mean(),
            np.mean([span.mean() for span in spans]),
            peaks.mean(),
            # Many phones that fit are better evidence than a few, up to a point.
            (peaks.mean() - CHANCE_PEAK) * np.sqrt(min(len(peaks), 30)),
            np.exp(speech.max(1)).mean() if len(speech) else 0,
            extra_share,
            missing,
            extra_share * missing,
        ]
    )
