from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.assess.journal import journal_beside
from sse_py.assess.table_scoring import TableScoring
from sse_py.tables.dates import AmbiguousDateError, order_of, parse_date
from sse_py.tables.table import read_table

DAYS = st.dates(date(2000, 1, 1), date(2049, 12, 31))
PLAIN = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%d 10:15:00", "%Y-%m-%dT10:15:00Z",
    "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%Y年%m月%d日", "%Y. %m. %d.",
]  # fmt: skip


@given(DAYS, st.sampled_from(PLAIN), st.sampled_from([None, "day", "month"]))
def test_a_date_that_can_mean_one_day_means_it_in_any_order(day, spelling, order):
    assert parse_date(day.strftime(spelling), order) == day


@given(
    st.lists(DAYS, min_size=1, max_size=5),
    st.sampled_from(
        [
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%m/%d/%y 9:30 AM",
            "%d-%m-%y",
            "%d / %m / %Y",
            "%d/%m %Y",
            "%m–%d–%Y",
            "10:15 %d/%m/%Y",
        ]
    ),
)
def test_a_column_is_read_rightly_or_called_ambiguous(days, spelling):
    cells = [day.strftime(spelling) for day in days]
    if all(day.day <= 12 for day in days) and any(day.day != day.month for day in days):
        with pytest.raises(AmbiguousDateError):
            [parse_date(cell, order_of(cells)) for cell in cells]
    else:
        assert [parse_date(cell, order_of(cells)) for cell in cells] == days


@given(DAYS, st.sampled_from(["%d.%m.%Y", "%d.%m.%y", "%d. %m. %Y", "%d.%m.%Y. 9:30"]))
def test_full_stops_put_the_day_first(day, spelling):
    assert parse_date(day.strftime(spelling)) == day


@pytest.mark.parametrize(
    "cells", [["5. 1. 2027"], ["05 / 01 / 2027", "13 / 01 / 2027"], ["01.05.2027", "01.13.2027"]]
)
def test_a_columns_own_order_counts_over_the_usual_one(cells):
    assert parse_date(cells[0], order_of(cells)) == date(2027, 1, 5)


@pytest.mark.parametrize(
    "cell",
    ["5th 1 2027", "5 Jan", "January 2027", "week 2", "12", "270105", "31/02/2027", "9" * 99, ""],
)
def test_nothing_is_filled_in_for_a_date_that_is_not_whole(cell):
    with pytest.raises(ValueError, match="is not a date with"):
        parse_date(cell)


@pytest.mark.parametrize(
    ("cells", "dates", "warning"),
    [
        (["05/01/2027", "13/01/2027", ""], ["2027-01-05", "2027-01-13", None], ""),
        (["05/01/2027", "46393"], [None, "2027-01-06"], "may have its day or its month first"),
    ],
)
def test_a_tables_dates_go_into_its_assessments(scorer, tmp_path, caplog, cells, dates, warning):
    (tmp_path / "t.csv").write_text("file,Date read\n" + "".join(f"a.wav,{c}\n" for c in cells))
    with journal_beside(None) as journal:
        found = TableScoring(scorer, journal).score(read_table(tmp_path / "t.csv").rows)
        assert [assessment.date for assessment in found] == dates
    assert warning in caplog.text
    assert ("no date" in caplog.text) == bool(warning)
