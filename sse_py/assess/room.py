"""A recording as the reader's own part, which is scored, and all that goes on around it."""

import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import phrases_in
from sse_py.asr.prompt_graph import NO_WORD, Words
from sse_py.asr.tdnn import Acoustics
from sse_py.assess.assessment import Assessment, WordResult, words_a_minute
from sse_py.assess.decide import Evidence
from sse_py.assess.delivery import delivery_of
from sse_py.assess.excerpt import Excerpt
from sse_py.assess.feedback import Feedback, as_extra, in_order, unsaid
from sse_py.assess.leniency import Leniency, starts_late
from sse_py.assess.pace import counted, extent, has_finished, is_time_left, mark_late_words, pauses
from sse_py.assess.turns import Turn, Turns, find_turns
from sse_py.audio.level import loud_edges
from sse_py.core.frames import FRAME_RATE, SAMPLE_RATE
from sse_py.features.analysis import Hearing, Reading, analyse
from sse_py.features.attempts import Attempt
from sse_py.model.folder import Model
from sse_py.model.listener import Listener
from sse_py.text.phones import PHONES
from sse_py.text.prompt import PromptWord


def told_spans(
    prompt: Sequence[PromptWord], whole: Hearing, ear: Acoustics, listener: Listener
) -> np.ndarray:
    """[words, 2]: the recording's frames in which another voice gives a word."""
    turns = find_turns(prompt, whole.frames, ear, listener.voices)
    spans = [(attempt.start, attempt.end) for attempt in turns.attempts("telling")] if turns else []
    return np.array(spans, int).reshape(-1, 2) + whole.frames.offset


def audible(reading: Reading) -> Reading:
    found, frames = reading.alignment, reading.hearing.frames
    extras = [row for row in found.extras.tolist() if frames.has_sound(*row[1:])]
    return Reading(reading.hearing, Alignment.of(found.spans, extras, found.omitted))


