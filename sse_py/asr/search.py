"""The best path through a prompt's graph with kaldi-decoder, so that scoring needs no k2."""

import kaldi_decoder
import kaldifst
import numpy as np

from sse_py.asr.alignment import Alignment, BestPath, read_path
from sse_py.asr.prompt_graph import (
    ALIGNMENT_BEAM,
    MAX_ACTIVE_STATES,
    PromptGraph,
    Words,
    emission_scores,
    reading_graph,
    strict_graph,
)
from sse_py.asr.room_graph import ROOM_ACTIVE_STATES, room_graph, room_scores
from sse_py.core.cancelling import checkpoint
from sse_py.core.config import AlignConfig

FRAMES_A_CALL = 10


def align_reading(words: Words, chain: np.ndarray, costs: AlignConfig) -> Alignment:
    """It has no spans where no word of the prompt was found."""
    return _align(reading_graph(words, costs), emission_scores(chain, costs))


def force_words(words: Words, chain: np.ndarray, costs: AlignConfig) -> Alignment:
    """Every word gets frames, said or not. It has no spans where they cannot be fitted in."""
    return _align(strict_graph(words), emission_scores(chain, costs))


def find_readings(words: Words, posteriors: np.ndarray) -> Alignment:
    """Every try at a word of the prompt, among other talk. It may find none."""
    max_active = min(ROOM_ACTIVE_STATES + len(words), MAX_ACTIVE_STATES)
    return _align(room_graph(words), room_scores(posteriors), max_active)


def _align(
    graph: PromptGraph, scores: np.ndarray, max_active: int = MAX_ACTIVE_STATES
) -> Alignment:
    path = best_path(graph, scores, max_active)
    return read_path(graph, path) if path else Alignment.of([])


def best_path(
    graph: PromptGraph, scores: np.ndarray, max_active: int = MAX_ACTIVE_STATES
) -> BestPath | None:
    fst = _to_openfst(graph)
    options = kaldi_decoder.FasterDecoderOptions(ALIGNMENT_BEAM, max_active)
    decoder = kaldi_decoder.FasterDecoder(fst, options)
    decodable = kaldi_decoder.DecodableCtc(np.ascontiguousarray(scores))
    decoder.init_decoding()
    # The decoder holds the interpreter's lock, so other threads run only between its calls.
    for _ in range(0, len(scores), FRAMES_A_CALL):
        checkpoint()
        decoder.advance_decoding(decodable, FRAMES_A_CALL)
    if not decoder.reached_final():
        return None
    _, _, tags, weight = kaldifst.get_linear_symbol_sequence(decoder.get_best_path()[1])
    return BestPath(np.array(tags), -(weight.value1 + weight.value2))


def _to_openfst(graph: PromptGraph) -> kaldifst.StdVectorFst:
    fst = kaldifst.StdVectorFst()
    for _ in range(graph.states):
        fst.add_state()
    fst.start = 0
    for arc in graph.arcs:
        fst.add_arc(arc.source, kaldifst.StdArc(arc.label, arc.tag, arc.cost, arc.target))
    for state, cost in graph.final_costs.items():
        fst.set_final(state, cost)
    return fst
