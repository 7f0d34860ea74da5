import csv
import io
import re
import shutil
import sqlite3
import subprocess

import httpx
import pytest

from sse_py.assess import reasons
from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.core.files import read_jsonl, write_jsonl
from sse_py.corpus.importers import import_corpus
from sse_py.review.desk import Desk
from sse_py.review.queue import is_flagged
from tests.web.helpers import HOSTILE, SSE, cause, serving, sse_serve


def open_desk(results):
    desk = Desk(results)
    desk.store.create()
    return desk, {assessment.id: key for key, assessment in desk.recordings.items()}


def exported(results, **options):
    text = Desk(results).export(**options).decode("utf-8-sig")
    return {row["id"]: row for row in csv.DictReader(io.StringIO(text))}


def test_a_score_survives_a_kill_and_its_export_is_a_corpus(results, tmp_path):
    with sse_serve("--review", results) as (_, address):
        client = httpx.Client(base_url=address, trust_env=False)
        first = client.get("/v1/review").json()["recordings"][0]
        saved = client.patch(f"/v1/review/recordings/{first['key']}/scores", json={"total": 2.5})
        assert saved.status_code == 204
    table = tmp_path / "elsewhere" / "final.csv"
    subprocess.run([*SSE, "export", results, "--out", table], check=True)
    corpus = import_corpus(table, CorpusConfig(kind="custom", scale=(0, 10)), tmp_path)
    assert corpus.faults == []
    assert corpus.rubric.aspects == ["accuracy", "fluency", "prosody", "total"]
    (reviewed,) = (u for u in corpus.utterances if u.id == first["id"])
    assert reviewed.ratings["total"] == 2.5
    assert (reviewed.groups["total_by"], reviewed.groups["fluency_by"]) == ("person", "model")
    assert reviewed.audio == str(results.with_name(f"{first['id']}.wav"))
    again = subprocess.run([*SSE, "export", results, "--out", table], capture_output=True)
    assert again.returncode == 2


def test_flagged_recordings_come_first_by_their_doubt(results):
    desk, _ = open_desk(results)
    first, second, *rest = (desk.recordings[key] for key in desk.most_doubtful_first())
    assert {first.id, second.id} == {"slip", "short"}
    assert first.scores["total"].std >= second.scores["total"].std
    assert len(rest) == 4


def test_the_latest_score_counts_and_can_be_withdrawn(results):
    desk, keys = open_desk(results)
    for scores in ({"total": 3, "fluency": 4}, {"total": 0}, {"fluency": None}):
        desk.record(keys["slip"], scores)
    row = exported(results)["slip"]
    assert (row["total"], row["total_by"], row["fluency_by"]) == ("0.0", "person", "model")
    people = exported(results, people_only=True)
    assert [people["slip"]["total"], people["slip"]["fluency"], people["good"]["total"]] == [
        "0.0",
        "",
        "",
    ]
    assert people[HOSTILE]["text"].startswith("'=")


def test_a_review_outlasts_scoring_again_but_not_a_new_take(results):
    desk, keys = open_desk(results)
    for name in ("slip", "short"):
        desk.record(keys[name], {"total": 1})
    rows = list(read_jsonl(results))
    rows[1]["scores"]["total"]["value"] = 5
    rows[2]["audio_digest"] = "of a new take"
    write_jsonl(results, rows[::-1])
    assert [exported(results)[name]["total_by"] for name in ("slip", "short")] == [
        "person",
        "model",
    ]
    assert len(desk.store.scores()) == 2
    assert Desk(results).describe_unused() == ["short: total 1"]


@pytest.mark.parametrize("has_takes", [True, False], ids=["today's store", "an earlier one"])
def test_a_review_follows_a_mended_name_and_a_renamed_file(results, has_takes):
    desk, keys = open_desk(results)
    desk.record(keys["slip"], {"total": 1, "fluency": 2})
    if not has_takes:
        sqlite3.connect(desk.store.path).execute("DROP TABLE takes")
        assert exported(results)["slip"]["total"] == "1.0"
    rows = list(read_jsonl(results))
    write_jsonl(results, [rows[1] | {"id": "Zoë 1", "speaker": "Zoë"}])
    desk, keys = open_desk(results)
    assert desk.scores() == {keys["Zoë 1"]: {"total": 1, "fluency": 2}}
    desk.record(keys["Zoë 1"], {"fluency": None})
    write_jsonl(results, rows)
    assert list(Desk(results).scores().values()) == [{"total": 1}]


