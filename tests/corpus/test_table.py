import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.corpus.importers import import_corpus
from sse_py.corpus.splits import hold_out, limit_unrated
from sse_py.corpus.validation import validate
from sse_py.tables.table import read_table
from sse_py.text.lexicon import Lexicon
from tests.corpus.helpers import write_tone

CLEAN = 'audio,text,Reading Skill\na.wav,"Hi, José",3.5\nsub/a.wav,Bye,\n'


def corpus(tmp_path, content, **options):
    path = tmp_path / "ratings.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_corpus(path, CorpusConfig(kind="custom", scale=(1, 5), **options), tmp_path)


@pytest.mark.parametrize(
    "saved",
    [
        "audio;text;Reading Skill\r\na.wav;Hi, José;3,5\r\nsub\\a.wav;Bye;\r\n",
        "AUDIO\tText\treading skill\na.wav\tHi, José\t3.5\nsub/a.wav\tBye\tN/A\n",
        "Audio,,\nClass 4,,\n,,\n" + CLEAN.replace("\nsub", "\n,,\n\nsub") + ",,\n",
        "sep=;\n audio ; text ; reading skill ;\n a.wav ; Hi, José ; 3.5 ;\nsub/a.wav;Bye\n",
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
    ],
    ids=["semicolons", "tabs", "title", "padded", "cr", "bom", "utf-16", "cp1252"],
)
def test_a_table_as_spreadsheets_save_it_reads_as_the_clean_one(tmp_path, saved):
    found, clean = corpus(tmp_path, saved), corpus(tmp_path, CLEAN)
    assert (found.utterances, found.rubric, found.faults) == (clean.utterances, clean.rubric, [])
    assert [(u.id, u.text, u.ratings) for u in found.utterances] == [
        ("a", "Hi, José", {"reading skill": 3.5}),
        ("sub/a", "Bye", {}),
    ]


@given(
    st.lists(st.text('ab,;\t"\n é', max_size=8).map(str.strip), min_size=1), st.sampled_from(",;\t")
)
def test_any_quoted_text_comes_back(tmp_path_factory, texts, separator):
    stream, path = io.StringIO(), tmp_path_factory.getbasetemp() / "table.csv"
    csv.writer(stream, delimiter=separator).writerows(
        [["audio", "text"], *(["x.wav", t] for t in texts)]
    )
    path.write_bytes(stream.getvalue().encode("utf-8-sig"))
    assert [row.get("text") for row in read_table(path).rows] == texts


def test_a_bad_row_spoils_no_other(tmp_path):
    (tmp_path / "t.csv").write_text(
        'audio,text\na.wav,"Unclosed\nb.wav,One, two\n,No file\nc.wav,Fine\n'
    )
    rows = read_table(tmp_path / "t.csv").rows
    assert [(row.line, bool(row.fault)) for row in rows] == [
        (2, True),
        (3, True),
        (4, True),
        (5, False),
    ]


def test_raters_of_one_recording_give_a_median_and_other_columns_give_groups(tmp_path):
    rows = "a.wav,Hi,x,1,,7,north\na.wav,Hi,y,2,3,7,north\na.wav,Hi,z,5,,7,north\n"
    found = corpus(tmp_path, "audio,text,rater,pace,tone,age,school\n" + rows)
    (utterance,) = found.utterances
    assert found.rubric.aspects == ["pace", "tone"]
    assert utterance.ratings == {"pace": 2, "tone": 3}
    assert utterance.rater_scores["pace"] == [1, 2, 5]
    assert utterance.groups == {"age": "7", "school": "north"}


def test_raters_rows_may_differ_in_their_spaces_and_ages_in_their_decimals(tmp_path):
    rows = "a.wav,Hi\xa0you,x,1,7.0\na.wav,Hi  you,y,2,7.0\nb.wav,Hi,x,3,7\n"
    found = corpus(tmp_path, "audio,text,rater,pace,age\n" + rows)
    assert (found.faults, [u.groups for u in found.utterances]) == ([], [{"age": "7"}] * 2)


def test_every_problem_is_reported_with_its_row(tmp_path):
    write_tone(tmp_path / "a.wav")
    rows = [
        "id,audio,text,speaker,split,mark",
        "1,a.wav,Hi Zorblat,ann,train,3",
        "1,a.wav,Hi Zorblat,ann,train,3",
        "2,a.wav,Hi,ann,test,3",
        "3,a.wav,Hi,bob,train,7",
        "4,a.wav,Hi,bob,trian,3x",
        "5,gone.wav,Hi,bob,train,3",
    ]
    found = corpus(tmp_path, "\n".join(rows))
    findings = validate(found, Lexicon())
    expected = [
        "row 3: the id 1 is also in row 2",
        "row 5: mark is rated 7, off the scale of 1 to 5",
        "row 6: the rating of mark, '3x' is not a number",
        "row 6: the split 'trian'",
        "if a numeric column holds no ratings",
        "speaker ann is in train (row 2) and test (row 4)",
    ]
    assert [
        fault[: len(start)] for fault, start in zip(findings.faults, expected, strict=True)
    ] == expected
    assert [found.places[skipped.id] for skipped in findings.skipped] == ["row 7"]
    assert findings.guessed["zorblat"].endswith("(row 2)")


def test_unrated_speech_of_held_out_speakers_is_never_used_and_the_rest_is_capped(tmp_path):
    write_tone(tmp_path / "a.wav", seconds=3.6)
    rows = [f"{s}-{n},a.wav,Hi,{s},{'' if n else 1 + s % 5}" for s in range(10) for n in range(3)]
    usable = validate(
        corpus(tmp_path, "\n".join(["id,audio,text,speaker,mark", *rows])), Lexicon()
    ).usable
    split = hold_out(usable, "test", 0.2)
    held_out = {u.speaker for u in split if u.split == "test"}
    unrated = [u for u in limit_unrated(split, None) if not u.ratings]
    assert len(unrated) == 16
    assert not held_out & {u.speaker for u in unrated}
    assert sum(not u.ratings for u in limit_unrated(split, 0.0055)) == 5


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("take,text\na.wav,Hi\n", {}, "no header with an 'audio' column"),
        ("audio,task,mark\na.wav,We call it bear,3\n", {}, "'task' may hold its prompts"),
        ("audio,text\na.wav,Hi\n", {}, "no column of ratings"),
        ("audio,text,Mark,mark\na.wav,Hi,1,2\n", {}, "'mark' twice"),
        ("audio,text,mark\na.wav,Hi,3\n", {"aspects": ["marks"]}, "Did you mean 'mark'"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(tmp_path, content, options, message):
    with pytest.raises(UserError, match=message):
        corpus(tmp_path, content, **options)
