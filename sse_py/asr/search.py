"""The best path through a prompt's graph with kaldi-decoder, so that scoring needs no k2."""

import kaldi_decoder
import kaldifst
import numpy as np

from sse_py.asr.alignment import Alignment, BestPath, Said
from sse_py.asr.phrases import phrases_in, within
from sse_py.asr.prompt_graph import (
    ALIGNMENT_BEAM,
    MAX_ACTIVE_STATES,
    PromptGraph,
    Words,
    emission_scores,
    reading_graph,
    strict_graph,
)
from sse_py.core.cancelling import checkpoint
from sse_py.core.config import AlignConfig
from sse_py.text.phones import SILENCE

FRAMES_A_CALL = 10
FEW_WORDS, MOST_WORDS = 5, 0.8
"""A count, and a share."""
NEVER = -1e3


def align_reading(words: Words, chain: np.ndarray, costs: AlignConfig) -> Alignment:
    """It has no spans where no word of the prompt was found."""
    return _search(reading_graph(words, costs), emission_scores(chain, costs)).alignment(words)


def force_words(words: Words, chain: np.ndarray, costs: AlignConfig) -> Alignment:
    """Every word gets frames, said or not. It has no spans where they cannot be fitted in."""
    return _search(strict_graph(words, costs), emission_scores(chain, costs)).alignment(words)


def find_said(
    words: Words, chain: np.ndarray, guide: np.ndarray, fillers: np.ndarray, costs: AlignConfig
) -> Said:
    """Every try at a word of the prompt, by anyone, among other talk and `fillers`.

    The TDNN knows only natives, so without the guide a weak reading would pass for talk.
    """
    own, heard = emission_scores(chain, costs), emission_scores(guide, costs, costs.guide_floor)
    scores = (1 - costs.guide_share) * own + costs.guide_share * heard
    best, is_filler = scores.max(1), within(fillers, len(scores))
    # So a filler is a pause, unless the prompt needs it for an "a" or an "arm".
    scores[is_filler, SILENCE] = best[is_filler] + costs.filler_lead
    phrases = phrases_in(guide)
    talk = np.maximum(best - costs.talk, scores[:, SILENCE])
    graph = reading_graph(words, costs, has_talk=len(phrases) > 1)

    def search(in_phrase: np.ndarray | float) -> Said:
        breaks = np.where(within(phrases, len(scores)), in_phrase, scores[:, SILENCE])
        # A recording may start or end in the middle of talk.
        breaks[[0, -1]] = talk[[0, -1]]
        return _search(graph, np.column_stack([scores, talk, breaks]))

    said = search(NEVER)
    if len(phrases) > 1 and len(said.tries) < min(len(words) / 2, FEW_WORDS):
        # Talk may run into the reading. Always to allow that would let it supply chance words.
        joined = search(talk - costs.talk_start)
        if len({own[0][0] for own in joined.tries}) >= MOST_WORDS * len(words):
            return joined
    return said


def _search(graph: PromptGraph, scores: np.ndarray) -> Said:
    path = best_path(graph, scores)
    return Said.of(graph, path) if path else Said([], [])


def best_path(graph: PromptGraph, scores: np.ndarray) -> BestPath | None:
    fst = _to_openfst(graph)
    # A jump enters every word at once, and the right one must outlast the pruning.
    active = max(MAX_ACTIVE_STATES, len(graph.words))
    options = kaldi_decoder.FasterDecoderOptions(ALIGNMENT_BEAM, active)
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
