import pytest

from sse_py.classroom.labels import plan, sheet_columns
from sse_py.tables.table import read_table


def labels(paths, known=(), sheet=None, order=None):
    return [(own.pupil, own.date) for own in plan(paths, known, sheet, order).labels]


@pytest.fixture
def sheet(tmp_path):
    def read(text):
        (tmp_path / "class.csv").write_text(text)
        return read_table(tmp_path / "class.csv", sheet_columns)

    return read


@pytest.mark.parametrize(
    ("path", "pupil", "date"),
    [
        ("Amira Khan 2027-01-05.m4a", "Amira Khan", "2027-01-05"),
        ("amira_khan_20270105_101500.M4A", "Amira Khan", "2027-01-05"),
        ("2027_01_05-Anne-Marie O'Neil (2).mp3", "Anne-Marie O'Neil", "2027-01-05"),
        ("05.01.2027/McKay take 2.wav", "McKay", "2027-01-05"),
        ("April 5 Jan 2027.m4a", "April", "2027-01-05"),
        ("May Day 13-01-27.m4a", "May Day", "2027-01-13"),
        ("王小明 2027年1月5日.m4a", "王小明", "2027-01-05"),
        ("Zoe\u0308 - copy.m4a", "Zoë", ""),
        ("amira2.m4a", "Amira", ""),
        ("S12.m4a", "S12", ""),
        ("pupil 07.m4a", "Pupil 07", ""),
        ("Downloads/New Recording 12.m4a", "", ""),
        ("AUD-20270105-WA0003.opus", "", "2027-01-05"),
        ("WhatsApp Audio 2027-01-05 at 10.15.22 AM.opus", "", "2027-01-05"),
    ],
)
def test_a_files_name_gives_its_pupil_and_its_date(path, pupil, date):
    assert labels([path]) == [(pupil, date)]


@pytest.mark.parametrize(
    "pattern", ["4B/{}/Recording 1.m4a", "4B/{}/fox.m4a", "fox/{}.m4a", "The Fox - {}.m4a"]
)
def test_the_name_is_what_varies_between_the_files(pattern):
    names = ["Amira", "Ben Lee", "Chen"]
    assert [pupil for pupil, _ in labels(list(map(pattern.format, names)))] == names


def test_a_known_pupil_keeps_their_spelling_and_is_not_taken_for_another():
    paths = ["zoe_muller.m4a", "Anna Lee.m4a", "汪明.m4a", "Søren/Recording 2.m4a"]
    found = labels(paths, ["Zoë Müller", "Anna", "王明", "Søren"])
    assert [pupil for pupil, _ in found] == ["Zoë Müller", "Anna Lee", "汪明", "Søren"]


@pytest.mark.parametrize(
    "text",
    [
        "file,pupil,date\nw/Rec 1.m4a,Amira Khan,2027-01-05\nRec 2.m4a,Ben Lee,2027-01-13\n",
        "Year 4\n\nRecording;First name;Surname;Date;Notes\nrec 1;Amira;Khan;05/01/2027;She read "
        "it well today\n;;;;\nC:\\phone\\w\\REC 2.M4A;Ben;Lee;13/01/2027;He was very tired\n",
        "Student ID\tStudent name\tFile name\tDate read\n7\tAmira Khan\tRec 1.m4a\t1/5/27\n"
        "8\tBen Lee\tRec 2.m4a\t1/13/27\n",
    ],
)
def test_a_spreadsheet_reads_the_same_however_it_was_saved(sheet, text):
    found = plan(["w/Rec 1.m4a", "w/Rec 2.m4a"], [], sheet(text), None)
    assert [(own.pupil, own.date, own.note) for own in found.labels] == [
        ("Amira Khan", "2027-01-05", ""),
        ("Ben Lee", "2027-01-13", ""),
    ]
    assert (found.notes, found.ambiguous) == ([], None)


def test_an_ambiguous_date_is_asked_about_and_not_guessed(sheet):
    table = sheet("file,name,date\na.m4a,Amira,05/01/2027\n")
    found = plan(["a.m4a"], [], table, None)
    assert (found.ambiguous, found.labels[0].date) == ("05/01/2027", "")
    assert labels(["a.m4a"], sheet=table, order="day") == [("Amira", "2027-01-05")]
    assert labels(["a.m4a"], sheet=table, order="month") == [("Amira", "2027-05-01")]


def test_all_that_a_spreadsheet_leaves_in_doubt_is_told(sheet):
    table = sheet("file,name,date\nx,Amira,\nb,Ben,\nb,Bea,\ngone,Gil,\nd,Dan,soon\n")
    found = plan(["1/x.m4a", "2/x.m4a", "b.m4a", "d.m4a", "notes.pdf"], [], table, None)
    assert [own.note for own in found.labels] == [
        *["It is not in the spreadsheet."] * 2,
        "The spreadsheet's rows 3, 4 differ.",
        "“soon” is not a date with a day, a month and a year.",
    ]
    for note, cause in zip(
        found.notes, ["notes.pdf", "2 files have its name", "gone"], strict=True
    ):
        assert cause in note
