import numpy as np
import pytest
import torch

from sse_py.asr.alignment import Alignment
from sse_py.asr.rivals import BOUNDARY
from sse_py.model.perceptron import Perceptron
from sse_py.tables.utterance import Word
from sse_py.text.accepted import edits_between
from sse_py.text.lexicon import Lexicon, stressed_phones
from sse_py.text.phones import PHONE_ID, without_stress
from sse_py.text.prompt import parse_prompt
from sse_py.train.listener.lessons import ANY_PHONE, ANY_PHONE_COST, UNKNOWN_FRAME, Lesson, ctc_loss
from sse_py.train.listener.near_misses import KINDS, any_miss, near_misses, words_for
from sse_py.train.listener.takes import Take, counterparts
from sse_py.train.perceptron import TrainablePerceptron, fit_perceptron


@pytest.mark.parametrize(
    ("kind", "word"), list(zip(KINDS, ["crock", "crag", "rack", "cracks"], strict=True))
)
def test_a_near_miss_is_a_word_one_edit_away(kind, word):
    said, rng = tuple(stressed_phones("crack")), np.random.default_rng(0)
    assert any(word in words_for(phones) for phones in near_misses(said, kind))
    for change in [*near_misses(said, kind), *(any_miss(said, kind, rng) for _ in range(30))]:
        assert any(edits_between(without_stress(change), without_stress(said)))


def test_ratings_follow_their_phones_into_another_pronunciation():
    assert counterparts(("M", "AA", "R", "K"), ("M", "AA", "K")) == [0, 1, 1, 2]
    assert counterparts(("N", "UW"), ("N", "Y", "UW")) == [0, 2]


def test_the_guide_is_told_only_the_phones_that_were_said_well():
    spans = [(0, PHONE_ID[p], 2 * n + 1, 2 * n + 3) for n, p in enumerate(["K", "AE", "T"])]
    rated = Word("cat", [("K", "AE", "T")], 5, [2, 0.4, 1.8])
    take = Take(parse_prompt("cat", Lexicon()).words, Alignment.of(spans), [False], [rated])
    lesson, k, t = Lesson.of(take, 8, None, 1), PHONE_ID["K"], PHONE_ID["T"]
    assert lesson.labels == [BOUNDARY, k, ANY_PHONE, t, BOUNDARY]
    assert lesson.frame_labels.tolist() == [0, k, k, UNKNOWN_FRAME, UNKNOWN_FRAME, t, t, 0]


def test_the_loss_of_any_phone_and_its_gradient_are_those_worked_out_by_hand():
    logits = torch.randn(1, 2, BOUNDARY + 1, generator=torch.Generator().manual_seed(0))
    logits.requires_grad_()
    found = ctc_loss(logits.log_softmax(2), torch.ones(1, 2), [[ANY_PHONE]])
    shares = logits.softmax(2)[0]
    blank, phone = shares[:, 0], shares[:, 1:BOUNDARY].sum(1) * np.exp(-ANY_PHONE_COST)
    wanted = -(phone[0] * phone[1] + phone[0] * blank[1] + blank[0] * phone[1]).log()
    torch.testing.assert_close(found, wanted)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (found, wanted)))


def test_a_perceptron_learns_beyond_its_linear_start_and_runs_the_same_in_numpy():
    rng = np.random.default_rng(0)
    numbers, categories = rng.normal(size=(600, 4)).astype("f"), rng.integers(3, size=(600, 1))
    wanted = torch.from_numpy(numbers[:, 0] + np.abs(numbers[:, 3]) * (categories[:, 0] == 1))
    torch.manual_seed(0)
    model = TrainablePerceptron(Perceptron.linear([1.0]), numbers[:, 2:], 16)
    learnt = fit_perceptron(
        model, [numbers, categories], lambda y, rows: (y - wanted[rows]).square().mean(), "", 10, 0
    )
    said = model(torch.from_numpy(numbers), torch.from_numpy(categories)).detach()
    np.testing.assert_allclose(learnt(numbers, categories), said, atol=1e-5)
    assert (said - wanted).square().mean() < 0.05
