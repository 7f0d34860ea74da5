"""Fit the thresholds that depend on the corpus."""

from collections.abc import Callable, Sequence

import numpy as np

from sse_py.audio.decode import load_audio
from sse_py.core.progress import track
from sse_py.features.analysis import Hearing
from sse_py.features.audio_quality import clipped_share, noise_level
from sse_py.model.calibration import Calibration
from sse_py.model.policy import Policy
from sse_py.tables.utterance import Utterance

RAREST_SHARE, UNFAMILIAR_SHARE = 0.005, 0.01


def fit_policy(
    utterances: Sequence[Utterance],
    hearing_of: Callable[[str], Hearing],
    main: Calibration,
    novelty: np.ndarray,
) -> Policy:
    """The limits for audio are never stricter than the defaults, however clean the corpus is.

    `novelty` is of held-out speakers.
    """
    strictest, measures = Policy(), []
    for utterance in track(utterances, "clipping and noise"):
        hearing = hearing_of(utterance.id)
        noise = noise_level(hearing.frames.prosody, hearing.acoustics.posteriors)
        measures.append([clipped_share(load_audio(utterance.audio)), noise])
    floored = np.maximum(measures, [strictest.clipped_share, strictest.noise_level])
    clipping, noise = np.quantile(floored, 1 - RAREST_SHARE, axis=0)
    return Policy(
        clipped_share=clipping,
        noise_level=noise,
        unfamiliar_above=max(
            np.quantile(novelty, 1 - UNFAMILIAR_SHARE), strictest.unfamiliar_above
        ),
        doubt_percentiles=main.percentiles,
    )
