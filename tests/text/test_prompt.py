import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.errors import RecordingError, UserError
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import IPA
from sse_py.text.prompt import parse_prompt
from sse_py.text.spoken import readings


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


@given(st.text(max_size=40) | st.text("0123456789$£.,:/-%'sthamp ", max_size=20))
def test_any_text_gives_phones_or_a_clear_error(text):
    with contextlib.suppress(RecordingError):
        for word in parse_prompt(text, Lexicon()).words:
            assert text[word.offset :].startswith(word.text)
            assert all(phones and set(phones) <= set(IPA) for phones in word.pronunciations)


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
