"""The teacher's pages in real browsers, at a phone's width."""

import os
import re
import subprocess
from contextlib import closing
from datetime import date
from statistics import median

import pytest
from playwright.sync_api import expect

from sse_py.classroom.export import export
from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.reading import Details
from sse_py.classroom.store import ClassStore
from tests.assess.results import SHIP_TEXT, with_leans
from tests.speech import PASSAGE as LONG_PASSAGE
from tests.speech import save, say
from tests.web.helpers import (
    HOSTILE,
    PASSAGE,
    SSE,
    TEXT,
    expect_to_play,
    serving,
    store_marks,
    wait_for_download,
    wait_until,
    wav,
)

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files)
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def visit(page, scorer, store):
    """Opens a page of the class, as its link does."""
    with serving(scorer, store=store) as client:
        yield lambda path="": page.goto(
            f"{client.base_url}/class/{path}#token={store.folder.token()}"
        )


def word(page, text):
    return page.locator("#words").get_by_role("button", name=re.compile(f"^{text}"))


def expect_figures(page, text):
    expect(page.locator("#running")).to_have_text(text)


def rates_of(store):
    """Zoë's, the earlier first."""
    readings = (row["reading"] for row in reversed(store.rows(pupil=1)))
    return [60 * own["words_correct"] / own["seconds"] for own in readings]


def is_narrow(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 375


def test_from_an_empty_folder_to_a_record(page, scorer, tmp_path):
    takes = {"Rec 1.wav": "answer the felephone", "ben_2025-01-12.wav": "answer the telephone"}
    files = {name: save(tmp_path / name, say(said)).read_bytes() for name, said in takes.items()}
    files |= {"copy.wav": files["Rec 1.wav"], "bad.mp3": b"not audio", ".DS_Store": b"x"}
    with closing(ClassFolder(tmp_path / "new")) as folder:
        store = ClassStore(folder, scorer.rubric)
        with serving(scorer, store=store) as client:
            page.goto(f"{client.base_url}/class#token={folder.token()}")
            page.get_by_role("link", name="Add the first readings").click()
            expect(page.locator("#passage")).to_be_visible()
            page.wait_for_load_state()
            page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])
            page.get_by_label("Pupil of ben").fill("Ben Lee")
            (sheet := tmp_path / "4B.csv").write_text(
                "Week 1\nFile;Name;Date\nrec 1;Zoë;05/01/2025"
            )
            page.locator("#sheet").set_input_files(sheet)
            expect(page.get_by_label("Pupil of Rec 1")).to_have_value("Zoë")
            page.get_by_label("Play Rec 1.wav").click()
            page.wait_for_function("() => player.played.length")
            page.get_by_label("Leave out copy.wav").click()
            add = page.get_by_role("button", name="Score 3 readings")
            add.click()
            expect(page.locator("#batch-fault")).to_contain_text("Which comes first")
            for first, day in (("The month", "2025-05-01"), ("The day", "2025-01-05")):
                page.get_by_label(first).check()
                expect(page.get_by_label("Date of Rec 1")).to_have_value(day)
            add.click()
            expect(page.locator("#batch-fault")).to_have_text("Paste the passage first.")
            page.locator("#passage").fill(PASSAGE)
            page.get_by_label("Timed").check()
            add.click()
            expect(page.locator("#outcome")).to_have_text(
                "2 readings added. 1 file could not be used."
            )
            expect(page.locator("#entries")).to_contain_text("The file is not audio")
            assert is_narrow(page)
            page.evaluate(DROP, [["copy.wav", list(files["copy.wav"])]])
            page.get_by_role("button", name="Score 1 reading").click()
            expect(page.locator("#entries")).to_contain_text("It was here already.")
            page.get_by_role("link", name="Zoë, 5 Jan 2025").first.click()
            expect(word(page, "telephone").locator("small")).to_have_text(re.compile("^/f"))
            expect_figures(page, "2 a minute, 67% correct")
        assert [(row["pupil"], row["date"]) for row in store.rows()] == [
            ("Ben Lee", "2025-01-12"),
            ("Zoë", "2025-01-05"),
        ]


