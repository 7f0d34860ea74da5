"""The review desk in real browsers: what is shown as saved is what is stored."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import HOSTILE, serving, wait_for_download

IS_REPLAYING = "() => (a => !a.paused && a.currentTime < 1.5)(document.querySelector('audio'))"


@pytest.fixture
def keys(desk):
    return desk.most_doubtful_first()[:2]


def open_desk(page, client, desk):
    page.goto(f"{client.base_url}/review")
    expect(page.locator("#current")).to_contain_text(
        desk.recordings[desk.most_doubtful_first()[0]].id
    )
    expect(page.get_by_label("Total")).to_be_focused()


def expect_saved(page, desk, scores):
    expect(page.locator("#saved")).to_have_text("Saved.")
    assert desk.store.scores() == scores


def test_a_teacher_works_through_the_queue(page, scorer, desk, keys, downloads):
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
        # With no wait between the keys, so the 7 comes before the next recording has loaded.
        page.keyboard.type("0,5\n7")
        expect_saved(page, desk, {keys[0]: {"total": 0.5}, keys[1]: {"total": 7}})
        expect(page.locator("#count")).to_have_text("2 of 2 reviewed")
        page.keyboard.type("\n3")
        expect(page.locator("#fault")).to_have_text("That was the last one.")
        expect(page.locator("#queue .quiet")).to_have_text(["✓ total 0.5", "✓ total 7"])
        page.get_by_label("Show unflagged").check()
        page.get_by_role("button", name=HOSTILE).click()
        page.get_by_label("Fluency").fill("4")
        expect(page.locator("#queue [aria-current=true] .quiet")).to_have_text("fluency 4")
        page.get_by_role("button", name="Export").click()
        wait_for_download(page, downloads, desk.export())


def test_no_ordinary_gesture_erases_a_score(page, scorer, desk, keys):
    for key in keys:
        desk.record(key, {"total": 1})
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
        total = page.get_by_label("Total")
        expect(total).to_have_value("1")
        page.keyboard.type("8")
        expect_saved(page, desk, {keys[0]: {"total": 8}, keys[1]: {"total": 1}})
        total.hover()
        page.mouse.wheel(0, 120)
        page.keyboard.press("ArrowDown")
        page.wait_for_function("() => scrollY > 0")
        expect(total).to_have_value("8")
        page.locator("audio").evaluate("audio => { audio.pause(); audio.currentTime = 1.5; }")
        page.keyboard.press("r")
        page.wait_for_function(IS_REPLAYING)
        expect(total).to_have_value("8")
        named = [desk.recordings[key].speaker + desk.recordings[key].id for key in keys]
        expect(page.locator("#queue button > :first-child")).to_have_text(named)
        page.get_by_label("Fluency").click()
        total.click()
        page.keyboard.type("15\n6")
        expect(page.locator("#saved")).to_contain_text("“156” is off the scale, so total stays 8")
        expect(page.locator("#queue .quiet")).to_have_text(["✓ total 8", "✓ total 1"])
        assert desk.store.scores() == {keys[0]: {"total": 8}, keys[1]: {"total": 1}}
        total.fill("")
        expect(page.locator("#count")).to_have_text("1 of 2 reviewed")
        assert desk.store.scores()[keys[0]] == {}


def test_scores_typed_while_the_server_is_down_are_saved_once_it_is_back(page, scorer, desk, keys):
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
    for key in ("3", "Tab", "4", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_contain_text("Not saved")
    expect(page.locator("#queue .quiet").first).to_have_text("not saved")
    with serving(scorer, desk, port=client.base_url.port):
        page.keyboard.press("5")
        expect_saved(page, desk, {keys[0]: {"total": 3, "accuracy": 4, "fluency": 5}})


def test_a_score_that_another_tab_changed_is_shown_as_it_is_stored(page, scorer, desk, keys):
    desk.record(keys[1], {"total": 2})
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
        desk.record(keys[1], {"total": 9})
        page.locator("#queue button").nth(1).click()
        expect(page.get_by_label("Total")).to_have_value("9")
        expect_saved(page, desk, {keys[1]: {"total": 9}})
