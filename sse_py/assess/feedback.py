"""Feedback on each word and phone: its times, its score, and what was heard."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import NO_WORD
from sse_py.assess.assessment import WRONG_PHONE_BELOW, Pause, PhoneResult, Syllable, WordResult
from sse_py.core.frames import FRAME_RATE
from sse_py.features.analysis import Hearing
from sse_py.model.policy import Policy
from sse_py.model.scores import Scores
from sse_py.text.phones import PHONES, SILENCE, ipa_of, stress_of
from sse_py.text.prompt import Form, PromptWord, bare
from sse_py.text.syllables import syllable_ipa, syllables

MAX_DROPPED_FRAMES = 3
MIN_HEARD_FRAMES = 2
MIN_PAUSE_SECONDS = 0.3
QUIETEST_VOICE = -2.5
"""A log level: 22 dB under the loud speech."""


class Feedback:
    """Describes the words of one recording."""

    def __init__(self, hearing: Hearing, duration: float, policy: Policy) -> None:
        self._posteriors = hearing.acoustics.posteriors.astype(np.float32)
        self._offset, self._duration, self._policy = hearing.frames.offset, duration, policy
        hertz, loudness = hearing.frames.prosody.T
        self._is_voice = (hertz > 0) & (loudness > QUIETEST_VOICE)

    def words(
        self, prompt: Sequence[PromptWord], alignment: Alignment, scores: Scores
    ) -> list[WordResult]:
        """The prompt's words in order, with other speech where it was said."""
        extras = [
            self._extra(prompt, word, start, end, repeated=word in alignment.words)
            for word, start, end in reversed(alignment.extras.tolist())
        ]
        starts = np.sort(np.r_[alignment.starts, alignment.extras[:, 1], len(self._posteriors)])
        next_starts = starts[np.searchsorted(starts, alignment.ends)]
        edges = np.searchsorted(alignment.words, np.arange(len(prompt) + 1))
        results = []
        for index, word in enumerate(prompt):
            rows = range(edges[index], edges[index + 1])
            if not rows:
                results += [] if word.optional else [_omitted(word)]
                continue
            form = word.forms[tuple(PHONES[phone] for phone in alignment.phones[rows])]
            marks = zip(rows, itertools.chain(*form), scores.phones[index], strict=True)
            phones = [
                self._phone(alignment, row, expected, accuracy, next_starts[row])
                for row, expected, accuracy in marks
            ]
            while extras and (extras[-1].start or 0) < (phones[0].start or 0):
                results.append(extras.pop())
            results.append(
                _said(
                    word, form, phones, scores.words[index], scores.stress.get(index), self._policy
                )
            )
        return results + extras[::-1]

    def unread(self, prompt: Sequence[PromptWord]) -> list[WordResult]:
        """For a recording of something else: no word of the prompt, and the sounds that it has."""
        other = self._extra(prompt, NO_WORD, 0, len(self._posteriors))
        omitted = [_omitted(word) for word in prompt if not word.optional]
        return [*omitted, other] if other.phones else omitted

    def _phone(
        self, alignment: Alignment, row: int, expected: str, accuracy: float, next_start: int
    ) -> PhoneResult:
        _, phone, start, end = alignment.spans[row].tolist()
        lpp = self._posteriors[start:end].mean(0)
        best: int | None = int(lpp.argmax())
        # The TDNN is native and hears accent as other phones, so the raters' view must agree.
        is_doubtful = accuracy < self._policy.doubtful_phone_below
        if not is_doubtful or lpp.max() - lpp[phone] < self._policy.heard_margin:
            best = phone
        elif best == SILENCE or (
            end - start <= MAX_DROPPED_FRAMES
            and best in alignment.phones[max(row - 1, 0) : row + 2]
        ):
            best = None
        heard = None if best is None else PHONES[best]
        # The TDNN may take the end of an odd word for silence, but a pause holds no voice.
        end += int(np.argmin(np.r_[self._is_voice[end:next_start], False]))
        return _phone_result(expected, heard, *self._times(start, end), round(accuracy, 2))

    def _extra(
        self, prompt: Sequence[PromptWord], word: int, start: int, end: int, repeated: bool = False
    ) -> WordResult:
        phones, position = [], start
        for phone, run in itertools.groupby(self._posteriors[start:end].argmax(1).tolist()):
            first, position = position, position + len(list(run))
            if phone != SILENCE and position - first >= MIN_HEARD_FRAMES:
                phones.append(_phone_result(None, PHONES[phone], *self._times(first, position)))
        sounds = "".join(phone.heard_ipa or "" for phone in phones)
        begins, ends = self._times(start, end)
        return WordResult(
            text=f"/{sounds}/" if word == NO_WORD else bare(prompt[word].text),
            start=begins,
            end=ends,
            error="repeated" if repeated else "inserted",
            phones=phones,
        )

    def _times(self, start: int, end: int) -> tuple[float, float]:
        begins, ends = ((frame + self._offset) / FRAME_RATE for frame in (start, end))
        return begins, min(ends, self._duration)


