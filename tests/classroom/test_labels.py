import pytest

from sse_py.classroom.labels import plan, sheet_columns
from sse_py.tables.table import read_table


def labels(paths, known=(), sheet=None, answers=()):
    return [(own.pupil, own.date) for own in plan(paths, known, sheet, dict(answers)).labels]


def pupils(names, known=(), answers=()):
    return [pupil for pupil, _ in labels([f"{name}.m4a" for name in names], known, None, answers)]


def asked(names, known=()):
    """The answer that each question starts with."""
    found = plan([f"{name}.m4a" for name in names], known, None, {})
    return {question.key: question.answer for question in found.questions}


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
        ("May Day 13-01-2027.m4a", "May Day", "2027-01-13"),
        ("2027-01-05/Amy 10.15.30.m4a", "Amy", "2027-01-05"),
        ("Amy 5 Jan 2027-10-15-30.m4a", "Amy", "2027-01-05"),
        ("03 April 2027-01-05.m4a", "April", "2027-01-05"),
        ("01 April Jones.m4a", "April Jones", ""),
        ("Amira - 5 April.m4a", "Amira", ""),
        ("5th April Amira.m4a", "Amira", ""),
        ("5 Feb Amira day 2.m4a", "Amira", ""),
        ("Ben Day 2.m4a", "Ben Day", ""),
        ("Voice Memo Memo Diaz.m4a", "Memo Diaz", ""),
        ("Amira/fox.m4a", "Amira", ""),
        ("Downloads/amira.m4a", "Amira", ""),
        ("Spring/New Recording 12.m4a", "", ""),
        ("王小明 2027年1月5日.m4a", "王小明", "2027-01-05"),
        ("Zoe\u0308 - copy.m4a", "Zoë", ""),
        ("amira2.m4a", "Amira", ""),
        ("Tom Hill 10.15am.m4a", "Tom Hill", ""),
        ("Tom Hill 2027-01-05 9am.m4a", "Tom Hill", "2027-01-05"),
        ("Di 13122026.m4a", "Di", "2026-12-13"),
        ("Tom's reading.m4a", "Tom", ""),
        ("Tom Hill Recording.m4a", "Tom Hill", ""),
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


@pytest.mark.parametrize(
    "names",
    [
        ["Li Wei", "Li Na", "Li Jun"],
        ["Amira Khan", "Omar Khan", "Zara Khan"],
        ["Sam A", "Sam B", "Sam C"],
        ["Pupil 1", "Pupil 2", "Pupil 3"],
        ["Anna", "Anna Lee"],
    ],
)
def test_a_word_that_all_names_share_stays(names):
    assert pupils(names) == names


def test_a_shared_word_goes_if_she_says_so_or_it_hides_her_pupils():
    names = ["amira_fox", "ben_lee_fox", "chen_fox"]
    assert pupils(names) == ["Amira Fox", "Ben Lee Fox", "Chen Fox"]
    assert pupils(names, answers={"word fox": "no"}) == ["Amira", "Ben Lee", "Chen"]
    assert pupils(names, ["AMIRA", "Ben Lee"]) == ["AMIRA", "Ben Lee", "Chen"]


@pytest.mark.parametrize(
    ("name", "pupil"),
    [
        ("Ben Day - The Fox", "Ben Day"),
        ("The Fox (ben day)", "Ben Day"),
        ("ben_day_2", "Ben Day"),
        ("BenDay 2027-01-05 fox", "Ben Day"),
        ("Ben Day/The Fox", "Ben Day"),
        ("Jo Reading 1", "Jo Reading"),
        ("sean o’neil", "Sean O'Neil"),
        ("Ben Day Smith", "Ben Day Smith"),
        ("Ben-Ali", "Ben-Ali"),
        ("Ben Day's reading", "Ben Day"),
        ("Ben Day 4B", "Ben Day"),
        ("Day, Ben - The Fox", "Ben Day"),
        ("12 Dec Ben Day", "Ben Day"),
        ("Ben Day Reading - The Fox", "Ben Day"),
        ("sean_oneil", "Sean O'Neil"),
    ],
)
def test_the_classs_own_pupils_are_matched_first(name, pupil):
    assert pupils([name], ["Ben", "Ben Day", "Jo", "Jo Reading", "Sean O'Neil"]) == [pupil]


