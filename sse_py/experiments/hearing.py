"""A test of hearing that needs no labels: a well-said word's prompt becomes a near miss of it.

Everything is read off `Scorer`'s assessments. The same trials move a word's expected stress.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sse_py.assess.assessment import Assessment, WordResult
from sse_py.assess.scorer import Scorer
from sse_py.core.frames import FRAME_RATE, SAMPLE_RATE
from sse_py.encoders.base import Encoder
from sse_py.features.attempts import MAX_LINKED_FRAMES
from sse_py.tables.utterance import Word
from sse_py.text.accepted import Edit, accepted_edits, edits_between
from sse_py.text.choices import MAX_CHOICE_WORDS
from sse_py.text.phones import Marked, Pronunciation, is_vowel, without_stress
from sse_py.text.prompt import bare, parse_prompt
from sse_py.text.sound_alikes import spellings
from sse_py.train.listener.near_misses import KINDS, near_misses, words_for
from sse_py.train.listener.takes import counterparts, has_top_marks

WORDS_A_CHANGE, REMEMBERED_SEGMENTS = 12, 32
MIN_PAUSE_SECONDS = 0.1
"""A word with such a pause on each side is also cut out, and tried alone."""

Observations = dict[str, list[Any]]


class _Remembering(Encoder):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder.config)
        self._encode = lru_cache(REMEMBERED_SEGMENTS)(
            lambda wave: encoder.encode_batch([np.frombuffer(wave, np.float32).copy()])[0]
        )

    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [self._encode(wave.tobytes()) for wave in waves]


class RepeatingScorer(Scorer):
    """It gives what `Scorer` gives, but encodes audio once however many prompts follow."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._encoders = [_Remembering(encoder) for encoder in self._encoders]


def observe(scorer: Scorer, whole: "Trials", rng: np.random.Generator) -> dict[str, Observations]:
    """For `sentences` and for words `alone`."""
    if len(whole.words) == 1:
        return {"alone": whole.run()}
    found = {"sentences": whole.run()}
    if apart := [number for number in whole.usable if whole.stands_apart(number)]:
        word = whole.words[rng.choice(apart)]
        ends = (word.start or 0) - MIN_PAUSE_SECONDS, (word.end or 0) + MIN_PAUSE_SECONDS
        cut = whole.samples[slice(*(max(round(end * SAMPLE_RATE), 0) for end in ends))]
        found["alone"] = Trials(scorer, cut, bare(word.text), None, rng).run()
    return found


