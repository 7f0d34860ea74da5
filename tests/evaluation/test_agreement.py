import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from sse_py.core.metrics import quadratic_kappa
from sse_py.core.rubric import Rubric, Scale
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Judged
from sse_py.evaluation.markdown import table
from sse_py.model.scores import Scores
from sse_py.tables.utterance import Utterance

RUBRIC = Rubric(aspects=["mark"], scale=Scale(low=1, high=5))


def judged(score, rating, speaker="ann", panel=(), **groups):
    ratings = {"mark": rating} if rating else {}
    utterance = Utterance(
        "",
        "",
        "",
        speaker,
        "test",
        ratings=ratings,
        rater_scores={"mark": list(panel)},
        groups=groups,
    )
    return Judged(utterance, Scores({"mark": score}))


@given(st.integers(0, 999))
def test_kappa_is_scikit_learns(seed):
    ours, theirs = np.random.default_rng(seed).integers(0, 5, (2, 30))
    expected = cohen_kappa_score(ours, theirs, labels=range(5), weights="quadratic")
    assert quadratic_kappa(ours, theirs) == pytest.approx(expected)


def test_figures_worked_by_hand():
    items = [
        judged(1.4, 1, panel=[1, 1], age="7"),
        judged(2.5, 2, panel=[1, 3], age="9"),
        judged(3.0, 5, age="30"),
        judged(4.0, 4),
        judged(4.0, None),
    ]
    figures = agreement(items, RUBRIC)["mark"]
    assert (figures["count"], figures["exact"], figures["adjacent"]) == (4, 0.5, 0.75)
    assert {name: row["bias"] for name, row in figures["groups"]["age"].items()} == {
        "adults": -2,
        "children": 0.45,
    }
    assert (figures["raters"]["count"], figures["raters"]["exact"]) == (4, 0.5)


def test_raters_who_differ_only_in_strictness_correlate_perfectly():
    items = [judged(mark, mark, panel=[mark, mark + 1, mark + 2]) for mark in (1, 2, 3)]
    raters = agreement(items, RUBRIC)["mark"]["raters"]
    assert (raters["pcc"], raters["count"]) == (1, 9)
    assert raters["exact"] == pytest.approx(1 / 3, abs=1e-3)


def test_intervals_resample_speakers_and_not_recordings():
    rng = np.random.default_rng(0)
    biases = rng.normal(0, 0.5, 10).repeat(40)

    def width(speakers):
        items = [
            judged(3 + bias, 3, str(speaker))
            for bias, speaker in zip(biases, speakers, strict=True)
        ]
        return np.ptp(agreement(items, RUBRIC)["mark"]["ci95"]["bias"])

    assert width(np.arange(10).repeat(40)) > 4 * width(range(400))


def test_users_text_stays_text_in_a_table():
    assert table(["a"], [["<b>x|y</b>\n[z]"]]).splitlines()[-1] == r"| \<b\>x\|y\</b\> \[z\] |"
