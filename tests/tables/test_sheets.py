"""Tables as teachers really save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text
from sse_py.tables.table import read_table


def read(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(tmp_path / "t.csv")


@pytest.mark.parametrize(
    "content",
    [
        "Audio,Pupil,Date,Passage\na.wav,Ann,2026-03-01,We call it bear.",
        "Audio,Sentence,Speaker\na.wav,We call it bear.,Ann",
        "File_Name;Student Name;Passage;Reference-Text\na.wav;Ann;3;We call it bear.",
        "Recording,Path,Name,Text,Prompt\nfirst,a.wav,Ann,We call it bear.,Read this aloud",
    ],
)
def test_the_usual_names_of_a_column_are_understood(tmp_path, content):
    (row,) = read(tmp_path, content).rows
    assert [row.get(name) for name in ("audio", "text", "speaker")] == [
        "a.wav",
        "We call it bear.",
        "Ann",
    ]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("audio,What they read\na.wav,We call it bear.", "'what they read'"),
        ("audio,Item\na.wav,Good morning", "'item'"),
        ("audio,Passage,Sentence\na.wav,The Farm,Hi", "'sentence' or 'passage'"),
        ("audio,Prompt\na.wav,1984", "'prompt'"),
    ],
)
def test_a_column_that_may_hold_the_prompts_is_not_passed_over(tmp_path, content, named):
    with pytest.raises(UserError, match=f"{named} may hold its prompts"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        "audio,pupil,teacher,class\nmy first take.wav,Ann van Dijk,Mr Lee,Year 4",
        "audio,question,text\na.wav,What did you do today?,",
    ],
)
def test_a_table_of_open_answers_has_no_prompts(tmp_path, content):
    assert read(tmp_path, content).rows[0].get("text") == ""


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("王艳 王瑶", "gbk"), ("Иванов", "cp1251"), ("Νίκος Ελένη", "cp1253"), ("田中 佐藤", "cp932")],
)
def test_names_in_another_code_page_are_refused_and_not_garbled(tmp_path, names, encoding):
    rows = "".join(f"a.wav,We call it bear.,{name}\n" for name in ["Ann"] * 30 + names.split())
    with pytest.raises(UserError, match="CSV UTF-8"):
        read(tmp_path, f"audio,text,speaker\n{rows}".encode(encoding))


@pytest.mark.parametrize(
    ("name", "encoding", "said"),
    [
        ("Jiří Kučera", "cp1250", "(Windows-1250), that gives 'Jiøí' for 'Jiří', 'Kuèera' for"),
        ("Ayşe Yılmaz", "cp1254", "(Windows-1254), that gives 'Ayþe' for 'Ayşe'"),
    ],
)
def test_names_that_pass_for_western_are_shown_both_ways(tmp_path, caplog, name, encoding, said):
    read(tmp_path, f"audio,text,speaker\na.wav,We call it bear.,{name}".encode(encoding))
    assert said in caplog.text


@pytest.mark.parametrize(("name", "is_doubted"), [("Zoë O’Müller", False), ("Hélène Muñoz", True)])
def test_western_names_are_read(tmp_path, caplog, name, is_doubted):
    (row,) = read(tmp_path, f"audio,text,speaker\na.wav,Hi,{name}".encode("cp1252")).rows
    assert (row.get("speaker"), "CSV UTF-8" in caplog.text) == (name, is_doubted)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")) | st.just("A×B ÉÉ"))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, name):
    path, content = tmp_path_factory.getbasetemp() / "names.csv", f"audio,speaker\na.wav,{name}"
    path.write_bytes(content.encode())
    assert read_user_text(path) == content


@pytest.mark.parametrize(
    "content",
    [
        'audio,text\na.wav,"Stop\nb.wav,Go on\nc.wav,Said he"\nd.wav,Fine',
        'text;audio\n"Stop;a.amr\nGo on;b.amr\nSaid he";c.amr\nFine;d.amr',
    ],
)
def test_a_quotation_mark_that_closes_rows_later_takes_no_rows(tmp_path, content):
    rows = read(tmp_path, content).rows
    assert "opens in row 2 and closes in row 4" in rows[0].fault
    assert [(row.id, row.fault) for row in rows[1:]] == [("b", None), ("c", None), ("d", None)]


def test_a_passage_may_have_paragraphs(tmp_path):
    (row,) = read(tmp_path, 'text,audio\n"One, two.\nThree, four.",a.wav').rows
    assert (row.get("text"), row.fault) == ("One, two.\nThree, four.", None)
