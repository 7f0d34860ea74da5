"""How each word and sound is reported, given what was said. No model is loaded."""

import re

import numpy as np
import pytest

from sse_py.features.analysis import FORGIVEN_PHONES
from sse_py.report.terminal import render
from tests.assess import readings
from tests.assess.readings import SENTENCE
from tests.assess.results import changes, codes, errors, marked, total, word_of
from tests.assess.scripted import EDGE_SECONDS, perform
from tests.speech import RATE


def as_script(phones):
    return " ".join(f"/{re.sub('[0-2]', '', word)}/" for word in phones.split(" | "))


@pytest.mark.parametrize(
    ("said", "prompt"),
    [
        *readings.RIGHT,
        *((as_script(own), text) for own, text in readings.BRITISH_AND_FLUENT),
        *((f"I like /{vowel} DH ER/ one", "I like either one") for vowel in ("IY", "AY")),
        *((f"open /DH {vowel}/ book", "Open the book") for vowel in ("AH", "IY")),
        *((f"we know this /R {vowel} T/", "We know this route") for vowel in ("UW", "AW")),
        ("I /L IH V/ in a small town", "I live in a small town"),
    ],
)
def test_a_right_reading_has_no_error_and_is_complete(scripted, said, prompt):
    result = scripted(said, prompt)
    assert (result.status, set(errors(result)), result.completeness) == ("scored", {"none"}, 1)


@pytest.mark.parametrize(
    ("said", "prompt"),
    [own for own in readings.RIGHT if own[1] == readings.ITEMS or "(exit)" in own[1]],
)
def test_notes_and_labels_are_among_the_words_only_if_read_and_cost_nothing(scripted, said, prompt):
    result = scripted(said, prompt)
    assert (len(result.words), total(result)) == (len(said.split()), 10)


def test_numbers_and_abbreviations_map_back_to_the_tokens_as_typed(scripted):
    result = scripted(*readings.NOTATION)
    assert [word.text for word in result.words] == readings.NOTATION[1].replace("– ", "").split()
    assert result.words[3].end - result.words[3].start > 1
    assert not result.reasons


@pytest.mark.parametrize(("text", "phone"), [("night time", "T"), ("black cat", "K")])
def test_a_doubled_consonant_stays_two_phones(scripted, text, phone):
    first, second = scripted(text, text).words
    assert first.phones[-1].phone == second.phones[0].phone == phone
    assert first.phones[-1].start < first.phones[-1].end <= second.phones[0].start


def test_a_word_has_its_syllables_with_their_stress(scripted):
    word = scripted("answer the telephone", "answer the telephone").words[-1]
    assert [(s.ipa, s.stressed) for s in word.syllables] == [
        ("ˈtɛ", True),
        ("lə", False),
        ("ˌfoʊn", False),
    ]
    assert (word.syllables[0].start, word.syllables[-1].end) == (word.start, word.end)
    assert [p.ipa for p in word.phones] == [p.heard_ipa for p in word.phones]


@pytest.mark.parametrize(("said", "prompt", "expected"), readings.MISCUES)
def test_omissions_and_repeats(scripted, said, prompt, expected):
    assert errors(scripted(said, prompt)) == expected.split()


def test_omitted_words_have_no_time_and_cost_their_share_of_the_score_once(scripted):
    half = scripted("my sister plays", SENTENCE)
    said, missing = 11, 11 - FORGIVEN_PHONES
    assert (half.completeness, half.words[-1].start, half.words[-1].end) == (0.5, None, None)
    assert total(half) == pytest.approx(10 * said / (said + missing))
    assert (half.status, codes(half)) == ("scored", ["unfinished"])


def test_swapped_words_are_a_miscue(scripted):
    result = scripted("a red small box", "a small red box")
    assert {"inserted", "omitted"} <= set(errors(result))


@pytest.mark.parametrize(
    ("said", "prompt", "text", "first"),
    [
        pytest.param(
            *("a mouse, no, a house", "a house", "house", "mouse"),
            marks=pytest.mark.xfail(
                reason="so short a false start passes for talk",
                raises=AssertionError,
            ),
        ),
        ("we went to the ship, no, the shop today", "We went to the shop today", "shop", "ship"),
    ],
)
def test_a_self_correction_keeps_what_was_first_said_and_spares_its_neighbours(
    scripted, said, prompt, text, first
):
    result = scripted(said, prompt)
    word = word_of(result, text)
    assert (word.error, word.heard_text, word.accuracy) == ("self_corrected", first, 10)
    assert {own.error for own in result.words if own.in_prompt and own is not word} == {"none"}


def test_a_reader_who_talks_and_then_goes_back_has_said_every_word(scripted):
    talk = "wait a moment, let me look at this page once more"
    result = scripted(f"the dog. {talk}. big dog ran home", "the big dog ran home")
    assert [word.error for word in result.words if word.in_prompt] == ["none"] * 5


def test_one_wrong_phone_scores_low_and_the_others_stay_high(scripted):
    (word,) = scripted("/F EH L AH F OW N/", "telephone").words
    assert (word.error, changes(word)) == ("mispronounced", [("T", "F")])
    assert (word.phones[0].heard_ipa, word.phones[0].accuracy < 1) == ("f", True)
    assert {phone.accuracy for phone in word.phones[1:]} == {2}


