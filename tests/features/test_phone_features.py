import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sse_py.asr.alignment import Alignment
from sse_py.features.analysis import credit_for
from sse_py.features.gop import gop, log_posterior_ratios
from sse_py.features.phone_features import (
    COLUMNS,
    MAX_PIECE_PHONES,
    FeatureMaker,
    piece_ends,
)
from tests.features.helpers import random_reading


def test_gop_by_hand():
    lpp, phones = np.array([[-1.0, -3, -0.5], [-0.1, -4, -5]]), np.array([1, 0])
    assert log_posterior_ratios(lpp, phones)[0].tolist() == [-2, 0, -2.5]
    assert gop(lpp, phones).tolist() == [-2.5, 0]


def test_states_and_posteriors_are_means_over_each_span():
    frames, posteriors, alignment = random_reading(10)
    features = FeatureMaker(frames, posteriors)(alignment)
    assert features.classical.shape == (10, len(COLUMNS))
    for row, (_, phone, start, end) in enumerate(alignment.spans):
        np.testing.assert_allclose(
            features.states[row], frames.states[start:end].mean(0), atol=2e-3
        )
        np.testing.assert_allclose(
            features.column("lpp")[row], posteriors[start:end, phone].mean(), 1e-5
        )


def test_other_speech_and_waiting_at_the_ends_are_not_pauses():
    frames, posteriors, _ = random_reading(30)
    alignment = Alignment.of([(0, 5, 40, 45), (1, 6, 65, 70)], [(-1, 50, 65)])
    features = FeatureMaker(frames, posteriors)(alignment)
    np.testing.assert_allclose(features.column("pause_before"), [0, np.log(2)], 1e-6)
    np.testing.assert_allclose(features.column("extra_after"), [np.log(4), 0], 1e-6)


def test_omitted_words_have_no_rows_and_cost_their_share_of_the_credit():
    frames, posteriors, _ = random_reading(30)
    alignment = Alignment.of([(1, 5, 40, 45), (1, 6, 50, 70)], omitted=[(0, 7)] * 4)
    features = FeatureMaker(frames, posteriors)(alignment)
    assert features.words.tolist() == [1, 1]
    assert credit_for(features, [[("K", "AE", "T", "S")], [("IH", "T")]]) == 0.5


@given(st.integers(1, 900), st.integers(0, 99))
def test_pieces_are_short_and_end_between_words(phones, seed):
    ends = piece_ends(random_reading(phones, seed)[2])
    sizes = np.diff(ends, prepend=0)
    assert ends[-1] == phones
    assert 0 < sizes.min() <= sizes.max() <= MAX_PIECE_PHONES
    assert all(end % 3 == 0 for end in ends[:-1])
