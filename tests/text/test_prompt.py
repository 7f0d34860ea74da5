import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.errors import RecordingError, UserError
from sse_py.text.g2p import guess_phones
from sse_py.text.lexicon import Lexicon
from sse_py.text.numbers import cardinal_words, ordinal_words, year_words
from sse_py.text.phones import IPA, is_vowel, without_stress
from sse_py.text.prompt import parse_prompt, word_alone
from sse_py.text.spoken import readings
from sse_py.text.syllables import syllables, word_ipa


@pytest.mark.parametrize(
    ("token", "said"),
    [
        ("$4.50", "four dollars and fifty cents"),
        ("$4.50", "four fifty"),
        ("£1", "one pound"),
        ("$0.99", "ninety nine cents"),
        ("$2.5 million", "two point five million dollars"),
        ("2019", "twenty nineteen"),
        ("2019", "two thousand and nineteen"),
        ("1,250", "one thousand two hundred fifty"),
        ("007", "oh oh seven"),
        ("3rd,", "third"),
        ("1990s", "nineteen nineties"),
        ("7:05pm", "seven oh five p. m."),
        ("50%", "fifty percent"),
        ("3/4", "three quarters"),
        ("-5°C", "minus five degrees celsius"),
        ("Dr.", "doctor"),
        ("U.S.", "u. s."),
        ("well-known", "well known"),
        ("stop", "stop"),
        ("drink", "drink"),
    ],
)
def test_a_token_is_read_as_people_say_it(token, said):
    assert said.split() in readings(token)


def test_words_keep_their_typed_form_and_place():
    text = "“Wait—didn’t the CAFÉ open?”  – Yes,it did…"
    words = parse_prompt(text, Lexicon()).words
    assert [w.text for w in words] == [
        "“Wait—",
        "didn’t",
        "the",
        "CAFÉ",
        "open?”",
        "Yes,",
        "it",
        "did…",
    ]
    assert all(text[word.offset :].startswith(word.text) for word in words)
    assert not any(word.guessed for word in words)


@given(
    st.text(max_size=40)
    | st.text("0123456789$£.,:/-%'sthamp ", max_size=20)
    | st.text("dunsoe'-\n ", max_size=12)
)
def test_any_text_gives_phones_or_a_clear_error(text):
    try:
        words = parse_prompt(text, Lexicon()).words
    except RecordingError as error:
        assert error.code in ("bad_prompt", "prompt_too_long")
        return
    for word in words:
        assert text[word.offset :].startswith(word.text)
        assert all(phones and set(phones) <= set(IPA) for phones in word.forms)


@pytest.mark.parametrize(
    "line",
    ["Xiaoling SH AW1 L IH1 NG", "xiaoling,sh aw l ih ng # a name", "XIAOLING(2)\tSH AW L IH NG"],
)
def test_the_users_lexicon_comes_first(tmp_path, line):
    (tmp_path / "lexicon").write_text(f"\n{line}\nthe DH IY\n", encoding="utf-8-sig")
    words = parse_prompt("the Xiaoling!", Lexicon.read(tmp_path / "lexicon")).words
    assert [w.pronunciations for w in words] == [[("DH", "IY")], [("SH", "AW", "L", "IH", "NG")]]
    assert not words[1].guessed


def test_a_fault_in_the_lexicon_names_its_line(tmp_path):
    (tmp_path / "lexicon").write_text("a AH\nb B EE\n")
    with pytest.raises(UserError, match="line 2: 'EE'"):
        Lexicon.read(tmp_path / "lexicon")


@pytest.mark.parametrize(
    ("text", "phones", "message"),
    [
        ("word " * 2001, None, "limit of 2000 words"),
        ("a" * 101, None, "limit of 100 characters"),
        ("we call", "W IY", "2 words but the phones have 1"),
        ("we", "W EE", "not an ARPAbet phone"),
        ("", None, "no words"),
    ],
    ids=["many words", "long word", "mismatch", "bad phone", "empty"],
)
def test_a_bad_prompt_is_named(text, phones, message):
    with pytest.raises(RecordingError, match=message):
        parse_prompt(text, Lexicon(), phones)


def accepts(text, token, said):
    (word,) = (w for w in parse_prompt(text, Lexicon()).words if w.text == token)
    phones = [phone for part in said.split() for phone in Lexicon().pronounce(part)[0]]
    return without_stress(phones) in word.pronunciations and not word.guessed


