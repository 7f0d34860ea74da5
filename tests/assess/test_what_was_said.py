"""Whether the shipped model hears the word, the sounds and the stress that were really said."""

import json

import numpy as np
import pytest

from sse_py.audio.decode import load_audio
from sse_py.experiments.synthesis import Voice
from sse_py.report.alignments import write_textgrid
from sse_py.tables.table import read_table
from sse_py.train.perturb import add_noise, coloured_noise
from tests.speech import RATE, real_reading, real_speech, say

GRADED = ("scored", "review")
MISSED = pytest.mark.xfail(reason="the listener lets this error pass")
BLAMED = pytest.mark.xfail(reason="the listener blames a right word here")


@pytest.fixture
def assess(scorer):
    def assess(said, prompt=None, **options):
        samples = say(said) if isinstance(said, str) else said
        return scorer.score(samples, prompt, sample_rate=RATE, **options)

    return assess


def word_of(result, text):
    (word,) = (w for w in result.words if w.in_prompt and w.text.lower() == text)
    return word


def changes(word):
    return [(phone.phone, phone.heard) for phone in word.phones if phone.phone != phone.heard]


def errors(result):
    return [word.error for word in result.words]


def spoken(phones):
    """Words that no spelling would make the voice say."""
    samples = np.pad(Voice("john").say([w.split() for w in phones.split("|")], 1.2), RATE // 3)
    return add_noise(samples, coloured_noise(len(samples), np.random.default_rng(0)), snr=45)


def misread(scorer, key, said, prompted):
    audio, text = real_reading(key)
    return word_of(scorer.score(audio, text.lower().replace(said, prompted)), prompted)


@pytest.mark.parametrize(
    ("key", "said", "prompted", "change"),
    [
        pytest.param("028970052", "hit", "heat", ("IY", "IH"), marks=MISSED),
        pytest.param("010300298", "head", "had", ("AE", "EH"), marks=MISSED),
        pytest.param("020140014", "mouse", "mouth", ("TH", "S"), marks=MISSED),
        ("2416-152139-0023", "man", "men", ("EH", "AE")),
        ("1867-154075-0044", "leave", "live", ("IH", "IY")),
    ],
)
def test_a_real_near_miss_is_named_with_its_sound(scorer, key, said, prompted, change):
    word = misread(scorer, key, said, prompted)
    assert (word.error, word.heard_text, changes(word)) == ("mispronounced", said, [change])


def test_a_wrong_vowel_has_its_letters_and_alternatives_and_no_score_contradicts_it(assess):
    result = assess("we saw a big ship today", "We saw a big sheep today")
    word = word_of(result, "sheep")
    vowel = word.phones[1]
    assert word.error == "mispronounced"
    assert (word.heard_text, word.text[slice(*vowel.letters)]) == ("ship", "ee")
    assert (vowel.alternatives[0].phone, vowel.alternatives[0].ipa) == ("IH", "ɪ")
    assert 0.5 < vowel.alternatives[0].probability <= sum(a.probability for a in vowel.alternatives)
    assert sum(a.probability for a in vowel.alternatives) < 1.01
    assert word.accuracy < 7 and vowel.accuracy < 1
    assert word.missed == [False, True, False]


@pytest.mark.xfail(reason="the aligner takes the weak 'a' after 'saw' for omitted")
def test_only_the_word_with_the_wrong_vowel_is_marked(assess):
    result = assess("we saw a big ship today", "We saw a big sheep today")
    assert errors(result) == ["none"] * 4 + ["mispronounced", "none"]


def test_two_sounds_added_by_a_real_reader_are_inside_the_word(scorer):
    word = misread(scorer, "118-47824-0021", "suddenly", "sudden")
    assert (changes(word), word.heard_text) == ([(None, "L"), (None, "IY")], "suddenly")


@pytest.mark.parametrize(
    ("said", "prompt", "prompted", "added"),
    [
        ("we found the tracks again", "We found the track again", "track", [["S"]]),
        ("they moved away", "They move away", "move", [["D"]]),
        pytest.param(
            "I like eschool", "I like school", "school", [["EH"], ["IH"], ["AH"]], marks=MISSED
        ),
        pytest.param("we walk-id home", "We walked home", "walked", [["IH"], ["AH"]], marks=MISSED),
    ],
)
def test_an_added_sound_is_reported_inside_the_word(
    assess, tmp_path, said, prompt, prompted, added
):
    result = assess(said, prompt)
    word = word_of(result, prompted)
    extra = [phone for phone in word.phones if phone.phone is None]
    assert errors(result) == ["mispronounced" if w is word else "none" for w in result.words]
    assert [phone.heard for phone in extra] in added
    assert word.start <= extra[0].start < extra[0].end <= word.end
    assert extra[0].letters[0] == extra[0].letters[1]
    write_textgrid(result, tmp_path / "times that overlap would be refused.TextGrid")


@pytest.mark.parametrize(
    ("said", "prompt"),
    [
        pytest.param("pen", "pan", marks=MISSED),
        ("cup", "cap"),
        pytest.param("vest", "west", marks=MISSED),
        ("apple", "ample"),
    ],
)
def test_a_near_miss_alone_is_mispronounced_and_not_off_the_prompt(assess, said, prompt):
    result = assess(said, prompt)
    assert result.status in GRADED
    assert (errors(result), result.words[0].heard_text) == (["mispronounced"], said)
    assert min(phone.accuracy for phone in result.words[0].phones if phone.phone) < 1


@pytest.mark.parametrize("text", ["sheep", "Please sit down", "Please call me tomorrow"])
def test_a_right_word_after_silence_has_no_error(assess, text):
    assert set(errors(assess(text, text))) == {"none"}


def test_real_natives_please_is_right_as_a_first_word(scorer):
    rows = read_table(real_speech("accents", "table")).rows
    natives = [row for row in rows if row.get("first_language") == "english"][:5]
    firsts = [word_of(scorer.score(row.audio, row.get("text")), "please") for row in natives]
    assert [word.error for word in firsts] == ["none"] * 5


@pytest.mark.parametrize(
    ("right", "wrong", "prompt", "word"),
    [
        ("I liv in a small town", "I lyve in a small town", "I live in a small town", "live"),
        ("I will reed it", "I will red it", "I will read it", "read"),
    ],
)
def test_a_homograph_must_be_the_one_of_its_sentence(assess, right, wrong, prompt, word):
    assert word_of(assess(right, prompt), word).error == "none"
    assert word_of(assess(wrong, prompt), word).error == "mispronounced"


@BLAMED
def test_a_homograph_that_its_sentence_leaves_open_may_be_either(assess):
    for said in ("I reed the paper", "I red the paper"):
        assert set(errors(assess(said, "I read the paper"))) == {"none"}


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [("011090154", "control", 1), ("015020022", "billy", 0), ("004610227", "perfect", 0)],
)
def test_a_real_wrong_stress_is_shown_beside_the_expected_one(scorer, key, text, expected):
    word = word_of(scorer.score(*real_reading(key)), text)
    assert [s.stressed for s in word.syllables] == [n == expected for n in range(2)]
    assert [s.heard_stressed for s in word.syllables] == [n != expected for n in range(2)]
    assert word.stress < 7.5


