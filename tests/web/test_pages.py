"""The pages in real Chromium."""

import subprocess

import pytest
from playwright.sync_api import expect

from sse_py.report.class_results import ClassResults
from sse_py.review.desk import Desk
from tests.web.helpers import HOSTILE, SSE, TEXT, serving

expect.set_options(timeout=30_000)


@pytest.fixture
def site(results, tmp_path):
    subprocess.run([*SSE, "report", results, "--out", tmp_path / "a site"], check=True)
    return tmp_path / "a site"


@pytest.fixture
def desk(results):
    desk = Desk(results)
    desk.store.create()
    return desk


def test_the_class_view_sorts_and_filters(page, site, results):
    page.goto((site / "index.html").as_uri())
    names = page.locator("#recordings tbody a")
    scored = [a for a in ClassResults.read(results).assessments if a.scores]
    rising = [a.id for a in sorted(scored, key=lambda a: a.scores["total"].value)]
    for order in (rising, rising[::-1]):
        page.get_by_role("button", name="Total").press("Enter")
        expect(names).to_have_text([*order, "silent", "lost"])
    page.get_by_label("Status").select_option("review")
    expect(names).to_have_count(2)
    page.get_by_label("Find").fill("TELEPHONE")
    expect(names).to_have_text(["slip"])
    expect(page.locator("#sounds")).to_contain_text("telephone")


def test_a_word_plays_alone_and_shows_its_sounds(page, site, results):
    page.goto((site / "recordings" / "2.html").as_uri())
    word = ClassResults.read(results).assessments[1].words[2]
    page.get_by_role("button", name="telephone,").click()
    page.wait_for_function("(a => a.played.length && a.paused)(document.querySelector('audio'))")
    played = page.evaluate("(p => [p.start(0), p.end(0)])(document.querySelector('audio').played)")
    assert played == pytest.approx([word.start, word.end], abs=0.4)
    expect(page.locator(".sounds .missed").first).to_have_text("t")
    expect(page.locator(".waveform .pause")).to_have_count(1)
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".word.omitted").last).to_contain_text("not said")
    for heading in ("silent", HOSTILE, "lost"):
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
        assert not page.evaluate("window.hacked")
    expect(page.locator("#feedback")).to_contain_text("not found")


def test_a_learner_records_from_the_keyboard(page, client):
    page.goto(str(client.base_url))
    page.keyboard.press("Tab")
    page.keyboard.type(TEXT)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_have_text("Recording…")
    page.wait_for_timeout(4500)
    page.keyboard.press("Enter")
    expect(page.locator(".word span").last).to_have_text("river.")
    expect(page.locator("#feedback")).to_contain_text("100% said")
    expect(page.locator("#feedback")).to_be_focused()


def test_a_dropped_file_is_scored_after_the_token_is_given(page, scorer, take):
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "take.wav"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    with serving(scorer, token="a-token-of-some-length") as client:
        page.goto(str(client.base_url))
        page.locator("#text").fill(TEXT)
        page.evaluate(drop, list(take.read_bytes()))
        page.locator("#token").fill("a-token-of-some-length")
        page.keyboard.press("Enter")
        expect(page.locator(".waveform")).to_be_visible()
        page.evaluate(drop, list(b"not audio"))
        expect(page.get_by_role("alert")).to_contain_text("not audio")


def test_a_teacher_works_through_the_queue(page, scorer, desk):
    first, second = desk.most_doubtful_first()[:2]
    with serving(scorer, desk) as client:
        page.goto(f"{client.base_url}/review")
        expect(page.locator("#current")).to_contain_text(desk.recordings[first].id)
        page.keyboard.type("6.5\n")
        expect(page.locator("#current")).to_contain_text(desk.recordings[second].id)
        page.keyboard.type("15")
        expect(page.locator("#saved")).to_contain_text("off the scale")
        assert not desk.store.scores()[second]
        page.keyboard.press("Backspace")
        expect(page.locator("#count")).to_have_text("2 of 2 reviewed")
        assert desk.store.scores() == {first: {"accuracy": 6.5}, second: {"accuracy": 1}}
        page.reload()
        expect(page.get_by_label("Accuracy")).to_have_value("6.5")
        page.get_by_label("Show unflagged").check()
        page.get_by_role("button", name=HOSTILE).click()
        expect(page.locator("#current")).to_contain_text(HOSTILE)
        with page.expect_download() as download:
            page.get_by_role("button", name="Export").click()
        assert download.value.path().read_bytes() == desk.export()
    page.get_by_label("Total").fill("3")
    expect(page.locator("#saved")).to_contain_text("Not saved")


def test_a_page_of_another_origin_cannot_save_a_score(page, scorer, desk, site):
    key = desk.most_doubtful_first()[0]
    attack = """url => fetch(url, {
        method: "PATCH", headers: { "Content-Type": "application/json" }, body: '{"total": 0}'
    }).then(() => "sent", () => "refused")"""
    with serving(scorer, desk) as client:
        page.goto((site / "index.html").as_uri())
        assert (
            page.evaluate(attack, f"{client.base_url}/v1/review/recordings/{key}/scores")
            == "refused"
        )
    assert desk.store.scores() == {}


def test_the_api_docs_need_no_network(page, client):
    page.set_viewport_size({"width": 1000, "height": 700})
    page.goto(f"{client.base_url}/docs")
    expect(page.locator(".opblock-summary-path").first).to_contain_text("/v1/score")