@pytest.mark.parametrize(
    ("text", "token", "said"),
    [
        ("Chapter VII. Our Virtues", "VII.", "seven"),
        ("CHAPTER XIV", "XIV", "fourteen"),
        ("see part iii", "iii", "three"),
        ("World War II", "II", "two"),
        ("World War I ended", "I", "one"),
        ("Henry VIII", "VIII", "the eighth"),
        ("Charles V", "V", "the fifth"),
        ("Then I left", "I", "i"),
        ("a MIX of both", "MIX", "mix"),
        ("June 5", "5", "fifth"),
        ("on Sept. 21, we met", "21,", "the twenty first"),
        ("5 June", "5", "the fifth of"),
        ("5th June", "5th", "fifth of"),
        ("03/15/2024", "03/15/2024", "march fifteenth twenty twenty four"),
        ("15.03.2024.", "15.03.2024.", "the fifteenth of march two thousand and twenty four"),
        ("04/05/24", "04/05/24", "the fourth of may twenty twenty four"),
        ("2024-03-15", "2024-03-15", "march the fifteenth twenty twenty four"),
        ("03/15/2024", "03/15/2024", "oh three fifteen twenty twenty four"),
        ("The US and the WHO need IT staff", "WHO", "w. h. o."),
        ("The US and the WHO need IT staff", "IT", "i. t."),
        ("Do IT now", "IT", "it"),
        ("two GCSEs", "GCSEs", "g. c. s. e.'s"),
        ("4 − 5 + 1", "−", "minus"),
        ("4 - 5", "-", "minus"),
        ("4−5", "4−5", "four minus five"),
        ("6 ÷ 2 × 3", "÷", "divided by"),
        ("3 x 4", "x", "times"),
        ("3 < 4", "<", "is less than"),
    ],
)
def test_a_token_is_read_by_its_capitals_and_its_neighbours(text, token, said):
    assert accepts(text, token, said)


@pytest.mark.parametrize(
    ("text", "token", "said"),
    [
        ("WE CALL IT BEAR", "IT", "i. t."),
        ("We call it bear", "it", "i. t."),
        ("so I left", "I", "one"),
        ("I have 5 cats", "5", "fifth"),
    ],
)
def test_a_plain_word_gains_no_other_reading(text, token, said):
    assert not accepts(text, token, said)


@pytest.mark.parametrize(
    ("text", "optional"),
    [
        ("[Anna] Good morning. (smiles a lot) How are you?", ["[Anna]", "(smiles", "a", "lot)"]),
        ("[Ben]Ask a friend(s) (or not", ["[Ben]"]),
        ("(All of it)", []),
        ("from 1990 – 1995 – or so", ["–"]),
    ],
)
def test_text_in_brackets_may_be_left_unsaid(text, optional):
    assert [w.text for w in parse_prompt(text, Lexicon()).words if w.optional] == optional


@pytest.mark.parametrize(
    ("word", "ipa"),
    [
        ("apple", "ˈæpəl"),
        ("telephone", "ˈtɛləˌfoʊn"),
        ("butter", "ˈbʌtɚ"),
        ("destroy", "dɪˈstɹɔɪ"),
        ("bird", "bɝd"),
        ("blorra", "ˈblɔɹə"),
    ],
)
def test_ipa_has_schwa_and_stress_marks(word, ipa):
    assert word_ipa(Lexicon().pronounce(word)[0]) == ipa


@given(st.lists(st.sampled_from(sorted(IPA)), min_size=1, max_size=12).map(tuple))
def test_syllables_share_out_the_phones_with_a_vowel_each(word):
    parts = [[word[place] for place in syllable] for syllable in syllables(word)]
    assert tuple(phone for part in parts for phone in part) == word
    assert {sum(map(is_vowel, part)) for part in parts} == {any(map(is_vowel, word))}


def test_a_guess_doubles_no_consonant():
    assert guess_phones("zuri") == ("Z", "UH1", "R", "IY0")


@pytest.mark.parametrize(
    ("spell", "number", "words"),
    [
        (cardinal_words, 1_002_340, "one million two thousand three hundred and forty"),
        (cardinal_words, 101_019, "one hundred and one thousand and nineteen"),
        (ordinal_words, 120, "one hundred and twentieth"),
        (ordinal_words, 32, "thirty second"),
        (year_words, 1905, "nineteen oh five"),
        (year_words, 1900, "nineteen hundred"),
        (year_words, 2007, "two thousand and seven"),
    ],
)
def test_numbers_in_words(spell, number, words):
    assert spell(number) == words


@given(st.integers(0, 10**15 - 1))
def test_a_number_is_spelt_with_dictionary_words(number):
    assert all(map(Lexicon().look_up, cardinal_words(number).split()))


def test_a_word_that_is_practised_alone_keeps_the_sense_of_its_sentence():
    text = "I live in a town, 25 miles away."
    found = [word_alone(text, text.index(word), Lexicon()) for word in ("live", "town", "25")]
    assert found == [("live", "L IH1 V"), ("town", None), ("25", None)]