def test_a_folder_of_them_all_is_not_taken_for_the_pupil_of_its_name():
    names = ["Ben", "Chen", "Zed"]
    assert pupils([f"April/{name}" for name in names], ["April", "Ben", "Chen"]) == names
    assert pupils(["Amira/fox", "Ben"], ["Amira", "Ben", "Fox Lee"]) == ["Amira", "Ben"]


@pytest.mark.parametrize(
    ("name", "pupil"),
    [
        ("Daniel A", "Daniela"),
        ("Paula", "Paul A"),
        ("Jo-Ann", "Joann"),
        ("Khan Amira", "Amira Khan"),
        ("Ben Day The Fox", "Ben Day"),
    ],
)
def test_a_name_that_only_resembles_a_pupils_is_new_unless_she_says_otherwise(name, pupil):
    file = [f"{name} 13-01-2027"]
    assert (pupils(file, [pupil]), asked(file, [pupil])) == ([name], {f"who {name}": name})
    assert pupils(file, [pupil], {f"who {name}": pupil}) == [pupil]


@pytest.mark.parametrize("top", ["", "Spring/"])
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (None, [""] * 4),
        ("nowhere", [""] * 4),
        ("0", ["Tom Hill", "Ann Poe", "Raj Patel", ""]),
        ("1", ["April", "April", "May", "April"]),
    ],
)
def test_no_folders_name_overrides_her_answer(top, answer, expected):
    names = ["April/Tom Hill", "April/Ann Poe", "May/Raj Patel", "April/Recording 2"]
    assert pupils([top + name for name in names], ["April"], {"level": answer}) == expected


def test_a_pupil_who_may_be_a_month_is_not_chosen_for_her():
    known = ["April", "Ben Day"]
    assert asked(["April/Tom Hill"], known) == {"level": None}
    assert asked(["April - Ben Day"], known) == {"piece": None}
    assert pupils(["April - ben day"], known, {"piece": "1"}) == ["Ben Day"]
    assert pupils(["April/Recording 1", "Tom/Recording 1"], known) == ["April", "Tom"]


def test_more_titles_than_pupils_are_not_taken_for_the_pupils():
    names = ["Tom/The Fox", "Tom/The Owl", "Tom/The Cat", "Ann/The Fox"]
    assert (asked(names), set(pupils(names))) == ({"level": None}, {""})
    assert pupils(names, ["Ann", "Tom"]) == ["Tom", "Tom", "Tom", "Ann"]


@pytest.mark.parametrize("pattern", ["{0} - {1}", "{1} ({0})", "{0} 4B {1}"])
@pytest.mark.parametrize("title", ["The Fox", "The Owl"])
def test_the_classs_pupils_show_which_piece_of_a_name_is_a_new_pupils(pattern, title):
    names = [pattern.format("Ben Day", "The Fox"), pattern.format("Tom Hill", title)]
    assert pupils(names, ["Ben Day"]) == ["Ben Day", "Tom Hill"]
    assert (asked(names), pupils(names)) == ({"piece": None}, ["", ""])
    assert pupils(names, answers=asked(names, ["Ben Day"])) == ["Ben Day", "Tom Hill"]


@pytest.mark.parametrize(
    ("name", "word", "whole", "rest"),
    [
        ("Tom Reading", "reading", "Tom Reading", "Tom"),
        ("Tom-Reading 2", "reading", "Tom-Reading", "Tom"),
        ("jo_note", "note", "Jo Note", "Jo"),
        ("12 Dec Murphy", "dec", "Dec Murphy", "Murphy"),
    ],
)
def test_a_word_that_may_be_of_a_name_stays_until_she_says_that_it_is_not(name, word, whole, rest):
    assert (pupils([name]), asked([name])) == ([whole], {f"word {word}": "yes"})
    assert pupils([name], answers={f"word {word}": "no"}) == [rest]