def test_a_pupil_is_recorded_from_the_keyboard(page, visit, store):
    visit("add")
    page.locator("#passage").fill(TEXT)
    page.locator("#reader").fill("ben")
    page.keyboard.press("Enter")
    expect(page.locator("#to-read")).to_have_text(TEXT)
    is_heard = page.context.browser.browser_type.name == "chromium"
    expect(page.locator("#clock")).to_have_text(f"Recording, {4 if is_heard else 1} s")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_have_text("1 reading added.")
    (row,) = store.rows(key=5)
    assert (row["pupil"], row["date"]) == ("Ben", str(date.today()))
    assert row["percent_correct"] == (100 if is_heard else None)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_timed_take_stops_when_the_time_from_its_first_word_is_up(page, visit, store):
    page.clock.install()
    visit("add")
    page.locator("#earlier").select_option(index=1)
    expect(page.locator("#seconds")).to_have_value("30")
    page.locator("#reader").fill("Chen")
    expect(page.locator("#new-reader")).to_have_text("New pupil.")
    page.keyboard.press("Enter")
    expect(page.locator("#clock")).to_contain_text(re.compile(r"Recording, [1-9].*clock starts"))
    page.clock.fast_forward(20_000)
    expect(page.locator("#clock")).to_contain_text("s left")
    page.get_by_role("button", name="First word").click()
    page.clock.fast_forward(27_000)
    expect(page.locator("#clock")).to_contain_text(re.compile(r"\. [0-3] s left"))
    page.clock.fast_forward(4_000)
    expect(page.locator("#time-up")).to_have_text("Time is up.")
    expect(page.locator("#outcome")).to_contain_text("1 reading added.")
    assert store.rows(key=5)[0]["timed"] == 30


def test_a_drop_shows_new_pupils_and_future_dates_and_is_mended_at_once(page, visit, store):
    visit("add")
    page.locator("#passage").fill(PASSAGE)
    takes = {"ZOË - The Fox.wav": "answer", "Chen 2098-01-05.wav": "answer the"}
    expect(page.locator("#earlier")).to_be_visible()
    page.evaluate(DROP, [[name, list(wav(say(said)))] for name, said in takes.items()])
    doubts = page.locator("#entries .doubts")
    expect(doubts).to_have_text(["New pupil. This date is in the future.", ""])
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    add = page.get_by_role("button", name="Score 2 readings")
    add.click()
    wait_until(lambda: asked, lambda: page.wait_for_timeout(50))
    expect(add).to_be_visible()
    assert ("5 Jan 2098 is in the future" in asked[0], len(store.rows())) == (True, 4)
    page.get_by_label("One date for all").fill("2025-01-05")
    expect(doubts).to_have_text(["New pupil.", ""])
    add.click()
    expect(page.locator("#outcome")).to_have_text("2 readings added.")
    page.locator("#earlier").select_option(index=1)
    page.get_by_role("button", name="Give 2 readings").click()
    expect(page.locator("#mend")).to_be_hidden()
    assert store.tasks() == [(PASSAGE, 30)]


def test_a_record_saves_only_what_she_changed_for_as_many_as_she_chose(page, visit, store):
    visit("reading?id=1")
    expect(page.locator("#pupil")).to_have_value("Zoë")
    store.rename_pupil(1, "Zoë Lee")
    page.locator("#date").fill("2025-05-01")
    page.get_by_text("Change the passage or the time", exact=True).click()
    page.locator("#passage").fill(PASSAGE.replace(", ", "!\n"))
    page.locator("#reach").select_option("the 3 like it on 5 Jan 2027")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#details-saved")).to_have_text("Saved.")
    expect(page.locator("#pupil")).to_have_value("Zoë Lee")
    assert store.dates_of_task(store.reading(1).details) == dict.fromkeys([1, 3, 4], "2025-05-01")
    assert [row["pupil"] for row in store.rows()] == ["Zoë Lee", f"={HOSTILE}", "Ben", "Zoë Lee"]
    page.set_viewport_size({"width": 1000, "height": 700})
    expect(page.locator("#words .line-end + button")).to_contain_text("then")
    first, second = (word(page, text).bounding_box() for text in ("Answer", "then"))
    assert (second["x"], second["y"] > first["y"]) == (first["x"], True)


