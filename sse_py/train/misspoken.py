"""Scenes in which it is known which sound was made, and the word is no guide to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from sse_py.asr.prompt_graph import NO_WORD
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.text.phones import IPA, PHONE_ID, is_vowel, other_phone
from sse_py.text.sound_alikes import NEAR
from sse_py.train.perturb import change_voice
from sse_py.train.scenes import Part, Scene, Source
from sse_py.train.splicing import PAUSE, Donors, Snippet, joined, snippets_of

SCENES_A_PLAN = 8
PHONES_A_SCENE, SYLLABLES_A_SCENE = 36, 4
ERROR_RATES = (0.04, 0.4)
"""Of phones. The ear learns most from many, and the judge must see words that have none."""
KINDS = {"swapped": 0.58, "same": 0.14, "dropped": 0.16, "added": 0.12}
"""The same sound is moved too, or a seam would pass for an error."""
NEAR_SHARE, OWN_VOICE_SHARE, PAUSE_SHARE = 0.7, 0.3, 0.3
SHIFTS, TEMPOS, TEMPOS_ALONE = (0.9, 1.35), (0.7, 1.02), (0.45, 0.95)
MIN_VOWEL_FRAMES = 4


def misread(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """Runs of words with moved, dropped and added sounds. Their rows keep what was `asked`."""
    recordings = list(map(_snippets, sources))
    donors = Donors(_well_said(sources, recordings))
    for number in np.resize(rng.permutation(len(sources)), SCENES_A_PLAN).tolist():
        source, run = sources[number], _some_words(recordings[number], rng)
        rate, said = np.exp(rng.uniform(*np.log(ERROR_RATES))), list[Snippet]()
        for own in run:
            may_change = own.word != NO_WORD and source.take.well_said[own.word]
            changed = _changed(own, donors, rng) if may_change and rng.random() < rate else [own]
            last = said[-1].plain if said else PAUSE
            is_doubled = any(new.plain in {last, own.after} - {own.plain} for new in changed)
            said += [own] if is_doubled else changed
        asked = _by_word(run)
        changes = {
            "kind": "misread",
            "asked": [asked[word] for word in _by_word(said)],
            "well_said": [source.take.well_said[word] for word in _by_word(said)],
        }
        yield [_part(source, said, TEMPOS, changes, rng)]


def nonsense(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """Strings of phones that are no words. Each phone is as likely as another to be drawn."""
    recordings = list(map(_snippets, sources))
    runs = [list(_runs_about(phone, recordings)) for phone in IPA]
    runs = list(filter(None, runs))
    for _ in range(SCENES_A_PLAN):
        said, word = list[Snippet](), 0
        while len(said) < PHONES_A_SCENE:
            for choices in (runs[n] for n in rng.integers(len(runs), size=rng.integers(1, 4))):
                run = choices[rng.integers(len(choices))][rng.integers(2) : rng.integers(2, 4)]
                run = [replace(own, word=word) for own in run if own.phone != PAUSE]
                said += run[1:] if said and said[-1].plain == run[0].plain else run
            said += [Snippet.silent(int(rng.integers(3, 14)))] * (rng.random() < PAUSE_SHARE)
            word += 1
        yield [_part(sources[0], said, TEMPOS, {"kind": "nonsense"}, rng)]


def syllables(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Scene]:
    """Stressed vowels with the consonants beside them, alone and drawn out as in a drill."""
    recordings = list(map(_snippets, sources))
    clear = [
        [run for run in _runs_about(vowel, recordings) if _is_syllable(run)]
        for vowel in filter(is_vowel, IPA)
    ]
    clear = list(filter(None, clear))
    for _ in range(SCENES_A_PLAN if clear else 0):
        said = []
        for word, number in enumerate(rng.integers(len(clear), size=SYLLABLES_A_SCENE)):
            some = (clear[number][n] for n in rng.integers(len(clear[number]), size=2))
            run = max(some, key=lambda run: run[1].length)
            said += [replace(own, word=word) for own in run if own.phone != PAUSE]
            said.append(Snippet.silent(int(rng.integers(6, 16))))
        yield [_part(sources[0], said, TEMPOS_ALONE, {"kind": "syllables"}, rng)]


def _snippets(source: Source) -> list[Snippet]:
    phones = (
        (attempt.index, phone, start, end)
        for attempt in source.take.attempts
        if attempt.counts
        for phone, (start, end) in zip(attempt.phones, attempt.spans.tolist(), strict=True)
    )
    return snippets_of(source.speech.samples, phones)


def _well_said(sources: Sequence[Source], recordings: Sequence[list[Snippet]]) -> Iterator[Snippet]:
    for source, snippets in zip(sources, recordings, strict=True):
        yield from (s for s in snippets if s.word != NO_WORD and source.take.well_said[s.word])


def _runs_about(phone: str, recordings: Sequence[list[Snippet]]) -> Iterator[list[Snippet]]:
    for own in recordings:
        yield from (own[n - 1 : n + 2] for n in range(1, len(own) - 1) if own[n].plain == phone)


def _is_syllable(run: Sequence[Snippet]) -> bool:
    before, vowel, after = run
    is_clear = vowel.length >= MIN_VOWEL_FRAMES and not vowel.phone.endswith("0")
    return is_clear and not is_vowel(before.phone) and not is_vowel(after.phone)


def _some_words(snippets: Sequence[Snippet], rng: np.random.Generator) -> list[Snippet]:
    """Of about a sentence's length, with the pauses between them."""
    firsts = [
        n for n, own in enumerate(snippets) if own.word not in (NO_WORD, snippets[n - 1].word)
    ]
    first = int(
        rng.choice([n for n in firsts if n + PHONES_A_SCENE < len(snippets)] or firsts[0:1])
    )
    return list(snippets[first : next((n for n in firsts if n >= first + PHONES_A_SCENE), -1)])


