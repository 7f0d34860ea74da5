import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.rubric import Scale
from sse_py.model.scores import discount
from sse_py.train.losses import imse, mse
from sse_py.train.nmi import nmi, nmi_matched

phones = st.lists(st.sampled_from(["S", "IY", "AO", "T"]), min_size=1, max_size=12)
unit = st.floats(-1, 1).map(torch.tensor)


def test_nmi_by_hand():
    see_saw, see_shaw = ["S", "IY", "S", "AO"], ["S", "IY", "SH", "AO"]
    assert nmi(see_saw, see_shaw) == pytest.approx(6 / 7)
    assert nmi_matched(see_saw, see_shaw) == pytest.approx(6 / 7 * 3 / 4)


def test_only_the_corrected_label_sees_a_wrong_word():
    cat, dog = ["K", "AE", "T"], ["D", "AO", "G"]
    assert nmi(cat, dog) == pytest.approx(1)
    assert nmi_matched(cat, dog) == 0


@given(phones, phones)
def test_labels_are_ordered_and_one_for_equal_sequences(a, b):
    assert 0 <= nmi_matched(a, b) <= nmi(a, b) + 1e-12 <= 1 + 1e-9
    assert nmi_matched(a, a) == pytest.approx(1)


def test_imse_by_hand():
    loss = imse(torch.tensor(0.0), torch.tensor(0.5), torch.tensor(-0.5), 0.25)
    assert loss.item() == pytest.approx(0.75 * 0.25 + 0.25 * math.exp(-0.5) * 0.25)


@given(unit, unit, unit)
def test_imse_is_mse_without_rho_or_when_the_anchor_agrees(predicted, rating, anchor):
    plain = mse(predicted, rating, anchor, 0.25)
    torch.testing.assert_close(imse(predicted, rating, anchor, 0), plain)
    torch.testing.assert_close(imse(predicted, rating, rating, 0.25), plain)


def test_half_a_sentence_read_perfectly_gets_half_the_total():
    assert Scale(low=0, high=10).from_unit(discount(np.ones(1), 0.5)) == 5
