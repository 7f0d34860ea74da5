"""Whose each phrase is: the reader's, or that of another, who talks or gives a word."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sse_py.asr.rivals import Heads, fit_of
from sse_py.assess.timeline import Timeline, Turn, spans_of
from sse_py.core.frames import FRAME_RATE
from sse_py.features.attempts import Attempt, even_spans
from sse_py.features.heard import Heard
from sse_py.model.policy import Policy
from sse_py.model.voices import Voices

STALL_FRAMES = 3 * FRAME_RATE // 2
ENOUGH_SPEECH_FRAMES = 4 * FRAME_RATE
SAME_WORDS_ODDS = 1.0
"""Two voices sound more alike in the same words, and the odds were fitted on different ones."""


def with_voices(timeline: Timeline, heard: Heard, voices: Voices, policy: Policy) -> Timeline:
    """The reader is the first who tries about as many words as anyone."""
    if not timeline.turns[1:] or not timeline.said.tries:
        return timeline
    near = [turn for turn in timeline.turns if turn.role == "reading"]
    labels = _labels(near, heard, voices, policy)
    words: dict[int, set[int]] = {}
    for label, turn in zip(labels, near, strict=True):
        for attempt in turn.attempts:
            words.setdefault(label, set()).add(attempt.index)
    most = max(map(len, words.values()))
    reader = next(label for label, own in words.items() if len(own) >= policy.reader_share * most)
    others = [turn for label, turn in zip(labels, near, strict=True) if label != reader]
    own = spans_of([turn for label, turn in zip(labels, near, strict=True) if label == reader])
    changed = {turn.start: _anothers(turn, turn.attempts, heard, policy) for turn in others}
    for turn, guess in _after_stalls(timeline):
        if turn.start in changed or voices.odds_of_another(heard.frames, spans_of([turn]), own) > 0:
            changed[turn.start] = _anothers(turn, [guess], heard, policy)
    del words[reader]
    has_rival = any(len(own) >= policy.rival_share * most for own in words.values())
    turns = [changed.get(turn.start, turn) for turn in timeline.turns]
    return replace(timeline.with_turns(turns), has_rival=has_rival)


def _labels(turns: Sequence[Turn], heard: Heard, voices: Voices, policy: Policy) -> list[int]:
    """Two readings are weighed whole, since a phrase of each says too little."""
    if again := _second_reading(turns, policy):
        first, second = np.split(spans_of(turns), [again])
        if voices.odds_of_another(heard.frames, first, second) + SAME_WORDS_ODDS > 0:
            return [number >= again for number in range(len(turns))]
    return voices.group(heard.frames, spans_of(turns), _costs(turns, policy)).tolist()


def _second_reading(turns: Sequence[Turn], policy: Policy) -> int | None:
    """The first turn that starts over, once most of the words have been tried."""
    words = [{attempt.index for attempt in turn.attempts} for turn in turns]
    every, tried = set[int]().union(*words), set[int]()
    for number, own in enumerate(words):
        if min(every) in own and len(tried) >= max(policy.reader_share * len(every), 2):
            return number
        tried |= own
    return None


def _anothers(turn: Turn, attempts: Sequence[Attempt], heard: Heard, policy: Policy) -> Turn:
    """Whoever gives a word says it well."""
    if attempts:
        frames = heard.guide.posteriors[attempts[0].start : attempts[-1].end]
        said = [list(attempt.word.forms) for attempt in attempts]
        if -fit_of(Heads.of([frames], False), said)[0] < policy.told_misfit * len(frames):
            return replace(turn, attempts=attempts, role="telling")
    return turn if turn.role == "filler" else replace(turn, role="talk")


def _after_stalls(timeline: Timeline) -> Iterator[tuple[Turn, Attempt]]:
    """Other speech that follows a stall, as a try at the reader's next word.

    A teacher's lone "the" sounds just like an "uh".
    """
    index, prompt = 0, timeline.prompt
    for before, turn in itertools.pairwise(timeline.turns):
        index = before.attempts[-1].index + 1 if before.attempts else index
        is_stalled = before.role != "talk" and turn.start - before.end >= STALL_FRAMES
        if is_stalled and not turn.attempts and index < len(prompt):
            phones, form = next(iter(prompt[index].forms.items()))
            spans = even_spans(turn.start, turn.end, len(phones))
            yield turn, Attempt(index, prompt[index], form, spans)


def _costs(turns: Sequence[Turn], policy: Policy) -> np.ndarray:
    """For `Voices.group`. Others come in at a stall, to give a word, or to read it all again."""
    words = [[attempt.index for attempt in turn.attempts] for turn in turns]
    tries = Counter(itertools.chain(*map(set, words)))
    first, last, costs = min(tries), max(tries), []
    previous, end = -1, turns[0].start
    # A word or two say little of a voice, and even odds would then often split one reader in two.
    least = max(1 - np.diff(spans_of(turns)).sum() / ENOUGH_SPEECH_FRAMES, 0)
    for turn, own in zip(turns, words, strict=True):
        is_invited = turn.start - end >= STALL_FRAMES or (previous == last and first in own)
        new = sum(tries[word] == 1 for word in own)
        entry = policy.other_voice_cost * (least if is_invited else 1)
        costs.append([entry, policy.other_voice_cost * max(new - is_invited, 0)])
        previous, end = [previous, *own][-1], turn.end
    return np.array(costs)
