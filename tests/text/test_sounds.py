"""Letters, homographs, accepted variants, words by their sound, and choices."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sse_py.core.errors import RecordingError
from sse_py.text.accepted import Edit, accepted_edits, edits_between
from sse_py.text.choices import parse_choices
from sse_py.text.letters import letter_spans
from sse_py.text.lexicon import Lexicon, stressed_phones
from sse_py.text.phones import IPA, without_stress
from sse_py.text.prompt import parse_prompt
from sse_py.text.sound_alikes import likeliest_word

seeded = settings(max_examples=200, deadline=None, derandomize=True)
SOME_PHONES = st.lists(st.sampled_from(list(IPA)), min_size=1, max_size=8).map(tuple)


def ways(text, word):
    (found,) = (own for own in parse_prompt(text, Lexicon()).words if own.text == word)
    return {" ".join(way) for way in found.pronunciations}


@pytest.mark.parametrize(
    ("token", "letters"),
    [
        ("heat,", "h ea t"),
        ("“Telephone”", "T e l e ph o n"),
        ("walked", "w al k ed"),
        ("knight", "kn igh t"),
        ("box", "b o x x"),
        ("café", "c a f é"),
        ("$4", "$4 $4 $4 $4 $4 $4 $4 $4"),
    ],
)
def test_each_phone_has_its_letters(token, letters):
    phones = parse_prompt(token, Lexicon()).words[0].pronunciations[0]
    assert [token[start:end] for start, end in letter_spans(token, phones)] == letters.split()


@seeded
@given(st.text(min_size=1, max_size=12), SOME_PHONES)
def test_letters_are_in_order_and_inside_any_token(token, phones):
    spans = letter_spans(token, phones)
    assert len(spans) == len(phones)
    assert all(0 <= start < end <= len(token) for start, end in spans)
    assert [start for start, _ in spans] == sorted(start for start, _ in spans)


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("I live in a small town", "live", {"L IH V"}),
        ("We never live there", "live", {"L IH V"}),
        ("It is a live show", "live", {"L AY V"}),
        ("Listen to live music", "live", {"L IH V", "L AY V"}),
        ("I want to live here", "live", {"L IH V"}),
        ("I will read it", "read", {"R IY D"}),
        ("She has read it", "read", {"R EH D"}),
        ("I read it", "read", {"R IY D", "R EH D"}),
        ("If you will, read it", "read", {"R IY D", "R EH D"}),
        ("The will read as follows", "read", {"R IY D", "R EH D"}),
        ("THE RECORD IS OLD", "RECORD", {"R EH K ER D"}),
        ("Please close the door", "close", {"K L OW Z"}),
    ],
)
def test_a_homograph_follows_its_sentence_or_is_accepted_both_ways(text, word, expected):
    assert ways(text, word) == expected


@pytest.mark.parametrize(
    ("word", "way"),
    [
        ("garage", "G AE R IH JH"),
        ("vitamins", "V IH T AH M IH N Z"),
        ("secretary", "S EH K R AH T R IY"),
        ("and", "AH N"),
    ],
)
def test_british_and_weak_forms_are_listed(word, way):
    assert way in ways(word, word)


def test_your_own_lexicon_gets_no_further_variants():
    own = ("G", "ER0", "AA1", "ZH")
    assert Lexicon({"garage": [own]}).look_up("garage") == [own]


@pytest.mark.parametrize(
    ("word", "after", "edit", "is_accepted"),
    [
        ("card", "", Edit(2, None), True),
        ("carry", "", Edit(2, None), False),
        ("bath", "", Edit(1, "AA"), True),
        ("cat", "", Edit(1, "AA"), False),
        ("data", "", Edit(2, "D"), True),
        ("attack", "", Edit(1, "D"), False),
        ("get", "IH1", Edit(2, "D"), True),
        ("get", "", Edit(2, "D"), False),
        ("next", "M", Edit(4, None), True),
        ("walked", "S", Edit(3, None), False),
        ("black", "K", Edit(3, None), True),
        ("tune", "", Edit(1, "Y", True), True),
        ("too", "", Edit(1, "Y", True), False),
        ("go", "AW1", Edit(2, "W", True), True),
        ("heat", "", Edit(1, "IH"), False),
        ("please", "K", Edit(3, "S"), True),
        ("please", "G", Edit(3, "S"), False),
        ("bags", "", Edit(3, "S"), True),
        ("bag", "K", Edit(2, "K"), False),
        ("of", "B", Edit(1, None), True),
        ("love", "B", Edit(2, None), False),
    ],
)
def test_what_a_teacher_lets_pass(word, after, edit, is_accepted):
    found = accepted_edits(word, tuple(stressed_phones(word)), (), "", after)
    assert (edit in found) == is_accepted


@seeded
@given(SOME_PHONES, st.integers(0, 8), st.sampled_from([None, *IPA]), st.booleans())
def test_an_edit_is_found_again_from_its_result(phones, place, heard, is_added):
    is_added = is_added and bool(heard)
    place %= len(phones) + is_added
    said = (*phones[:place], *[heard] * bool(heard), *phones[place + (not is_added) :])
    assert (Edit(place, heard, is_added) in set(edits_between(phones, said))) == (said != phones)


@pytest.mark.parametrize(
    ("word", "named"), [("hit", "hit"), ("tracks", "tracks"), ("two", "to"), ("spoons", "spoons")]
)
def test_a_sound_is_named_as_its_commonest_word(word, named):
    assert likeliest_word(without_stress(stressed_phones(word))) == named


@pytest.mark.parametrize(
    "word", ["ass", "shit", "bitches", "dam", "farts", "irve", "wrye", "sayed"]
)
def test_a_rude_or_unusual_word_is_not_named(word):
    assert likeliest_word(without_stress(Lexicon().pronounce(word)[0])) is None


def test_a_surname_or_nonsense_is_no_word():
    assert likeliest_word(without_stress(stressed_phones("hetzel"))) is None
    assert likeliest_word(("F", "EH", "L", "AH", "F", "OW", "N")) is None


def test_choices_as_people_type_them():
    for given_choices in ("ship|sheep", " ship | sheep | ", ["ship", "sheep", "sheep"]):
        assert [p.text for p in parse_choices(given_choices, Lexicon())] == ["ship", "sheep"]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ("ship, sheep", "There are 1"),
        ("|".join(map(str, range(21))), "There are 21"),
        ("ship|?!", "Choice 2 cannot be used"),
        ("ship|" + "a " * 51, "limit of 50 words"),
    ],
)
def test_bad_choices_name_their_cause(choices, cause):
    with pytest.raises(RecordingError, match=cause):
        parse_choices(choices, Lexicon())


@pytest.mark.parametrize(
    ("text", "phones", "said", "is_accepted"),
    [
        ("was", "W AH0 Z", "W AA Z", True),
        ("and", "AE1 N D", "AH N", True),
        ("more", "M AO0", "M AO R", True),
        ("people", "P IY P L", "P IY P AH L", True),
        ("live", "L IH1 V", "L AY V", False),
        ("ship", "SH IY P", "SH IH P", False),
        ("tomato", "T AH0 M AA1 T OW2", "T AH M EY T OW", False),
        ("schedule", "SH EH1 JH UW0 L", "S K EH JH UW L", False),
    ],
)
def test_a_fixed_pronunciation_forgives_its_notation_alone(text, phones, said, is_accepted):
    (word,) = parse_prompt(text, Lexicon(), phones).words
    assert word.pronunciations == [without_stress(phones.split())]
    assert (tuple(said.split()) in word.variants) == is_accepted
