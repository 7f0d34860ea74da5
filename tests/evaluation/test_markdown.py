import pytest

from sse_py.core.rubric import Rubric, Scale
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Judged
from sse_py.evaluation.markdown import results_page
from sse_py.model.scores import Scores
from sse_py.tables.utterance import Utterance


def off_by(error):
    """The figures of a test set in which each score is so much too high."""
    items = [
        Judged(
            Utterance("", "", "", "ann", "test", ratings={"mark": n}), Scores({"mark": n + error})
        )
        for n in (1, 2, 3, 4)
    ]
    return {"test": agreement(items, Rubric(aspects=["mark"], scale=Scale(low=1, high=5)))}


@pytest.mark.parametrize("baselines", [{}, {"mse": off_by(0.444)}], ids=["alone", "a baseline"])
def test_the_features_figure_is_shown_only_beside_a_baseline(baselines):
    page = results_page(
        {
            **off_by(0.222),
            "main_aspect": "mark",
            "recordings": {"test": {"scored": 4, "skipped": 0}},
            "skipped": [],
            "scorer": {**off_by(0.111), "scored": 4, "refused": 0, "unscored": 0},
            "systems": {"anchor": off_by(0.333), **baselines, "imse": off_by(0.222)},
            "exported": "imse",
        }
    )
    own, compared = page.split("## The anchor and any baselines")
    assert "0.111" in own and "0.222" not in own
    assert "0.333" in compared
    assert ("0.222" in compared) == ("0.444" in compared) == bool(baselines)
