"""The graph that finds the readings of a prompt among other talk.

Talk is any speech from one pause to another. It fits nearly as well as the best phones do, so it
beats words that match only by chance. Each phone of progress through the prompt earns a reward, so
a weak reading beats talk. That reward would hide omissions, which `reading_graph` is left to find.
"""

from itertools import accumulate

import numpy as np

from sse_py.asr.phrases import phrases_in, within
from sse_py.asr.prompt_graph import (
    BREAK,
    GARBAGE,
    MAX_REPEAT,
    MAX_SKIP,
    NO_WORD,
    TALK,
    PromptGraph,
    Unit,
    Words,
    emission_scores,
)
from sse_py.core.config import AlignConfig
from sse_py.text.phones import SILENCE

SOUNDS = AlignConfig(floor=9.0)
TALK_FRAME_COST, PHONE_REWARD = 1.5, 3.0
# So high because frames are not independent: the ear's nats overstate its evidence eightfold.
TALK_COST, JUMP_COST = 45.0, 60.0
SKIP_COST, REPEAT_COST = 20.0, 25.0
NEVER = -1e3
ROOM_ACTIVE_STATES = 200
"""The ear is so sure that these are enough, besides one for each word that a jump may reach."""


def room_graph(words: Words) -> PromptGraph:
    graph = PromptGraph(words)
    gaps = [graph.add_gap() for _ in range(len(words) + 1)]
    earned = [0, *accumulate(PHONE_REWARD * len(ways[0]) for ways in words)]
    for gap in gaps:
        graph.add_unit(Unit(NO_WORD, GARBAGE), [(gap, SOUNDS.insert)], gap)
        graph.add_unit(Unit(NO_WORD, TALK), [(gap, TALK_COST)], gap, edge=BREAK)
        graph.final_costs[gap] = 0.0
    lost = graph.add_state()
    graph.add_unit(Unit(NO_WORD, SILENCE), [(gap, JUMP_COST) for gap in gaps], lost)
    for index, ways in enumerate(words):
        entries = [(gaps[index], 0.0), (lost, 0.0)]
        entries += [(gap, SKIP_COST) for gap in gaps[max(index - MAX_SKIP, 0) : index]]
        # Going back a few words gives up their reward. A jump back starts another reading.
        entries += [
            (gaps[later], REPEAT_COST + earned[later] - earned[index])
            for later in range(index + 1, min(index + MAX_REPEAT, len(words)) + 1)
        ]
        reward = earned[index + 1] - earned[index]
        for phones in ways:
            graph.add_word(
                index, phones, [(s, cost - reward) for s, cost in entries], gaps[index + 1]
            )
    return graph


def room_scores(posteriors: np.ndarray) -> np.ndarray:
    """`emission_scores`, with the columns of talk and of the breaks between phrases."""
    scores = emission_scores(posteriors, SOUNDS)
    talk = scores.max(1) - TALK_FRAME_COST * (1 - np.exp(scores[:, SILENCE]))
    breaks = np.where(within(phrases_in(posteriors), len(posteriors)), NEVER, scores[:, SILENCE])
    # A recording may start or end in the middle of talk.
    breaks[:1], breaks[-1:] = talk[:1], talk[-1:]
    return np.column_stack([scores, talk, breaks])