def _changed(own: Snippet, donors: Donors, rng: np.random.Generator) -> list[Snippet]:
    kind = rng.choice(list(KINDS), p=list(KINDS.values()))
    if kind == "dropped":
        return [own] * is_vowel(own.phone)
    if kind == "added":
        phone = str(rng.choice([phone for phone in IPA if phone != own.plain]))
        fits = donors.fitting(phone, replace(own, phone="AH0", before=own.plain))
    else:
        is_near = NEAR[own.plain] and rng.random() < NEAR_SHARE
        rival = str(rng.choice(NEAR[own.plain])) if is_near else other_phone(own.plain, rng)
        fits = donors.fitting(own.plain if kind == "same" else rival, own)
    if not fits:
        return [own]
    return [own] * (kind == "added") + [replace(fits[rng.integers(len(fits))], word=own.word)]


def _by_word(snippets: Sequence[Snippet]) -> dict[int, list[str]]:
    spoken = (own for own in snippets if own.word != NO_WORD)
    return {word: [s.phone for s in own] for word, own in groupby(spoken, lambda s: s.word)}


def _part(
    source: Source,
    said: Sequence[Snippet],
    tempos: tuple[float, float],
    changes: dict[str, Any],
    rng: np.random.Generator,
) -> Part:
    """In another voice, unless it is a learner's. No aligner is asked where its phones lie."""
    lead, tail = (Snippet.silent(int(frames)) for frames in rng.integers(4, 12, 2))
    whole, words = [lead, *said, tail], _by_word(said)
    samples, edges = joined(whole), np.cumsum([0, *(own.length for own in whole)])
    if source.row["source"] == "native" and (tempos != TEMPOS or rng.random() > OWN_VOICE_SHARE):
        shift, tempo = rng.uniform(*SHIFTS), rng.uniform(*tempos)
        # One pass can at most halve the tempo, and a higher voice is also a faster one.
        slower = min(2 * tempo / shift, 1)
        samples = change_voice(samples, 1, slower) if slower < 1 else samples
        samples = change_voice(samples, shift, tempo / slower)
    edges = np.round(edges * len(samples) / FRAME_SAMPLES / edges[-1]).astype(int)
    numbers = {word: number for number, word in enumerate(words)}
    spans = [
        (numbers[own.word], PHONE_ID[own.plain], *edges[n : n + 2])
        for n, own in enumerate(whole)
        if own.word != NO_WORD
    ]
    phones = " | ".join(" ".join(own) for own in words.values())
    known = {"text": None, "phones": phones, "words": None, "well_said": [True] * len(words)}
    return Part(source, samples, known | changes, spans=np.array(spans))
