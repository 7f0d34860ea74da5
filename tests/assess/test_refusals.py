"""A true reading is scored however weak it is, and another prompt is refused."""

import numpy as np
import pytest

from sse_py.asr.alignment import Alignment
from sse_py.asr.tdnn import Acoustics
from sse_py.features.heard import Heard
from sse_py.model.prompt_match import FIT_FLOOR, match_evidence
from sse_py.text.phones import PHONE_ID, PHONES
from tests.assess.results import codes, share, total
from tests.speech import real_reading


def test_the_weakest_training_readings_are_seldom_refused(assess_real):
    results = map(assess_real, ("070010014", "096490011", "096430014", "096490016"))
    assert share((own.id, bool(own.scores) and total(own) > 1) for own in results) >= 0.75


def test_a_learners_other_sentence_is_refused_and_not_taken_for_another_language(scorer):
    results = [
        scorer.score(real_reading(key)[0], "Close the window before the storm")
        for key in ("000480108", "005750290", "010420064")
    ]
    assert all("off_prompt" in codes(own) and "not_english" not in codes(own) for own in results)
    assert share((own.id, own.status == "off_prompt") for own in results) >= 0.3


@pytest.mark.parametrize("count", [1, 5, 70])
def test_the_whole_prompts_fit_is_the_same_in_any_number_of_pieces(count):
    word = ("K", "AE", "T")
    labels = np.tile(np.repeat([len(PHONES), *map(PHONE_ID.get, word)], 4), count)
    logs = np.where(np.arange(len(PHONES) + 1) == labels[:, None], 0.0, -12.0)
    spans = [(n // 4, labels[4 * n], 4 * n, 4 * n + 4) for n in range(4 * count) if n % 4]
    heard = Heard(None, Acoustics(logs[:, :-1], logs[:, :-1]), Acoustics(logs, logs), None)
    sounds = Alignment.of(spans), heard
    own, other = (match_evidence([[w]] * count, *sounds)[-2] for w in (word, ("D", "AO", "G")))
    assert (own, other) == (0, FIT_FLOOR)
