"""Feedback on each word and phone: its times, its score, and what was heard."""

import itertools
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import sounds_in, within
from sse_py.asr.prompt_graph import NO_WORD
from sse_py.assess.assessment import Alternative, PhoneResult, Syllable, WordError, WordResult
from sse_py.assess.diagnosis import Diagnosis, Sound
from sse_py.assess.pace import MAX_WAIT_SECONDS
from sse_py.assess.stress import Stress
from sse_py.core.frames import FRAME_RATE
from sse_py.features.analysis import Hearing
from sse_py.features.audio_quality import has_voice
from sse_py.features.rival_features import MAX_ENDING_FRAMES
from sse_py.text.accepted import accepted_edits
from sse_py.text.letters import letter_spans
from sse_py.text.phones import (
    PHONES,
    Pronunciation,
    ipa_of,
    is_vowel,
    stress_of,
    stresses_of,
    without_stress,
)
from sse_py.text.prompt import Form, PromptWord, bare
from sse_py.text.sound_alikes import likeliest_word
from sse_py.text.syllables import syllable_ipa, syllables

MAX_ALTERNATIVES, LEAST_PROBABILITY = 3, 0.01


class Feedback:
    """Describes the words of one recording."""

    def __init__(self, hearing: Hearing, duration: float) -> None:
        self._posteriors = hearing.acoustics.posteriors
        self._offset, self._duration = hearing.frames.offset, duration
        self._is_voice = has_voice(hearing.frames.prosody)

    def words(
        self, prompt: Sequence[PromptWord], alignment: Alignment, diagnoses: Sequence[Diagnosis]
    ) -> list[WordResult]:
        """The prompt's words in order, with other speech where it was said."""
        talk = list(self._other_talk(alignment, diagnoses))
        starts = sorted([*(d.sounds[0].span[0] for d in diagnoses), *(start for start, _ in talk)])
        starts.append(len(self._posteriors))
        said: dict[int, WordResult] = {}
        extras = [own for own in itertools.starmap(self.talk, talk) if own.phones]
        slips: dict[int, WordResult] = {}
        counted = set(alignment.words.tolist())
        for own in diagnoses:
            index = own.attempt.index
            result = self._said(own, starts[bisect_left(starts, own.sounds[-1].span[1])])
            if own.attempt.counts:
                said[index] = result if own.is_wrong else _corrected(result, slips.get(index))
                continue
            extras.append(as_extra(result, "repeated" if index in counted else "inserted"))
            if own.is_wrong:
                slips[index] = result
        listed = (pair for pair in enumerate(prompt) if pair[0] in said or not pair[1].optional)
        return in_order([said.get(index) or unsaid(word) for index, word in listed], extras)

    def unread(self, prompt: Sequence[PromptWord]) -> list[WordResult]:
        """For a recording of something else: no word of the prompt, and the sounds that it has."""
        other = self.talk(0, len(self._posteriors))
        omitted = [unsaid(word) for word in prompt if not word.optional]
        return [*omitted, other] if other.phones else omitted

    def _other_talk(
        self, alignment: Alignment, diagnoses: Sequence[Diagnosis]
    ) -> Iterator[tuple[int, int]]:
        """Less what has turned out to be sounds added to a word."""
        spans = np.array([(own.sounds[0].span[0], own.sounds[-1].span[1]) for own in diagnoses])
        in_word = within(spans, len(self._posteriors))
        for word, start, end in alignment.extras.tolist():
            left = start + np.flatnonzero(~in_word[start:end])
            if word == NO_WORD and len(left) > MAX_ENDING_FRAMES / 2 * (len(left) < end - start):
                yield int(left[0]), int(left[-1]) + 1

    def _said(self, diagnosis: Diagnosis, next_start: int) -> WordResult:
        attempt, sounds, stress = diagnosis.attempt, diagnosis.sounds, diagnosis.stress
        phones = list(map(self._phone, sounds))
        # The TDNN may take the end of an odd word for silence, but a pause holds no voice.
        end = sounds[-1].span[1]
        end += int(np.argmin(np.r_[self._is_voice[end:next_start], False]))
        phones[-1].end = self.times(end, end)[1]
        _add_letters(attempt.word.text, phones)
        return WordResult(
            text=attempt.word.text,
            offset=attempt.word.offset,
            start=phones[0].start,
            end=phones[-1].end,
            accuracy=diagnosis.accuracy and round(diagnosis.accuracy, 1),
            stress=stress.score and round(stress.score, 1),
            error="mispronounced" if diagnosis.is_wrong else "none",
            heard_text=diagnosis.named or _other_word(diagnosis.heard, attempt.word),
            phones=phones,
            syllables=list(_syllables(attempt.form, phones, stress)),
        )

    def _phone(self, sound: Sound) -> PhoneResult:
        result = _phone_result(sound.expected, sound.heard, *self.times(*sound.span))
        result.accuracy = sound.accuracy and round(sound.accuracy, 2)
        result.leans = sound.leans
        likeliest = sorted(sound.shares.items(), key=lambda pair: -pair[1])[:MAX_ALTERNATIVES]
        stress = stress_of(sound.expected or "0")
        result.alternatives = [
            Alternative(
                phone=phone, ipa=phone and ipa_of(phone + stress), probability=round(share, 3)
            )
            for phone, share in likeliest
            if share >= LEAST_PROBABILITY
        ]
        return result

    def talk(self, start: int, end: int) -> WordResult:
        phones = [
            _phone_result(None, PHONES[phone], *self.times(start + first, start + last))
            for phone, first, last in sounds_in(self._posteriors[start:end])
        ]
        begins, ends = self.times(start, end)
        return WordResult(
            text=_in_ipa(phones), start=begins, end=ends, error="inserted", phones=phones
        )

    def times(self, start: int, end: int) -> tuple[float, float]:
        begins, ends = ((frame + self._offset) / FRAME_RATE for frame in (start, end))
        return begins, min(ends, self._duration)


