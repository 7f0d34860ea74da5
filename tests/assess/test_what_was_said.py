"""How often the shipped model hears the word, the sounds and the stress that were really said.

Each floor lies a few cases under the shipped model's share, which `pytest -rP` shows.
"""

import json

import numpy as np
import pytest

from sse_py.audio.decode import load_audio
from sse_py.experiments.hearing import Trials
from sse_py.experiments.moved_sounds import observe_moved
from sse_py.experiments.synthesis import Voice
from sse_py.tables.table import read_table
from sse_py.train.perturb import add_noise, coloured_noise
from tests.assess import readings
from tests.assess.results import changes, errors, share, total, word_of
from tests.speech import RATE, real_reading, real_speech, say

EITHER_VOWEL = {
    "I like either one": ["I like eether one", "I like eyether one"],
    "Open the book": ["open the book", "open thee book"],
    "We know this route": ["we know this root", "we know this rout"],
}
SLIPS = [
    *((said, prompt, prompt, said) for said, prompt in readings.NEAR_MISSES),
    ("we saw a big ship today", "We saw a big sheep today", "sheep", "ship"),
    ("we found the tracks again", "We found the track again", "track", "tracks"),
    ("they moved away", "They move away", "move", "moved"),
    ("two cat", "two cats", "cats", "cat"),
    ("I will red it", "I will read it", "read", ("IY", "EH")),
    ("I lyve in a small town", "I live in a small town", "live", ("IH", "AY")),
    ("answer the felephone", "answer the telephone", "telephone", ("T", "F")),
    ("felephone", "telephone", "telephone", ("T", "F")),
]
"""What was said, the prompt, its wrong word, and the word or the change that should be named."""
ADDED_VOWELS = [
    ("I like eschool", "I like school", "school"),
    ("we walk-id home", "We walked home", "walked"),
]
SELF_CORRECTIONS = [
    ("a house, no, a horse", "a horse", "horse", "house"),
    ("we went to the ship, sorry, the shop today", "We went to the shop today", "shop", "ship"),
]
REAL_SLIPS = [
    ("028970052", "hit", "heat"),
    ("010300298", "head", "had"),
    ("020140014", "mouse", "mouth"),
    ("2416-152139-0023", "man", "men"),
    ("1867-154075-0044", "leave", "live"),
    ("118-47824-0021", "suddenly", "sudden"),
]