def pauses(words: Sequence[WordResult]) -> list[Pause]:
    spans = _spans(words)
    gaps = ((before[1], after[0]) for before, after in itertools.pairwise(spans))
    return [Pause(start=a, end=b) for a, b in gaps if round(b - a, 3) >= MIN_PAUSE_SECONDS]


def words_correct_per_minute(words: Sequence[WordResult]) -> float:
    """Over the time from the first word of the prompt that was said to the last."""
    spans = _spans([word for word in words if word.in_prompt])
    correct = sum(word.error == "none" for word in words)
    return round(60 * correct / (spans[-1][1] - spans[0][0]), 1) if spans else 0.0


def _spans(words: Sequence[WordResult]) -> list[tuple[float, float]]:
    return [(w.start, w.end) for w in words if w.start is not None and w.end is not None]


def _phone_result(
    phone: str | None,
    heard: str | None,
    start: float | None = None,
    end: float | None = None,
    accuracy: float | None = None,
) -> PhoneResult:
    """`phone` has its stress digit, which a vowel that is heard in its place shares."""
    stress = stress_of(phone or "")
    return PhoneResult(
        phone=phone and phone.removesuffix(stress),
        heard=heard,
        ipa=phone and ipa_of(phone),
        heard_ipa=heard and ipa_of(heard + stress),
        start=start,
        end=end,
        accuracy=accuracy,
    )


def _said(
    word: PromptWord,
    form: Form,
    phones: list[PhoneResult],
    accuracy: float,
    stress: float | None,
    policy: Policy,
) -> WordResult:
    accuracy = round(accuracy, 1)
    has_wrong_phone = any((phone.accuracy or 0) < WRONG_PHONE_BELOW for phone in phones)
    is_wrong = accuracy < policy.mispronounced_below or has_wrong_phone
    if not is_wrong:
        # Blaming the word for such a sound instead would double the false flags.
        phones = [p.model_copy(update={"heard": p.phone, "heard_ipa": p.ipa}) for p in phones]
    return WordResult(
        text=word.text,
        offset=word.offset,
        start=phones[0].start,
        end=phones[-1].end,
        accuracy=accuracy,
        stress=stress and round(stress, 1),
        error="mispronounced" if is_wrong else "none",
        phones=phones,
        syllables=list(_syllables(form, phones)),
    )


def _omitted(word: PromptWord) -> WordResult:
    form = word.forms[word.pronunciations[0]]
    phones = [_phone_result(phone, None, accuracy=0) for phone in itertools.chain(*form)]
    return WordResult(
        text=word.text,
        offset=word.offset,
        accuracy=0,
        error="omitted",
        phones=phones,
        syllables=list(_syllables(form, phones)),
    )


def _syllables(form: Form, phones: Sequence[PhoneResult]) -> Iterator[Syllable]:
    for word in form:
        for places in syllables(word):
            yield Syllable(
                ipa=syllable_ipa(word, places),
                start=phones[places[0]].start,
                end=phones[places[-1]].end,
                stressed=any(stress_of(word[place]) == "1" for place in places),
            )
        phones = phones[len(word) :]
