"""k2's side of the lang folder: the topology H, and L, P and HLG."""

from pathlib import Path

import k2
import torch
from torch import Tensor
from torch.nn import functional

from sse_py.text.phones import PHONES
from sse_py.train.asr.lang import lexicon_fst, read_lexicon, read_symbols


def topology() -> k2.Fsa:
    """H: frames in, tokens out. It has no blank, and a phone lasts two frames or more."""
    tokens, final = range(1, len(PHONES) + 1), len(PHONES) + 1
    arcs = [f"0 {token} {token} {token} 0" for token in tokens] + [f"0 {final} -1 -1 0"]
    arcs += [f"{token} {target} {token} 0 0" for token in tokens for target in (0, token)]
    return k2.arc_sort(k2.Fsa.from_str("\n".join([*arcs, str(final)]), acceptor=False))


def dense_scores(scores: Tensor, lengths: list[int]) -> k2.DenseFsaVec:
    """[batch, frames, phones], longest first. Column 0 is added for <eps>, which no arc has."""
    segments = torch.tensor([[i, 0, length] for i, length in enumerate(lengths)], dtype=torch.int32)
    return k2.DenseFsaVec(functional.pad(scores, (1, 0), value=-1e4), segments)


def compile_graphs(lang: Path) -> None:
    """Add L.pt, L_disambig.pt and HLG.pt to a folder that has the text files."""
    tokens, words = read_symbols(lang / "tokens.txt"), read_symbols(lang / "words.txt")
    phones = {token: index for token, index in tokens.items() if not token.startswith("#")}
    for name, symbols in (("", phones), ("_disambig", tokens)):
        text = lexicon_fst(read_lexicon(lang / f"lexicon{name}.txt"), symbols, words)
        lexicon = k2.arc_sort(k2.Fsa.from_str(text, acceptor=False))
        _save(lexicon, lang / f"L{name}.pt")
    grammar = k2.Fsa.from_openfst((lang / "G.fst.txt").read_text(), acceptor=False)
    # icefall rescores a lattice by taking these out of its scores.
    grammar.lm_scores = grammar.scores.clone()
    graph = k2.connect(k2.compose(lexicon, k2.arc_sort(grammar)))
    graph = k2.connect(k2.determinize(graph))
    labels = graph.labels.clone()
    graph.labels = labels.masked_fill(labels >= tokens["#0"], 0)
    graph.aux_labels.values[graph.aux_labels.values >= words["#0"]] = 0
    graph = k2.connect(k2.remove_epsilon(graph))
    graph.aux_labels = graph.aux_labels.remove_values_eq(0)
    graph = k2.compose(topology(), k2.arc_sort(graph), inner_labels="tokens")
    _save(k2.arc_sort(k2.connect(graph)), lang / "HLG.pt")


def load_graph(path: Path) -> k2.Fsa:
    """Only for a lang folder whose stamp has been checked: k2's graphs are pickles."""
    return k2.Fsa.from_dict(torch.load(path, map_location="cpu", weights_only=False))


def _save(graph: k2.Fsa, path: Path) -> None:
    torch.save(graph.as_dict(), path)
