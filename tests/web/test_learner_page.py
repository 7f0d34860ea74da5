"""The learner's page in real browsers, at a phone's width."""

import itertools
import threading

import pytest
from playwright.sync_api import expect

from tests.assess.results import HEADLINE, SEVEN_OF_NINE, with_leans
from tests.speech import PASSAGE, save, say
from tests.web.helpers import TEXT, expect_to_play, serving

TOKEN = "a-token-of-some-length"
DROP = """([name, bytes, place = "body"]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
    document.querySelector(place).dispatchEvent(drop);
}"""


def choose(page, path):
    page.locator("#file").set_input_files(path)


@pytest.fixture
def home(page, client):
    page.goto(str(client.base_url))
    page.locator("#text").fill(TEXT)
    return page


@pytest.fixture
def answering(scorer, monkeypatch):
    """The server hangs until this is set."""
    event, score = threading.Event(), scorer.score
    monkeypatch.setattr(scorer, "score", lambda *a, **o: event.wait() and score(*a, **o))
    yield event
    event.set()


def test_a_learner_records_from_the_keyboard(page, client):
    page.goto(str(client.base_url))
    page.keyboard.press("Tab")
    page.keyboard.type(TEXT)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_have_text("Recording…")
    page.wait_for_timeout(4500)
    page.keyboard.press("Enter")
    is_heard = page.context.browser.browser_type.name == "chromium"
    expect(page.locator("#feedback")).to_contain_text("100% complete" if is_heard else "No speech")
    expect(page.locator("#feedback")).to_be_focused()


