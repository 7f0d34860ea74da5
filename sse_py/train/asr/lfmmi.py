"""LF-MMI in k2, with the graphs composed as icefall composes them."""

import math
from collections.abc import Sequence
from pathlib import Path

import k2
import torch
from torch import Tensor

from sse_py.asr.prompt_graph import Words
from sse_py.text.phones import PHONE_ID
from sse_py.train.asr.k2_graphs import dense_scores, topology
from sse_py.train.asr.lang import lexicon_fst

NUMERATOR_BEAM, DENOMINATOR_BEAM = 20.0, 10.0
TOKENS = {phone: index + 1 for phone, index in PHONE_ID.items()}


class LfMmi:
    def __init__(self, lang: Path, device: torch.device) -> None:
        bigram = k2.Fsa.from_openfst((lang / "P.fst.txt").read_text(), acceptor=False)
        del bigram.aux_labels
        # Frames in, tokens out, weighted by P.
        self._graph = k2.arc_sort(
            k2.connect(k2.intersect(k2.arc_sort(topology().invert()), k2.arc_sort(bigram))).invert()
        )
        self._denominator = k2.create_fsa_vec([self._graph]).to(device)
        self._device = device

    def numerator(self, transcript: Words) -> k2.Fsa:
        """The denominator's paths that spell the transcript, with the denominator's weights."""
        entries = [(str(index), phones) for index, ways in enumerate(transcript) for phones in ways]
        words = {str(index): index + 1 for index in range(len(transcript))}
        lexicon = k2.Fsa.from_str(lexicon_fst(entries, TOKENS, words), acceptor=False)
        spelt = k2.intersect(k2.arc_sort(lexicon.invert()), k2.linear_fsa(list(words.values())))
        spelt = k2.connect(spelt).invert()
        spelt.scores = torch.zeros_like(spelt.scores)
        return k2.connect(k2.compose(self._graph, k2.arc_sort(spelt)))

    def __call__(
        self, chain: Tensor, lengths: list[int], transcripts: Sequence[Words]
    ) -> tuple[Tensor, Tensor]:
        """Each recording's loss, and the numerator's posteriors as [batch, frames, phones].

        Recordings come longest first. A transcript that cannot fit its frames has loss 0 and no
        posteriors.
        """
        scores = chain.detach().requires_grad_()
        numerators = k2.create_fsa_vec([self.numerator(t) for t in transcripts]).to(self._device)
        everyone = torch.zeros(len(lengths), dtype=torch.int32, device=self._device)
        denominators = k2.index_fsa(self._denominator, everyone)
        numerator, wanted = _total(numerators, scores, lengths, NUMERATOR_BEAM)
        denominator, competing = _total(denominators, scores, lengths, DENOMINATOR_BEAM)
        fits = numerator > -math.inf
        # The value is the two totals' difference, and the gradient is their posteriors'.
        slope = ((competing - wanted) * (chain - chain.detach())).sum(dim=(1, 2))
        return torch.where(fits, (denominator - numerator).float() + slope, 0.0), wanted


def _total(
    graphs: k2.Fsa, scores: Tensor, lengths: list[int], beam: float
) -> tuple[Tensor, Tensor]:
    lattices = k2.intersect_dense(graphs, dense_scores(scores, lengths), beam)
    totals = lattices.get_tot_scores(use_double_scores=True, log_semiring=True)
    (posteriors,) = torch.autograd.grad(totals[totals > -math.inf].sum(), scores)
    return totals.detach(), posteriors
