"""A class's folder and its calls, through a real server."""

import csv
import io
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from datetime import date

import av
import pytest

from sse_py.audio.decode import to_frame
from sse_py.classroom.backlog import MAX_TRIES
from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.reading import Details
from sse_py.classroom.store import ClassStore
from sse_py.core.errors import UserError
from sse_py.core.rubric import Rubric, Scale
from tests.speech import RATE, say
from tests.web.helpers import (
    HOSTILE,
    PASSAGE,
    SSE,
    cause,
    post,
    serving,
    store_marks,
    wait_until,
    wav,
)

TOKEN = "the-learners-own-token"
TELEPHONE = f"word:{PASSAGE.index('telephone')}"


@contextmanager
def teaching(scorer, store):
    with serving(scorer, store=store) as client:
        client.base_url = client.base_url.join("/v1/class/")
        client.headers["Authorization"] = f"Bearer {store.folder.token()}"
        yield client


@pytest.fixture
def teacher(scorer, store):
    with teaching(scorer, store) as client:
        yield client


def upload(client, data, name="a.wav", **fields):
    form = {"passage": PASSAGE, "pupil": "Chen", **fields}
    return client.post("uploads", files={"audio": (name, data)}, data=form)


def mark(client, key, changes, by="the teacher"):
    passage = client.get(f"readings/{key}").json()["passage_key"]
    return client.patch(
        f"readings/{key}/marks", params={"passage": passage, "by": by}, json=changes
    )


def mend(client, store, keys, **changes):
    response = client.patch("readings", json={"keys": keys, **changes})
    wait_until(lambda: not store.waiting())
    return response


def row(store, key):
    return store.rows(key=key)[0]


def test_only_the_teachers_token_reaches_any_call_of_the_class(scorer, store, take):
    calls = [("GET", path) for path in ("overview", "readings", "export", "review/recordings/1")]
    calls += [("DELETE", "pupils/1"), ("POST", "uploads"), ("PATCH", "readings/1/marks")]
    own = {"Authorization": f"Bearer {store.folder.token()}"}
    site = {"Origin": "https://app.example.org"}
    for token in (None, TOKEN):
        with serving(scorer, token=token, store=store, origins=[site["Origin"]]) as client:
            for method, path in calls:
                for headers in (
                    {},
                    {"Authorization": "Bearer"},
                    {"Authorization": f"Bearer {TOKEN}"},
                ):
                    refused = client.request(method, f"/v1/class/{path}", headers=headers)
                    assert cause(refused) == (401, "bad_token")
                refused = client.request(method, f"/v1/class/{path}", headers=own | site)
                assert cause(refused) == (403, "cross_site")
            assert client.get("/v1/class/readings", headers=own).status_code == 200
            pages = "".join(client.get(path).text for path in ("/", "/openapi.json", "/class/"))
            assert not [
                s for s in ("Zoë", "Year 4", store.folder.token(), "/v1/class") if s in pages
            ]
            if token:
                assert cause(post(client, take.read_bytes(), headers=own)) == (401, "bad_token")
    assert len(store.rows()) == 4


def test_the_same_file_twice_is_one_reading_and_keeps_her_corrections(teacher, store):
    data = wav(say("answer the telephone. Then come"))
    first = upload(teacher, data, pupil="").json()
    upload(teacher, data, date="2027-01-19")
    again = upload(teacher, data, "copy.wav", pupil="Dan", passage="Another passage").json()
    assert (first["is_new"], again["is_new"], again["is_same_task"]) == (True, False, False)
    assert (again["row"]["pupil"], again["row"]["date"]) == ("Chen", "2027-01-19")
    wait_until(lambda: not store.waiting())
    assert row(store, 5)["reading"]["words_correct"] == 5
    assert len(store.rows()) == len(list((store.folder.path / "audio").iterdir())) == 5


