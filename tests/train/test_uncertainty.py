import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from sse_py.core.rubric import Scale
from sse_py.evaluation.rejection import rejection, rejection_curve
from sse_py.model.calibration import Calibration, doubt_of_mean, is_doubtful, shared_share
from sse_py.model.familiarity import widening_for
from sse_py.train.familiarity import fit_familiarity
from sse_py.train.graders import (
    GRADERS,
    gaussian_kl,
    load_grader,
)


def noisy_data(count=600):
    """The error's mean follows column 0 and its spread column 1."""
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(count, 6))
    errors = 0.7 * vectors[:, 0] + rng.normal(size=count) * np.where(vectors[:, 1] > 0, 1, 0.2)
    return SimpleNamespace(vectors=vectors, errors=errors)


def test_kl_by_hand():
    mean_p, variance_p, mean_q, variance_q = map(torch.tensor, (0.0, 1.0, 1.0, 4.0))
    assert gaussian_kl(mean_p, variance_p, mean_q, variance_q) == pytest.approx(math.log(2) - 0.25)
    assert gaussian_kl(mean_q, variance_q, mean_q, variance_q) == 0


@pytest.mark.parametrize("name", GRADERS)
def test_every_grader_learns_the_mean_and_repeats_itself(name):
    data = noisy_data()
    state = GRADERS[name]().fit(data.vectors, data.errors, seed=0)
    mean, variance = load_grader(name, state)(data.vectors)
    assert np.corrcoef(mean, data.vectors[:, 0])[0, 1] > 0.85
    assert (variance > 0).all()
    np.testing.assert_allclose(load_grader(name, state)(data.vectors[:1])[1], variance[:1], 1e-4)


def test_a_density_network_finds_where_the_noise_is():
    data = noisy_data()
    _, variance = load_grader("ddn", GRADERS["ddn"]().fit(data.vectors, data.errors, 0))(
        data.vectors
    )
    assert variance[data.vectors[:, 1] > 0].mean() > 2 * variance[data.vectors[:, 1] < 0].mean()


def test_multi_task_training_doubts_what_is_far_from_the_data():
    data, far = noisy_data(), np.full((1, 6), -4.0)
    plain, taught = (
        load_grader(n, GRADERS[n]().fit(data.vectors, data.errors, 0))(far)[1]
        for n in ("ddn", "ddn_mt")
    )
    assert taught > 2 * plain


def test_novelty_is_for_new_directions_whatever_the_length():
    rng = np.random.default_rng(0)
    voices = rng.normal(size=(5, 60))

    def prints(count, frames, shift=0.0):
        noise = rng.normal(size=(count, 60)) * 5 / np.sqrt(frames).reshape(-1, 1)
        sounds = rng.normal(size=(count, 5)) @ voices + noise + shift
        return np.column_stack([np.broadcast_to(frames, count), sounds])

    known = prints(300, rng.integers(30, 300, 300))
    model, held_out = fit_familiarity(known[:, None], np.arange(300) % 3)
    assert (held_out.mean(), held_out.std()) == pytest.approx((0, 1), abs=1e-3)
    for frames in (40, 150, 300):
        assert np.mean(model.novelty(prints(100, frames)) > 3) < 0.05
        assert model.novelty(prints(100, frames, shift=2.0)).min() > 3
    np.testing.assert_allclose(widening_for(np.array([-2, 1, 5]), 0.1), [1, 1, 1.4])


def test_auc_rr_by_hand():
    scores, ratings = np.array([1.0, 2, 5]), np.array([1.0, 2, 3])
    start = np.corrcoef(scores, ratings)[0, 1]
    best, worst = (rejection(scores, ratings, sign * scores) for sign in (1, -1))
    np.testing.assert_allclose(worst.curve, [start, start, start, 1])
    assert best.auc == pytest.approx((start + 5) / 6)
    assert (best.auc_rr, worst.auc_rr) == pytest.approx((1, -1))


@given(st.integers(0, 999), st.integers(0, 20))
def test_the_curve_is_the_pcc_after_replacing(seed, rejected):
    scores, ratings, doubt = np.random.default_rng(seed).normal(size=(3, 20))
    mixed = np.where(doubt.argsort().argsort() >= 20 - rejected, ratings, scores)
    expected = np.corrcoef(mixed, ratings)[0, 1]
    assert rejection_curve(scores, ratings, doubt)[rejected] == pytest.approx(expected)


def test_calibration_covers_new_skewed_errors_and_flags_the_rate_asked():
    rng = np.random.default_rng(0)
    doubt = rng.uniform(1, 3, 8000)
    errors = doubt * (1 - rng.exponential(size=8000)) / 4
    calibration = Calibration.fit(errors[:4000], doubt[:4000])
    stds = doubt[4000:] * calibration.factor
    found = [calibration.estimate(0.0, std, Scale(low=-99, high=99)) for std in stds]
    covered = [s.low <= error <= s.high for s, error in zip(found, errors[4000:], strict=True)]
    assert np.mean(covered) == pytest.approx(0.9, abs=0.02)
    for rate in (0, 0.1, 0.4, 1):
        assert np.mean(
            [is_doubtful(std, calibration.percentiles, rate) for std in stds]
        ) == pytest.approx(rate, abs=0.03)


def test_the_shared_part_of_a_speakers_errors_does_not_average_out():
    rng = np.random.default_rng(0)
    errors = rng.normal(size=(400, 1)) + rng.normal(size=(400, 10))
    assert shared_share(list(errors)) == pytest.approx(0.5, abs=0.05)
    assert [doubt_of_mean(np.ones(4), shared) for shared in (0, 1)] == [0.5, 1]


def test_the_exported_gaussian_process_is_scikit_learns():
    data = noisy_data(80)
    state = GRADERS["gp"]().fit(data.vectors, data.errors, 0)
    kernel = (kernels.ConstantKernel() * kernels.RBF() + kernels.WhiteKernel()).clone_with_theta(
        state["theta"]
    )
    model = GaussianProcessRegressor(kernel, optimizer=None).fit(state["vectors"], state["errors"])
    mean, std = model.predict(data.vectors + 0.3, return_std=True)
    np.testing.assert_allclose(
        load_grader("gp", state)(data.vectors + 0.3), [mean, std**2], atol=1e-6
    )


@pytest.mark.parametrize("name", ["ddn", "mcd_tanh"])
def test_an_exported_perceptron_is_the_trained_one(name):
    data, grader = noisy_data(), GRADERS[name]()
    found = load_grader(name, grader.fit(data.vectors, data.errors, 0))(data.vectors)
    vectors = torch.tensor(data.vectors).float()
    expected = grader._forward(vectors)
    if name != "ddn":
        masks = (torch.rand(2, 50, 32, generator=torch.Generator().manual_seed(0)) > 0.2) / 0.8
        samples = grader._forward(vectors[:, None], masks)[0]
        expected = samples.mean(1), samples.var(1)
    np.testing.assert_allclose(found, torch.stack(expected).detach(), atol=1e-4)
