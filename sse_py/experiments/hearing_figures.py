"""The trials of hearing, summed up."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from sse_py.assess.diagnosis import WRONG_PHONE_AT_MOST
from sse_py.core.metrics import share
from sse_py.core.rubric import WORD_SCALE, WRONG_PHONE_BELOW
from sse_py.evaluation.agreement import summary
from sse_py.evaluation.judged import Figures, rounded
from sse_py.experiments.drills import DRILL_SHARES
from sse_py.experiments.hearing import Observations
from sse_py.experiments.moved_sounds import MOVES
from sse_py.train.listener.judge import WRONG_BELOW
from sse_py.train.listener.near_misses import KINDS

SHARES = (
    *("false_flags", *KINDS, "heard", "heard_text", "heard_homophone", "choices"),
    *("stress", "stress_false_flags", *MOVES, "moved_heard"),
)
RATED_UNDER = (WRONG_BELOW, WRONG_PHONE_BELOW)
LOW_SCORE = WRONG_PHONE_AT_MOST
"""A score under this is the markers' own, and not one that was lowered for a sound heard."""
PROBABILITY_EDGES = (0.1, 0.3, 0.5, 0.7, 0.9)


def hearing_figures(found: Iterable[tuple[str, Observations]]) -> Figures:
    """`found` has observations with their set's name. A name a/b also counts towards a."""
    pooled: dict[str, Observations] = defaultdict(lambda: defaultdict(list))
    for name, seen in found:
        path = name.removesuffix(" alone")
        for count in range(1, len(parts := path.split("/")) + 1):
            for measure, values in seen.items():
                pooled["/".join(parts[:count]) + name[len(path) :]][measure] += values
    pooled.pop("drills", None)
    return {name: _figures(pooled[name]) for name in sorted(pooled)}


def _figures(seen: Observations) -> Figures:
    if seen["right_word"]:
        return {name: _share(seen[name]) for name in DRILL_SHARES}
    figures = {name: _share(seen[name]) for name in SHARES}
    figures["near_misses"] = _share([flag for kind in KINDS for flag in seen[kind]])
    stated, truths = np.array(seen["alternatives"]).reshape(-1, 2).T
    bins = np.searchsorted(PROBABILITY_EDGES, stated)
    figures["alternatives"] = {
        f"{stated[bins == n].mean():.2f}": _share(truths[bins == n]) for n in np.unique(bins)
    }
    if seen["phones"]:
        figures["raters"] = _against_raters(seen)
    return figures


def _against_raters(seen: Observations) -> Figures:
    scores, marks, is_missed = np.array(seen["phones"], float).T
    stress, rated_stress, is_misstressed = np.array(seen["word_stress"]).reshape(-1, 3).T
    return {
        "word": summary(*np.array(seen["words"]).reshape(-1, 2).T),
        "phone": summary(scores, marks),
        **{
            f"{level}_of_corpus": summary(*np.array(seen[f"corpus {level}s"], float).T[:2])
            for level in ("word", "phone")
            if seen[f"corpus {level}s"]
        },
        "word_stress": summary(stress, rated_stress),
        **{
            name: {f"under {limit:g}": _detection(found, marks < limit) for limit in RATED_UNDER}
            for name, found in (
                ("marked_phones", is_missed > 0),
                ("low_phones", scores < LOW_SCORE),
            )
        },
        "marked_stress": _detection(is_misstressed > 0, rated_stress < WORD_SCALE.high),
    }


def _share(flags: Iterable[bool]) -> Figures:
    own = np.array(list(flags), float)
    return rounded({"share": share(own), "count": len(own)})


def _detection(found: np.ndarray, wanted: np.ndarray) -> Figures:
    both = int(found.sum() + wanted.sum())
    figures = {"precision": share(wanted[found]), "recall": share(found[wanted])}
    f1 = 2 * int((found & wanted).sum()) / both if both else None
    return rounded({**figures, "f1": f1, "count": int(wanted.sum())})