class Room:
    """For one recording. Until `find_reader` says otherwise, all of it is the reader's."""

    def __init__(
        self, model: Model, prompt: Sequence[PromptWord], timed: float | None, samples: np.ndarray
    ) -> None:
        self._model, self.prompt, self.timed = model, prompt, timed
        self.reached = prompt
        """If it is timed, the words up to the last that was tried."""
        self.excused: set[int] = set()
        self._duration, self._loud_edges = round(len(samples) / SAMPLE_RATE, 3), loud_edges(samples)
        self._begun, self._cut = 0.0, [False, False]
        self._turns, self._told = Turns([]), list[Attempt]()
        self._excerpt: Excerpt | None = None
        self._whole: Feedback | None = None
        self._is_all_talk = False

    @property
    def has_rival(self) -> bool:
        return self._turns.has_rival

    @property
    def has_other_speech(self) -> bool:
        """It colours the reader's frames and sets their level, even once it is cut out."""
        return any(turn.role != "reading" for turn in self._turns.phrases)

    @property
    def own_duration(self) -> float:
        return self._excerpt.frames / FRAME_RATE if self._excerpt else self._duration

    def find_reader(self, whole: Hearing, ear: Acoustics) -> Excerpt | None:
        """What they read in time, unless that is the whole recording."""
        if not self._needs_turns(ear):
            return None
        if not (turns := self._find_turns(whole, ear)):
            self._is_all_talk = True
            return None
        self._turns, self._told, offset = turns, turns.attempts("telling"), whole.frames.offset
        frames = int(self._duration * FRAME_RATE)
        excerpt = Excerpt.of(turns.phrases, offset, frames)
        if self.timed:
            begun = turns.attempts("reading", "telling")
            self._begun = (offset + begun[0].start) / FRAME_RATE
            end = max(begun[0].start + self.timed * FRAME_RATE, turns.attempts("reading")[0].end)
            self._told = [attempt for attempt in self._told if attempt.start < end]
            if overrun := [attempt.start for attempt in begun if attempt.start >= end]:
                excerpt = excerpt.until(offset + overrun[0])
        if excerpt.frames < frames:
            self._excerpt, self._whole = excerpt, Feedback(whole, self._duration)
        return self._excerpt

    def _needs_turns(self, ear: Acoustics) -> bool:
        return bool(self.timed) or len(phrases_in(ear.posteriors[:, : len(PHONES)])) > 1

    def _find_turns(self, whole: Hearing, ear: Acoustics) -> Turns | None:
        return find_turns(self.prompt, whole.frames, ear, self._model.listener.voices)

    def read(self, hearing: Hearing) -> Reading:
        """The reader's own part against the prompt. This sets `reached` and `excused`."""
        costs = self._model.info.align
        reading, original = analyse(hearing, self._ways(), costs), self.prompt
        ends = (0, self._duration - 2 / FRAME_RATE)
        is_own = [not self._excerpt or self._excerpt.holds(end) for end in ends]
        first, last = map(operator.and_, self._loud_edges, is_own)
        leniency = Leniency.of(original, reading, (first, last))
        if leniency.changes_prompt:
            self.prompt = leniency.prompt
            reading = analyse(hearing, self._ways(), costs)
        reading, self.reached = self._in_time(audible(reading))
        cut = leniency.cut_words(reading, original)
        self.excused = leniency.guessed | {word for word in cut if word is not None}
        self._cut = [cut[0] is not None or (is_own[0] and starts_late(reading)), cut[1] is not None]
        return reading

    def add_doubts(self, evidence: Evidence, reading: Reading) -> Evidence:
        said, other = reading.alignment.spoken_frames
        if self._is_all_talk and other > said:
            # The prompt's words were picked out of a longer talk that holds no reading.
            doubtful = self._model.policy.borderline_match
            evidence = replace(evidence, match=min(evidence.match, doubtful))
        has_time = not self.timed or is_time_left(self._duration - self._begun, self.timed)
        first, last = self._cut
        return replace(
            evidence,
            has_rival=self.has_rival,
            # A timed recording is meant to stop when the time is up.
            is_cut_off=first or (last and has_time),
            has_ended_early=has_time and any(not word.optional for word in self._unreached),
        )

    @property
    def _unreached(self) -> Sequence[PromptWord]:
        return self.prompt[len(self.reached) :]

    def _ways(self) -> Words:
        """A word that was given, and that the reader did not try, must not be forced on them."""
        given = {a.index for a in self._told} - {a.index for a in self._turns.attempts("reading")}
        return [
            [*word.forms, ()] if index in given else word.pronunciations
            for index, word in enumerate(self.prompt)
        ]

    def _in_time(self, reading: Reading) -> tuple[Reading, Sequence[PromptWord]]:
        """The reader's own reading and its prompt. If timed, they end at the last word tried."""
        found = reading.alignment
        if not self.timed or not len(found.spans):
            return reading, self.prompt
        end = found.starts[0] + self.timed * FRAME_RATE
        count = int(found.words[found.starts < end][-1]) + 1
        told = {attempt.index for attempt in self._told} - set(found.words.tolist())
        while count in told:
            count += 1
        left = sum(not word.optional for word in self.prompt[count:])
        if has_finished(left, self._seconds_taken(found), self.timed):
            count = len(self.prompt)
        spans, omitted = (rows[rows[:, 0] < count] for rows in (found.spans, found.omitted))
        extras = found.extras[found.extras[:, 1] < end]
        extras[extras[:, 0] >= count, 0] = NO_WORD
        in_time = Alignment(spans, extras, omitted)
        return Reading(reading.hearing, in_time), self.prompt[:count]

    def _seconds_taken(self, own: Alignment) -> float:
        """On the recording's clock, which runs on while others talk."""
        if tries := self._turns.attempts("reading", "telling"):
            return (tries[-1].end - tries[0].start) / FRAME_RATE
        return float(own.ends[-1] - own.starts[0]) / FRAME_RATE

    def unread(self, hearing: Hearing) -> list[WordResult]:
        """For a recording of something else."""
        return (self._whole or Feedback(hearing, self._duration)).unread(self.prompt)

    def report(self, own: list[WordResult], result: Assessment) -> None:
        """Fill in the words and what is counted from them. `own` has the excerpt's times."""
        (first, last), readers = extent([word for word in own if word.in_prompt]), own
        first_try, last_try = extent(own)
        if self._excerpt and self._whole:
            self._excerpt.restore_times(own)
            own = self._with_others(own, self._whole)
            result.filled_pauses = [f for f in result.filled_pauses if self._excerpt.holds(f.start)]
        mark_late_words(own)
        prompt = [word for word in own if word.in_prompt]
        result.completeness = round(sum(word.was_said for word in prompt) / max(len(prompt), 1), 4)
        rest = (word for word in self._unreached if not word.optional)
        result.words = own + [unsaid(word, "not_reached") for word in rest]
        result.pauses = pauses(own, fillers := result.filled_pauses)
        result.delivery = delivery_of(readers, len(result.pauses), fillers, last_try - first_try)
        if self.timed:
            begins, ends = extent(result.words)
            result.reading = counted(result.words, ends - begins, self.timed)
            result.words_correct_per_minute = result.reading.rate
        else:
            correct = sum(word.is_correct for word in prompt)
            result.words_correct_per_minute = words_a_minute(correct, round(last - first, 1))

    def _with_others(self, own: Sequence[WordResult], whole: Feedback) -> list[WordResult]:
        words = {word.offset: word for word in own if word.in_prompt}
        extras = [word for word in own if not word.in_prompt]
        given = set()
        for attempt, told in self._told_in_place(list(words.values()), whole):
            if (own_try := words[told.offset]).start is not None:
                extras.append(as_extra(own_try, "repeated"))
            words[told.offset] = told
            given.add(attempt.start)
        extras += [whole.talk(run[0].start, run[-1].end) for run in self._runs_of_talk(given)]
        return in_order(list(words.values()), extras)

    def _runs_of_talk(self, given: set[int]) -> list[list[Turn]]:
        """`given` has the starts of the words that were told."""
        kinds = itertools.groupby(
            self._turns.phrases,
            lambda turn: (
                turn.role != "reading" and not any(a.start in given for a in turn.attempts)
            ),
        )
        return [list(turns) for is_talk, turns in kinds if is_talk]

    def _told_in_place(
        self, words: list[WordResult], whole: Feedback
    ) -> Iterator[tuple[Attempt, WordResult]]:
        """Those given after the word before, and before the reader got them right or went on."""
        tellings: dict[int | None, list[Attempt]] = {}
        for attempt in self._told:
            tellings.setdefault(attempt.word.offset, []).append(attempt)
        starts = [math.inf if word.start is None else word.start for word in words]
        earliest, limits = 0.0, np.minimum.accumulate([math.inf, *starts[::-1]])[::-1]
        for number, word in enumerate(words):
            # One who reads it all again is not helping with the last word.
            latest = limits[number + (not word.is_correct and not self.has_rival)]
            for attempt in tellings.get(word.offset, ()):
                start, end = whole.times(attempt.start, attempt.end)
                if earliest <= start < latest:
                    word = unsaid(attempt.word, "told")
                    word.start, word.end = start, end
                    yield attempt, word
                    break
            earliest = word.start or earliest