def test_such_a_word_seems_no_name_if_many_have_it_or_it_alone_has_no_capital():
    names = ["Tom Reading", "Jo Reading", "Al Reading", "Di Poe note"]
    assert pupils(names) == ["Tom", "Jo", "Al", "Di Poe"]
    assert asked(names) == {"word reading": "no", "word note": "no"}


@pytest.mark.parametrize("name", ["Gus 3 Dec 26", "3rdDec26 Gus", "Gus 03122026", "Gus_031226"])
def test_a_date_in_doubt_is_asked_about_however_it_is_written(name):
    ((key, answer),) = asked([name]).items()
    assert (answer, labels([f"{name}.m4a"], answers={key: "day"})) == (
        None,
        [("Gus", "2026-12-03")],
    )


def test_a_date_without_a_year_is_told_of():
    (label,) = plan(["Gus - 3 Dec.m4a"], [], None, {}).labels
    assert (label.pupil, label.date, "“3 Dec” is not a date" in label.note) == ("Gus", "", True)


@pytest.mark.parametrize("files", [["Fox", "Hen"], ["fox", "hen", "owl"]])
def test_she_is_asked_where_files_and_folders_may_both_be_pupils(files):
    names = [f"Amira/{name}" for name in files]
    (question,) = plan([f"{name}.m4a" for name in names], [], None, {}).questions
    assert (question.answer, set(pupils(names))) == (None, {""})
    assert set(pupils(names, answers={question.key: "1"})) == {"Amira"}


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
    found = plan(["w/Rec 1.m4a", "w/Rec 2.m4a"], [], sheet(text), {})
    assert [(own.pupil, own.date, own.note) for own in found.labels] == [
        ("Amira Khan", "2027-01-05", ""),
        ("Ben Lee", "2027-01-13", ""),
    ]
    assert found.notes == found.questions == []


def test_an_ambiguous_date_is_asked_about_and_not_guessed(sheet):
    table = sheet("file,name,date\na.m4a,Amira,05/01/2027\n")
    for answer, date in ((None, ""), ("day", "2027-01-05"), ("month", "2027-05-01")):
        found = plan(["a.m4a"], [], table, {"order": answer})
        assert [(found.labels[0].date, own.answer) for own in found.questions] == [(date, answer)]


@pytest.mark.parametrize(
    ("answer", "dates"),
    [
        (None, ["", ""]),
        ("none", ["", ""]),
        ("year", ["", "2027-01-05"]),
        ("day", ["", "2005-01-27"]),
        ("month", ["2030-10-15", ""]),
    ],
)
def test_numbers_without_a_whole_year_are_a_date_only_if_she_says_so(answer, dates):
    found = plan(["Amy 10.15.30.m4a", "Amy 27-01-05.m4a"], [], None, {"short dates": answer})
    assert [(own.pupil, own.date) for own in found.labels] == [("Amy", date) for date in dates]
    assert "The year: 27-01-05 is 5 Jan 2027" in found.questions[0].options.values()


def test_all_that_a_spreadsheet_leaves_in_doubt_is_told(sheet):
    table = sheet("file,name,date\nx,Amira,\nb,Ben,\nb,Bea,\ngone,Gil,\nd,Dan,soon\n")
    found = plan(["1/x.m4a", "2/x.m4a", "b.m4a", "d.m4a", "notes.pdf"], [], table, {})
    assert [own.note for own in found.labels] == [
        *["It is not in the spreadsheet."] * 2,
        "The spreadsheet's rows 3, 4 differ.",
        "“soon” is not a date with a day, a month and a year.",
    ]
    for note, cause in zip(
        found.notes, ["notes.pdf", "2 files have its name", "gone"], strict=True
    ):
        assert cause in note
