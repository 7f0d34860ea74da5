"""How long a teacher waits: for 30 timed minutes in an empty class, and for each page of a term.

usage: python -m tests.benchmarks.teacher TABLE     (of the Speech Accent Archive's paragraph)

A minute is one speaker's reading, said over until the time is up, in a phone's M4A. Every second
one starts with another voice's instruction.
"""

import itertools
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from sse_py import Scorer
from sse_py.audio.decode import load_audio
from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.store import ClassStore
from sse_py.evaluation.markdown import table
from sse_py.tables.table import read_table
from tests.speech import RATE, encode, say
from tests.web.helpers import sse_serve

READINGS, PUPILS, TERM, COPIES, SECONDS = 30, 40, 2000, 4, 63
PAGES = {
    "": "#pupils tbody tr",
    "readings": "#recordings tbody tr",
    "pupil?id=1": ".chart",
    "reading?id=1": "#figures li",
    "review": "#count:not(:empty)",
    "add": "#earlier",
}
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def record_minutes(rows, folder):
    folder.mkdir()
    for number, row in enumerate(rows[:: len(rows) // READINGS][:READINGS], 1):
        samples = np.tile(load_audio(row.audio), COPIES)[: SECONDS * RATE]
        if number % 2:
            samples = np.r_[say("Start here, and read aloud", voice="ljspeech"), samples]
        encode(folder / f"Pupil {number} 2025-01-05.m4a", samples, "aac")
    return "\n\n".join([rows[0].get("text")] * COPIES)


@contextmanager
def opened(browser, folder):
    with sse_serve("--class", folder) as (process, _):
        page = browser.new_page()
        page.goto(re.search(r"http\S+", process.stderr.readline())[0])
        yield page


def first_day(browser, folder, recordings, passage):
    started = time.monotonic()
    with opened(browser, folder) as page:
        page.get_by_role("link", name="Add the first readings").click()
        yield "the first page", time.monotonic() - started
        page.locator("#passage").fill(passage)
        page.get_by_label("Timed").check()
        page.locator("#folder").set_input_files(recordings)
        page.get_by_role("button", name=f"Score {READINGS} readings").click()
        expect(page.locator("#entries .status:not(.waiting)").first).to_be_visible()
        yield "the first reading scored", time.monotonic() - started
        expect(page.locator("#outcome")).to_have_text(f"{READINGS} readings added.")
        print(Counter(page.locator("#entries .status").all_text_contents()), file=sys.stderr)
        page.locator("#entries a").first.click()
        page.wait_for_selector("#figures li")
        pages = len(re.findall(rb"/Type /Page\b", page.pdf()))
        yield f"all scored, and a record of {pages} page printed", time.monotonic() - started


def fill_term(path):
    """With copies of those readings, whose files differ in a few bytes at their end."""
    with closing(ClassFolder(path)) as folder:
        store = ClassStore(folder, Scorer.load().rubric)
        scored = [store.reading(row["key"]) for row in store.rows()]
        for number, own in zip(range(READINGS, TERM), itertools.cycle(scored), strict=False):
            day = date(2025, 1, 6) + timedelta(2 * (number // PUPILS))
            details = replace(own.details, pupil=f"Pupil {number % PUPILS + 1}", date=day)
            data = folder.audio(own.audio).read_bytes() + b"%8d" % number
            key, _ = store.add(data, f"{details.pupil} {day}.m4a", details)
            store.keep_assessment(store.reading(key), own.assessment)


def term(browser, folder):
    with opened(browser, folder) as page:
        page.wait_for_selector(PAGES[""])
        home = page.url
        for path, shown in PAGES.items():
            started = time.monotonic()
            page.goto(home + path)
            page.wait_for_selector(shown)
            page.evaluate(PAINTED)
            yield f"/class/{path}", time.monotonic() - started
        page.goto(f"{home}reading?id=1")
        page.wait_for_selector(".waveform")
        started = time.monotonic()
        page.locator("#words button").first.press("t")
        page.wait_for_function("() => byId('saved').textContent === 'Saved.'")
        yield "a mark saved, with its figures", time.monotonic() - started


if __name__ == "__main__":
    expect.set_options(timeout=600_000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        recordings, folder = Path(scratch, "week 1"), Path(scratch, "class")
        passage = record_minutes(read_table(Path(sys.argv[1])).rows, recordings)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(
            table(
                ["From the command to", "seconds"], first_day(browser, folder, recordings, passage)
            )
        )
        fill_term(folder)
        print("\n" + table([f"With {TERM} readings", "seconds"], term(browser, folder)))