def test_she_chooses_which_rate_counts_for_a_recording_that_ended_early(page, visit, store):
    visit("reading?id=1")
    taken = store.reading(1).either_time["taken"].seconds
    rate = round(60 * 5 / taken)
    expect(page.locator("#figures")).to_contain_text(f"over the 30 s given, or {rate} over the")
    page.get_by_label("the recording was cut short").check()
    expect_figures(page, f"{rate} a minute, 83% correct")
    page.reload()
    expect(page.get_by_label("the recording was cut short")).to_be_checked()
    expect(page.locator("#figures")).to_contain_text(
        re.compile(r"minute, over the \d(\.\d)?\xa0s taken")
    )
    (row,) = store.rows(key=1)
    assert (round(row["rate"]["value"]), row["status"]) == (rate, "scored")
    page.get_by_label("the pupil gave up").check()
    expect_figures(page, "10 a minute, 83% correct")


def test_a_title_word_is_in_the_record_while_it_has_her_mark(page, visit, store, scorer):
    store.describe([1], passage=(passage := f"The Call\n\n{PASSAGE}"))
    store_marks(store, 1, {"word:4": "told"})
    audio = store.audio_of(reading := store.reading(1)).read_bytes()
    store.keep_assessment(reading, scorer.score(audio, passage, timed=30))
    visit("reading?id=1")
    expect_figures(page, "10 a minute, 71% correct")
    word(page, "Call, told").press("u")
    expect(word(page, "Call")).to_have_count(0)
    expect_figures(page, "10 a minute, 83% correct")


def test_earlier_passages_that_start_alike_are_told_apart(page, visit, store):
    store.describe([1], passage=PASSAGE.replace("others", "rest"))
    store.describe([2], passage=f"{PASSAGE} Now read.")
    visit("add")
    labels = ["earlier passage", "… others. (", "… others. Now read. (", "… the rest. ("]
    expect(page.locator("#earlier option")).to_contain_text(labels)


def test_a_share_is_rounded_once(page, visit, store, scorer):
    store.describe([1], passage="word " * 19, timed=None)
    store.keep_assessment(store.reading(1), scorer.score(wav([0.0] * 8000), "word " * 19))
    store.mark(1, {"last_word": 90, "word:0": "told", "word:5": "told"}, "Ms Lee")
    visit("reading?id=1")
    expect(page.locator("#figures")).to_contain_text("over 0.5 s89%correct: 17 of 19")


def test_a_mark_that_is_refused_holds_up_no_other(page, visit, store):
    visit("review")
    expect(page.locator("#current")).to_contain_text("Ben")
    store.delete_reading(3)
    page.keyboard.type("3")
    expect(page.locator("#saved")).to_contain_text("not saved. The class has no such reading")
    page.locator("#queue button").nth(1).click()
    page.keyboard.type("4")
    expect(page.locator("#saved")).to_have_text("Saved.")
    assert [row["scores"]["total"] for row in store.rows()].count({"value": 4}) == 1


