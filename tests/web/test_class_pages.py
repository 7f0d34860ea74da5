"""The teacher's pages in real browsers, at a phone's width."""

import os
import re
import subprocess
from contextlib import closing
from datetime import date

import pytest
from playwright.sync_api import expect

from sse_py.classroom.export import export
from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.reading import Details
from sse_py.classroom.store import ClassStore
from tests.speech import PASSAGE as LONG_PASSAGE
from tests.speech import save, say
from tests.web.helpers import HOSTILE, PASSAGE, SSE, TEXT, serving, wait_for_download, wav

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


def is_narrow(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 375


def test_from_an_empty_folder_to_a_record(page, scorer, tmp_path):
    takes = {"Rec 1.wav": "answer the felephone", "ben_2027-01-12.wav": "answer the telephone"}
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
                "Week 1\nFile;Name;Date\nrec 1;Zoë;05/01/2027"
            )
            page.locator("#sheet").set_input_files(sheet)
            expect(page.get_by_label("Pupil of Rec 1")).to_have_value("Zoë")
            page.get_by_label("Play Rec 1.wav").click()
            page.wait_for_function("() => player.played.length")
            page.get_by_label("Leave out copy.wav").click()
            add = page.get_by_role("button", name="Score 3 readings")
            add.click()
            expect(page.locator("#batch-fault")).to_contain_text("the day or the month")
            page.get_by_role("button", name="The day").click()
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
            page.get_by_role("link", name="Zoë, 5 Jan 2027").first.click()
            expect(word(page, "telephone").locator("small")).to_have_text(re.compile("^/f"))
            expect_figures(page, "2 a minute, 67% correct")
        assert [(row["pupil"], row["date"]) for row in store.rows()] == [
            ("Ben Lee", "2027-01-12"),
            ("Zoë", "2027-01-05"),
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
    expect_figures(page, "18 a minute, 82% correct")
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
    expect(pupils.nth(2).locator(".rate")).to_have_text("16")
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
    rates = [re.compile(rf"2027: {rate} \(\d+ to \d+\)") for rate in (10, 16)]
    expect(page.locator("#rate-chart .point title")).to_have_text(rates)
    expect(page.locator("#sounds")).to_contain_text("telephone")
    assert is_narrow(page)
    page.get_by_role("button", name="Date").click()
    page.get_by_role("link", name="take 5.wav").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#about")).to_contain_text("12 Jan 2027")
    expect(page.get_by_role("link", name="Previous")).to_be_visible()
    expect(page.get_by_role("link", name="Next")).to_have_count(0)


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
    for key, copies in ((1, 2), (2, 28)):
        store.describe(
            key, Details("Zoë", date(2027, 1, 5), "\n\n".join([LONG_PASSAGE] * copies), None)
        )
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
