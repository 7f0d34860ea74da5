"""The server is killed in the middle of each kind of save, under a real browser."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.speech import save, say
from tests.web.helpers import PASSAGE, wait_until

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
NO_ANSWER = "The server did not answer"


class Server:
    def __init__(self, process, folder, fuse):
        self._process, self.folder, self._fuse = process, folder, fuse

    def start(self):
        print(file=self._process.stdin, flush=True)
        self._read("the class is at")

    def will_die(self, moment, sql):
        self._fuse.write_text(f"{moment} {sql}")

    def restart(self):
        """Once it has been killed. The folder must then be whole, with no stray audio."""
        assert self._read("ended by").split()[-1] == str(int(signal.SIGKILL))
        self.start()
        assert self.ask("PRAGMA integrity_check") == ["ok"]
        audio = sorted(path.name for path in self.folder.glob("audio/*"))
        assert audio == self.ask("SELECT audio FROM readings ORDER BY audio")

    def ask(self, query):
        with closing(sqlite3.connect(self.folder / "class.sqlite")) as database:
            return [value for (value,) in database.execute(query)]

    def _read(self, text):
        return next(line for line in self._process.stderr if text in line)


@pytest.fixture
def server(term, page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    fuse, pipe = tmp_path / "fuse", subprocess.PIPE
    command = [
        sys.executable,
        "-m",
        "tests.web.mortal_server",
        fuse,
        f"--port={port}",
        "--class",
        term,
    ]
    with subprocess.Popen(
        command, stdin=pipe, stderr=pipe, text=True, start_new_session=True
    ) as own:
        try:
            server = Server(own, term, fuse)
            server.start()
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto((term / "open-class.html").as_uri())
            expect(page.locator("#pupils")).to_contain_text("Zoë")
            yield server
        finally:
            os.killpg(own.pid, signal.SIGKILL)


def go(page, path):
    page.goto(re.sub("/class/.*", f"/class/{path}", page.url))


def test_while_readings_are_added_and_scored(page, server, tmp_path):
    (folder := tmp_path / "week 3").mkdir()
    for name, said in (("Chen", "answer the telephone"), ("Dan", "answer the telephone. Then")):
        save(folder / f"{name}.wav", say(said, slowness=1.2))
    go(page, "add")
    page.locator("#passage").fill(PASSAGE)
    page.locator("#folder").set_input_files(folder)
    for moment, sql, readings in (
        ("file", "INTO loose_audio", 4),
        ("before", "INSERT INTO readings", 4),
        ("after", "INSERT INTO readings", 5),
    ):
        server.will_die(moment, sql)
        page.get_by_role("button", name="Score 2 readings").click()
        expect(page.locator("#batch-fault")).to_contain_text(NO_ANSWER)
        server.restart()
        assert server.ask("SELECT count(*) FROM readings") == [readings]
    expect_all_scored(server, page)
    page.get_by_role("button", name="Score 2 readings").click()
    expect(page.locator("#outcome")).to_have_text("1 reading added. 1 here already.")
    page.get_by_role("link", name="Dan").click()
    server.will_die("before", "INTO assessments")
    page.get_by_role("button", name="Score it again").click()
    server.restart()
    expect_all_scored(server, page)
    page.reload()
    expect(page.locator("#figures")).to_contain_text("4 of 4 words")


def expect_all_scored(server, page):
    wait_until(
        lambda: server.ask("SELECT id FROM readings WHERE summary IS NULL") == [],
        lambda: page.wait_for_timeout(50),
    )


def test_while_marks_and_scores_are_saved(page, server):
    go(page, "reading?id=1")
    saved, marks = page.locator("#saved"), "SELECT item FROM marks"
    expect(page.locator("#running")).to_have_text("10 a minute, 83% correct")
    for moment, keys, figures in (
        ("before", ["t"], "8 a minute, 67% correct"),
        ("after", ["ArrowRight", "l"], "2 a minute, 50% correct"),
    ):
        server.will_die(moment, "INSERT INTO marks")
        page.locator("#words [aria-current]").focus()
        for key in keys:
            page.keyboard.press(key)
        expect(saved).to_contain_text("Not saved yet")
        server.restart()
        expect(saved).to_have_text("Saved.")
        expect(page.locator("#running")).to_have_text(figures)
    go(page, "review")
    server.will_die("before", "UPDATE readings SET summary")
    page.get_by_label("Total").press("4")
    expect(saved).to_contain_text("Not saved yet")
    server.restart()
    expect(saved).to_have_text("Saved.")
    assert server.ask(marks) == ["word:0", "last_word", "score:total"]


def test_while_names_are_changed_and_readings_deleted(page, server):
    def is_undone_then_done(sql, button, query, after):
        before = server.ask(query)
        for moment, expected in (("before", before), ("after", after)):
            server.will_die(moment, sql)
            page.get_by_role("button", name=button, exact=True).click()
            expect(page.get_by_role("alert").filter(has_text=NO_ANSWER).last).to_be_visible()
            server.restart()
            assert server.ask(query) == expected

    names = "SELECT name FROM pupils WHERE id != 3 ORDER BY id"
    readings = "SELECT id FROM readings ORDER BY id"
    go(page, "reading?id=3")
    page.get_by_label("Pupil", exact=True).fill("Bea")
    is_undone_then_done("UPDATE readings SET pupil", "Save", names, ["Zoë", "Bea"])
    is_undone_then_done("DELETE FROM readings", "Delete this reading", readings, [1, 2, 4])
    go(page, "pupil?id=1")
    page.get_by_label("Name", exact=True).fill("Zoë Müller")
    is_undone_then_done("UPDATE OR IGNORE pupils", "Rename", names, ["Zoë Müller"])
    is_undone_then_done("DELETE FROM readings", "Delete this pupil", readings, [4])
    page.get_by_role("button", name="Delete this pupil").click()
    expect(page.locator("#pupils tbody tr")).to_have_count(1)


def test_without_its_opener_a_class_gets_a_new_token(page, server):
    server.will_die("before", "DELETE FROM readings")
    go(page, "pupil?id=2")
    (server.folder / "open-class.html").unlink()
    page.get_by_role("button", name="Delete this pupil").click()
    server.restart()
    page.reload()
    expect(page.get_by_role("heading", name="This class is private")).to_be_visible()
