"""An open answer, whose transcript is held against the sounds before it is shown."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import MIN_PAUSE_FRAMES
from sse_py.asr.prompt_graph import NO_WORD, Words
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Acoustics
from sse_py.assess.assessment import Assessment, WordResult
from sse_py.assess.decide import Evidence
from sse_py.assess.fillers import without_written_fillers
from sse_py.assess.room import Room, audible
from sse_py.assess.turns import Turn, Turns, find_turns
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, Frames
from sse_py.encoders.transcriber import Transcriber
from sse_py.features.analysis import Hearing, Reading, analyse
from sse_py.model.folder import Model
from sse_py.model.prompt_match import match_evidence
from sse_py.text.prompt import PromptWord

MAX_UNWRITTEN_FRAMES = 2 * FRAME_RATE
"""Of speech at a stretch, and less in a short answer. Whisper leaves out a restart on purpose."""
PASSAGE_FRAMES = 2 * FRAME_RATE
PLAIN_MATCH = 10.0
"""The prompt check's log odds, which a passage's true transcript mostly passes."""
MAX_SLURRED_WORDS = 2
SKIP_COST = 20.0
"""A phone. Whisper writes the "is" and the "don't" that fluent speech all but swallows."""
OTHER_VOICE_COST = 3.0
"""The log odds against a second voice."""
LEAST_VOICE_FRAMES = FRAME_RATE


class Answer(Room):
    """Its prompt is its transcript."""

    def __init__(
        self,
        model: Model,
        transcript: Sequence[PromptWord],
        english: float,
        samples: np.ndarray,
        transcriber: Transcriber,
    ) -> None:
        super().__init__(model, transcript, None, samples)
        self._samples, self._transcriber = samples, transcriber
        self._is_unclear, self._english = False, english

    def _needs_turns(self, ear: Acoustics) -> bool:
        """Even in one phrase, since that search tells which words were said."""
        return True

    def _find_turns(self, whole: Hearing, ear: Acoustics) -> Turns | None:
        """Every voice is transcribed, so none gives words to another."""
        if not (turns := find_turns(self.prompt, whole.frames, ear, None)):
            return None
        passages = _passages([turn for turn in turns.phrases if turn.role == "reading"])
        loose = [own for own in passages if passages[1:] and not self._fits(own, whole, ear)]
        # After some English, Whisper translates another language or spells it as English. It also
        # doubts the language of a strong accent, but then its words fit the sounds.
        parts = (_frames_of(own, whole.frames.offset) for own in loose)
        waves = (self._samples[at.start * FRAME_SAMPLES : at.stop * FRAME_SAMPLES] for at in parts)
        self._english = min([self._english, *map(self._transcriber.english_in, waves)])
        if self._english < self._model.policy.min_english and len(loose) < len(passages):
            for turn in itertools.chain(*loose):
                turn.role, turn.attempts = "talk", []
        return Turns(turns.phrases, self._has_second_voice(whole.frames, turns.phrases))

    def _has_second_voice(self, frames: Frames, turns: Sequence[Turn]) -> bool:
        if not (voices := self._model.listener.voices):
            return False
        phrases = np.array([(turn.start, turn.end) for turn in turns])
        labels = voices.group(frames, phrases, np.tile([OTHER_VOICE_COST, 0], (len(phrases), 1)))
        return int((np.bincount(labels, np.diff(phrases)[:, 0]) >= LEAST_VOICE_FRAMES).sum()) > 1

    def _fits(self, passage: Sequence[Turn], whole: Hearing, ear: Acoustics) -> bool:
        if not (tried := [attempt.index for turn in passage for attempt in turn.attempts]):
            return True
        words = self.prompt[min(tried) : max(tried) + 1]
        if sum(word.guessed for word in words) > 1:
            return False
        ways = [word.pronunciations for word in words]
        tdnn, heard = (own.at(_frames_of(passage)) for own in (whole.acoustics, ear))
        found = align_reading(ways, tdnn.chain, self._model.info.align)
        check = self._model.trust.info.prompt_match
        return check.log_odds(match_evidence(ways, found, tdnn, heard)) > PLAIN_MATCH

    def _ways(self) -> Words:
        """Words that the search among other talk did not find may be Whisper's own."""
        found = {attempt.index for attempt in self._turns.attempts("reading")}
        ways, indices = [word.pronunciations for word in self.prompt], range(len(self.prompt))
        for is_found, own in itertools.groupby(indices if found else (), found.__contains__):
            run = list(own)
            is_inside = run[0] > 0 and run[-1] < indices[-1]
            if not is_found and not (is_inside and len(run) <= MAX_SLURRED_WORDS):
                ways[run[0] : run[-1] + 1] = [[*self.prompt[n].forms, ()] for n in run]
        return ways

    def read(self, hearing: Hearing) -> Reading:
        found = super().read(hearing).alignment
        if len(found.omitted):
            costs = self._model.info.align.model_copy(update={"skip": SKIP_COST})
            self.excused |= set(found.omitted[:, 0].tolist())
            found = audible(analyse(hearing, self._ways(), costs)).alignment
        talk = [sum(turn.end - turn.start for turn in run) for run in self._runs_of_talk(set())]
        most = min(MAX_UNWRITTEN_FRAMES, max(found.spoken_frames[0] // 3, FRAME_RATE))
        self._is_unclear = max(talk, default=0) > most
        extras = []
        for run in _runs_of_extras(found):
            is_long = sum(end - start for _, start, end in run) > most
            self._is_unclear |= is_long
            # The search explains speech that is not in the transcript as any words at all.
            is_other = is_long or not _is_restart(run, found)
            extras += [[NO_WORD, run[0][1], run[-1][2]]] if is_other else run
        return Reading(hearing, Alignment.of(found.spans, extras, found.omitted))

    def add_doubts(self, evidence: Evidence, reading: Reading) -> Evidence:
        return replace(
            super().add_doubts(evidence, reading),
            is_unclear=self._is_unclear,
            english=self._english,
        )

    def report(self, own: list[WordResult], result: Assessment) -> None:
        """Its text becomes the words that were found, so that the two agree."""
        own, written = without_written_fillers([w for w in own if w.error != "omitted"])
        result.filled_pauses = sorted(result.filled_pauses + written, key=lambda f: f.start)
        super().report(own, result)
        said = [word for word in result.words if word.in_prompt]
        offsets = itertools.accumulate((len(word.text) + 1 for word in said), initial=0)
        for word, offset in zip(said, offsets, strict=False):
            word.offset = offset
        result.text, result.completeness = " ".join(word.text for word in said), None


def _passages(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Phrases, joined across the shortest pauses until each has enough speech to be judged."""
    passages = [[turn] for turn in turns]
    for _, number in sorted((b.start - a.end, n) for n, (a, b) in enumerate(pairwise(turns))):
        before, after = passages[number : number + 2]
        if min(sum(t.end - t.start for t in own) for own in (before, after)) < PASSAGE_FRAMES:
            first = number + 1 - len(before)
            passages[first : number + 1 + len(after)] = [before + after] * len(before + after)
    return [own for own, turn in zip(passages, turns, strict=True) if own[0] is turn]


def _frames_of(passage: Sequence[Turn], offset: int = 0) -> slice:
    start = max(passage[0].start - MIN_PAUSE_FRAMES, 0)
    return slice(offset + start, offset + passage[-1].end + MIN_PAUSE_FRAMES)


def _runs_of_extras(found: Alignment) -> list[list[list[int]]]:
    """Those between the same two words."""
    places = np.searchsorted(found.starts, found.extras[:, 1]).tolist()
    runs = itertools.groupby(zip(places, found.extras.tolist(), strict=True), lambda own: own[0])
    return [[extra for _, extra in run] for _, run in runs]


def _is_restart(run: Sequence[Sequence[int]], found: Alignment) -> bool:
    """Whether its words are only those that follow it, or those that come just before."""
    place = min(int(np.searchsorted(found.starts, run[0][1])), len(found.spans) - 1)
    near = range(found.words[place] - len(run), found.words[place] + len(run) + 1)
    return all(word == NO_WORD or word in near for word, *_ in run)
