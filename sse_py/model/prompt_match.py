"""Whether a recording is a reading of its prompt at all: a logistic model of its alignment."""

from itertools import pairwise

import numpy as np
from pydantic import BaseModel

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words, required_phones
from sse_py.asr.rivals import Heads, fit_of
from sse_py.asr.tdnn import Acoustics
from sse_py.features.heard import Heard
from sse_py.features.phone_features import piece_ends
from sse_py.text.phones import SILENCE

POSTERIOR_FLOOR = -8.0
CHANCE_PEAK, CHANCE_FIT, FIT_FLOOR = 0.3, -6.0, -7.0
"""A fit is in nats a phone. An unfinished reading lies at the floor, like a wrong one."""
ENOUGH_PHONES = 30
"""Many phones that fit are better evidence than a few, up to this many."""


class PromptMatch(BaseModel):
    """Its log odds are shifted so that a recording under 0 is refused."""

    weights: list[float]
    bias: float

    def log_odds(self, evidence: np.ndarray | None) -> float:
        return -np.inf if evidence is None else float(evidence @ self.weights + self.bias)


def match_evidence(words: Words, alignment: Alignment, both: Heard) -> np.ndarray | None:
    """How well the prompt's phones are heard where they were aligned, and what is left over.

    The last measures are the guide's, which is used to learners.
    """
    if not len(alignment.spans):
        return None
    logs = np.maximum(both.acoustics.posteriors.astype(np.float32), POSTERIOR_FLOOR)
    extra = (alignment.extras[:, 2] - alignment.extras[:, 1]).sum()
    extra_share = extra / (extra + (alignment.ends - alignment.starts).sum())
    missing = 1 - alignment.completeness
    speech = logs[logs.argmax(1) != SILENCE]
    heard = both.guide.posteriors.astype(np.float32)
    phones = max(required_phones(words), 1)
    fit = max(_whole_fit(words, alignment, both.guide) / phones, FIT_FLOOR)
    return np.array(
        [
            *_in_spans(alignment, logs),
            np.exp(speech.max(1)).mean() if len(speech) else 0,
            extra_share,
            missing,
            extra_share * missing,
            *_in_spans(alignment, np.maximum(heard - heard.max(1)[:, None], POSTERIOR_FLOOR)),
            fit,
            (fit - CHANCE_FIT) * np.sqrt(min(phones, ENOUGH_PHONES)),
        ]
    )


def _in_spans(alignment: Alignment, logs: np.ndarray) -> list[float]:
    spans = [logs[start:end, phone] for _, phone, start, end in alignment.spans]
    peak = np.exp([span.max() for span in spans]).mean()
    return [
        np.concatenate(spans).mean(),
        np.mean([span.mean() for span in spans]),
        peak,
        (peak - CHANCE_PEAK) * np.sqrt(min(len(spans), ENOUGH_PHONES)),
    ]


def _whole_fit(words: Words, alignment: Alignment, guide: Acoustics) -> float:
    """Of every word, with none skipped. It is summed over pieces, so that the time is linear."""
    heads, cuts = Heads.of([guide.chain], is_spiky=True), piece_ends(alignment)[:-1]
    firsts, starts = ([None, *own[cuts], None] for own in (alignment.words, alignment.starts))
    pieces = zip(pairwise(firsts), pairwise(starts), strict=True)
    return sum(float(fit_of(heads.at(slice(*at)), words[slice(*own)])[0]) for own, at in pieces)
