import pytest

from sse_py.core.names import pupil_key


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Sean O'Neil", "sean o’neil"),
        ("Sean O'Neil", "Sean O´Neil"),
        ("Zoë Lee", " ZOE\u0308 \u00a0Lee"),
        ("Anne-Marie", "Anne\u2011Marie\u200b"),
    ],
)
def test_a_name_is_one_however_it_was_typed(first, second):
    assert pupil_key(first) == pupil_key(second)


def test_other_letters_make_another_name():
    names = ["Zoë", "Zoe", "王明", "汪明", "Ann Lee", "Annlee"]
    assert len(set(map(pupil_key, names))) == len(names)
