"""What raters take off for wrong words, hesitation and slowness, to label speech given them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.core.rubric import WORD_SCALE
from sse_py.features.phone_features import gap_seconds
from sse_py.train.examples import Example

WRONG_WORD_BELOW = 7.0
MIN_GAP_SECONDS = 0.25
WEAKEST_SHARE = 0.2
"""These are left out: they have little left to lose, and would flatten the slopes."""


@dataclass(frozen=True)
class FlawCosts:
    slopes: np.ndarray
    """[aspects, flaws], none below 0."""
    usual_duration: float
    """The learners' mean log length of a phone. Only speech that is slower counts as slow."""

    @classmethod
    def fit(cls, rated: Sequence[Example]) -> "FlawCosts":
        # It takes seconds to import, and most steps that load the scorer's code never come here.
        from sklearn.linear_model import LinearRegression

        ratings = np.stack([example.panel_means for example in rated])
        levels = np.nanmean(ratings, axis=1)
        is_good = levels >= np.quantile(levels, WEAKEST_SHARE)
        usual = float(np.median([e.features.column("duration").mean() for e in rated]))
        flaws = np.array([_flaws_of(example, usual) for example in rated])
        slopes = np.zeros((ratings.shape[1], flaws.shape[1]))
        for aspect, own in enumerate(ratings.T):
            if (known := is_good & ~np.isnan(own)).any():
                slopes[aspect] = (
                    LinearRegression(positive=True).fit(-flaws[known], own[known]).coef_
                )
        return cls(slopes, usual)

    @property
    def hesitation(self) -> np.ndarray:
        """For each aspect, the slope for the log of 1 and a sentence's seconds of it."""
        return self.slopes[:, 1]

    def labelled(self, flawed: Example, sound: Example) -> Example:
        """With the ratings of the speech that it was made from, less what its new flaws cost."""
        more, fewer = (_flaws_of(own, self.usual_duration) for own in (flawed, sound))
        return flawed.with_sentence(sound.sentence - self.slopes @ (more - fewer).clip(0))


def labelled_twins(
    twins: Sequence[Example], natives: Sequence[Example], rated: Sequence[Example]
) -> list[Example]:
    sound = {example.utterance.id: example for example in natives}
    paired = [twin for twin in twins if twin.utterance.id in sound]
    if not paired:
        return []
    costs = FlawCosts.fit(rated)
    return [costs.labelled(twin, sound[twin.utterance.id]) for twin in paired]


def _flaws_of(example: Example, usual_duration: float) -> np.ndarray:
    features = example.features
    gaps = sum(gap_seconds(features.column(name)[1:]) for name in ("pause_before", "extra_before"))
    return np.r_[
        np.mean(WORD_SCALE.from_unit(example.words) < WRONG_WORD_BELOW - 0.01),
        np.log1p(np.sum(gaps, where=gaps > MIN_GAP_SECONDS)),
        max(features.column("duration").mean() - usual_duration, 0),
    ]
