"""The review desk in real browsers: what is shown as saved is what is stored."""

import pytest
from playwright.sync_api import expect

from sse_py.core.files import read_jsonl, write_jsonl
from sse_py.review.desk import Desk
from tests.web.helpers import HOSTILE, serving, wait_for_download, wait_until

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
        page.keyboard.type("15\n")
        expect(page.locator("#saved")).to_contain_text("“15” is off the scale, so total stays 8")
        expect(page.locator("#queue .quiet")).to_have_text(["✓ total 8", "✓ total 1"])
        assert desk.store.scores() == {keys[0]: {"total": 8}, keys[1]: {"total": 1}}
        page.keyboard.type("6")
        expect_saved(page, desk, {keys[0]: {"total": 6}, keys[1]: {"total": 1}})
        held = []
        page.route("**/recordings/*/scores*", lambda route: held.append(route))
        total.fill("")
        expect(page.locator("#queue .quiet").first).to_have_text("saving…")
        assert page.locator("#count").inner_text() == "2 of 2 reviewed"
        wait_until(lambda: held, lambda: page.wait_for_timeout(50))
        held[0].continue_()
        expect(page.locator("#count")).to_have_text("1 of 2 reviewed")
        assert desk.store.scores()[keys[0]] == {}


def test_a_slip_is_typed_over_and_enter_goes_on_from_a_word(page, scorer, desk, keys):
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
        page.keyboard.type("11.5")
        expect(page.locator("#saved")).to_contain_text("“11.5” is off the scale")
        page.keyboard.type("7")
        page.locator(".word").first.click()
        page.keyboard.type("\n4")
        expect_saved(page, desk, {keys[0]: {"total": 7}, keys[1]: {"total": 4}})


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


def test_listening_between_scores_leaves_the_next_in_its_own_box(page, scorer, desk, keys):
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
        order = ["Total", "Accuracy", "Fluency", "Prosody"]
        expect(page.locator("#marks label")).to_have_text(order)
        expect(page.locator("#feedback .tiles li")).to_contain_text(order)
        page.keyboard.press("7")
        for listen, score in (("#replay", "6"), (".word", "5.5"), ("audio", "4")):
            page.keyboard.press("Tab")
            page.locator(listen).first.click()
            page.keyboard.type(score)
        page.keyboard.press("Tab")
        page.locator(".word").first.click()
        page.keyboard.press("3")
        scores = {"total": 7, "accuracy": 6, "fluency": 5.5, "prosody": 4}
        expect_saved(page, desk, {keys[0]: scores})


def test_a_recording_opened_while_the_server_is_away_comes_once_it_is_back(page, scorer, desk):
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
    page.keyboard.press("Enter")
    expect(page.locator("#feedback")).to_contain_text("did not answer")
    with serving(scorer, desk, port=client.base_url.port):
        expect(page.locator(".waveform")).to_be_visible()


def test_the_desk_names_a_review_that_no_longer_fits(page, scorer, desk, keys, results):
    desk.record(keys[0], {"total": 2.5})
    write_jsonl(results, [row | {"text": "Another prompt."} for row in read_jsonl(results)])
    with serving(scorer, rescored := Desk(results)) as client:
        open_desk(page, client, rescored)
        page.get_by_text("Not used: 1 stored review").click()
        expect(page.locator("#unused li")).to_have_text(f"{desk.recordings[keys[0]].id}: total 2.5")


def test_a_refused_score_holds_up_no_later_one(page, scorer, desk, keys):
    with serving(scorer, desk) as client:
        open_desk(page, client, desk)
        del desk.recordings[keys[0]]
        page.keyboard.press("3")
        expect(page.locator("#saved")).to_contain_text("no such recording")
        page.keyboard.type("\n4")
        expect_saved(page, desk, {keys[1]: {"total": 4}})
