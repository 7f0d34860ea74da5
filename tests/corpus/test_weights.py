from collections import Counter
from dataclasses import replace

import numpy as np

from sse_py.core.config import ScorerConfig
from sse_py.corpus.weights import by_weight
from sse_py.train.export import as_ensemble
from sse_py.train.scorer import train_network
from tests.train.test_unrated import example, scores_of


def test_epochs_have_a_recording_as_often_as_its_weight():
    rng, weights = np.random.default_rng(0), {"rare": 0.25, "plain": 1, "often": 2.5}
    seen = Counter(key for _ in range(2000) for key in by_weight(weights.items(), rng))
    np.testing.assert_allclose([seen[key] / 2000 for key in weights], [0.25, 1, 2.5], atol=0.03)
    assert by_weight([("only", 1e-9)], rng) == ["only"]


def test_the_scorer_sides_with_the_heavier_of_two_corpora_that_disagree():
    def learnt(weight):
        kind, harsh = ([example(n, mark=mark) for n in range(4)] for mark in (0.5, -0.5))
        kind = [replace(e, utterance=replace(e.utterance, weight=weight)) for e in kind]
        network = train_network(kind + harsh, {}, ScorerConfig(loss="mse", epochs=15), seed=0)
        return scores_of(as_ensemble([network]), harsh).mean()

    assert learnt(0.25) < -0.15 < 0.15 < learnt(4)
