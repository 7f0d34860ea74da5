"""The API, the pages, the desk and a class, from one `sse serve`."""

import json

import pytest

from sse_py.server.app import CLASS_PAGES
from tests.tables.test_workbooks import save_ods, save_xls, save_xlsx
from tests.web.helpers import cause, wait_until
from tests.wheel.checks import check_answer, check_reading, parts_of, rows_of
from tests.wheel.inputs import CHOICES, OTHER_PROMPT, SENTENCE


@pytest.fixture(scope="session")
def client(install, results):
    with install.serving_class("--class", "Year 4", "--review", results) as client:
        yield client


def send(client, address, audio, **fields):
    return client.post(address, files={"audio": (audio.name, audio.read_bytes())}, data=fields)


def answer_of(response):
    assert response.status_code == 200, response.text
    return response.json()


def test_the_api(client, files):
    def score(name, **fields):
        return answer_of(send(client, "/v1/score", files / name, **fields))

    assert answer_of(client.get("/health"))["status"] == "ok"
    assert "/v1/score" in answer_of(client.get("/openapi.json"))["paths"]
    check_reading(score("take.m4a", text=SENTENCE))
    check_answer(score("answer.mp3"))
    slip = score("take.m4a", text=SENTENCE.replace("river", "liver"))["words"][-1]
    assert (slip["error"], slip["heard_text"]) == ("mispronounced", "river")
    assert score("take.m4a", text=OTHER_PROMPT)["status"] == "off_prompt"
    assert score("word.webm", choices=CHOICES)["choices"][0]["text"] == "The sheep"


def test_the_apis_refusals(client, files):
    assert cause(send(client, "/v1/score", files / "passage.txt")) == (422, "bad_audio")
    assert cause(client.post("/v1/score", data={"text": SENTENCE})) == (422, "bad_request")
    stranger = {"Authorization": "Bearer wrong"}
    assert cause(client.get("/v1/class/readings", headers=stranger)) == (401, "bad_token")


def test_every_page_comes_with_its_scripts(client):
    for address in ["/", "/docs", "/review", *(f"/class/{page}" for page in CLASS_PAGES)]:
        page = client.get(address)
        assert page.status_code == 200, address
        for part in map(client.get, parts_of(page.text, address)):
            kind = "css" if part.url.path.endswith(".css") else "javascript"
            assert part.status_code == 200, part.url
            assert kind in part.headers["content-type"]


def test_the_learners_feedback(client, files):
    feedback = answer_of(send(client, "/v1/feedback", files / "take.m4a", text=SENTENCE))
    assert feedback["assessment"]["status"] == "scored"
    assert feedback["flac"] and feedback["trace"]


def test_the_desk_keeps_a_score(client):
    key = answer_of(client.get("/v1/review"))["recordings"][0]["key"]
    client.patch(f"/v1/review/recordings/{key}/scores", json={"total": 4}).raise_for_status()
    rows = rows_of(client.get("/v1/review/export").content)
    assert [float(row["total"]) for row in rows if row["total_by"] == "person"] == [4]
    client.patch(f"/v1/review/recordings/{key}/scores", json={"total": None}).raise_for_status()


def plan(client, path, **sheet):
    response = client.post("/v1/class/plan", data={"paths": json.dumps([path])}, files=sheet)
    return answer_of(response)["labels"][0]


@pytest.mark.parametrize("save", [save_xlsx, save_xls, save_ods])
def test_a_class_reads_each_kind_of_workbook(client, tmp_path, save):
    save(book := tmp_path / "names", [["file", "pupil"], ["take.m4a", "Zoë"]])
    assert plan(client, "take.m4a", sheet=("names", book.read_bytes()))["pupil"] == "Zoë"


def test_a_class_from_a_drop_to_its_export(client, files):
    named = plan(client, "Amira Khan 2024-01-05.m4a")
    details = {"passage": SENTENCE, "timed": "60", "pupil": named["pupil"], "date": named["date"]}
    assert answer_of(send(client, "/v1/class/uploads", files / "take.m4a", **details))["is_new"]
    wait_until(lambda: not answer_of(client.get("/v1/class/progress"))["waiting"])
    (row,) = rows_of(client.get("/v1/class/export").content)
    assert (row["pupil"], row["date"], row["words_correct"]) == ("Amira Khan", "2024-01-05", "8")