def test_a_dropped_last_phone_is_reported(scripted):
    phones = scripted("two cat", "two cats").words[-1].phones
    assert [phone.heard for phone in phones] == ["K", "AE", "T", None]


def test_a_wrong_vowel_has_its_letters_and_alternatives_and_no_score_contradicts_it(scripted):
    result = scripted("we saw a big ship today", "We saw a big sheep today")
    word = word_of(result, "sheep")
    vowel = word.phones[1]
    assert errors(result) == ["none"] * 4 + ["mispronounced", "none"]
    assert (word.heard_text, word.text[slice(*vowel.letters)]) == ("ship", "ee")
    assert (vowel.alternatives[0].phone, vowel.alternatives[0].ipa) == ("IH", "ɪ")
    assert 0.5 < vowel.alternatives[0].probability <= sum(a.probability for a in vowel.alternatives)
    assert sum(a.probability for a in vowel.alternatives) < 1.01
    assert word.accuracy < 7 and vowel.accuracy < 1
    assert word.missed == [False, True, False]


@pytest.mark.parametrize(("said", "prompt"), readings.NEAR_MISSES)
def test_a_near_miss_alone_is_mispronounced_and_named(scripted, said, prompt):
    (word,) = scripted(said, prompt).words
    assert (word.error, word.heard_text, len(changes(word))) == ("mispronounced", said, 1)
    assert min(phone.accuracy for phone in word.phones if phone.phone) < 1


def test_the_terminal_names_a_word_that_was_said_alone(scripted):
    assert re.search("<w>est .* you said “vest”", render(scripted("vest", "west")))


@pytest.mark.parametrize(
    ("said", "prompt", "text", "added"),
    [
        ("we found the tracks again", "We found the track again", "track", ["S"]),
        ("they moved away", "They move away", "move", ["D"]),
        ("I like /EH S K UW L/", "I like school", "school", ["EH"]),
        ("we /W AO K IH T/ home", "We walked home", "walked", ["IH"]),
        ("it was suddenly cold", "It was sudden cold", "sudden", ["L", "IY"]),
    ],
)
def test_an_added_sound_is_reported_inside_the_word(scripted, said, prompt, text, added):
    result = scripted(said, prompt)
    word = word_of(result, text)
    extra = [phone for phone in word.phones if phone.phone is None]
    assert errors(result) == ["mispronounced" if w is word else "none" for w in result.words]
    assert changes(word) == [(None, phone) for phone in added]
    assert word.start <= extra[0].start < extra[-1].end <= word.end
    assert extra[0].letters[0] == extra[0].letters[1]


@pytest.mark.parametrize(
    ("said", "prompt", "text"),
    [
        ("I /L AY V/ in a small town", "I live in a small town", "live"),
        ("I will red it", "I will read it", "read"),
    ],
)
def test_a_homograph_must_be_the_one_of_its_sentence(scripted, said, prompt, text):
    assert marked(scripted(said, prompt), "mispronounced") == [text]


def test_a_guess_is_told_in_ipa_in_a_warning_that_names_the_word(scripted):
    result = scripted("hello blorra", "hello blorra")
    assert (result.status, codes(result)) == ("scored", ["guessed_pronunciation"])
    assert re.search("blorra.*/ˈblɔɹə/", result.reasons[0].message)


def test_a_guessed_word_costs_nothing_however_it_is_said(scripted):
    assert total(scripted("then /IY F AH/ ran to the park", "Then Aoife ran to the park")) == 10


@pytest.mark.parametrize(
    ("start", "end"), [(EDGE_SECONDS + 0.2, 9), (0, -EDGE_SECONDS - 0.2)], ids=["start", "end"]
)
def test_a_word_that_the_recording_cuts_is_not_blamed(scripted, start, end):
    text = "Children play in the garden"
    result = scripted(perform(text)[round(start * RATE) : round(end * RATE)], text)
    assert (result.status, codes(result), errors(result)) == ("review", ["cut_off"], ["none"] * 5)


@pytest.mark.parametrize("said", ["ship", "sheep", "the ship is here"])
def test_choices_say_which_was_said_and_are_scored_against_it(scripted, said):
    result = scripted(said, choices=readings.CHOICES)
    shares = [choice.probability for choice in result.choices]
    assert (result.choices[0].text, result.text, result.text_source) == (said, said, "prompt")
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.001)
    assert set(errors(result)) == {"none"}


def test_a_text_that_was_not_the_choice_said_stays_and_is_mispronounced(scripted):
    # The vowel is so short that the listener alone lets it pass.
    samples = perform("/SH IH P/")
    vowel = round((EDGE_SECONDS + 0.1) * RATE)
    samples = np.delete(samples, np.s_[vowel : vowel + RATE // 50 * 4])
    assert errors(scripted(samples, "sheep")) == ["none"]
    result = scripted(samples, "sheep", choices="ship|sheep")
    (word,) = result.words
    assert (result.choices[0].text, result.text) == ("ship", "sheep")
    assert (word.error, word.heard_text, changes(word)) == ("mispronounced", "ship", [("IY", "IH")])
    assert word.accuracy < 7


def test_choices_that_the_text_is_not_among_do_not_mark_it(scripted):
    assert errors(scripted("sheep", "sheep", choices="ship|shop")) == ["none"]
