"""Where no word or phone is rated, those heads learn model-made labels, and so do not drift."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sse_py.core.frames import Arrays
from sse_py.core.progress import track
from sse_py.model.folder import FinerSource, Model
from sse_py.train.examples import FINER_LEVELS, Example


def finer_source(examples: Sequence[Example], initial: Model | None) -> FinerSource:
    if not all(np.isnan(example.phones).all() for example in examples):
        return "ratings"
    return "initial model" if initial else "gop"


def stand_in_labels(examples: Sequence[Example], initial: Model | None) -> Arrays:
    """The initial model's scores or, without one, how clearly the TDNN hears each phone."""
    labels: Arrays = {}
    for row, example in enumerate(track(examples, "word and phone labels")):
        if initial:
            said = initial.scorer.predict(example.features)
            own = {level: getattr(said, level).mean(0) for level in FINER_LEVELS}
        else:
            own = vars(example.with_gop_labels())
        labels |= {f"{level}/{row}": own[level] for level in FINER_LEVELS}
    return labels


def with_labels(examples: Sequence[Example], labels: dict[str, Any]) -> list[Example]:
    return [
        replace(example, **{level: labels[f"{level}/{row}"] for level in FINER_LEVELS})
        for row, example in enumerate(examples)
    ]