def test_stress_is_heard_where_it_was_whatever_the_prompt_expects(assess):
    said = "open the window"
    for phones, is_wrong in (("W IH1 N D OW0", False), ("W IH0 N D OW1", True)):
        word = assess(said, said, phones=f"OW1 P AH0 N | DH AH0 | {phones}").words[-1]
        assert [syllable.heard_stressed for syllable in word.syllables] == [True, False]
        assert (word.is_misstressed, word.stress < 7.5, word.error) == (is_wrong, is_wrong, "none")


@pytest.mark.parametrize(
    ("phones", "prompt"),
    [
        pytest.param(
            "DH AH0 | G AE1 R IH0 JH | IH0 Z | OW1 P AH0 N", "The garage is open", marks=BLAMED
        ),
        pytest.param(
            "DH AH0 | G AE1 R AA0 ZH | IH0 Z | OW1 P AH0 N", "The garage is open", marks=BLAMED
        ),
        ("W IY1 | N IY1 D | DH AH0 | D EY1 D AH0", "We need the data"),
        pytest.param("AY1 | L AY1 K | DH AH0 | AE1 P AH0 L", "I like the apple", marks=BLAMED),
        pytest.param("AY1 | L AY1 K | DH IY0 | AE1 P AH0 L", "I like the apple", marks=BLAMED),
        ("W IY1 | D AA1 N S | IH0 N | DH AH0 | P AA1 K", "We dance in the park"),
    ],
)
def test_british_and_fluent_forms_have_no_error(assess, phones, prompt):
    result = assess(spoken(phones), prompt)
    assert errors(result) == ["none"] * len(prompt.split())