def test_one_click_or_key_changes_a_mark_and_the_figures(page, visit, store):
    visit("reading?id=1")
    expect_figures(page, "10 a minute, 83% correct")
    word(page, "telephone").click()
    expect_figures(page, "12 a minute, 100% correct")
    page.get_by_label("Marking as").fill("Ms Lee")
    word(page, "then").focus()
    for key in ("Home", "o", "ArrowRight", "t", "ArrowRight", "ArrowRight", "s", "End", "m"):
        page.keyboard.press(key)
    expect_figures(page, "8 a minute, 67% correct")
    page.keyboard.press("m")
    expect(page.locator("#saved")).to_contain_text("after the last word read")
    for key in ("ArrowLeft", "l"):
        page.keyboard.press(key)
    # That is so near the end that she has finished, over the time taken.
    expect_figures(page, re.compile(r"^\d{3} a minute, 75% correct"))
    expect(word(page, "others")).to_have_class(re.compile("omitted"))
    page.keyboard.press("u")
    expect_figures(page, "8 a minute, 67% correct")
    page.get_by_text("Last word", exact=True).click()
    word(page, "come").click()
    expect_figures(page, "6 a minute, 60% correct")
    page.reload()
    expect(page.locator("#words .own small")).to_have_text(["– ✎", "T ✎", "✎", "SC ✎"])
    expect(page.locator("#detail")).to_contain_text("is omitted, by Ms Lee on")
    expect(page.locator("#detail")).to_contain_text("The model had it as correct")
    expect(page.locator("#markers")).to_have_text("Marked by Ms Lee, the teacher.")
    expect(page.locator("#play")).to_be_enabled()
    word(page, "Answer").press("Space")
    page.wait_for_function("() => audio.played.length")
    assert store.rows(key=1)[0]["counts"]["omitted"] == 1


def test_the_class_shows_who_needs_a_listen_until_someone_has(page, visit, store, downloads):
    visit()
    pupils = page.locator("#pupils tbody tr")
    expect(pupils.locator("th")).to_have_text([f"={HOSTILE}", "Ben", "Zoë"])
    expect(pupils.nth(1).locator("td")).to_have_text(["1 to hear", *["–"] * 4, "1"])
    expect(pupils.nth(2).locator(".rate")).to_contain_text(f"{median(rates_of(store)):.0f}")
    assert "token" not in page.url
    page.get_by_role("link", name="need a listen").click()
    expect(page.locator("#current")).to_have_text("Ben · 2027-01-05")
    page.keyboard.type("3")
    expect(page.locator("#saved")).to_have_text("Saved.")
    assert is_narrow(page)
    page.get_by_role("link", name="running record").click()
    expect(page.locator("#figures")).to_contain_text("No word is marked as read")
    expect(page.locator("#scores")).to_have_text("Total3 / 10by a person")
    page.get_by_role("link", name="Class", exact=True).click()
    expect(pupils.nth(1).locator("td").first).to_have_text("–")
    page.get_by_role("button", name="Export").click()
    wait_for_download(page, downloads, export(store))


def test_a_pupils_page_charts_their_readings_and_leads_through_them(page, visit, store):
    visit("pupil?id=1")
    later, earlier = (row["scores"]["fluency"] for row in store.rows(pupil=1))
    page.get_by_label("Score", exact=True).select_option("fluency")
    titles = page.locator("#score-chart .point title").all_text_contents()
    drawn = [list(map(float, re.findall(r"\d+\.\d", title))) for title in titles]
    assert drawn == [
        pytest.approx([own["value"], own["low"], own["high"]], abs=0.051)
        for own in (earlier, later)
    ]
    rates = [re.compile(rf"2027: {rate} \(\d+ to \d+\)") for rate in map(round, rates_of(store))]
    expect(page.locator("#rate-chart .point title")).to_have_text(rates)
    expect(page.locator("#sounds")).to_contain_text("telephone")
    assert is_narrow(page)
    page.get_by_role("button", name="Date").click()
    page.get_by_role("link", name="take 5.wav").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#about")).to_contain_text("12 Jan 2027")
    expect(page.get_by_role("link", name="Previous")).to_be_visible()
    expect(page.get_by_role("link", name="Next")).to_have_count(0)


