"""Passages as teachers paste them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.errors import RecordingError
from sse_py.text.choices import parse_choices
from sse_py.text.layout import without_asides
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import parse_prompt
from tests.text.test_prompt import accepts

STORY = "One day a fox came down to the farm and saw the hens.\nHe hid behind the barn until dark."


def optional_in(text):
    return " ".join(w.text for w in parse_prompt(text, Lexicon()).words if w.optional)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "optional"),
    [
        ("1. help\n2. go\n3. stop", "1. 2. 3."),
        ("a) help\nb) go", "a) b)"),
        ("1) help 2) go 3) stop", "1) 2) 3)"),
        ("i. help\nii. go", "i. ii."),
        ("7. The cat sat.", "7."),
        ("1 help\n2 go\n3 stop", "1 2 3"),
        (f"The Fox and the Hens\n{STORY}", "The Fox and the Hens"),
        (f"THE FOX\n\n{STORY}", "THE FOX"),
        (f"The hungry fox\n{STORY}", "The hungry fox"),
        (f"Where Is the Fox?\n{STORY}", "Where Is the Fox?"),
        (
            f"A fox.\nby Ann Lee\nIllustrated by Bo Li\n{STORY}",
            "A fox. by Ann Lee Illustrated by Bo Li",
        ),
        ("Rain\n\nThe rain is falling all around\nIt falls on field and tree", "Rain"),
        (f"Chapter 1\nThe Fox\n\n{STORY}", "Chapter 1 The Fox"),
        (f"1. The Fox\n\n{STORY}", "1. The Fox"),
        (f"The Fox.\n\n{STORY}", "The Fox."),
        (f"Who saw the hens?\n\n{STORY}", "Who saw the hens?"),
        (f"The Fox\nJane Smith\n\n{STORY}", "The Fox Jane Smith"),
        (f"The fox\nby jane smith\n\n{STORY}", "The fox by jane smith"),
        ("The Fox\n\nThe fox ran off!\n\nWe ran too!", "The Fox"),
        ("The Red Hen\nThe hen is red.\nIt is big.", "The Red Hen"),
        ("Tom: Hello Ben\nBen: Hello, Tom.", "Tom: Ben:"),
        ("1.He ran.\n2.She sat.", "1. 2."),
        ("We go,\nwe run,\nwe hop,\nwe sit,\n5 we stop.", "5"),
        ("Word list\n\nCat\nDog\nFish", "Word list"),
        (f"{STORY}\nThe End", "The End"),
        (f"{STORY} THE END.", "THE END."),
        (f"{STORY}\nThe End\n— Ann Lee\nTotal words: 19", "The End Ann Lee Total words: 19"),
        ("One day a fox came down 6\nto the farm and saw the hens. 13", "6 13"),
        ("The Fox\nOne day a fox came down\t6\nto the farm and saw the hens.\t7", "The Fox 6 7"),
        ("0 One day a fox came down\n6 to the farm and saw the hens.", "0 6"),
    ],
)
def test_titles_labels_and_counts_may_be_read_or_not(text, optional, newline):
    assert optional_in(text.replace("\n", newline)) == optional


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        "The rain is falling all around\nIt falls on field and tree\nIt rains on the sea.",
        "One day a fox came down to the\nFarm of the Hills, and he saw the hens.",
        "Cat\nDog\nFish",
        "Cat\n\nDog\n\nFish",
        f"Help!\n{STORY}",
        f"It was dark.\n{STORY}",
        f"By the river we sat\nand we wept.\n{STORY}",
        "We read to the end.",
        "The End",
        f"Sam sat by Pam.\nPam sat by Sam.\n{STORY}",
        f"{STORY}\nShe sat by Tom",
        f"{STORY}\n— Hello, Tom!",
        *(f"{line}\n{STORY}" for line in ('"Look, Mum!"', "Where is Sam?", "Run, Spot, Run!")),
        *(f"{line}\n{STORY}" for line in ("ANNA: Hi!", "Tom: Hello Ben", "Here is what he did:")),
        "Little Miss Muffet\nSat on a tuffet,\nEating her curds and whey.",
        "It is red,\nIt is round,\n\nIt is big,\nIt is found.",
        "3 little pigs went out.\n5 ducks came home.",
        "1914 saw the war begin.\n1918 saw it end.",
        "2 + 2 = 4\n1 + 3 = 4\n2 + 3 = 5",
        "I am 2\nYou are 3\nHe is 2",
        "It was the day that he turned\n9. His sister was 10. They ran.",
        "J. K. Rowling wrote it.",
        "I am 7. She is 8. He is 9.",
        "3 + 4 = 7\n5 + 5 = 10",
        "I was born in 1990\nand my son in 2015",
        "Count with me: 1. 2. 3.",
        "The book is here.\nIt was written by Ann Lee.",
    ],
)
def test_the_passage_itself_must_be_read(text):
    assert optional_in(text) == ""


@given(st.text("aB1.) \n-(", max_size=60))
def test_asides_are_only_blanked_so_that_offsets_hold(text):
    pairs = zip(without_asides(text), text, strict=True)
    assert all(kept in (typed, " ") for kept, typed in pairs)


@pytest.mark.parametrize(
    ("token", "said"),
    [
        ("ta-\nble.", "table"),
        ("ta-\r\n  ble.", "table"),
        ("ta- ble.", "table"),
        ("ta-ble.", "table"),
        ("ta\u00ad\nble.", "table"),
        ("well-\nknown", "well known"),
        ("mother-in-\nlaw", "mother in law"),
        ("organised", "organized"),
        ("civilisation", "civilization"),
        ("aeroplane", "airplane"),
        ("sceptical", "skeptical"),
        ("chequered", "checkered"),
        ("storeys", "stories"),
        ("412-831-9513", "four one two eight three one nine five one three"),
        ("litres", "liters"),
        ("manoeuvre", "maneuver"),
        ("neighbourhood's", "neighborhood's"),
        ("4:30", "half past four"),
        ("16:45", "a quarter to five"),
        ("12:50", "ten to one"),
        ("4.30", "four thirty"),
        ("2.00", "two o'clock"),
        ("2.50", "two point five oh"),
        ("sev'nth", "seventh"),
        ("o'er", "over"),
    ],
)
def test_a_word_is_known_however_it_is_set(token, said):
    assert accepts(f"It is the {token} now", token, said)


def test_a_lines_count_does_not_part_a_broken_word():
    text = "We had all gone al- 5\nready to the big coun- 10\ntry house."
    words = parse_prompt(text, Lexicon()).words
    assert (words[4].text, words[4].pronunciations[0][:3]) == ("al- 5\nready", ("AO", "L", "R"))
    assert len(words) == 10


def test_a_hyphen_before_another_word_joins_nothing():
    assert len(parse_prompt("pre- and post-war", Lexicon()).words) == 3


@pytest.mark.parametrize(
    ("word", "phones"), [("sev'nth", "S EH V N TH"), ("o'er", "OW ER"), ("singin'", "S IH NG IH N")]
)
def test_an_elided_word_is_the_full_one_less_what_is_left_out(word, phones):
    assert parse_prompt(word, Lexicon()).words[0].pronunciations[0] == tuple(phones.split())


def test_a_teacher_can_respell_a_name(tmp_path):
    (tmp_path / "names").write_text("Niamh = neeve\nZainab=zay nab\n")
    words = parse_prompt("Niamh, Zainab", Lexicon.read(tmp_path / "names")).words
    assert [" ".join(w.pronunciations[0]) for w in words] == ["N IY V", "Z EY N AE B"]
    assert not any(word.guessed for word in words)


def test_long_numbers_meet_a_limit_on_phones():
    with pytest.raises(RecordingError, match="40,000 phones") as caught:
        parse_prompt(" ".join(["7" * 99] * 2000), Lexicon())
    assert caught.value.code == "prompt_too_long"
    with pytest.raises(RecordingError, match="40,000 phones"):
        parse_choices([" ".join([digit * 99] * 50) for digit in "1234567"], Lexicon())
    assert len(parse_prompt(" ".join(STORY.split() * 100), Lexicon()).words) == 2000
