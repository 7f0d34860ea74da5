import numpy as np
import pytest
import torch

from sse_py.core.config import GOPT, load_config
from sse_py.train.asr.tdnn import TrainableTdnn
from sse_py.train.published import Gopt, Lstm, predict
from tests.features.helpers import random_features
from tests.recipes.helpers import ROOT


@pytest.mark.parametrize("build", [lambda: Gopt(GOPT, 6, 2, np.arange(3)), lambda: Lstm(6, 2)])
def test_a_score_depends_neither_on_its_batch_nor_on_states_that_it_is_not_given(build):
    torch.manual_seed(0)
    model, own = build().eval(), random_features(9, seed=1)
    model.standardise([random_features(50)])
    alone = predict(model, [own])
    own.states[:, 3:] += 5
    among = predict(model, [random_features(200), own, random_features(1)])
    np.testing.assert_allclose(alone[0], among[1], atol=1e-5)
    assert alone[0, 0] != alone[0, 1]


def test_the_papers_tdnn_has_20_million_parameters():
    model = TrainableTdnn(160, load_config(ROOT / "egs" / "paper" / "config.toml").tdnn)
    assert round(sum(weights.numel() for weights in model.parameters()) / 1e6) == 20
