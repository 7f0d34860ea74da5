"""What stage 1 says of the corpora: their size, their ratings, and what a run will need."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sse_py.core.config import Config
from sse_py.core.frames import FRAME_RATE
from sse_py.core.metrics import whole_points
from sse_py.core.rubric import Rubric
from sse_py.tables.utterance import Utterance

# Minutes for an hour of audio with whisper-base, on two cores, from egs/speechocean762/RESULTS.md.
EVERY_HOUR, TRAINING_HOUR_A_REFERENCE, RATED_HOUR = 1.2, 0.12, 3.4
TRAINING_HOUR = 0.8
"""For pretraining on it, or for learning from a teacher's labels of it."""
FIXED_MINUTES, NATIVE_MINUTES, NATIVE_GB = 3, 30, 10.0
BYTES_PER_LAYER_FRAME = 2 * 512
FEATURE_SHARE = 0.2
MAX_POINTS_SHOWN = 11

log = logging.getLogger(__name__)


def log_size(split: str, members: Sequence[Utterance]) -> None:
    if members:
        log.info(
            "%s: %d recordings (%d rated), %d speakers, %.2f hours",
            split,
            len(members),
            sum(bool(utterance.ratings) for utterance in members),
            len({utterance.speaker for utterance in members}),
            sum(utterance.duration for utterance in members) / 3600,
        )


def log_ratings(utterances: Sequence[Utterance], rubric: Rubric) -> None:
    scale = rubric.scale
    step = max(np.ceil(scale.span / (MAX_POINTS_SHOWN - 1)), 1)
    for aspect in rubric.aspects:
        rated = [u for u in utterances if aspect in u.ratings]
        points = whole_points(np.array([u.ratings[aspect] for u in rated]), scale)
        counts = sorted(Counter(points // step * step + scale.low).items())
        log.info("ratings of %s: %s", aspect, ", ".join(f"{p:g}: {n}" for p, n in counts))


def forecast(utterances: Sequence[Utterance], config: Config) -> str:
    every = sum(u.duration for u in utterances) / 3600
    training = sum(u.duration for u in utterances if u.split == "train") / 3600
    rated = sum(u.duration for u in utterances if u.split == "train" and u.ratings) / 3600
    minutes = FIXED_MINUTES + every * EVERY_HOUR + rated * RATED_HOUR
    minutes += training * (TRAINING_HOUR + config.pseudo.count * TRAINING_HOUR_A_REFERENCE)
    layers = sum(len(encoder.layers) for encoder in config.encoders)
    gigabytes = (
        every * 3600 * FRAME_RATE * layers * BYTES_PER_LAYER_FRAME * (1 + FEATURE_SHARE) / 1e9
    )
    if config.init_model == "none" and not config.corpus.synthetic:
        minutes, gigabytes = minutes + NATIVE_MINUTES, gigabytes + NATIVE_GB
    return (
        f"the run needs about {minutes:.0f} minutes on two cores and {gigabytes:.2f} GB of disk, "
        "with an encoder of whisper-base's size"
    )