def in_order(words: Sequence[WordResult], extras: Sequence[WordResult]) -> list[WordResult]:
    """The prompt's words in their order, with other speech where it was said."""
    waiting, results = sorted(extras, key=lambda extra: -(extra.start or 0)), []
    for word in words:
        while waiting and (waiting[-1].start or 0) < (word.start or 0):
            results.append(waiting.pop())
        results.append(word)
    return results + waiting[::-1]


def _other_word(heard: Pronunciation, word: PromptWord) -> str | None:
    if heard in word.forms:
        return None
    # A sound that may be left out, such as the R of "horse", is never reported as dropped.
    drops = sorted(edit.place for edit in accepted_edits("", heard, (), "", "") if not edit.heard)
    ways = [heard, *(heard[:place] + heard[place + 1 :] for place in drops)]
    named = next(filter(None, map(likeliest_word, ways)), None)
    return None if named == bare(word.text).lower() else named


def _phone_result(
    phone: str | None, heard: str | None, start: float | None = None, end: float | None = None
) -> PhoneResult:
    """`phone` has its stress digit, which a vowel that is heard in its place shares."""
    stress = stress_of(phone or "0")
    return PhoneResult(
        phone=phone and phone.removesuffix(stress),
        heard=heard,
        ipa=phone and ipa_of(phone),
        heard_ipa=heard and ipa_of(heard + stress),
        start=start,
        end=end,
    )


def _in_ipa(phones: Sequence[PhoneResult]) -> str:
    return f"/{''.join(phone.heard_ipa or '' for phone in phones)}/"


def _add_letters(text: str, phones: Sequence[PhoneResult]) -> None:
    """An added sound has an empty span, at its place."""
    spans = letter_spans(text, tuple(phone.phone for phone in phones if phone.phone))
    remaining, position = list(spans[::-1]), spans[0][0]
    for phone in phones:
        if not remaining:
            position = max(position, text.find(bare(text)) + len(bare(text)))
        phone.letters = remaining.pop() if phone.phone else (position, position)
        position = phone.letters[1]


def _corrected(word: WordResult, slip: WordResult | None) -> WordResult:
    if not slip:
        return word
    if (word.start or 0) - (slip.end or 0) > MAX_WAIT_SECONDS:
        return word.model_copy(update={"late": True})
    return word.model_copy(update={"error": "self_corrected", "heard_text": slip.heard_text})


def as_extra(word: WordResult, error: str) -> WordResult:
    """An attempt that does not count keeps only what was heard."""
    blank: dict[str, object] = {"phone": None, "ipa": None, "letters": None, "leans": {}}
    phones = [phone.model_copy(update=blank) for phone in word.phones if phone.heard]
    fields = word.model_dump(include={"start", "end", "heard_text"})
    return WordResult.model_validate(
        {**fields, "text": bare(word.text), "error": error, "phones": phones}
    )


def unsaid(word: PromptWord, error: WordError = "omitted") -> WordResult:
    """A word that was never reached has no score."""
    accuracy = None if error == "not_reached" else 0
    form = word.forms[word.pronunciations[0]]
    phones = [_phone_result(phone, None) for phone in itertools.chain(*form)]
    for phone in phones:
        phone.accuracy = accuracy
    _add_letters(word.text, phones)
    stress = Stress(stresses_of(itertools.chain(*form)))
    return WordResult(
        text=word.text,
        offset=word.offset,
        accuracy=accuracy,
        error=error,
        phones=phones,
        syllables=list(_syllables(form, phones, stress)),
    )


def _syllables(form: Form, phones: Sequence[PhoneResult], stress: Stress) -> Iterator[Syllable]:
    """They have the expected sounds alone, and an added one falls in the time of the one before."""
    firsts = [place for place, phone in enumerate(phones) if phone.phone]
    edges, digits, heard = (
        [0, *firsts[1:], len(phones)],
        iter(stress.expected),
        iter(stress.heard or ()),
    )
    for word in form:
        marked = tuple(p + next(digits) if is_vowel(p) else p for p in without_stress(word))
        for places in syllables(marked):
            has_vowel = any(is_vowel(marked[place]) for place in places)
            yield Syllable(
                ipa=syllable_ipa(marked, places),
                start=phones[edges[places.start]].start,
                end=phones[edges[places.stop] - 1].end,
                stressed=any(stress_of(marked[place]) == "1" for place in places),
                heard_stressed=next(heard, None) if has_vowel else None,
            )
        edges = edges[len(word) :]