class Trials:
    """Of one recording. Without ratings, every word counts as well said."""

    def __init__(
        self,
        scorer: Scorer,
        samples: np.ndarray,
        text: str,
        rated: Sequence[Word] | None,
        rng: np.random.Generator,
    ) -> None:
        self._scorer, self.samples, self.text, self._rng = scorer, samples, text, rng
        self._seen: Observations = defaultdict(list)
        self._prompt = [w for w in parse_prompt(text, scorer.lexicon).words if not w.optional]
        self.offsets = [word.offset for word in self._prompt]
        self._rated = rated if rated and len(rated) == len(self._prompt) else None
        self._result = self._score(text)
        self.words = words_at(self._result, self.offsets)
        self._well_said = [
            number
            for number in range(len(self.words))
            if not rated or (self._rated and has_top_marks(self._rated[number]))
        ]
        self.usable = [n for n in self._well_said if bare(self.words[n].text).isalpha()]

    def against_raters(self) -> Observations:
        """With the lexicon's phones, as users get it, and with the corpus's own, as papers do."""
        if not self._rated:
            return {}
        phones = " | ".join(" ".join(word.pronunciations[0]) for word in self._rated)
        fixed = words_at(self._score(self.text, phones=phones), self.offsets)
        own = _against_raters(fixed, self._rated)
        return _against_raters(self.words, self._rated) | {f"corpus {n}": own[n] for n in own}

    def run(self) -> Observations:
        self._seen["false_flags"] += [not self.words[n].is_correct for n in self._well_said]
        for kind in KINDS:
            self._miss(kind)
        self._move_stress()
        return self._seen

    def stands_apart(self, number: int) -> bool:
        return self.words[number].start is not None and not any(
            self._neighbours(number, MIN_PAUSE_SECONDS)
        )

    def _score(self, text: str, **options: Any) -> Assessment:
        return self._scorer.score(self.samples, text, sample_rate=SAMPLE_RATE, **options)

    def said(self, number: int) -> Marked:
        forms = self._prompt[number].forms
        aligned = tuple(phone.phone for phone in self.words[number].phones if phone.phone)
        return tuple(itertools.chain(*forms.get(aligned, next(iter(forms.values())))))

    def accepted(self, number: int) -> frozenset[Edit]:
        word, said = self._prompt[number], self.said(number)
        around = self._neighbours(number, MAX_LINKED_FRAMES / FRAME_RATE)
        return accepted_edits(bare(word.text).lower(), said, tuple(word.forms), *around)

    def _neighbours(self, number: int, within: float) -> tuple[str, str]:
        """The phones on each side of a word, where they are so near to it."""
        word = self.words[number]
        near = [
            (phone.start, phone.phone or phone.heard or "")
            for other in self._result.words
            if other is not word
            for phone in other.phones
            if phone.start is not None
            and (word.start or 0) - within <= (phone.end or 0)
            and phone.start <= (word.end or 0) + within
        ]
        before = [phone for start, phone in near if start < (word.start or 0)]
        after = [phone for _, phone in near[len(before) :]]
        return "".join(before[-1:]), "".join(after[:1])

    def _some(self, numbers: Sequence[int]) -> list[int]:
        order = self._rng.permutation(np.array(numbers, int)).tolist()
        return sorted(order[: len(self.words) // WORDS_A_CHANGE + 1])

    def _other_words(self, number: int, kind: str) -> Iterator[str]:
        """Near misses that a teacher would not accept as the same word."""
        said = without_stress(self.said(number))
        around = self._neighbours(number, MAX_LINKED_FRAMES / FRAME_RATE)
        for phones in near_misses(self.said(number), kind):
            spelling = words_for(phones)[0]
            listed = self._scorer.lexicon.look_up(spelling)
            others = tuple(map(without_stress, listed))
            if said not in others and not any(
                set(edits_between(without_stress(way), said))
                & accepted_edits(spelling, way, others, *around)
                for way in listed
            ):
                yield spelling

    def _miss(self, kind: str) -> None:
        options = {n: own for n in self.usable if (own := list(self._other_words(n, kind)))}
        changes = {n: str(self._rng.choice(options[n])) for n in self._some(list(options))}
        if not changes:
            return
        tokens = [
            word.text.replace(bare(word.text), changes.get(number, bare(word.text)))
            for number, word in enumerate(self._prompt)
        ]
        text, is_pair = " ".join(tokens), len(changes) == 1 and len(tokens) <= MAX_CHOICE_WORDS
        result = self._score(text)
        # In a call of its own, since a choice that was said also marks the word.
        if is_pair:
            ranked = self._score(text, choices=[text, self.text]).choices
            self._seen["choices"].append(bool(ranked and ranked[0].text != text))
        words = words_at(
            result, [0, *itertools.accumulate(len(token) + 1 for token in tokens[:-1])]
        )
        for number in changes:
            word, truth = words[number], bare(self.words[number].text).lower()
            said = without_stress(self.said(number))
            self._seen[kind].append(is_flagged(word, result))
            if self._seen[kind][-1]:
                self._seen["heard"].append(_heard(word) == said)
                self._seen["heard_text"].append(word.heard_text == truth)
                self._seen["heard_homophone"].append(word.heard_text in spellings(said))
        for number in self._well_said:
            self._seen["alternatives"] += _bets(words[number], without_stress(self.said(number)))

    def _move_stress(self) -> None:
        long = [n for n in self.usable if len(self.words[n].syllables) > 1 and self.words[n].start]
        self._seen["stress_false_flags"] += [self.words[n].is_misstressed for n in long]
        ways = [self.said(number) for number in range(len(self.words))]
        moved = {n: self._restressed(ways[n]) for n in self._some(long)}
        if moved := {number: way for number, way in moved.items() if way}:
            phones = " | ".join(" ".join(moved.get(n, way)) for n, way in enumerate(ways))
            words = words_at(self._score(self.text, phones=phones), self.offsets)
            self._seen["stress"] += [words[number].is_misstressed for number in moved]

    def _restressed(self, phones: Marked) -> Marked:
        vowels = [place for place, phone in enumerate(phones) if is_vowel(phone)]
        if not (weak := [place for place in vowels if not phones[place].endswith("1")]):
            return ()
        digits = dict.fromkeys(vowels, "0") | {int(self._rng.choice(weak)): "1"}
        return tuple(p + digits.get(n, "") for n, p in enumerate(without_stress(phones)))


def _against_raters(words: Sequence[WordResult], rated: Sequence[Word]) -> Observations:
    """A word or a recording without a score counts as 0."""
    seen: Observations = defaultdict(list)
    for word, rating in zip(words, rated, strict=True):
        if rating.accuracy is not None:
            seen["words"].append([word.accuracy or 0, rating.accuracy])
        if rating.stress is not None and word.stress is not None and len(word.syllables) > 1:
            seen["word_stress"].append([word.stress, rating.stress, word.is_misstressed])
        own = [pair for pair in zip(word.phones, word.missed, strict=True) if pair[0].phone]
        places = counterparts(rating.pronunciations[0], [phone.phone or "" for phone, _ in own])
        for place, mark in zip(places, rating.phone_accuracy or (), strict=False):
            score, is_missed = (own[place][0].accuracy, own[place][1]) if own else (0, True)
            seen["phones"].append([score, mark, is_missed])
    return seen


def words_at(result: Assessment, offsets: Sequence[int]) -> list[WordResult]:
    found = {word.offset: word for word in result.words if word.in_prompt}
    return [found.get(at) or WordResult(text="", error="omitted", phones=[]) for at in offsets]


def is_flagged(word: WordResult, result: Assessment) -> bool:
    return result.status in ("scored", "review") and bool(result.scores) and not word.is_correct


def _heard(word: WordResult) -> Pronunciation:
    return tuple(phone.heard for phone in word.phones if phone.heard)


def _bets(word: WordResult, said: Pronunciation) -> Iterator[list[float]]:
    """Where one sound of a word is reported as wrong: each alternative, and whether it is true."""
    wrong = [place for place, phone in enumerate(word.phones) if phone.heard != phone.phone]
    if word.error == "mispronounced" and len(wrong) == 1:
        sounds = [phone.phone for phone in word.phones]
        for alternative in word.phones[wrong[0]].alternatives:
            sounds[wrong[0]] = alternative.phone
            yield [alternative.probability, tuple(filter(None, sounds)) == said]