def test_two_rows_of_one_file_keep_their_own_reviews(results):
    row = next(read_jsonl(results))
    write_jsonl(results, [row | {"id": name} for name in "abc"])
    desk, keys = open_desk(results)
    for name, score in (("a", 1), ("b", 2)):
        desk.record(keys[name], {"total": score})
    write_jsonl(results, [row | {"id": name, "speaker": "Zoë"} for name in "abc"])
    assert [row["total"] for row in exported(results, people_only=True).values()] == [
        "1.0",
        "2.0",
        "",
    ]


def test_reviews_of_a_newer_release_are_left_alone(results):
    desk, _ = open_desk(results)
    sqlite3.connect(desk.store.path).execute("PRAGMA user_version = 2")
    with pytest.raises(UserError, match="newer release"):
        Desk(results)


def test_the_desk_takes_only_its_recordings_and_scores_on_the_scale(scorer, results):
    desk, keys = open_desk(results)
    with serving(scorer, desk) as client:
        path = f"/v1/review/recordings/{keys['slip']}"
        assert client.get(path).json()["flac"]
        assert (
            "not found"
            in client.get(f"/v1/review/recordings/{keys['/home/teacher/lost']}").json()[
                "audio_fault"
            ]
        )
        assert cause(client.get("/v1/review/recordings/slip.wav")) == (404, "not_found")
        for scores in ({"total": 11}, {"fluency": 5, "charm": 5}, {"total": "NaN"}):
            assert cause(client.patch(f"{path}/scores", json=scores)) == (422, "bad_score")
    assert desk.store.scores() == {}


def test_recordings_that_may_be_off_the_prompt_lead_the_queue(results):
    rows = list(read_jsonl(results))
    rows[0] |= {"status": "review", "reasons": [reasons.WEAK_MATCH.model_dump()]}
    rows[4] |= {"status": "off_prompt", "reasons": [reasons.OFF_PROMPT.model_dump()]}
    rows[0]["scores"]["total"]["std"] = rows[4]["scores"]["total"]["std"] = 0
    write_jsonl(results, rows)
    desk = Desk(results)
    leading = [desk.recordings[key] for key in desk.most_doubtful_first()[:2]]
    assert [(a.id, is_flagged(a)) for a in leading] == [("good", True), (HOSTILE, True)]


def test_the_zero_that_format_1_gave_an_unjudged_reading_is_not_exported(results):
    rows = list(read_jsonl(results))
    rows[1]["reasons"] = [reasons.NOISY.model_dump(), reasons.OFF_PROMPT.model_dump()]
    write_jsonl(results, rows)
    assert [exported(results)["slip"][name] for name in ("total", "total_by")] == ["", ""]


def test_an_export_says_which_reviews_it_used(results):
    desk, keys = open_desk(results)
    desk.record(keys["slip"], {"total": 1})
    assert "reviews of 1 of 6 recordings" in desk.describe_reviews()
    copy = shutil.copy(results, results.with_name("copy.jsonl"))
    command = [*SSE, "export", copy, "--out", results.with_name("final.csv")]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert re.search("found no reviews in .*copy.reviews.sqlite.*results.reviews.sqlite", said)


@pytest.mark.parametrize("place", ["class/good.wav", "class/term 1/audio/good.wav", "good.wav"])
def test_the_take_that_was_scored_is_found_though_another_has_its_old_path(
    results, tmp_path, place
):
    (new_take := tmp_path / "old place" / "good.wav").parent.mkdir()
    new_take.write_bytes(b"a new take")
    write_jsonl(results, [next(read_jsonl(results)) | {"audio_path": str(new_take)}])
    (moved := tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    results.with_name("good.wav").rename(moved)
    assert exported(results)["good"]["audio"] == str(moved)
    moved.unlink()
    assert exported(results)["good"]["audio"] == ""