def test_a_wrong_token_is_told_and_can_be_cancelled(page, scorer, take):
    with serving(scorer, token=TOKEN) as client:
        page.goto(str(client.base_url))
        page.locator("#text").fill(TEXT)
        page.evaluate(DROP, ["take.wav", list(take.read_bytes())])
        page.locator("#token").fill("a-guess")
        page.keyboard.press("Enter")
        expect(page.locator("#token-fault")).to_contain_text("That token is wrong")
        box = page.locator("dialog").bounding_box()
        assert box["y"] + box["height"] / 2 == pytest.approx(350, abs=20)
        page.locator("dialog").get_by_role("button", name="Cancel").click()
        expect(page.locator("#fault")).to_contain_text("needs its token")
        page.get_by_role("button", name="Score it again").click()
        expect(page.locator("dialog")).to_be_visible()
        expect(page.locator("#token-fault")).to_be_empty()
        page.locator("#token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator(".waveform")).to_be_visible()


def test_old_scores_never_pass_for_a_new_sentences(home, take):
    choose(home, take)
    expect(home.locator("#subject")).to_contain_text("take.wav")
    home.locator("#text").fill("Close the door.")
    expect(home.locator("#advice")).to_contain_text("before you changed the sentence")
    home.get_by_role("button", name="Score it again").click()
    expect(home.locator("#advice")).to_contain_text("Check that the sentence above")
    home.evaluate(
        "() => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error('no')); }"
    )
    home.get_by_role("button", name="Record").click()
    expect(home.locator("#fault")).to_contain_text("microphone cannot be used")
    expect(home.locator("#feedback")).to_be_empty()


def test_the_newer_file_wins_and_a_hang_can_be_cancelled(home, take, answering, tmp_path):
    choose(home, take)
    expect(home.locator("#progress")).to_have_text("Scoring take.wav…")
    choose(home, second := save(tmp_path / "second.wav", say("the old farmer walked")))
    expect(home.locator("#progress")).to_have_text("Scoring second.wav…")
    home.wait_for_function("() => lastTake.name === 'second.wav'")
    home.get_by_role("button", name="Cancel").click()
    second.unlink()
    answering.set()
    home.get_by_role("button", name="Score it again").click()
    expect(home.locator("#subject")).to_contain_text("second.wav")
    expect(home.locator("#feedback")).to_contain_text("50% complete")


def test_a_file_that_is_no_audio_or_has_moved_gets_a_plain_cause(home, take, tmp_path):
    home.evaluate(DROP, ["notes.txt", list(b"not audio")])
    expect(home.locator("#fault")).to_contain_text("Choose a recording that plays")
    (moved := tmp_path / "moved.wav").write_bytes(take.read_bytes())
    home.evaluate("() => { byId('file').onchange = null; }")
    choose(home, moved)
    moved.unlink()
    home.evaluate("() => score(byId('file').files[0])")
    expect(home.locator("#fault")).to_contain_text("may have been moved")


def test_a_long_passage_and_a_long_word_are_all_in_view(home, tmp_path):
    text = f"He is responsible. {PASSAGE}"
    home.locator("#text").fill(text)
    assert home.locator("#text").evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    choose(home, save(tmp_path / "passage.wav", say(text)))
    word = home.get_by_role("button", name="responsible")
    word.click()
    expect(home.locator(".detail")).to_contain_text("/ɹiˈspɑnsəbəl/")
    own, detail = word.bounding_box(), home.locator(".detail").bounding_box()
    assert 0 <= detail["y"] - own["y"] - own["height"] < 20
    boxes = "all => all.map(part => part.getBoundingClientRect().toJSON())"
    assert max(box["right"] for box in home.locator(".sounds li").evaluate_all(boxes)) < 375
    labels = home.locator(".waveform .span + text").evaluate_all(boxes)
    assert len(labels) == home.locator(".words .word:not(.omitted)").count() >= 70
    for first, second in itertools.combinations(labels, 2):
        assert first["right"] <= second["left"] or abs(first["top"] - second["top"]) >= 12


def test_a_marked_word_is_tried_again_and_then_drilled(home, tmp_path):
    vest, west = (save(tmp_path / f"{word}.wav", say(word)) for word in ("vest", "west"))
    home.locator("#text").fill("Open the window and look west.")
    choose(home, save(tmp_path / "a.wav", say("open the window and look vest")))
    home.get_by_role("button", name="Try this word again").press("Enter")
    expect(home.get_by_role("button", name="Say it again")).to_be_focused()
    tries = home.locator("#tries-list li")
    for count, take in enumerate((vest, west), 2):
        home.evaluate(DROP, [take.name, list(take.read_bytes()), "#tries h2"])
        expect(tries).to_have_count(count)
    expect(tries).to_contain_text(["/vɛst/", "“vest”", "/wɛst/"])
    expect(tries.locator(".word")).to_have_class(["word mispronounced"] * 2 + ["word none"])
    assert len({own.bounding_box()["y"] for own in tries.all()}) == 1
    home.get_by_role("button", name="Drill west / vest").click()
    right = "Right: it was nearer to “west” than to “vest”."
    for take, verdict in ((vest, "Not yet: it sounded like “vest”"), (west, right)):
        home.locator("#drill-file").set_input_files(take)
        expect(home.locator("#drill-verdict")).to_contain_text(verdict)
    expect(home.locator("#drill-word")).to_have_text("vest")
    home.locator("#drill-file").set_input_files(save(tmp_path / "quiet.wav", [0.0] * 16000))
    expect(home.locator("#drill-fault")).to_contain_text("No speech")
    expect(home.locator("#drill-tally")).to_have_text("1 of 2 right")
    expect(home.locator("#drill-verdict")).to_be_empty()
    with home.context.expect_page() as opened:
        home.get_by_role("link", name="API").click()
    opened.value.close()
    expect(home.locator("#subject")).to_contain_text("a.wav")


def test_the_drill_calls_no_word_outside_its_pair_right(home, tmp_path):
    home.get_by_label("Pair").select_option("light / right")
    for said, verdict in (("night", "Not yet"), ("right", "Not yet"), ("light", "Right")):
        take = save(tmp_path / f"{said}.wav", say(said))
        home.evaluate(DROP, [take.name, list(take.read_bytes()), "#drill-word"])
        expect(home.locator("#drill-verdict")).to_contain_text(verdict)
    expect(home.locator("#drill-tally")).to_have_text("1 of 3 right")
    expect(home.locator("#feedback")).to_be_empty()


def test_a_slow_drill_counts_a_word_once_and_can_be_cancelled(home, answering, tmp_path):
    take = save(tmp_path / "ship.wav", say("ship"))
    home.locator("#drill-file").set_input_files(take)
    home.get_by_role("button", name="Cancel").click()
    expect(home.locator("#drill-progress")).to_be_empty()
    for _ in range(2):
        home.locator("#drill-file").set_input_files(take)
    answering.set()
    expect(home.locator("#drill-progress")).to_be_empty()
    expect(home.locator("#drill-list li")).to_have_count(1)


def test_a_double_click_begins_or_ends_one_take_and_a_notice_ends_with_its_cause(home):
    home.locator("#record").dblclick(delay=40)
    home.locator("#drill-say").click()
    expect(home.locator("#drill-fault")).to_have_text("Stop the other recording first.")
    home.wait_for_timeout(1000)
    expect(home.locator("#progress")).to_have_text("Recording…")
    home.locator("#record").dblclick(delay=40)
    expect(home.locator("#subject")).to_contain_text("your recording")
    expect(home.locator("#drill-fault")).to_be_empty()


def test_a_word_that_was_broken_over_two_lines_is_shown_and_tried_as_one(home, tmp_path):
    home.locator("#text").fill("Answer the tele-\nphone, then come back.")
    choose(home, save(tmp_path / "a.wav", say("answer the felephone. Then come back")))
    expect(home.locator(".word.mispronounced > span")).to_have_text("tele-phone,")
    home.get_by_role("button", name="Try this word again").click()
    expect(home.locator("#tries-word")).to_have_text("telephone")
    home.locator("#tries-file").set_input_files(save(tmp_path / "b.wav", say("telephone")))
    expect(home.locator("#tries-list .word")).to_have_class(["word mispronounced", "word none"])


def test_habits_pool_over_takes_with_words_to_play_and_a_drill(
    home, scorer, ship_takes, ship_reading, monkeypatch
):
    def read(take, evidence):
        monkeypatch.setattr(scorer, "score", lambda *_, **__: with_leans(ship_reading, evidence))
        choose(home, take)
        expect(home.locator("#subject")).to_contain_text(take.name)

    own, pooled = home.locator("#feedback .habits"), home.locator("#habits")
    read(ship_takes[0], SEVEN_OF_NINE)
    expect(own).to_contain_text(f"{HEADLINE} /ɪ/ as /i/")
    expect(own.locator(".play")).to_have_count(7)
    expect(pooled).to_be_empty()
    read(ship_takes[1], [None] * 4 + [3, 3])
    expect(own).to_have_count(0)
    expect(pooled).to_contain_text("in 9 of 11 words")
    assert expect_to_play(pooled, ship_reading.words[2]) == home.evaluate("keptTakes[1].audio")
    # The same take again replaces its earlier evidence.
    read(ship_takes[0], [3] * 7)
    expect(pooled).to_contain_text("last 2 readingsship sounds like sheep, in 9 of 9 words")
    pooled.get_by_role("button", name="Drill sit / seat").click()
    expect(home.locator("#drill-word")).to_have_text("sit")
    expect(home.locator("#drill-say")).to_be_focused()
