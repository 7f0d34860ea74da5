"""What was said at each attempt at a word: sound by sound, and with which stress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sse_py.asr.rivals import NOTHING
from sse_py.asr.search import force_words
from sse_py.assess.choosing import Slip
from sse_py.assess.part import Part
from sse_py.assess.stress import Stress, hear_stress
from sse_py.core.rubric import WRONG_PHONE_BELOW
from sse_py.features.attempts import Attempt, attempts_of, even_spans
from sse_py.features.heard import Heard
from sse_py.features.rival_features import MAX_ENDING_FRAMES, slots_of
from sse_py.model.folder import Model
from sse_py.model.scores import Scores
from sse_py.text.phones import PHONE_ID, PHONES, stresses_of, without_stress
from sse_py.text.prompt import bare

EVEN_ODDS = 0.5
MAX_FURTHER_ADDITIONS = 2
WRONG_PHONE_AT_MOST = WRONG_PHONE_BELOW - 0.1
WRONG_WORD_MARGIN = 0.1


@dataclass(frozen=True)
class Sound:
    """`expected` has its stress digit. It is None for an added sound, and `heard` for a dropped."""

    expected: str | None
    heard: str | None
    shares: dict[str | None, float]
    """The probability of each thing that may have been said here."""
    span: tuple[int, int]
    accuracy: float | None
    leans: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Diagnosis:
    attempt: Attempt
    sounds: list[Sound]
    is_wrong: bool
    accuracy: float | None
    stress: Stress
    named: str | None = None
    """The choice that was said in its place."""

    @property
    def heard(self) -> tuple[str, ...]:
        return tuple(sound.heard for sound in self.sounds if sound.heard)


class Diagnoser:
    """For one reading, in which some word of the prompt was found."""

    def __init__(self, model: Model, heard: Heard, part: Part) -> None:
        self._model, self._heard, self._part = model, heard, part
        self._listener, self._policy = model.listener, model.policy
        self._heads = model.listener.heads(heard)

    def __call__(self, scores: Scores, slips: Mapping[int, Slip]) -> list[Diagnosis]:
        """Excused words are right whatever was heard, unless they are `slips`."""
        attempts, excused = (
            attempts_of(self._part.reached, self._part.alignment),
            self._part.excused,
        )
        slots = slots_of(attempts, self._part.alignment, self._heads)
        shares = self._listener.rival_shares(slots)
        revised = self._listener.revise(scores, attempts, slots, shares)
        leaning = self._listener.leaning
        leans = np.array(leaning(slots) if leaning else [{}] * len(shares))
        parts = map(slots.by_attempt, (slots.rivals, shares, leans))
        found = []
        stresses = self._stresses(attempts)
        for attempt, rivals, odds, lean, stress in zip(attempts, *parts, stresses, strict=True):
            if slip := slips.get(attempt.index) if attempt.counts else None:
                self._add_slip(slip, attempt, rivals, odds)
            own = self._diagnose(attempt, rivals, odds, lean, stress, revised)
            if slip and own.heard in slip.word.forms:
                own = replace(own, named=bare(slip.word.text))
            found.append(self._excused(own) if attempt.index in excused and not slip else own)
        for number, own in enumerate(found):
            if any(sound.expected is None for sound in own.sounds):
                before, after = found[max(number - 1, 0) : number], found[number + 1 : number + 2]
                found[number] = self._with_all_additions(own, before, after)
        return found

    def _diagnose(
        self,
        attempt: Attempt,
        rivals: np.ndarray,
        shares: np.ndarray,
        leans: np.ndarray,
        stress: Stress,
        scores: Scores,
    ) -> Diagnosis:
        policy, doubts = self._policy, shares.sum(1)
        is_another = bool(doubts.max() > policy.wrong_sound_above)
        accuracy = scores.words[attempt.index] if attempt.counts else None
        marks = scores.phones[attempt.index] if attempt.counts else []
        is_wrong = is_another or (accuracy is not None and policy.is_marked_down(accuracy, marks))
        differs = (doubts > min(policy.wrong_sound_above, EVEN_ODDS)) & is_wrong
        sounds = []
        for slot, own in enumerate(differs):
            place, is_phone = divmod(slot, 2)
            expected = attempt.phones[place] if is_phone else None
            if own or is_phone:
                sound = _sound(expected, rivals[slot], shares[slot], own)
                mark = marks[place] if marks and is_phone else None
                # The raters' model forgives much, and must not contradict what was heard.
                mark = min(mark, WRONG_PHONE_AT_MOST) if own and mark else mark
                span = tuple(attempt.spans[place].tolist()) if is_phone else (0, 0)
                sounds.append(replace(sound, span=span, accuracy=mark, leans=leans[slot]))
        if accuracy and differs.any():
            accuracy = min(accuracy, policy.mispronounced_below - WRONG_WORD_MARGIN)
        return Diagnosis(attempt, sounds, is_wrong, accuracy, stress)

    def _add_slip(
        self, slip: Slip, attempt: Attempt, rivals: np.ndarray, shares: np.ndarray
    ) -> None:
        """Where the listener found no other sound by itself, the choice that was said tells."""
        if shares.sum(1).max() <= self._policy.wrong_sound_above:
            for edit in slip.edits(without_stress(attempt.phones)):
                rivals[edit.slot], shares[edit.slot] = PHONE_ID.get(edit.heard or "", NOTHING), 0
                shares[edit.slot, -1] = slip.probability

    def _excused(self, own: Diagnosis) -> Diagnosis:
        """It has the sounds that were expected, and marks that pass."""

        def passing(mark: float | None, least: float) -> float | None:
            return None if mark is None else max(mark, least)

        sounds = [
            Sound(s.expected, plain, {}, s.span, passing(s.accuracy, WRONG_PHONE_BELOW))
            for s in own.sounds
            for plain in without_stress(filter(None, [s.expected]))
        ]
        accuracy = passing(own.accuracy, self._policy.mispronounced_below)
        return Diagnosis(own.attempt, sounds, False, accuracy, Stress(own.stress.expected))

    def _with_all_additions(
        self, own: Diagnosis, before: Sequence[Diagnosis], after: Sequence[Diagnosis]
    ) -> Diagnosis:
        """A gap may hold several sounds, as in "suddenly" for "sudden". Each is found in turn."""
        limits = (
            before[0].sounds[-1].span[1] if before else 0,
            after[0].attempt.start if after else None,
        )
        own = self._timed(own, *limits)
        for _ in range(MAX_FURTHER_ADDITIONS):
            places = [place for place, sound in enumerate(own.sounds) if sound.heard]
            spans, word = np.array([own.sounds[p].span for p in places]), own.attempt.word
            said = Attempt(0, replace(word, forms={own.heard: (own.heard,)}), (own.heard,), spans)
            attempts = [*(d.attempt for d in before), said, *(d.attempt for d in after)]
            slots = slots_of(attempts, self._part.alignment, self._heads)
            rivals, shares = (
                slots.by_attempt(values)[len(before)][::2]
                for values in (slots.rivals, self._listener.rival_shares(slots))
            )
            gap = int(shares.sum(1).argmax())
            if shares[gap].sum() <= self._policy.wrong_sound_above:
                break
            place = [*places, len(own.sounds)][gap]
            added = _sound(None, rivals[gap], shares[gap], differs=True)
            sounds = [*own.sounds[:place], added, *own.sounds[place:]]
            own = self._timed(replace(own, sounds=sounds), *limits)
        return own

    def _timed(self, own: Diagnosis, earliest: int, latest: int | None) -> Diagnosis:
        """Align a word again, now with its added sounds. They may lie just outside its span."""
        chain = self._heard.acoustics.chain[:latest]
        start, end = own.attempt.start, own.attempt.end
        if own.sounds[0].expected is None:
            start = max(start - MAX_ENDING_FRAMES, earliest)
        if own.sounds[-1].expected is None:
            end = min(end + MAX_ENDING_FRAMES, len(chain))
        phones = without_stress(s.heard or s.expected or "" for s in own.sounds)
        found = force_words([[phones]], chain[start:end], self._model.info.align).spans
        spans = found[:, 2:] + start if len(found) else even_spans(start, end, len(own.sounds))
        pairs = zip(own.sounds, spans.tolist(), strict=True)
        return replace(own, sounds=[replace(sound, span=tuple(span)) for sound, span in pairs])

    def _stresses(self, attempts: Sequence[Attempt]) -> list[Stress]:
        if not (network := self._listener.stress):
            return [Stress(stresses_of(attempt.phones)) for attempt in attempts]
        # Pitch is held against the reader's own.
        frames = self._heard.frames
        own = replace(frames, prosody=frames.prosody * self._part.is_own[:, None])
        return hear_stress(attempts, own, network)


def _sound(expected: str | None, rivals: np.ndarray, shares: np.ndarray, differs: bool) -> Sound:
    """It has no span or accuracy yet."""
    plain = expected and without_stress([expected])[0]
    names = [None if rival == NOTHING else PHONES[rival] for rival in rivals.tolist()]
    outcomes = dict(zip(names, shares.tolist(), strict=True)) | {plain: 1 - float(shares.sum())}
    return Sound(
        expected, names[int(shares.argmax())] if differs else plain, outcomes, (0, 0), None
    )
