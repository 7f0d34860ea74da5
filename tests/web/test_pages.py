"""The report and the API's docs, in real browsers."""

import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from playwright.sync_api import expect

from sse_py.report.class_results import ClassResults
from sse_py.report.site import write_site
from tests.assess.results import HEADLINE, SEVEN_OF_NINE, with_leans
from tests.speech import RATE, save, say
from tests.web.helpers import HOSTILE, SSE, TEXT, expect_to_play, serving


@pytest.fixture
def site(results, tmp_path):
    subprocess.run([*SSE, "report", results, "--out", tmp_path / "a site"], check=True)
    return tmp_path / "a site"


def test_the_class_view_sorts_and_filters(page, site, results):
    page.goto((site / "index.html").as_uri())
    listing = page.locator("#recordings")
    names = listing.locator("tbody th a")
    scored = [a for a in ClassResults.read(results).assessments if a.scores]
    rising = [a.id for a in sorted(scored, key=lambda a: a.scores["total"].value)]
    for order in (rising, rising[::-1]):
        listing.get_by_role("button", name="Total").press("Enter")
        expect(names).to_have_text([*order, "silent", "lost"])
    page.get_by_label("Status").select_option("review")
    expect(names).to_have_count(2)
    listing.get_by_label("Find").fill("TELEPHONE")
    expect(names).to_have_text(["slip"])
    expect(page.locator("#sounds")).to_contain_text("telephone")


def test_a_search_finds_pupils_and_the_way_back_and_on_follows_it(page, results, tmp_path):
    good, slip, short, *_ = ClassResults.read(results).assessments
    named = [
        (good, "Élise", "12"),
        (slip, "Søren", "05"),
        (short, "élise", "05"),
        (good, "Li", "05"),
    ]
    results.write_text(
        "\n".join(
            own.model_copy(
                update={"id": f"r{n}", "speaker": name, "date": f"2027-01-{day}"}
            ).to_json()
            for n, (own, name, day) in enumerate(named, 1)
        )
    )
    write_site(ClassResults.read(results), tmp_path / "site")
    page.goto((tmp_path / "site" / "index.html").as_uri())
    listing = page.locator("#recordings")
    names = listing.locator("tbody th a")
    for text, found in (("Listen", []), ("soren", ["r2"]), ("ELISE", ["r1", "r3"])):
        listing.get_by_label("Find").fill(text)
        expect(names).to_have_text(found)
    listing.get_by_role("button", name="Date").click()
    names.first.click()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("r1")
    expect(page.get_by_role("link", name="Next")).to_have_count(0)
    page.get_by_role("link", name="All recordings").click()
    expect(names).to_have_text(["r3", "r1"])
    names.last.click()
    expect(page.get_by_role("link", name="Previous")).to_be_visible()
    page.go_back(wait_until="commit")
    expect(names).to_have_text(["r3", "r1"])
    expect(listing.get_by_label("Find")).to_have_value("ELISE")
    expect(page.locator("#pupils tbody .count")).to_have_text(["2", "1", "1"])
    page.locator("#pupils a", has_text="lise").click()
    expect(page.locator("#rate-chart text:not(.step)")).to_have_text(["5 Jan 2027", "12 Jan 2027"])
    expect(page.locator("#score-chart .point line")).to_have_count(2)


def test_an_allowed_apps_page_calls_the_api_with_a_token(page, scorer, take, tmp_path):
    call = """async ([url, text, bytes]) => {
        const body = new FormData();
        body.append("text", text);
        body.append("audio", new File([new Uint8Array(bytes)], "take.wav"));
        const headers = { Authorization: "Bearer a-token-of-some-length" };
        return (await (await fetch(url, { method: "POST", body, headers })).json()).status;
    }"""
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as app:
        threading.Thread(target=app.serve_forever, daemon=True).start()
        origin = f"http://localhost:{app.server_port}"
        page.goto(origin)
        app.shutdown()
    with serving(scorer, token="a-token-of-some-length", origins=[origin]) as client:
        url = f"{client.base_url}/v1/score"
        assert page.evaluate(call, [url, TEXT, list(take.read_bytes())]) == "scored"


def test_a_word_plays_alone_and_shows_its_sounds(page, site, results):
    page.goto((site / "recordings" / "2.html").as_uri())
    word = ClassResults.read(results).assessments[1].words[2]
    page.get_by_role("button", name="telephone,").click()
    page.wait_for_function("(a => a.played.length && a.paused)(document.querySelector('audio'))")
    played = page.evaluate("(p => [p.start(0), p.end(0)])(document.querySelector('audio').played)")
    assert played == pytest.approx([word.start, word.end], abs=0.4)
    expect(page.locator(".sounds .missed").first).to_contain_text("tf")
    expect(page.locator(".waveform .pause")).to_have_count(1)
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".word.omitted").last).to_contain_text("not said")
    for heading in ("silent", HOSTILE, "lost"):
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
        assert not page.evaluate("window.hacked")
    expect(page.locator("#feedback")).to_contain_text("not found")


