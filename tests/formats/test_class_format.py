"""A class of format 1, as SQL. Its one reading is of synthetic speech, and has no audio."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.store import ClassStore


def test_a_stored_class_opens_with_its_marks_and_their_figures(tmp_path, scorer):
    with closing(sqlite3.connect(tmp_path / "class.sqlite")) as database:
        database.executescript(Path(__file__).with_name("class1.sql").read_text())
    with closing(ClassFolder(tmp_path)) as folder:
        store = ClassStore(folder, scorer.rubric)
        (stored,) = store.rows()
        store.mark(1, {}, "nobody")
        assert store.rows() == [stored]
        marks = {item: (mark.value, mark.given_by) for item, mark in store.reading(1).marks.items()}
    assert (stored["pupil"], stored["date"], stored["rate"]["value"]) == ("Zoë", "2027-01-05", 8)
    assert marks == {
        "word:3": ("told", "the teacher"),
        "last_word": (14, "the teacher"),
        "score:total": (7.5, "the assistant"),
    }
