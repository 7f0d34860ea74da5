"""Agreement between scores and ratings. A figure that is undefined is None."""

import numpy as np

from sse_py.core.rubric import Scale

BAND_EDGES = (0.4, 0.6, 0.8)
"""As shares of the scale. The lowest band is wide, since few speakers are rated in it."""


def pcc(scores: np.ndarray, ratings: np.ndarray) -> float | None:
    if len(scores) < 2 or not np.ptp(scores) or not np.ptp(ratings):
        return None
    return float(np.corrcoef(scores, ratings)[0, 1])


def rmse(scores: np.ndarray, ratings: np.ndarray) -> float | None:
    return float(np.sqrt(np.mean((scores - ratings) ** 2))) if len(scores) else None


def bias(scores: np.ndarray, ratings: np.ndarray) -> float | None:
    return float(np.mean(scores - ratings)) if len(scores) else None


def bands(values: np.ndarray, scale: Scale) -> dict[str, np.ndarray]:
    """For each band's name, which values are in it. A band includes its upper edge."""
    edges = [round(scale.low + share * scale.span, 6) for share in BAND_EDGES]
    names = [f"up to {edges[0]:g}", *(f"over {edge:g}" for edge in edges)]
    band_of = np.searchsorted(edges, values)
    return {name: band_of == index for index, name in enumerate(names)}
