"""Labels for pseudo references: normalised mutual information with the true prompt."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

import kaldialign

GAP = "*"


def nmi(reference: Sequence[str], hypothesis: Sequence[str]) -> float:
    """2·I / (H + Ĥ) over the aligned pairs, exactly as Zhang et al. print it.

    It ignores which phone replaces which, so `K AE T` and `D AO G` have 1.
    """
    return _nmi(kaldialign.align(reference, hypothesis, GAP))


def nmi_matched(reference: Sequence[str], hypothesis: Sequence[str]) -> float:
    """NMI times the share of aligned pairs whose phones are the same."""
    pairs = kaldialign.align(reference, hypothesis, GAP)
    return _nmi(pairs) * sum(wanted == found for wanted, found in pairs) / len(pairs)


LABELS = {"nmi": nmi, "nmi_matched": nmi_matched}


def _nmi(pairs: Sequence[tuple[str, str]]) -> float:
    marginals = sum(_entropy(side) for side in zip(*pairs, strict=True))
    if not marginals:
        # Each side repeats one phone, and the formula is 0/0.
        return float(all(wanted == found for wanted, found in pairs))
    return min(max(2 * (marginals - _entropy(pairs)) / marginals, 0.0), 1.0)


def _entropy(items: Sequence[Hashable]) -> float:
    return -sum(n / len(items) * math.log(n / len(items)) for n in Counter(items).values())
