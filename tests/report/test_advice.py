from sse_py.assess.assessment import PhoneResult, Syllable, WordResult
from sse_py.report.advice import remarks, spelt_parts


def word(text, sounds, **fields):
    phones = [
        PhoneResult(phone=phone, heard=heard, ipa=None, heard_ipa=None, letters=letters, accuracy=2)
        for phone, heard, letters in sounds
    ]
    return WordResult(**{"text": text, "error": "mispronounced", "phones": phones, **fields})


def test_wrong_letters_and_added_sounds_are_marked():
    sounds = [("SH", "SH", (0, 2)), ("IY", "IH", (2, 4)), ("P", "P", (4, 5)), (None, "S", (5, 5))]
    parts = [("sh", False), ("ee", True), ("p", False), ("+", True), (".", False)]
    assert spelt_parts(word("sheep.", sounds)) == parts
    assert spelt_parts(word("sheep.", sounds, error="omitted")) == [("sheep.", False)]


def test_a_result_of_format_1_has_no_letters_to_mark():
    assert spelt_parts(word("sheep", [("IY", "IH", None)])) == [("sheep", False)]


def test_remarks_name_the_word_and_the_stress_that_were_heard():
    syllables = [
        Syllable(ipa="kən", stressed=False, heard_stressed=True),
        Syllable(ipa="ˈtɹoʊl", stressed=True, heard_stressed=False),
    ]
    assert remarks(word("sheep", [], heard_text="ship")) == ["you said “ship”"]
    assert remarks(word("horse", [], heard_text="house", error="self_corrected")) == [
        "you corrected yourself from “house”"
    ]
    assert remarks(word("control", [], error="none", syllables=syllables)) == [
        "you stressed /ˈkən.tɹoʊl/, not /kən.ˈtɹoʊl/"
    ]
