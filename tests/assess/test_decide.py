"""The verdict for each kind of evidence. No model is loaded."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.assess import reasons
from sse_py.assess.decide import Amount, Evidence, decide
from sse_py.model.policy import Policy

POLICY = Policy(doubt_percentiles=[n / 100 for n in range(101)])
GOOD = {"match": 5, "score": 0.5, "std": 0.5}
ENOUGH = Amount(words=8, speech_seconds=3, seconds=4)


@pytest.mark.parametrize(
    ("changes", "status", "codes", "scores"),
    [
        ({}, "scored", "", "model"),
        ({"match": 0, "score": -0.9}, "scored", "", "model"),
        ({"std": 0.95}, "review", "uncertain", "model"),
        ({"clipped_share": 0.2, "noise_level": -5}, "review", "clipped noisy", "model"),
        ({"has_rival": True}, "review", "other_voice", "model"),
        ({"is_cut_off": True, "has_ended_early": True}, "review", "cut_off ended_early", "model"),
        ({"answer": ENOUGH, "is_unclear": True}, "review", "unclear", "model"),
        ({"novelty": 5}, "review", "unfamiliar", "model"),
        ({"novelty": 2.5, "match": -3}, "off_prompt", "off_prompt", "lowest"),
        ({"novelty": 5, "score": 0.9}, "scored", "", "model"),
        ({"novelty": 5, "match": -3, "score": -0.5}, "review", "unfamiliar off_prompt", "none"),
        ({"answer": Amount(4, 1.5, 2)}, "review", "too_little_speech", "model"),
        ({"answer": Amount(20, 8, 40)}, "review", "too_little_speech", "model"),
        ({"answer": Amount(6, 1.4, 5)}, "scored", "", "model"),
        ({"match": -1}, "review", "weak_match", "model"),
        ({"match": -1, "score": -0.5}, "off_prompt", "off_prompt", "lowest"),
        ({"match": -3}, "off_prompt", "off_prompt", "lowest"),
        ({"match": -3, "noise_level": -5}, "review", "noisy weak_match", "model"),
        ({"match": -3, "noise_level": -5, "score": -0.5}, "review", "noisy off_prompt", "none"),
        ({"match": -3, "english": 0.01}, "review", "not_english off_prompt", "none"),
        ({"match": -99, "score": None}, "off_prompt", "off_prompt", "lowest"),
        ({"match": 1, "has_speech": False}, "no_speech", "no_speech", "none"),
        ({"answer": ENOUGH}, "scored", "", "model"),
        (
            {"answer": ENOUGH, "match": -9, "english": 0.01},
            "review",
            "not_english unclear",
            "model",
        ),
        ({"answer": ENOUGH, "score": None}, "no_speech", "no_speech", "none"),
    ],
)
def test_the_verdict(changes, status, codes, scores):
    verdict = decide(Evidence(**GOOD | changes), POLICY, review_rate=0.1)
    assert (verdict.status, [r.code for r in verdict.reasons], verdict.scores) == (
        status,
        codes.split(),
        scores,
    )


def test_a_threshold_is_the_policys():
    lenient = POLICY.model_copy(update={"borderline_match": -4})
    assert decide(Evidence(**GOOD | {"match": -3}), lenient, 0.1).scores == "model"


@given(st.floats(-9, 9), st.floats(0, 9), st.floats(-1, 1), st.floats(-30, 0))
def test_a_better_match_is_never_refused_where_a_worse_one_is_not(match, gain, score, noise):
    worse, better = (
        decide(Evidence(m, score, noise_level=noise), POLICY, 0.1) for m in (match, match + gain)
    )
    assert (reasons.OFF_PROMPT in better.reasons) <= (reasons.OFF_PROMPT in worse.reasons)
