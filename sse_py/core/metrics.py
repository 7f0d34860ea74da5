"""Agreement between scores and ratings. A figure that is undefined is None."""

from collections.abc import Iterable

import numpy as np

from sse_py.core.rubric import Scale

BAND_EDGES = (0.4, 0.6, 0.8)
"""As shares of the scale. The lowest band is wide, since few speakers are rated in it."""


def pcc(scores: np.ndarray, ratings: np.ndarray) -> float | None:
    # Any two points lie on a line.
    if len(scores) < 3 or not np.ptp(scores) or not np.ptp(ratings):
        return None
    return float(np.corrcoef(scores, ratings)[0, 1])


def rmse(scores: np.ndarray, ratings: np.ndarray) -> float | None:
    return float(np.sqrt(np.mean((scores - ratings) ** 2))) if len(scores) else None


def bias(scores: np.ndarray, ratings: np.ndarray) -> float | None:
    return float(np.mean(scores - ratings)) if len(scores) else None


def members_by(keys: Iterable[str]) -> dict[str, np.ndarray]:
    """The positions of each distinct key, in the keys' sorted order."""
    members: dict[str, list[int]] = {}
    for position, key in enumerate(keys):
        members.setdefault(key, []).append(position)
    return {key: np.array(members[key]) for key in sorted(members)}


def band_edges(scale: Scale) -> list[float]:
    return [round(scale.low + share * scale.span, 6) for share in BAND_EDGES]


def bands(values: np.ndarray, scale: Scale) -> dict[str, np.ndarray]:
    """For each band's name, which values are in it. A band includes its upper edge."""
    edges = band_edges(scale)
    names = [f"up to {edges[0]:g}", *(f"over {edge:g}" for edge in edges)]
    band_of = np.searchsorted(edges, values)
    return {name: band_of == index for index, name in enumerate(names)}


def whole_points(values: np.ndarray, scale: Scale) -> np.ndarray:
    """Steps above the bottom of the scale, with halves rounded up as markers round them."""
    return np.floor(values - scale.low + 0.5)


def quadratic_kappa(points: np.ndarray, rated_points: np.ndarray) -> float | None:
    """Cohen's kappa with quadratic weights: 1 less the squared gap over that of random pairs."""
    if not len(points):
        return None
    chance = points.var() + rated_points.var() + (points.mean() - rated_points.mean()) ** 2
    return float(1 - np.mean((points - rated_points) ** 2) / chance) if chance else None


def share(flags: np.ndarray) -> float | None:
    return float(np.mean(flags)) if len(flags) else None
