"""Labels that no person gave, and the stretch of the scale."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from sse_py.asr.alignment import Alignment
from sse_py.core.config import NetworkConfig, ScorerConfig
from sse_py.core.rubric import Rubric, Scale
from sse_py.tables.utterance import Utterance, Word
from sse_py.train.examples import Example
from sse_py.train.export import as_ensemble
from sse_py.train.flaws import labelled_twins
from sse_py.train.members import Lessons
from sse_py.train.network import Network
from sse_py.train.scenes import first_passage
from sse_py.train.scorer import Extras, train_network
from sse_py.train.stretch import stretched
from sse_py.train.unrated import labelled_by_decoding, labelled_by_teacher
from tests.features.helpers import random_features

RUBRIC = Rubric(aspects=["mark"], scale=Scale(low=-1, high=1))


def example(number, speaker="ann", mark=None, sound=0.0):
    features = random_features(9, seed=number)
    features.states[:] += sound
    words = [Word("cat", [("K", "AE", "T")])] * 3
    ratings = {} if mark is None else {"mark": mark}
    utterance = Utterance(str(number), "", "", speaker, "train", words=words, ratings=ratings)
    return Example.of(utterance, features, RUBRIC)


def untrained():
    torch.manual_seed(0)
    network = Network(NetworkConfig(), state_width=6, aspects=1)
    with torch.no_grad():
        network.sentence_weights *= 10
    return as_ensemble([network.eval()])


def scores_of(scorer, examples):
    return np.array([scorer.predict(e.features).sentence[0] for e in examples])


def test_a_recording_that_decodes_like_its_prompt_gets_the_higher_label():
    worse, better = labelled_by_decoding(list(map(example, range(3))), {"0": 0.2, "2": 0.9})
    assert -1 <= worse.sentence[0] < better.sentence[0] <= 1
    assert not np.isnan(better.phones).any()


def test_a_speakers_rating_moves_the_labels_of_their_other_recordings_and_no_one_elses():
    teacher, unrated = untrained(), [example(0), example(1), example(2, "bob")]
    alone, beside = (
        np.array([e.sentence[0] for e in labelled_by_teacher(teacher, unrated, rated)])
        for rated in ([], [example(3, mark=-1)])
    )
    level = scores_of(teacher, unrated[:2]).mean()
    np.testing.assert_allclose(beside - alone, [(-1 - level) / 2] * 2 + [0], atol=1e-6)


def test_a_fold_hides_its_speakers_unrated_speech_too():
    rated = [example(0, "ann", 0), example(1, "bob", 1)]
    unrated = [example(2, "ann"), example(3, "bob"), example(4, "cy")]
    kept = Lessons(rated, unrated, {}, Extras()).without_fold(0, 2)
    assert [e.utterance.speaker for e in [*kept.rated, *kept.unrated]] == ["bob", "bob", "cy"]


def test_natives_reach_the_top_of_a_scale_that_no_learner_did():
    learners = [example(n, mark=n % 3 / 4) for n in range(40)]
    natives = [example(100 + n, sound=3).with_top_marks() for n in range(20)]
    # The default dropout is for 1,536 states, and these have six.
    config = ScorerConfig(loss="mse", network=NetworkConfig(state_dropout=0))
    scorer = as_ensemble([train_network(learners, {}, config, 0, extras=Extras(natives=natives))])
    assert scores_of(scorer, [example(200 + n, sound=3) for n in range(5)]).mean() > 0.85
    assert scores_of(scorer, [example(300 + n) for n in range(5)]).mean() < 0.5


@settings(max_examples=15)
@given(st.floats(1, 1.5), st.floats(-0.3, 0.3))
def test_stretched_scores_have_the_ratings_mean_and_spread(gain, shift):
    scorer, examples = untrained(), list(map(example, range(8)))
    scores = scores_of(scorer, examples)
    ratings = np.tanh(gain * np.arctanh(scores) + shift)
    found = scores_of(stretched(scorer, scores, np.ones(8), ratings, most=2), examples)
    np.testing.assert_allclose(found, ratings, atol=0.01)


def test_a_scorer_that_hardly_varies_is_stretched_no_more_than_the_limit():
    scorer, examples = untrained(), list(map(example, range(8)))
    scores = scores_of(scorer, examples)
    ratings = np.array([-1, 1, -1, 1, -1, 1, np.nan, np.nan])[:, None]
    found = scores_of(stretched(scorer, scores, np.ones(8), ratings, most=1.3), examples)
    assert np.arctanh(found).std() / np.arctanh(scores).std() == pytest.approx(1.3, abs=0.01)
    assert found[:6].mean() == pytest.approx(0, abs=0.01)


def test_a_natives_passage_is_of_whole_phrases_and_lacks_no_word():
    words = [0, 1, 2, 3, *range(5, 23)]
    starts = 10 * np.array(words) + 50 * np.searchsorted([2, 7, 12, 18], words, "right")
    starts[4:] -= 10
    alignment = Alignment.of([(w, 1, s, s + 10) for w, s in zip(words, starts, strict=True)])
    assert first_passage(alignment) == range(7, 18)
    assert first_passage(Alignment.of([])) is None


def test_a_twin_loses_what_the_raters_took_off_for_its_flaws():
    def flawed(number, wrong, seconds, mark=0.0):
        own = example(number, mark=mark)
        own.features.classical[:] = 0
        own.features.column("pause_before")[3] = np.log1p(10 * seconds)
        return replace(own, words=np.where(np.arange(3) < wrong, -1.0, 1.0))

    def cost(wrong, seconds):
        return 0.6 * wrong / 3 + 0.3 * np.log1p(seconds)

    flaws = [(n % 3, n % 4) for n in range(24)]
    rated = [flawed(n, *own, mark=0.5 - cost(*own)) for n, own in enumerate(flaws)]
    native, twin = flawed(99, 0, 0.5, mark=1), flawed(99, 1, 2)
    (labelled,) = labelled_twins([twin, flawed(98, 1, 0)], [native], rated)
    assert labelled.sentence == pytest.approx(1 - cost(1, 2) + cost(0, 0.5), abs=1e-3)
