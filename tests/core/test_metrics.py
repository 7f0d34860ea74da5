import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.metrics import bands, bias, pcc, rmse
from sse_py.core.rubric import Scale


def test_values_worked_by_hand():
    scores, ratings = np.array([1.0, 2, 3]), np.array([1.0, 3, 2])
    assert pcc(scores, ratings) == pytest.approx(0.5)
    assert rmse(scores, ratings) == pytest.approx((2 / 3) ** 0.5)
    assert bias(scores + 1, ratings) == 1
    assert pcc(scores, np.ones(3)) is None


def test_a_band_includes_its_upper_edge():
    found = bands(np.array([0, 4, 4.1, 8, 10]), Scale(low=0, high=10))
    counts = {name: int(members.sum()) for name, members in found.items()}
    assert counts == {"up to 4": 2, "over 4": 1, "over 6": 1, "over 8": 1}


@given(st.integers(-5, 5), st.integers(1, 100), st.floats(-1, 1))
def test_a_scale_maps_there_and_back(low, span, value):
    scale = Scale(low=low, high=low + span)
    assert scale.to_unit(scale.from_unit(value)) == pytest.approx(value, abs=1e-9)
    assert (scale.from_unit(-1), scale.from_unit(1)) == (low, low + span)
