import re

import pytest

from sse_py.core.rubric import Rubric, Scale, Score
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Judged
from sse_py.evaluation.page import write_page
from sse_py.model.scores import Scores
from sse_py.tables.utterance import Utterance

RUBRIC = Rubric(aspects=["total"], scale=Scale(low=0, high=10))


def judged(name, score, rating, std):
    utterance = Utterance(name, "", "", "ann", "test", ratings={"total": rating})
    estimate = Score(value=score, std=std, low=score - std, high=score + std)
    return Judged(utterance, Scores({"total": score}), {"total": estimate})


TEST = [judged(f"r{n}", n + n / 10, n, n / 10) for n in range(3, 9)] + [judged("lost", 0, 9, 0)]


def test_a_refused_reading_is_handed_over_first():
    """The others' doubts are in the order of their errors, so no order is better."""
    assert agreement(TEST, RUBRIC)["total"]["uncertainty"]["auc_rr"] == pytest.approx(1)


def test_the_page_tells_of_refused_readings_and_of_the_other_sets(tmp_path):
    sets = {"test": TEST, "dev": TEST[:3]}
    results = {name: agreement(own, RUBRIC) for name, own in sets.items()} | {
        "recordings": {name: {"scored": len(own), "skipped": 0} for name, own in sets.items()},
        "main_aspect": "total",
        "scale": [0, 10],
        "skipped": [],
    }
    write_page(results, TEST, tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert re.search("1 of these was off the prompt.* lowest score, 0: lost", page)
    assert re.search(r"The dev set</h2>\s*<p>3 scored", page)
