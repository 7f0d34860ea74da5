import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from sse_py import Scorer
from tests.speech import save, say
from tests.web.helpers import HOSTILE, TEXT, serving


@pytest.fixture(scope="session")
def take(tmp_path_factory):
    return save(tmp_path_factory.mktemp("take") / "take.wav", say(TEXT))


@pytest.fixture(scope="session")
def client(scorer):
    with serving(scorer) as client:
        yield client


@pytest.fixture(scope="session")
def _class_folder(tmp_path_factory, scorer):
    folder = tmp_path_factory.mktemp("class")
    flagging = Scorer(scorer.model, review_rate=1)
    readings = {
        "good": (scorer, say(TEXT), TEXT),
        "slip": (
            flagging,
            say("answer the felephone. Then come back"),
            "Answer the telephone, then come back.",
        ),
        "short": (flagging, say("the old farmer walked"), TEXT),
        "silent": (scorer, np.zeros(16000), TEXT),
        "hostile": (scorer, say("hello there"), f"=Hello there {HOSTILE}"),
    }
    assessments = [
        own.score(save(folder / f"{name}.wav", samples), text).model_copy(
            update={"audio": f"{name}.wav", "audio_path": f"/moved/{name}.wav", "speaker": name[0]}
        )
        for name, (own, samples, text) in readings.items()
    ]
    assessments[-1].id, assessments[-1].status = HOSTILE, "scored"
    assessments.append(scorer.score("lost.wav", TEXT))
    (folder / "results.jsonl").write_text("".join(a.to_json() + "\n" for a in assessments))
    return folder


@pytest.fixture
def results(_class_folder, tmp_path):
    """A results file in a folder that has moved since it was scored."""
    return shutil.copytree(_class_folder, tmp_path / "class") / "results.jsonl"


@pytest.fixture(scope="module")
def browser(take):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={take}%noloop",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """At a phone's width. A script error, an injection or a call to another host fails the test."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}), []
    local = ("file:", "blob:", "data:", "http://127.0.0.1:", "http://localhost:")
    page.on("pageerror", faults.append)
    page.on("request", lambda call: call.url.startswith(local) or faults.append(call.url))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    assert not page.evaluate("window.hacked")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.close()
    assert faults == []
