"""Forced alignment and n-best decoding in k2."""

from collections.abc import Sequence

import k2
import numpy as np
import torch

from sse_py.asr.alignment import BestPath
from sse_py.asr.prompt_graph import ALIGNMENT_BEAM, MAX_ACTIVE_STATES, PromptGraph
from sse_py.train.asr.k2_graphs import dense_scores

SEARCH_BEAM, LATTICE_BEAM, MAX_DECODING_STATES = 16.0, 12.0, 300
LATTICE_SCALES = (0.5, 0.25)
"""Paths are sampled at the first scale, and at the flatter one too if too few of them differ."""
SAMPLES_PER_HYPOTHESIS = 5


def best_paths(graphs: Sequence[PromptGraph], scores: np.ndarray) -> list[BestPath | None]:
    """The best path of each graph through one recording, or None where it does not fit."""
    frames = torch.from_numpy(scores)[None]
    paths: list[BestPath | None] = []
    dense = dense_scores(frames, [len(scores)])
    for graph in graphs:
        lattice = k2.intersect_dense_pruned(
            _to_k2(graph), dense, ALIGNMENT_BEAM, 1.0, 30, MAX_ACTIVE_STATES
        )
        best = k2.shortest_path(lattice, use_double_scores=True)
        tags = best.aux_labels[:-1].numpy()
        paths.append(BestPath(tags, float(best.scores.sum())) if len(tags) else None)
    return paths


def n_best(hlg: k2.Fsa, chain: np.ndarray, count: int) -> list[list[int]]:
    """Up to `count` word sequences that differ in their phones, sampled from the lattice."""
    dense = dense_scores(torch.from_numpy(chain).float()[None], [len(chain)])
    lattice = k2.intersect_dense_pruned(
        hlg, dense, SEARCH_BEAM, LATTICE_BEAM, 30, MAX_DECODING_STATES
    )
    if not lattice.num_arcs:
        return []
    scores = lattice.scores.clone()
    found: dict[tuple[int, ...], list[int]] = {}
    for scale in LATTICE_SCALES:
        lattice.scores = scores * scale
        paths = k2.random_paths(lattice, True, SAMPLES_PER_HYPOTHESIS * count).remove_axis(0)
        tokens = k2.ragged.index(lattice.tokens, paths).remove_values_leq(1).tolist()
        words = lattice.aux_labels.index(paths).remove_axis(1).remove_values_leq(0).tolist()
        totals = k2.ragged.index(scores, paths).sum()
        for index in totals.argsort(descending=True, stable=True).tolist():
            if words[index]:
                found.setdefault(tuple(tokens[index]), words[index])
        if len(found) >= count:
            break
    return list(found.values())[:count]


def _to_k2(graph: PromptGraph) -> k2.Fsa:
    """k2 wants arcs in order of source, and one last state that arcs labelled -1 lead to."""
    finals = [(state, graph.states, -1, -1, cost) for state, cost in graph.final_costs.items()]
    table = np.array(sorted([*graph.arcs, *finals]))
    arcs = table[:, :4].astype(np.int32)
    tags = torch.from_numpy(arcs[:, 3].copy())
    arcs[:, 3] = (-table[:, 4]).astype(np.float32).view(np.int32)
    return k2.create_fsa_vec([k2.Fsa(torch.from_numpy(arcs), aux_labels=tags)])
