import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sse_py.asr.rivals import BOUNDARY, IMPOSSIBLE, NOTHING, Heads, fit_of, rival_leads
from sse_py.text.phones import PHONE_ID, PHONES
from tests.asr.helpers import heard, words_of

FEW = ["AA", "IY", "K", "S", "T"]


def leads_of(heads, words):
    labels = [BOUNDARY]
    for (phones,) in words:
        labels += [*map(PHONE_ID.get, phones), BOUNDARY]
    edges = np.linspace(0, len(heads.scores), len(labels) + 1).astype(int)
    return rival_leads(heads, np.array(labels), edges)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(FEW), min_size=2, max_size=4), st.booleans(), st.integers(0, 99))
def test_a_lead_is_the_rivals_own_fit_less_the_prompts(phones, is_spiky, seed):
    scores = np.random.default_rng(seed).normal(0, 3, (2, 24, BOUNDARY + 1))
    heads, other = Heads.of(list(scores), is_spiky), [("M", "IY")]
    swapped, added = leads_of(heads, [[tuple(phones)], other])

    def lead(rival):
        return fit_of(heads, [[tuple(rival)], other]) - fit_of(heads, [[tuple(phones)], other])

    for place in range(len(phones)):
        before, own, after = phones[:place], phones[place], phones[place + 1 :]
        assert swapped[place + 1, :, NOTHING] == pytest.approx(lead(before + after), abs=0.01)
        for new in FEW:
            found = swapped[place + 1, :, PHONE_ID[new]], added[place + 1, :, PHONE_ID[new]]
            assert found[0] == pytest.approx(lead([*before, new, *after]), abs=0.01)
            assert found[1] == pytest.approx(lead([*before, new, own, *after]), abs=0.01)


@pytest.mark.parametrize(
    ("said", "kind", "label", "phone"),
    [
        ("SH IH P", "swapped", 2, "IH"),
        ("SH IY", "swapped", 3, "SIL"),
        ("SH IY P S", "added", 4, "S"),
    ],
)
def test_the_edit_that_was_said_leads(said, kind, label, phone):
    leads = leads_of(Heads.of([heard(f"SIL {said} SIL")], False), words_of("SH IY P"))
    own = getattr(leads, kind)[1:, 0]
    assert own[label - 1, PHONE_ID[phone]] == max(part[1:].max() for part in leads) > 20


def test_a_long_reading_is_searched_in_windows_that_miss_nothing():
    said = " ".join(["SIL K AE T"] * 20 + ["SIL K AH T"] + ["SIL K AE T"] * 9 + ["SIL"])
    swapped, _ = leads_of(Heads.of([heard(said)], False), words_of("K AE T") * 30)
    sounds = np.flatnonzero(np.arange(len(swapped)) % 4)
    label, phone = np.nonzero(swapped[sounds, 0] > 1)
    assert (set(sounds[label]), PHONES[swapped[82, 0].argmax()]) == ({82}, "AH")
    assert PHONE_ID["AH"] in phone


def test_the_best_of_a_words_pronunciations_counts_and_an_optional_word_may_be_left_out():
    heads = Heads.of([heard("SIL DH IY SIL EH G")], False)
    exact = fit_of(heads, words_of("DH IY | EH G"))
    loose = fit_of(heads, [[("DH", "AH"), ("DH", "IY")], [("B", "IH", "G"), ()], [("EH", "G")]])
    assert loose == pytest.approx(exact)
    assert IMPOSSIBLE < fit_of(heads, words_of("DH AH | EH G")) < exact - 20