def test_a_reports_pupil_has_habits_over_readings_with_words_to_play(page, ship_reading, tmp_path):
    lost, own = (with_leans(ship_reading, leans) for leans in ([3, 3], SEVEN_OF_NINE))
    lost.audio_digest, lost.words[0].text = "gone", "a<img/src='x'/onerror=hacked=1>b"
    lost.speaker = own.speaker = "Ann"
    (results := tmp_path / "r.jsonl").write_text(f"{lost.to_json()}\n{own.to_json()}")
    write_site(ClassResults.read(results), tmp_path / "site")
    page.goto((tmp_path / "site/pupils/1.html").as_uri())
    habits = page.locator(".habits")
    expect(habits).to_contain_text("ship sounds like sheep, in 9 of 11 words")
    expect(habits).to_contain_text("a<img/src=")
    expect(habits).to_contain_text("Drill: ship / sheep")
    expect(habits.locator(".play")).to_have_count(7)
    assert expect_to_play(habits, own.words[2]).endswith("recordings/2.sse.flac")
    page.goto((tmp_path / "site/recordings/2.html").as_uri())
    expect(habits).to_contain_text(HEADLINE)
    expect(habits.locator(".play")).to_have_count(7)


def test_a_page_marks_the_wrong_letters_and_names_the_word_and_the_stress_heard(
    page, scorer, tmp_path
):
    take, text = (
        save(tmp_path / "a.wav", say("open the window and look vest")),
        "Open the window and look west",
    )
    phones = "OW1 P AH0 N | DH AH0 | W IH0 N D OW1 | AH0 N D | L UH1 K | W EH1 S T"
    result = scorer.score(take, text, phones=phones, choices=[text, f"Shut the door {HOSTILE}"])
    (tmp_path / "r.jsonl").write_text(result.to_json())
    write_site(ClassResults.read(tmp_path / "r.jsonl"), tmp_path / "site")
    page.goto((tmp_path / "site" / "recordings" / "1.html").as_uri())
    expect(page.locator(".choices li")).to_have_text(
        [f"100% {text}", f"0% Shut the door {HOSTILE}"]
    )
    expect(page.locator(".remark")).to_have_text("You stressed /ˈwɪn.doʊ/, not /wɪn.ˈdoʊ/.")
    expect(page.locator(".stressed")).to_have_text("ˈdoʊ")
    expect(page.locator(".word.mispronounced mark")).to_have_text("w")
    page.get_by_role("button", name="you said “vest”").click()
    expect(page.locator(".remark")).to_have_text("You said “vest”.")


def test_a_timed_reading_shows_its_figures_and_the_words_told_and_not_reached(
    page, scorer, tmp_path
):
    parts = [say("He carried a"), np.zeros(2 * RATE), say("basket", voice="ljspeech")]
    take = save(tmp_path / "a.wav", np.concatenate([*parts, say("of bread for the ducks")]))
    unread = "One day he came back home"
    result = scorer.score(take, f"He carried a basket of bread for the ducks. {unread}", timed=60)
    (tmp_path / "r.jsonl").write_text(result.to_json())
    write_site(ClassResults.read(tmp_path / "r.jsonl"), tmp_path / "site")
    page.goto((tmp_path / "site" / "recordings" / "1.html").as_uri())
    expect(page.locator(".word.not_reached span")).to_have_text(unread.split())
    expect(page.get_by_text(f"{result.reading.words_correct} of 9 words correct")).to_be_visible()
    expect(page.get_by_text("a minute over the time given, or")).to_be_visible()
    page.get_by_role("button", name="basket, told").click()
    expect(page.locator(".detail")).to_contain_text("Another voice gave this word.")


def test_a_persons_scores_stand_in_the_report(page, desk, results, tmp_path):
    keys = {assessment.id: key for key, assessment in desk.recordings.items()}
    desk.record(keys["slip"], {"total": 2.5})
    desk.record(keys["short"], {"fluency": 1})
    write_site(desk.reviewed_results(), tmp_path / "site")
    page.goto((tmp_path / "site" / "index.html").as_uri())
    expect(page.locator(".tiles")).to_contain_text("1 for a person to hear")
    expect(page.locator("tr[data-status=reviewed]")).to_contain_text("2.5 by a person")
    expect(page.locator("tr[data-status=review]")).to_contain_text("1 by a person")
    page.get_by_role("link", name="slip").click()
    expect(page.locator(".tiles li").last).to_contain_text("2.5 / 10by a person; the model gave")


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


def test_the_api_docs_need_no_network_and_work_at_the_first_try(page, client, take):
    page.set_viewport_size({"width": 1000, "height": 700})
    page.goto(f"{client.base_url}/docs")
    page.locator(".opblock-summary-path", has_text="/v1/score").click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("input[type=file]").set_input_files(take)
    page.locator("tr[data-property-name=text] input[type=text]").fill(TEXT)
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "scored"')
