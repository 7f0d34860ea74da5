"""Who speaks when: the reader, other talk, and the words that another voice gives."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sse_py.asr.phrases import phrases_in
from sse_py.asr.rivals import Heads, fit_of
from sse_py.asr.search import find_readings
from sse_py.asr.tdnn import Acoustics
from sse_py.core.frames import FRAME_RATE, Frames
from sse_py.features.attempts import Attempt, attempts_of, even_spans
from sse_py.model.voices import Voices
from sse_py.text.phones import PHONES
from sse_py.text.prompt import PromptWord

MIN_OUTER_TALK, MIN_INNER_TALK = FRAME_RATE // 2, FRAME_RATE
"""In frames. Anything shorter in the reader's voice is a part of how they read."""
STALL_FRAMES = 3 * FRAME_RATE // 2
INTERRUPTION_COST, WORD_COST = 3.0, 3.0
"""Log odds against another voice's breaking into a reading that flows, and giving one more word."""
ENOUGH_SPEECH_FRAMES = 4 * FRAME_RATE
MAX_TOLD_MISFIT = 2.0
"""In nats a frame. Whoever gives a word says it well."""
MAX_GARBLED_WORDS, SLOWEST_PHONE_FRAMES = 12, FRAME_RATE // 2
FALSE_START_FRAMES = 3 * FRAME_RATE
"""With the pause after it."""
AS_MUCH, RIVAL_SHARE = 0.8, 0.3
"""Of the words that the leading voice attempts."""


@dataclass
class Turn:
    """A phrase, in the hearing's frames, with the words of the prompt that were tried in it."""

    start: int
    end: int
    attempts: list[Attempt]
    role: Literal["reading", "talk", "telling"] = "reading"


@dataclass(frozen=True)
class Turns:
    phrases: list[Turn]
    has_rival: bool = False
    """Whether another voice reads so much that the reading may be theirs."""

    def attempts(self, *roles: str) -> list[Attempt]:
        return [own for turn in self.phrases if turn.role in roles for own in turn.attempts]


def find_turns(
    prompt: Sequence[PromptWord], frames: Frames, ear: Acoustics, voices: Voices | None
) -> Turns | None:
    """None where it finds no reading."""
    posteriors = ear.posteriors[:, : len(PHONES)]
    found = find_readings([word.pronunciations for word in prompt], posteriors)
    if not len(found.spans):
        return None
    turns = _phrases(posteriors, attempts_of(prompt, found))
    turns = [t for t in turns if t.attempts or frames.has_sound(t.start, t.end)]
    _mark_talk(turns)
    has_rival = _mark_others(turns, frames, posteriors, voices) if voices else False
    _mark_talk(turns)
    own = _spans([turn for turn in turns if turn.role == "reading"])

    def is_another(run: Sequence[Turn], prior: float = 0.0) -> bool:
        return bool(voices and voices.odds_of_another(frames, _spans(run), own) >= prior)

    for run, prior in list(_failed_tries(turns, prompt)):
        if not is_another(run, prior):
            for turn in run:
                turn.role = "reading"
    for turn, guess in _after_stalls(turns, prompt):
        if is_another([turn]) and _fits([guess], posteriors):
            turn.role, turn.attempts = "telling", [guess]
    return Turns(turns, has_rival)


def _spans(turns: Sequence[Turn]) -> np.ndarray:
    return np.array([(turn.start, turn.end) for turn in turns])


def _mark_others(
    turns: Sequence[Turn], frames: Frames, posteriors: np.ndarray, voices: Voices
) -> bool:
    """Find the reader's voice. It returns whether they have a rival."""
    near = [turn for turn in turns if turn.role == "reading"]
    labels = voices.group(frames, _spans(near), _costs(near)).tolist()
    words: dict[int, set[int]] = {}
    for label, turn in zip(labels, near, strict=True):
        for attempt in turn.attempts:
            words.setdefault(label, set()).add(attempt.index)
    most = max(map(len, words.values()))
    reader = next(label for label, own in words.items() if len(own) >= AS_MUCH * most)
    for label, turn in zip(labels, near, strict=True):
        if label != reader:
            turn.role = "telling" if _fits(turn.attempts, posteriors) else "talk"
    del words[reader]
    return any(len(own) >= RIVAL_SHARE * most for own in words.values())


