"""Model-made labels for recordings, before any rating is seen and after a few have been."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sse_py.core.progress import track
from sse_py.model.ensemble import Ensemble
from sse_py.train.examples import FINER_LEVELS, Example

USUAL_MEAN, USUAL_SPREAD = 0.45, 0.3
"""Of learners' ratings, from -1 to 1. Training on the true ones soon corrects them."""
OWN_WEIGHT = 0.7
"""Of a recording's distance from its speaker's level. The rest is the teacher's noise."""


def labelled_by_decoding(examples: Sequence[Example], nmi: Mapping[str, float]) -> list[Example]:
    """`nmi` says how like its prompt each recording's n-best list is."""
    decoded = [example for example in examples if example.utterance.id in nmi]
    values = np.array([nmi[example.utterance.id] for example in decoded])
    labels = USUAL_MEAN + USUAL_SPREAD * (values - values.mean()) / (values.std() + 1e-6)
    return [e.with_gop_labels().with_sentence(s) for e, s in zip(decoded, labels, strict=True)]


def labelled_by_teacher(
    teacher: Ensemble, unrated: Sequence[Example], rated: Sequence[Example]
) -> list[Example]:
    """A speaker's level is the mean of their ratings, with the teacher's view as one more."""
    scored, scores, ratings = [], defaultdict(list), defaultdict(list)
    for example in track(unrated, "labels for unrated speech"):
        said = teacher.predict(example.features)
        finer = {level: getattr(said, level).mean(0) for level in FINER_LEVELS}
        scored.append(replace(example, **finer).with_sentence(said.sentence.mean(0)))
        scores[example.utterance.speaker].append(scored[-1].sentence)
    for example in rated:
        ratings[example.utterance.speaker].append(example.panel_means)
    means = {speaker: np.mean(own, 0) for speaker, own in scores.items()}
    levels = {speaker: np.nanmean([mean, *ratings[speaker]], 0) for speaker, mean in means.items()}
    return [
        e.with_sentence(
            levels[e.utterance.speaker] + OWN_WEIGHT * (e.sentence - means[e.utterance.speaker])
        )
        for e in scored
    ]