def test_a_pupils_habits_pool_over_readings_and_follow_her_marks(
    page, visit, store, ship_takes, ship_reading
):
    details = Details("Ann", date(2027, 1, 5), SHIP_TEXT, None)
    for take, evidence in zip(ship_takes, ([3, 3], [3] * 9), strict=True):
        key, _ = store.add(take.read_bytes(), take.name, details)
        store.keep_assessment(store.reading(key), with_leans(ship_reading, evidence))
    habits = page.locator(".habits")
    visit(f"reading?id={key}")
    expect(habits).to_contain_text("in 9 of 9 words")
    word(page, "Six").press("c")
    expect(habits).to_contain_text("in 8 of 9 words")
    expect(habits.locator(".play")).to_have_count(8)
    assert "in 8 of 9 words (/ɪ/ as /i/): big, pigs" in export(store).decode()
    visit(f"pupil?id={store.rows(key=key)[0]['pupil_key']}")
    expect(habits).to_contain_text("ship sounds like sheep, in 10 of 11 words")
    expect(habits.get_by_role("button", name="Play Six")).to_have_count(1)
    expect_to_play(habits, ship_reading.words[2])
    store.audio_of(store.reading(key - 1)).unlink()
    habits.get_by_role("button", name="Play Six").click()
    expect(page.locator("#sounds .notice")).to_have_text("The audio file was not found.")


@pytest.mark.parametrize("locks", [True, False])
def test_a_learner_at_her_browser_gets_no_way_into_the_class(page, visit, store, locks):
    visit()
    expect(page.locator("#pupils")).to_contain_text("Zoë")
    if locks:
        page.get_by_role("button", name="Lock").click()
    else:
        page.goto(page.url.removesuffix("class/"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Practise your English")
    page.goto(f"{page.url}class/pupil?id=1")
    expect(page.locator("dialog")).to_contain_text("This class is private")
    assert "Zoë" not in page.content()
    page.locator("#token").fill(f"http://localhost/class/#token={store.folder.token()}")
    page.keyboard.press("Enter")
    expect(page.locator("#name")).to_have_text("Zoë")


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_record_of_any_length_prints_on_one_page(page, visit, store, scorer):
    word_list = "\n".join(LONG_PASSAGE.split() * 3)
    for key, (text, copies) in enumerate(
        [(LONG_PASSAGE, 2), (LONG_PASSAGE, 28), (word_list, 1)], 1
    ):
        store.describe([key], passage="\n\n".join([text] * copies), timed=None)
        silent = store.reading(key)
        store.keep_assessment(silent, scorer.score(wav([0.0] * 8000), silent.details.passage))
        visit(f"reading?id={key}")
        page.locator("#words button").first.press("End")
        page.keyboard.press("l")
        expect(page.locator("#saved")).to_have_text("Saved.")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_folder_is_dragged_in_from_the_disk(page, visit, take, tmp_path):
    names = [f"Ann/{number}.wav" for number in range(101)] + ["Ben/2027-01-12.wav", ".old/Cy.wav"]
    for path in (tmp_path / "Week 1" / name for name in names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(take)
    visit("add")
    expect(page.locator("#earlier")).to_be_visible()
    drag = {"items": [], "files": [str(tmp_path / "Week 1")], "dragOperationsMask": 1}
    mouse = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 100, "y": 300, "data": drag})
    expect(page.get_by_role("button", name="Score 102 readings")).to_be_visible()
    expect(page.get_by_label("Pupil of Week 1/Ben/")).to_have_value("Ben")


def test_in_a_terminal_the_command_opens_the_class_in_a_browser(page, term, tmp_path):
    os.mkfifo(opened := tmp_path / "opened")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >"{opened}"\n')
    browser.chmod(0o700)
    command, terminal = [*SSE, "serve", "--port", "0", "--class", term], os.openpty()
    desktop = os.environ | {"DISPLAY": ":0", "BROWSER": str(browser)}
    with subprocess.Popen(command, stderr=terminal[1], env=desktop) as server:
        try:
            address = opened.read_text().strip()
            assert "token" not in address
            page.goto(address, wait_until="commit")
            expect(page.locator("#pupils")).to_contain_text("Zoë")
        finally:
            server.kill()
            for end in terminal:
                os.close(end)