def test_lost_audio_costs_no_score_and_comes_back_with_its_file(teacher, store):
    path = store.folder.audio(store.reading(1).audio)
    data, before = path.read_bytes(), row(store, 1)
    path.unlink()
    assert "not found" in teacher.get("review/recordings/1").json()["audio_fault"]
    assert "audio is gone" in teacher.post("readings/1/scoring").text
    assert upload(teacher, data).json()["row"] == before
    assert teacher.get("review/recordings/1").json()["flac"]


def test_a_date_is_hers_or_else_the_recordings_or_else_the_files(teacher):
    stored = io.BytesIO()
    with av.open(stored, "w", format="mp4") as container:
        container.metadata["creation_time"] = "2024-11-20T12:00:00Z"
        stream = container.add_stream("aac", rate=RATE, layout="mono")
        container.mux([*stream.encode(to_frame(say("answer"), RATE)), *stream.encode(None)])
    found = [
        upload(teacher, data, file_date=day).json()["row"]["date"]
        for data, day in (
            (stored.getvalue(), "2024-12-01"),
            (wav(say("answer")), "2024-12-01"),
            (wav(say("answer the")), "2099-01-01"),
        )
    ]
    assert found == ["2024-11-20", "2024-12-01", str(date.today())]


def test_bad_input_is_refused_and_leaves_nothing(teacher, store, take):
    before, data = store.rows(), take.read_bytes()
    assert cause(upload(teacher, b"not audio")) == (422, "bad_audio")
    assert cause(upload(teacher, data, passage="!!!")) == (422, "bad_prompt")
    assert cause(upload(teacher, data, passage="word " * 2001)) == (413, "prompt_too_long")
    assert cause(upload(teacher, data, timed="1")) == (422, "bad_timed")
    assert "limit of 255" in upload(teacher, data, "a" * 3000 + ".wav").text
    assert "limit of 100" in upload(teacher, data, pupil="a" * 101).text
    for changes in (
        {"time": "spare"},
        {TELEPHONE: "correct", "word:1": "told"},
        {TELEPHONE: "late"},
        {"last_word": 999},
        {"score:total": 11},
        {"score:total": "high"},
    ):
        assert mark(teacher, 1, changes).status_code == 422
    for path in ("readings/99", "readings/abc", "readings/-1/marks", "pupils/1.5"):
        assert cause(teacher.get(path)) == (404, "not_found")
    sheet = {"sheet": ("marks.csv", b"no,header\n1,2")}
    planned = teacher.post("plan", data={"paths": '["Ben.wav"]'}, files=sheet).json()
    assert "not used. marks.csv has no header with a 'file' column" in planned["notes"][0]
    assert planned["labels"][0]["pupil"] == "Ben"
    assert store.rows() == before
    assert len(list((store.folder.path / "audio").iterdir())) == 4


def test_scoring_goes_on_at_a_start_past_files_that_fail_or_crash(scorer, store, monkeypatch):
    details = Details("Chen", date(2027, 1, 5), PASSAGE, None)
    takes = [wav(say(text)) for text in ("answer", "answer the", "answer the telephone. Then")]
    crashing, failing, good = (store.add(data, "a.wav", details)[0] for data in takes)
    store.count_try(crashing, MAX_TRIES)
    score = scorer.score
    monkeypatch.setattr(
        scorer, "score", lambda d, *a, **o: score(d, *a, **o) if d != takes[1] else 1 / 0
    )
    with teaching(scorer, store) as client:
        wait_until(lambda: client.get("progress").json()["done"] == 3)
        assert [row(store, key)["status"] for key in (crashing, failing)] == ["error"] * 2
        assert row(store, good)["reading"]["words_correct"] == 4
        client.post(f"readings/{crashing}/scoring")
        wait_until(lambda: not store.waiting())
        assert row(store, crashing)["status"] != "error"


