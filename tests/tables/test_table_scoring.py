import pytest

from sse_py.assess.journal import journal_beside
from sse_py.assess.table_scoring import TableScoring
from sse_py.core.errors import UserError
from sse_py.tables.table import read_table
from tests.speech import save, say


@pytest.fixture
def rows(tmp_path):
    save(tmp_path / "a.wav", say("Hello"))
    (tmp_path / "t.csv").write_text("id,audio,text\n1,a.wav,Hello\n2,a.wav,Hello\n3,a.wav,Hello")
    return read_table(tmp_path / "t.csv").rows


def failing_at(key, error, score):
    def fail(*arguments, id, **options):
        if id == key:
            raise error
        return score(*arguments, id=id, **options)

    return fail


def test_an_unforeseen_exception_costs_one_row_until_the_run_is_resumed(
    scorer, rows, monkeypatch, caplog
):
    caplog.set_level("INFO")
    with journal_beside(None) as journal:
        with monkeypatch.context() as broken:
            broken.setattr(scorer, "score", failing_at("2", MemoryError("4 GB"), scorer.score))
            first = list(TableScoring(scorer, journal).score(rows))
        again = list(TableScoring(scorer, journal).score(rows))
    assert [bool(result.scores) for result in first] == [True, False, True]
    assert (first[1].id, first[1].reasons[0].code) == ("2", "internal_error")
    assert "MemoryError('4 GB')" in first[1].reasons[0].message
    assert all(result.scores for result in again)
    assert "2 of 3 rows were already scored" in caplog.text


def test_a_fault_of_the_whole_run_still_stops_it(scorer, rows, monkeypatch):
    monkeypatch.setattr(scorer, "score", failing_at("1", UserError("No network"), scorer.score))
    with journal_beside(None) as journal, pytest.raises(UserError, match="No network"):
        list(TableScoring(scorer, journal).score(rows))


def test_files_that_differ_in_their_suffix_alone_have_their_own_ids(tmp_path):
    names = ["a.ogg", "a.opus", "a.ogg.wav", "b.wav", "b.wav"]
    (tmp_path / "t.csv").write_text("\n".join(["audio", *names]))
    assert [row.id for row in read_table(tmp_path / "t.csv").rows] == [*names[:3], "b", "b"]
