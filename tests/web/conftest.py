import shutil
from contextlib import closing
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from sse_py import Scorer
from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.reading import Details
from sse_py.classroom.store import ClassStore
from sse_py.review.desk import Desk
from tests.assess.results import SHIP_TEXT
from tests.speech import save, say
from tests.web.helpers import HOSTILE, PASSAGE, TEXT, serving, wav


@pytest.fixture(scope="session")
def take(tmp_path_factory):
    return save(tmp_path_factory.mktemp("take") / "take.wav", say(TEXT))


@pytest.fixture(scope="session")
def ship_takes(tmp_path_factory):
    """Two files with their words at the same times."""
    folder, samples = tmp_path_factory.mktemp("ship"), say(SHIP_TEXT)
    return [save(folder / f"{n}.wav", np.pad(samples, (0, 8000 * n))) for n in range(2)]


@pytest.fixture(scope="session")
def ship_reading(scorer, ship_takes):
    return scorer.score(ship_takes[0], SHIP_TEXT)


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
    assessments.append(scorer.score("/home/teacher/lost.wav", TEXT, id="/home/teacher/lost"))
    (folder / "results.jsonl").write_text("".join(a.to_json() + "\n" for a in assessments))
    return folder


@pytest.fixture
def results(_class_folder, tmp_path):
    """A results file in a folder that has moved since it was scored."""
    return shutil.copytree(_class_folder, tmp_path / "class") / "results.jsonl"


@pytest.fixture
def desk(results):
    desk = Desk(results)
    desk.store.create()
    return desk


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, take, downloads):
    """Chromium's microphone plays `take`. Firefox's can only hum."""
    program = shutil.which(request.param) or shutil.which(f"{request.param}-esr")
    if not program:
        pytest.skip(f"needs {request.param} on PATH")
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={take}%noloop",
        "--disable-quic",
    ]
    preferences = {
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
        # The driver loses a page that comes back from this cache.
        "browser.sessionhistory.max_total_viewers": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
    }
    options = {
        "chromium": {"args": flags},
        "firefox": {"channel": "moz-firefox", "firefox_user_prefs": preferences},
    }
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright[request.param].launch(
            executable_path=program, downloads_path=downloads, **options[request.param]
        )


@pytest.fixture
def page(browser):
    """At a phone's width. A script error, an injection or a call to another host fails the test."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}), []
    local = ("file:", "blob:", "data:", "http://127.0.0.1:", "http://localhost:")
    page.on("pageerror", lambda error: "Same Origin" in str(error) or faults.append(error))
    page.on("request", lambda call: call.url.startswith(local) or faults.append(call.url))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    assert not page.evaluate("window.hacked")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def _term(tmp_path_factory, scorer):
    """Zoë reads twice, Ben reads something else, and the third pupil's name is markup."""
    folder = ClassFolder(tmp_path_factory.mktemp("term"))
    store = ClassStore(folder, scorer.rubric)
    readings = [
        ("Zoë", 5, "answer the felephone. Then come back"),
        ("Zoë", 12, "answer the telephone. Then come back and sit"),
        ("Ben", 5, "my sister plays tennis"),
        (f"={HOSTILE}", 5, "answer the telephone"),
    ]
    for pupil, day, said in readings:
        data, details = wav(say(said)), Details(pupil, date(2027, 1, day), PASSAGE, 30)
        key, _ = store.add(data, f"take {day}.wav", details)
        store.keep_assessment(store.reading(key), scorer.score(data, PASSAGE, timed=30))
    folder.close()
    return folder.path


@pytest.fixture
def term(_term, tmp_path):
    """A class's folder, which has moved since it was scored."""
    return shutil.copytree(_term, tmp_path / "Year 4")


@pytest.fixture
def store(term, scorer):
    with closing(ClassFolder(term)) as folder:
        yield ClassStore(folder, scorer.rubric)
