from dataclasses import replace

import numpy as np
import pytest
import torch

from sse_py.core.config import NetworkConfig
from sse_py.model.ensemble import Ensemble
from sse_py.train.batch import Batch
from sse_py.train.export import as_ensemble, trainable_member
from sse_py.train.inputs import Inputs
from sse_py.train.network import Network
from sse_py.train.scorer import band_weights
from tests.features.helpers import random_features


def network():
    torch.manual_seed(0)
    model = Network(NetworkConfig(), state_width=6, aspects=2)
    model.inputs.standardise([random_features(50)])
    return model.eval()


@torch.no_grad()
def test_a_score_does_not_depend_on_its_batch():
    model, own = network(), random_features(9, seed=1)
    alone, among = (
        model(Batch.of([own])),
        model(Batch.of([own, random_features(200), random_features(1)])),
    )
    torch.testing.assert_close(alone.sentence[0], among.sentence[0])
    torch.testing.assert_close(alone.words, among.words[:3])
    torch.testing.assert_close(alone.phones, among.phones[:9])


@torch.no_grad()
@pytest.mark.parametrize("phones", [1, 9, 200])
@pytest.mark.parametrize("one_word", [False, True], ids=["words", "one long word"])
def test_the_exported_ensemble_is_the_trained_one(tmp_path, phones, one_word):
    members, features = [network(), network()], random_features(phones)
    features = replace(features, words=features.words * (not one_word))
    for weights in (w for member in members for w in member.parameters()):
        weights += 0.1 * torch.randn_like(weights)
    as_ensemble(members).save(tmp_path, "scorer")
    loaded = Ensemble.load(tmp_path, "scorer")
    exported = loaded.predict(features)
    for number in range(2):
        for trained in (members[number], trainable_member(loaded, number)):
            outputs = trained(Batch.of([features]))
            for name, values in vars(exported).items():
                expected = getattr(outputs, name).flatten()
                expected = expected if name == "embedding" else expected.clip(-1, 1)
                np.testing.assert_allclose(values[number], expected, atol=1e-4)


def test_state_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    batch = replace(Batch.of([random_features(3)]), states=torch.ones(3, 10_001))
    _, states = Inputs(10_001, state_dropout=0.75)(batch)
    assert (states == 0).float().mean() == pytest.approx(0.75, abs=0.01)
    assert states.mean() == pytest.approx(1, abs=0.04)


def test_rare_levels_weigh_more_and_at_full_balance_as_much_as_common_ones():
    ratings = np.array([[-0.8, np.nan], *[[0.8, 0.8]] * 9])
    assert band_weights(ratings, 0).tolist() == [1] * 10
    rare, *common = band_weights(ratings, 1)
    assert rare == pytest.approx(sum(common))