def test_every_mark_is_kept_with_its_giver_and_belongs_to_its_passage(teacher, store):
    modelled = row(store, 1)
    mark(teacher, 1, {TELEPHONE: "told"}, by="Ms Lee")
    for _ in range(2):
        mark(teacher, 1, {TELEPHONE: "correct"}, by="Mr Day")
    with store.folder.transaction() as database:
        kept = database.execute("SELECT value, given_by FROM marks").fetchall()
    assert list(map(tuple, kept)) == [("told", "Ms Lee"), ("correct", "Mr Day")]
    marked = row(store, 1)
    assert marked["rate"]["value"] == modelled["rate"]["value"] + 2
    words = [w for sound in teacher.get("pupils/1").json()["sounds"] for w in sound["words"]]
    assert "telephone" not in words
    stale = {"passage": store.reading(1).passage_key}
    other = "The cat sat on the mat."
    assert cause(mend(teacher, store, [2, 1], passage=other)) == (409, "marks_at_stake")
    assert store.tasks() == [(PASSAGE, 30)]
    mend(teacher, store, [1], passage=other, may_leave_marks=True)
    assert row(store, 1)["changed_words"] == 0
    assert "another passage" in teacher.patch("readings/1/marks", params=stale, json={}).text
    mend(teacher, store, [1], passage=PASSAGE)
    assert row(store, 1) == marked


def test_her_marks_and_scores_follow_their_words_through_an_edit(teacher, store):
    def given(passage):
        last = passage.index("back")
        return {f"word:{passage.index('telephone')}": "told", "last_word": last, "score:total": 4}

    def stored():
        return {item: own.value for item, own in store.reading(1).marks.items()}

    mark(teacher, 1, given(PASSAGE), by="Ms Lee")
    before = store.reading(1).marks["score:total"]
    edited = "“Answer   THE telephone!”\nThen come back, and sit down with all the others!"
    assert mend(teacher, store, [1], passage=edited).status_code == 204
    assert (stored(), store.reading(1).marks["score:total"]) == (given(edited), before)
    assert (store.reading(1).assessment.text, row(store, 1)["counts"]["told"]) == (edited, 1)
    mark(teacher, 1, {"last_word": None, "score:total": 5})
    mend(teacher, store, [1], passage=PASSAGE)
    assert stored() == {TELEPHONE: "told", "score:total": 5}
    refused = mend(teacher, store, [1], passage=PASSAGE.replace("telephone", "door"))
    assert "1 of your marks" in refused.text


def test_her_marks_outlast_another_cut_of_the_passage(teacher, store):
    passage = "The Call\n\n" + PASSAGE.replace("telephone", "tele-\nphone")
    start, half = (f"word:{passage.index(part)}" for part in ("tele", "phone"))
    mend(teacher, store, [2], passage=passage)
    modelled = row(store, 2)
    store_marks(store, 2, {"word:4": "told", half: "misread", start: "correct"})
    teacher.post("readings/2/scoring")
    wait_until(lambda: not store.waiting())
    for edited in (passage, passage.replace("others.", "others!"), passage):
        assert mend(teacher, store, [2], passage=edited).status_code == 204
        given = teacher.get("readings/2/marks").json()["marks"]
        assert {k: own["value"] for k, own in given.items()} == {"word:4": "told", start: "misread"}
        marked = row(store, 2)
        assert (marked["counts"]["told"], marked["counts"]["misread"]) == (1, 1)
        assert marked["changed_words"] == 2
    mark(teacher, 2, {"word:4": None, start: None})
    assert row(store, 2) == modelled
    store_marks(store, 2, {"last_word": passage.index("phone")})
    assert store.reading(2).marks["last_word"].value == passage.index("tele")


def test_the_desk_flags_the_readings_that_the_lists_show_as_needing_a_listen(teacher, store):
    def flagged():
        desk = teacher.get("review").json()["recordings"]
        listed = {str(r["key"]) for r in store.rows() if r["status"] in ("review", "off_prompt")}
        assert {own["key"] for own in desk if own["flagged"]} == listed
        return listed

    assert "3" in flagged()
    teacher.patch("review/recordings/3/scores", json={"total": 2})
    assert "3" not in flagged()


