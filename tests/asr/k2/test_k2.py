"""These run in k2's environment, which utils/test.sh picks."""
# ruff: noqa: E402

import numpy as np
import pytest
import torch

k2 = pytest.importorskip("k2")

from sse_py.asr import search
from sse_py.asr.prompt_graph import emission_scores, reading_graph, strict_graph
from sse_py.core.config import AlignConfig
from sse_py.text.phones import PHONE_ID, PHONES
from sse_py.train.asr import k2_search
from sse_py.train.asr.k2_graphs import compile_graphs, dense_scores, load_graph
from sse_py.train.asr.lang import (
    read_lexicon,
    read_symbols,
    write_lexicon_files,
    write_phone_bigram,
)
from sse_py.train.asr.lfmmi import LfMmi
from tests.asr.helpers import heard, words_of

CAT, DOG = words_of("DH AH | K AE T"), words_of("AH | D AO G")


@pytest.fixture
def lfmmi(tmp_path):
    write_phone_bigram(
        [[ways[0] for ways in words] for words in (CAT, DOG)], tmp_path / "P.fst.txt"
    )
    return LfMmi(tmp_path, torch.device("cpu"))


def test_the_loss_is_near_zero_for_the_true_transcript_and_large_for_another(lfmmi):
    chain = torch.from_numpy(heard("SIL DH AH K AE T SIL"))[None].repeat(2, 1, 1)
    losses, posteriors = lfmmi(chain, [35, 35], [CAT, DOG])
    assert -1e-3 < losses[0] < 1
    assert losses[1] > 50
    torch.testing.assert_close(posteriors.sum(2), torch.ones(2, 35), atol=1e-3, rtol=0)
    assert posteriors[0, 17].argmax() == PHONE_ID["K"]


def test_the_gradient_is_the_slope_of_the_loss(lfmmi):
    torch.manual_seed(0)
    chain, step = torch.randn(1, 14, len(PHONES)).requires_grad_(), torch.randn(1, 14, len(PHONES))
    lfmmi(chain, [14], [CAT])[0].sum().backward()
    above, below = (lfmmi(chain + sign * 0.02 * step, [14], [CAT])[0].item() for sign in (1, -1))
    assert (above - below) / 0.04 == pytest.approx((chain.grad * step).sum().item(), abs=0.1)


def test_a_transcript_too_long_for_its_audio_is_masked(lfmmi):
    chain = torch.zeros(2, 20, len(PHONES), requires_grad=True)
    losses, _ = lfmmi(chain, [20, 4], [CAT, CAT])
    losses.sum().backward()
    assert losses[1] == 0
    assert not chain.grad[1].any()
    assert chain.grad[0].isfinite().all()
    assert chain.grad[0].any()


@pytest.mark.parametrize("seed", range(8))
def test_k2_and_kaldi_decoder_find_paths_of_equal_score(seed):
    rng, costs = np.random.default_rng(seed), AlignConfig()
    words = [[tuple(rng.choice(PHONES[1:], rng.integers(1, 5)))] for _ in range(8)]
    said = [phone for i in rng.integers(0, 8, 9) for phone in (*words[i][0], rng.choice(PHONES))]
    scores = emission_scores(heard(" ".join(said), seed=seed), costs)
    graphs = [reading_graph(words, costs), strict_graph(words, costs)]
    for graph, path in zip(graphs, k2_search.best_paths(graphs, scores), strict=True):
        assert path.score == pytest.approx(search.best_path(graph, scores).score, abs=0.01)


def test_neither_search_finds_a_path_that_cannot_fit():
    graph, scores = (
        strict_graph(CAT, AlignConfig()),
        emission_scores(heard("K", frames=4), AlignConfig()),
    )
    assert k2_search.best_paths([graph], scores) == [None]
    assert search.best_path(graph, scores) is None


def test_the_lang_folder_reads_as_icefall_reads_it(tmp_path):
    cat = [("CAT", ("K", "AE", "T")), ("THE", ("DH", "IY")), ("THE", ("DH", "AH"))]
    write_lexicon_files(cat, tmp_path)
    write_phone_bigram([[ways[0] for ways in CAT]], tmp_path / "P.fst.txt")
    words = read_symbols(tmp_path / "words.txt")
    arcs = [f"0 0 {words[w]} {words[w]} 1.5" for w in ("CAT", "THE", "<UNK>")]
    (tmp_path / "G.fst.txt").write_text("\n".join([*arcs, "0 0.0"]))
    compile_graphs(tmp_path)
    assert read_lexicon(tmp_path / "uniq_lexicon.txt") == [("<UNK>", ("SIL",)), *cat[:2]]
    bigram = k2.Fsa.from_openfst((tmp_path / "P.fst.txt").read_text(), acceptor=False)
    assert bigram.labels.equal(bigram.aux_labels)
    assert bigram.scores[bigram.arcs.values()[:, 0] == 5].exp().sum() == pytest.approx(1, abs=1e-3)
    assert words["<UNK>"] in load_graph(tmp_path / "L.pt").aux_labels
    scores = dense_scores(torch.from_numpy(heard("DH AH K AE T"))[None], [25])
    lattice = k2.intersect_dense_pruned(load_graph(tmp_path / "HLG.pt"), scores, 20, 8, 30, 1000)
    assert k2.shortest_path(lattice, True).lm_scores.sum() == pytest.approx(-3, abs=1e-3)
