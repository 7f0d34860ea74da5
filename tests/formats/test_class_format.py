"""A class of format 1, as SQL. Its one reading is of synthetic speech, and has no audio."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.store import ClassStore


@contextmanager
def stored_class(path, scorer, more=""):
    with closing(sqlite3.connect(path / "class.sqlite")) as database:
        database.executescript(Path(__file__).with_name("class1.sql").read_text() + more)
    with closing(ClassFolder(path)) as folder:
        yield ClassStore(folder, scorer.rubric)


def test_a_stored_class_opens_with_its_marks_and_their_figures(tmp_path, scorer):
    with stored_class(tmp_path, scorer) as store:
        (stored,) = store.rows()
        store.mark(1, {}, "nobody")
        assert store.rows() == [stored]
        marks = {item: (mark.value, mark.given_by) for item, mark in store.reading(1).marks.items()}
    assert (stored["pupil"], stored["date"]) == ("Zoë", "2027-01-05")
    # Her last word is the last but one, with time to spare, so the reading was finished.
    assert (stored["reading"]["words_correct"], stored["counts"]["omitted"]) == (4, 1)
    assert stored["reading"]["seconds"] < 2
    assert marks == {
        "word:3": ("told", "the teacher"),
        "last_word": (14, "the teacher"),
        "score:total": (7.5, "the assistant"),
    }


def test_stored_pupils_whose_names_have_one_key_become_one(tmp_path, scorer):
    names = ["Sean O’Neil", "Sean O'Neil", "sean o`neil", "Anne–Marie"]
    more = "".join(
        f"""INSERT INTO pupils VALUES ({key}, '{name}', '{name.lower()}');
        INSERT INTO readings SELECT {key}, '{key}', audio, name, {key}, date, passage, timed, tries,
        summary FROM readings WHERE id = 1;"""
        for key, name in enumerate((name.replace("'", "''") for name in names), 2)
    )
    with stored_class(tmp_path, scorer, more) as store:
        assert store.pupils() == {5: "Anne–Marie", 3: "Sean O'Neil", 1: "Zoë"}
        assert sorted(row["key"] for row in store.rows(pupil=3)) == [2, 3, 4]
        assert store.rename_pupil(1, "anne-marie") == 5
