"""How far a sound leans towards another that learners put in its place."""

import numpy as np

_PAIRS = """
    IH/IY IY/IH AE/EH EH/AE EY/EH EH/EY AH/AA UH/UW UW/UH OW/AO
    TH/S TH/T TH/F DH/D DH/Z V/W W/V V/B V/F F/P R/L L/R L/N N/L NG/N
    Z/S S/SH SH/S CH/SH SH/CH JH/CH Y/JH P/B B/P T/D D/T K/G G/K
"""
HABITS = [(pair.split("/")[0], pair.split("/")[1]) for pair in _PAIRS.split()]
"""The expected phone, and the one that is heard."""
PRIOR_LOG_ODDS = -4.0
SHARED = 0.15
"""The share of a word's evidence that comes from the voice and the microphone, and so repeats."""


def pooled(evidence: np.ndarray) -> np.ndarray:
    """The sum over the first axis, discounted so that a slight lean never adds up to a proof."""
    return np.asarray(evidence.sum(0) / (1 + SHARED * (len(evidence) - 1)))