def spoken(phones):
    """Words that no spelling would make the voice say."""
    samples = np.pad(Voice("john").say([w.split() for w in phones.split("|")], 1.2), RATE // 3)
    return add_noise(samples, coloured_noise(len(samples), np.random.default_rng(0)), snr=45)


def unmarked(results):
    return share((w.text, w.error == "none") for result in results for w in result.words)


@pytest.fixture(scope="module")
def right(assess):
    pairs = [
        *readings.RIGHT,
        *((said, prompt) for prompt, ways in EITHER_VOWEL.items() for said in ways),
        *((spoken(phones), prompt) for phones, prompt in readings.BRITISH_AND_FLUENT),
        ("I liv in a small town", "I live in a small town"),
    ]
    return [assess(*pair) for pair in pairs]


def test_right_words_are_seldom_marked(right):
    assert unmarked(right) >= 0.93


def test_right_readings_score_high(right):
    assert share((own.text, own.status == "scored" and total(own) > 8) for own in right) >= 0.85


def test_either_accepted_vowel_has_no_penalty(assess):
    pairs = [[assess(said, prompt) for said in ways] for prompt, ways in EITHER_VOWEL.items()]
    assert np.mean([abs(total(first) - total(second)) for first, second in pairs]) < 0.5
    assert np.mean([word.accuracy for pair in pairs for own in pair for word in own.words]) > 8.5


def test_most_wrong_words_are_marked_and_named(assess):
    words = [(word_of(assess(said, prompt), text), name) for said, prompt, text, name in SLIPS]
    assert share((word.text, word.error == "mispronounced") for word, _ in words) >= 0.5
    assert share((w.text, w.heard_text == name or changes(w) == [name]) for w, name in words) >= 0.5


def test_a_slip_spares_the_other_words_and_is_not_off_the_prompt(assess):
    results = [(assess(said, prompt), text) for said, prompt, text, *_ in SLIPS + ADDED_VOWELS]
    others = [word for own, text in results for word in own.words if word.text != text]
    assert share((word.text, word.error == "none") for word in others) >= 0.85
    assert share((text, own.status in ("scored", "review")) for own, text in results) >= 0.9


@pytest.mark.xfail(reason="the listener lets a weak added vowel pass", raises=AssertionError)
def test_added_vowels_are_heard(assess):
    words = [word_of(assess(said, prompt), text) for said, prompt, text in ADDED_VOWELS]
    added = [[(None, vowel)] for vowel in ("EH", "IH", "AH")]
    assert share((word.text, changes(word) in added) for word in words) == 1


def test_real_near_misses_are_named(scorer):
    def is_named(key, said, prompted):
        audio, text = real_reading(key)
        word = word_of(scorer.score(audio, text.lower().replace(said, prompted)), prompted)
        return (word.error, word.heard_text) == ("mispronounced", said)

    assert share((slip, is_named(*slip)) for slip in REAL_SLIPS) >= 0.3


def test_a_natives_moved_sounds_are_flagged_far_more_often_than_the_controls(scorer):
    rows = read_table(real_speech("arctic", "table")).rows[:25]
    rng = np.random.default_rng(0)
    speaker = [Trials(scorer, load_audio(row.audio), row.get("text"), None, rng) for row in rows]
    seen = observe_moved(scorer, speaker, speaker, rng)
    moved = seen["moved_vowel"] + seen["moved_consonant"]
    assert len(moved) >= 30
    assert share(enumerate(moved)) >= 0.35 > 0.2 >= share(enumerate(seen["moved_same"]))


def test_most_miscues_are_reported_as_they_were_made(assess):
    def is_corrected(said, prompt, text, first):
        result = assess(said, prompt)
        wrong = [w for w in result.words if w.in_prompt and w.error != "none"]
        return [(w.text, w.error, w.heard_text) for w in wrong] == [(text, "self_corrected", first)]

    unbroken = ("a a dog ran park", *readings.MISCUES[1][1:])
    talk = say("wait a moment, let me look at this page once more")
    back = assess(np.r_[say("the dog"), talk, say("big dog ran home")], "the big dog ran home")
    swapped = assess("a red small box", "a small red box")
    outcomes = [
        *(
            (said, errors(assess(said, prompt)) == expected.split())
            for said, prompt, expected in [*readings.MISCUES, unbroken]
        ),
        *((own[0], is_corrected(*own)) for own in SELF_CORRECTIONS),
        ("going back", back.completeness == 1),
        ("swapped", {"inserted", "omitted"} <= set(errors(swapped))),
    ]
    assert share(outcomes) >= 0.6


def test_real_natives_words_are_seldom_marked(scorer):
    rows = read_table(real_speech("accents", "table")).rows
    natives = [row for row in rows if row.get("first_language") == "english"][:5]
    results = [scorer.score(row.audio, row.get("text")) for row in natives]
    numeral = scorer.score(
        real_speech("LibriSpeech", "163-122947-0000"), "Chapter VII. Our Virtues"
    )
    assert unmarked([*results, numeral]) >= 0.93
    firsts = [*(word_of(result, "please") for result in results), word_of(numeral, "vii.")]
    assert share((word.text, word.error == "none") for word in firsts) >= 0.6


def test_a_sound_is_reported_as_another_only_in_a_word_that_is_marked(scorer):
    rows = read_table(real_speech("accents", "table")).rows[:6]
    words = [w for row in rows for w in scorer.score(row.audio, row.get("text")).words]
    differing = {word.error for word in words if word.in_prompt and changes(word)}
    assert "mispronounced" in differing
    assert "none" not in differing


def test_real_wrong_stresses_are_shown_beside_the_expected_ones(assess_real):
    outcomes = []
    for key, text, expected in [
        ("011090154", "control", 1),
        ("015020022", "billy", 0),
        ("004610227", "perfect", 0),
    ]:
        word = word_of(assess_real(key), text)
        assert [s.stressed for s in word.syllables] == [n == expected for n in range(2)]
        is_heard = [s.heard_stressed for s in word.syllables] == [n != expected for n in range(2)]
        outcomes.append((text, is_heard and word.stress < 7.5))
    assert share(outcomes) >= 0.6


def test_stress_is_heard_where_it_was_whatever_the_prompt_expects(assess):
    said = "open the window"
    for phones, is_wrong in (("W IH1 N D OW0", False), ("W IH0 N D OW1", True)):
        word = assess(said, said, phones=f"OW1 P AH0 N | DH AH0 | {phones}").words[-1]
        assert [syllable.heard_stressed for syllable in word.syllables] == [True, False]
        assert (word.is_misstressed, word.stress < 7.5, word.error) == (is_wrong, is_wrong, "none")


def test_choices_mostly_say_which_was_said(assess):
    outcomes = []
    for said in ("ship", "sheep", "the ship is here"):
        outcomes.append((said, assess(said, choices=readings.CHOICES).text == said))
    for said, text in (("vest", "west"), ("ship", "sheep")):
        result = assess(said, text, choices=f"{said}|{text}")
        outcomes.append((said, result.choices[0].text == word_of(result, text).heard_text == said))
    assert share(outcomes) >= 0.8


def test_speech_that_is_none_of_the_choices_is_off_the_prompt(assess):
    assert assess("good morning everybody", choices="ship|sheep").status == "off_prompt"
    assert assess(np.zeros(RATE), choices="ship|sheep").choices is None
    assert assess("ship", choices="ship").reasons[0].code == "bad_choices"


def test_a_corpus_own_phones_are_judged_as_fairly_as_the_dictionarys(scorer):
    rated = json.loads(real_speech("speechocean762", "scores").read_text())
    flags = []
    for key in sorted(rated)[::200]:
        audio, text = real_reading(key)
        phones = " | ".join(" ".join(word["phones"]) for word in rated[key]["words"])
        results = (scorer.score(audio, text, phones=own) for own in (None, phones))
        words = ([w for w in result.words if w.in_prompt] for result in results)
        for rating, *both in zip(rated[key]["words"], *words, strict=True):
            flags += [[not word.is_correct for word in both]] * (rating["accuracy"] == 10)
    from_text, from_phones = np.mean(flags, axis=0)
    assert from_phones < from_text + 0.04


def test_a_learners_words_are_not_flagged_more_for_being_in_a_passage(scorer, assess_real):
    keys = [
        path.stem for path in sorted(real_speech("speechocean762", "028970052").parent.iterdir())
    ]
    audios, texts = zip(*map(real_reading, keys), strict=True)
    samples = np.concatenate(list(map(load_audio, audios)))
    joined = scorer.score(samples, " ".join(texts), sample_rate=RATE)
    flagged = sum(errors(assess_real(key)).count("mispronounced") for key in keys)
    assert errors(joined).count("mispronounced") <= flagged + 0.03 * len(joined.words)