def test_a_self_correction_keeps_what_was_first_said_and_spares_its_neighbours(assess):
    result = assess("a house, no, a horse", "a horse")
    a, horse = (word for word in result.words if word.in_prompt)
    assert (a.error, horse.error, horse.heard_text) == ("none", "self_corrected", "house")
    assert min(a.accuracy, horse.accuracy) > 8


@BLAMED
def test_a_word_said_twice_rightly_is_only_repeated(assess):
    result = assess("a horse, a horse", "a horse")
    assert sorted(errors(result)) == ["none", "none", "repeated", "repeated"]


def test_a_reader_who_talks_and_then_goes_back_has_said_every_word(assess):
    talk = say("wait a moment, let me look at this page once more")
    assert len(talk) > 3 * RATE
    result = assess(np.r_[say("the dog"), talk, say("big dog ran home")], "the big dog ran home")
    assert [word.error for word in result.words if word.in_prompt] == ["none"] * 5


@pytest.mark.parametrize("said", ["ship", "sheep", "the ship is here"])
def test_choices_say_which_was_said_and_are_scored_against_it(assess, said):
    offered = ["sheep", "ship", "shop", "the sheep is here", "the ship is here"]
    result = assess(said, choices=offered)
    shares = [choice.probability for choice in result.choices]
    assert (result.choices[0].text, result.text, result.text_source) == (said, said, "prompt")
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.001)
    assert set(errors(result)) == {"none"}


@pytest.mark.parametrize(("said", "text"), [("vest", "west"), ("ship", "sheep")])
def test_with_a_text_the_choices_do_not_replace_it(assess, said, text):
    result = assess(said, text, choices=f"{said}|{text}")
    assert (result.choices[0].text, result.text) == (said, text)


@pytest.mark.parametrize(("said", "text"), [("vest", "west"), ("ship", "sheep")])
def test_a_text_that_was_not_the_choice_said_is_mispronounced(assess, said, text):
    (word,) = assess(said, text, choices=f"{said}|{text}").words
    assert (word.error, word.heard_text, len(changes(word))) == ("mispronounced", said, 1)
    assert word.accuracy < 7


def test_choices_that_the_text_is_not_among_do_not_mark_it(assess):
    assert errors(assess("sheep", "sheep", choices="ship|shop")) == ["none"]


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


def test_speech_that_is_none_of_the_choices_is_off_the_prompt(assess):
    assert assess("good morning everybody", choices="ship|sheep").status == "off_prompt"
    assert assess(np.zeros(RATE), choices="ship|sheep").choices is None
    assert assess("ship", choices="ship").reasons[0].code == "bad_choices"


def test_a_learners_words_are_not_flagged_more_for_being_in_a_passage(scorer):
    folder = real_speech("speechocean762", "028970052").parent
    readings = [real_reading(path.stem) for path in sorted(folder.iterdir())]
    apart = [scorer.score(*reading) for reading in readings]
    samples = np.concatenate([load_audio(audio) for audio, _ in readings])
    joined = scorer.score(samples, " ".join(text for _, text in readings), sample_rate=RATE)
    flagged = sum(errors(result).count("mispronounced") for result in apart)
    assert errors(joined).count("mispronounced") <= flagged + 0.03 * len(joined.words)