def _failed_tries(
    turns: Sequence[Turn], prompt: Sequence[PromptWord]
) -> Iterator[tuple[list[Turn], float]]:
    """Talk that may be missing words read very badly, or a false start at the next ones.

    Each has the log odds against its being in another voice.
    """
    runs = [list(run) for _, run in itertools.groupby(turns, lambda turn: bool(turn.attempts))]
    tried = {attempt.index for turn in turns for attempt in turn.attempts}
    for number, run in enumerate(runs):
        if run[0].attempts:
            continue
        first = runs[number - 1][-1].attempts[-1].index if number else 0
        end = runs[number + 1][0].attempts[0].index if run is not runs[-1] else len(prompt)
        missing = [
            prompt[n] for n in range(first, end) if n not in tried and not prompt[n].optional
        ]
        longest = SLOWEST_PHONE_FRAMES * sum(len(word.pronunciations[0]) for word in missing)
        length = np.diff(_spans(run)).sum()
        if len(missing) <= MAX_GARBLED_WORDS and length <= longest:
            yield run, INTERRUPTION_COST
        elif run is not runs[-1] and runs[number + 1][0].start - run[0].start <= FALSE_START_FRAMES:
            yield run, 0.0


def _after_stalls(
    turns: Sequence[Turn], prompt: Sequence[PromptWord]
) -> Iterator[tuple[Turn, Attempt]]:
    """Talk that follows a stall, as a try at the reader's next word.

    The search passes over a word that is said twice, unless it is very clear.
    """
    index = 0
    for before, turn in itertools.pairwise(turns):
        if before.role != "talk" and before.attempts:
            index = before.attempts[-1].index + 1
        is_stalled = before.role == "reading" and turn.start - before.end >= STALL_FRAMES
        if is_stalled and turn.role == "talk" and not turn.attempts and index < len(prompt):
            phones, form = next(iter(prompt[index].forms.items()))
            spans = even_spans(turn.start, turn.end, len(phones))
            yield turn, Attempt(index, prompt[index], form, spans, counts=False)


def _phrases(posteriors: np.ndarray, attempts: Sequence[Attempt]) -> list[Turn]:
    """Phrases that share a word are one."""
    parts = [Turn(start, end, []) for start, end in phrases_in(posteriors).tolist()]
    parts += [Turn(attempt.start, attempt.end, [attempt]) for attempt in attempts]
    turns: list[Turn] = []
    for part in sorted(parts, key=lambda part: part.start):
        if turns and part.start <= turns[-1].end:
            turns[-1].end = max(turns[-1].end, part.end)
            turns[-1].attempts += part.attempts
        else:
            turns.append(part)
    return turns


def _mark_talk(turns: Sequence[Turn]) -> None:
    """Long runs of phrases in which the reader tries no word of the prompt."""
    runs = itertools.groupby(turns, lambda turn: turn.role == "reading" and bool(turn.attempts))
    for is_read, own in runs:
        run = list(own)
        is_outer = run[0] is turns[0] or run[-1] is turns[-1]
        least = MIN_OUTER_TALK if is_outer else MIN_INNER_TALK
        if not is_read and run[-1].end - run[0].start >= least:
            for turn in run:
                turn.role = "talk" if turn.role == "reading" else turn.role


def _costs(turns: Sequence[Turn]) -> np.ndarray:
    """For `Voices.group`. Others come in at a stall, to give a word, or to read it all again."""
    words = [[attempt.index for attempt in turn.attempts] for turn in turns]
    tries = Counter(itertools.chain(*map(set, words)))
    first, last, costs = min(tries), max(tries), []
    previous, end = -1, turns[0].start
    # A word or two say little of a voice, and even odds would then often split one reader in two.
    least = max(1 - np.diff(_spans(turns)).sum() / ENOUGH_SPEECH_FRAMES, 0)
    for turn, own in zip(turns, words, strict=True):
        is_invited = turn.start - end >= STALL_FRAMES or (previous == last and first in own)
        new = sum(tries[word] == 1 for word in own)
        entry = INTERRUPTION_COST * (least if is_invited else 1)
        costs.append([entry, WORD_COST * max(new - is_invited, 0)])
        previous, end = [previous, *own][-1], turn.end
    return np.array(costs)


def _fits(attempts: Sequence[Attempt], posteriors: np.ndarray) -> bool:
    if not attempts:
        return False
    frames = posteriors[attempts[0].start : attempts[-1].end]
    said = [list(attempt.word.forms) for attempt in attempts]
    return bool(-fit_of(Heads.of([frames], False), said)[0] < MAX_TOLD_MISFIT * len(frames))
