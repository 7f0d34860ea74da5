"""How far a sound leans towards another that learners put in its place."""

from dataclasses import dataclass

import numpy as np

from sse_py.features.rival_features import LEAD_LIMIT, Slots, squashed
from sse_py.text.phones import PHONE_ID, PHONES

_PAIRS = """
    IH/IY IY/IH AE/EH EH/AE EY/EH EH/EY AH/AA UH/UW UW/UH OW/AO
    TH/S TH/T TH/F DH/D DH/Z V/W W/V V/B V/F F/P R/L L/R L/N N/L NG/N
    Z/S S/SH SH/S CH/SH SH/CH JH/CH Y/JH P/B B/P T/D D/T K/G G/K
"""
HABITS = [(pair.split("/")[0], pair.split("/")[1]) for pair in _PAIRS.split()]
"""The expected phone, and the one that is heard."""
HABIT_IDS = np.array([[PHONE_ID[phone] for phone in pair] for pair in HABITS])
PRIOR_LOG_ODDS = -2.5
"""As if a learner had about three of these habits."""
MOST_LOG_ODDS = 4.0
SHARED = 0.15
"""The share of a word's evidence that comes from the voice and the microphone, and so repeats."""


@dataclass(frozen=True)
class Leaning:
    """A sound's log odds of being its rival, as natives say the two."""

    pairs: np.ndarray
    """[pairs, 2]: the ids of the expected phone and of its rival."""
    offsets: np.ndarray
    slopes: np.ndarray
    """For each head."""

    def __call__(self, slots: Slots) -> list[dict[str, float]]:
        """For each slot, by the rival's name."""
        places, pairs, leads = pair_leads(slots, self.pairs)
        log_odds = (leads @ self.slopes + self.offsets[pairs]).clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
        found: list[dict[str, float]] = [{} for _ in slots.expected]
        for place, rival, own in zip(places, self.pairs[pairs, 1], log_odds.tolist(), strict=True):
            found[place][PHONES[rival]] = round(own, 1)
        return found


def pair_leads(slots: Slots, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each slot that expects a pair's first phone, that pair, and the heads' leads of its second.

    Where a teacher accepts the second, the slot tells nothing.
    """
    places, own = np.nonzero(slots.expected[:, None] == pairs[:, 0])
    leads = slots.leads[places, :, pairs[own, 1]].astype(np.float32)
    tells = (leads > -LEAD_LIMIT).any(1)
    return places[tells], own[tells], squashed(leads[tells])


def pooled(evidence: np.ndarray) -> np.ndarray:
    """The sum over the first axis, discounted so that a slight lean never adds up to a proof."""
    return np.asarray(evidence.sum(0) / (1 + SHARED * (len(evidence) - 1)))