def test_a_score_for_a_passage_that_has_changed_meanwhile_is_dropped(store):
    scored = store.reading(1)
    store.describe([1], passage="Another passage")
    store.keep_assessment(scored, scored.assessment)
    assert store.waiting() == [1]


def test_the_export_has_her_marks_and_keeps_text_as_text(teacher, store):
    mark(teacher, 1, {TELEPHONE: "told"}, by="Ms Lee")
    teacher.patch("review/recordings/3/scores", json={"total": 2})
    hostile, ben, first, second = csv.DictReader(
        teacher.get("export").content.decode("utf-8-sig").splitlines()
    )
    assert hostile["pupil"] == f"'={HOSTILE}"
    assert (ben["status"], ben["total"], ben["total_by"]) == ("reviewed", "2.0", "person")
    assert ben["fluency"] == ben["words_correct_per_minute"] == ""
    assert (first["date"], first["told"], first["marked_by"]) == ("2027-01-05", "1", "Ms Lee")
    assert (first["words_correct"], first["words_correct_per_minute"]) == ("5", "10.0")
    assert float(second["total_low"]) < float(second["total"]) <= float(second["total_high"])


def test_a_pupil_who_is_deleted_leaves_no_trace_in_the_folder(teacher, store):
    mark(teacher, 1, {TELEPHONE: "told"}, by="Her tutor")
    assert teacher.put("pupils/2", json={"name": " ZOË "}).json() == {"key": 1}
    assert list(store.pupils().values()) == [f"={HOSTILE}", "Zoë"]
    teacher.delete("pupils/1")
    files = [path for path in store.folder.path.rglob("*") if path.is_file()]
    left = b"".join(path.read_bytes() for path in files)
    assert not [s for s in ("Zoë", "zoë", "Her tutor", "take 12") if s.encode() in left]
    assert [path.name for path in files if path.suffix == ".wav"] == [store.reading(4).audio]


def test_a_new_class_is_its_owners_alone(tmp_path, scorer, take):
    with closing(ClassFolder(tmp_path / "new")) as folder:
        details = Details(None, date(2027, 1, 5), PASSAGE, None)
        ClassStore(folder, scorer.rubric).add(take.read_bytes(), "../../a.wav", details)
    kept = [folder.path, *folder.path.glob("[!.]*"), *folder.path.glob("audio/*")]
    assert [path.stat().st_mode & 0o077 for path in kept] == [0] * 4


def test_an_older_copy_of_the_database_costs_no_audio(term, scorer, take, tmp_path):
    backup = shutil.copy(term / "class.sqlite", tmp_path)
    with closing(ClassFolder(term)) as folder:
        details = Details(None, date(2027, 1, 5), PASSAGE, None)
        ClassStore(folder, scorer.rubric).add(take.read_bytes(), "a.wav", details)
    shutil.copy(backup, term)
    ClassFolder(term).close()
    assert len(list(term.glob("audio/*"))) == 5


def test_a_folder_that_cannot_be_the_class_is_refused(store, term):
    with pytest.raises(UserError, match="not empty, and is not a class"):
        ClassFolder(term / "audio")
    with pytest.raises(UserError, match=r"from 0 to 10\. Give a --model"):
        ClassStore(store.folder, Rubric(aspects=["level"], scale=Scale(low=1, high=5)))
    second = subprocess.run(
        [*SSE, "serve", "--port=0", "--class", term], capture_output=True, text=True
    )
    assert (second.returncode, "Another `sse serve` has" in second.stderr) == (2, True)
    store.folder.close()
    with closing(sqlite3.connect(term / "class.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(UserError, match="newer release"):
        ClassFolder(term)
