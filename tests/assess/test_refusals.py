"""A true reading is scored however weak it is, and another prompt is refused."""

import numpy as np
import pytest

from sse_py.asr.alignment import Alignment
from sse_py.asr.tdnn import Acoustics
from sse_py.model.prompt_match import FIT_FLOOR, match_evidence
from sse_py.text.phones import PHONE_ID, PHONES
from tests.speech import real_reading


@pytest.mark.parametrize("key", ["070010014", "096490011", "096430014", "096490016"])
def test_the_weakest_training_readings_are_not_refused(scorer, key):
    result = scorer.score(*real_reading(key))
    assert result.status in ("scored", "review")
    assert result.scores["total"].value > 1


@pytest.mark.parametrize(
    "key",
    [
        "000480108",
        "005750290",
        pytest.param("010420064", marks=pytest.mark.xfail(reason="it is review, as unfamiliar")),
    ],
)
def test_a_learners_short_sentence_is_not_taken_for_another_language(scorer, key):
    result = scorer.score(real_reading(key)[0], "Close the window before the storm")
    assert (result.status, [r.code for r in result.reasons]) == ("off_prompt", ["off_prompt"])


@pytest.mark.parametrize("count", [1, 5, 70])
def test_the_whole_prompts_fit_is_the_same_in_any_number_of_pieces(count):
    word = ("K", "AE", "T")
    labels = np.tile(np.repeat([len(PHONES), *map(PHONE_ID.get, word)], 4), count)
    logs = np.where(np.arange(len(PHONES) + 1) == labels[:, None], 0.0, -12.0)
    spans = [(n // 4, labels[4 * n], 4 * n, 4 * n + 4) for n in range(4 * count) if n % 4]
    sounds = Alignment.of(spans), Acoustics(logs[:, :-1], logs[:, :-1]), Acoustics(logs, logs)
    own, other = (match_evidence([[w]] * count, *sounds)[-2] for w in (word, ("D", "AO", "G")))
    assert (own, other) == (0, FIT_FLOOR)
