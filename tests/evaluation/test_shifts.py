import numpy as np
import pytest

from sse_py.core.rubric import Scale
from sse_py.experiments.paper import measure
from sse_py.experiments.shifts import across_ages, channel_figures, five_point_ratings, mismatched
from sse_py.tables.utterance import Utterance


def aged(*ages):
    return [Utterance(str(n), "", "", "", "", groups={"age": str(a)}) for n, a in enumerate(ages)]


def test_ratings_become_whole_points_and_a_mismatch_gets_the_lowest():
    ratings = Scale(low=0, high=10).to_unit(np.array([0, 3.75, 6, 10, 10]))
    assert five_point_ratings(ratings, np.array([4])).tolist() == [1, 3, 3, 5, 1]


def test_one_prompt_in_twenty_is_mismatched_whatever_the_order():
    utterances = aged(*range(200))
    assert len(mismatched(utterances)) == 10
    assert mismatched(utterances) == mismatched(utterances[::-1])


def test_each_age_is_tested_on_the_other():
    found = {
        name: (a.tolist(), b.tolist()) for name, a, b in across_ages(aged(7, 30, 18), aged(40, 9))
    }
    assert found == {"adults to children": ([1, 2], [1]), "children to adults": ([0], [0])}
    assert list(across_ages(aged(7, 9), aged(40, 9))) == []


def test_a_refusal_counts_in_a_channels_figures_and_a_missing_score_is_counted_apart():
    ratings, scores = np.array([2.0, 4, 6, 8, 9]), np.array([2, 4, 6, 0, np.nan])
    found = channel_figures(scores, scores == 0, ratings, ratings)
    assert (found["count"], found["unscored"], found["refused"]) == (4, 1, 1)
    assert (found["mean_change"], found["pcc_of_accepted"]) == (-2, 1)
    assert found["pcc_change"] == pytest.approx(-1.2)


def test_the_papers_figures_by_band_and_by_point():
    ratings, scores = np.array([[2, 2, 9, np.nan]]).T, np.array([[5, 5, 8, 1.0]]).T
    found = measure(scores, ratings, ["total"], Scale(low=0, high=10))["total"]
    assert found["points"] == [(2, 2, 3), (9, 1, 1)]
    assert list(found["bands"].values()) == [3, None, None, 1]
