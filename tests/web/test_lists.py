"""The report's lists and charts in real browsers, from figures that are set by hand."""

import pytest
from playwright.sync_api import expect

from sse_py.assess.assessment import Assessment, TimedReading, WordResult
from sse_py.assess.reasons import ENDED_EARLY
from sse_py.core.rubric import Score
from sse_py.report.class_results import ClassResults
from sse_py.report.site import write_site

LONG_NAME = "Maximiliana_Featherstonehaugh_Cholmondeley_Wolfeschlegelsteinhausen"


def reading(pupil, score, day=None, counts=(11.4, 19, 17), **fields):
    timed, aspects = TimedReading.of(*counts), ("accuracy", "fluency", "prosody", "total")
    return Assessment(
        speaker=pupil,
        date=day and f"2027-01-{day:02}",
        text="The old farmer walked down to the river, and sat by the water.",
        scale=(0, 10),
        scores=dict.fromkeys(aspects, Score(value=score, std=1, low=score - 1, high=10)),
        reading=timed,
        words_correct_per_minute=timed.rate,
        **{"status": "scored", **fields},
    )


@pytest.fixture
def report(page, tmp_path):
    def show(*readings):
        (tmp_path / "r.jsonl").write_text("\n".join(r.to_json() for r in readings), "utf-8")
        write_site(ClassResults.read(tmp_path / "r.jsonl"), tmp_path / "site")
        page.goto((tmp_path / "site" / "index.html").as_uri())

    return show


def test_one_bad_day_does_not_make_a_pupil_the_weakest(page, report):
    scores = {"Ann": [1, 1, 1, 8, 9, 8, 9, 3], "Ben": [4, 5, 6]}
    report(*(reading(name, s, day) for name in scores for day, s in enumerate(scores[name], 1)))
    expect(page.locator("#pupils .of-total")).to_have_text(["8.0", "5.0"])


def test_a_figure_is_rounded_once(page, report):
    report(reading("Ann", 5))
    expect(page.locator("td.correct")).to_have_text(["89%"] * 2)
    expect(page.locator("td.rate")).to_have_text(["89"] * 2)


def test_a_recording_that_ended_early_shows_both_rates(page, report):
    words = [WordResult(text="The", start=1, end=11, error="none", phones=[])]
    report(reading("Ann", 5, 1, (60, 32, 32), status="review", reasons=[ENDED_EARLY], words=words))
    expect(page.locator("td.rate")).to_have_text(["32 or 192 over the time taken"] * 2)
    page.get_by_role("link", name="Ann").first.click()
    expect(page.locator("#rate-chart title")).to_contain_text("or 192 over the time taken")


def test_a_reading_without_a_date_stands_apart_in_a_chart(page, report):
    report(reading("Ann", 8, 5), reading("Ann", 2), reading("Ann", 6, 12))
    page.get_by_role("link", name="Ann").first.click()
    labels = page.locator("#score-chart text:not(.step)")
    expect(labels).to_have_text(["5 Jan 2027", "12 Jan 2027", "No date"])
    assert "from 8.0 to 6.0" in page.locator("#score-chart svg").get_attribute("aria-label")
    assert len(page.locator("#score-chart .trend").get_attribute("points").split()) == 2


def test_a_search_finds_a_name_however_it_is_typed(page, report):
    report(reading("Zoe\u0308  O’Neil", 5), reading("Zoe Strauß", 5))
    for text, found in (("ZOË o'neil", "Neil"), ("strauss", "Strauß")):
        page.locator("#pupils").get_by_label("Find").fill(text)
        expect(page.locator("#pupils tbody th")).to_have_count(1)
        expect(page.locator("#pupils tbody th")).to_contain_text(found)


def test_the_tile_counts_all_that_the_desk_lists(page, report):
    report(*(reading("Ann", 5, status=status) for status in ("review", "off_prompt", "scored")))
    expect(page.locator(".tiles")).to_contain_text("2 for a person to hear")


def test_every_score_is_in_view_on_a_laptop(page, report):
    page.set_viewport_size({"width": 1280, "height": 800})
    report(reading(LONG_NAME, 9.9, 28, id=LONG_NAME, status="off_prompt"), reading("Li", 10, 5))
    hidden = "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
    assert page.locator(":is(#pupils, #recordings) .scroll").evaluate_all(hidden) == [0, 0]
