import json
import mimetypes
import re
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from sse_py.core.errors import UserError
from sse_py.server import limits
from sse_py.server.access import origin_of
from tests.web.helpers import SSE, TEXT, cause, post, serving, wav

TOKEN = "a-token-of-some-length"
PART = b'--b\r\nContent-Disposition: form-data; name="audio"; filename="a"\r\n\r\n'


@contextmanager
def started_upload(client, length):
    """A request whose headers are sent, and whose body is not."""
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60) as connection:
        connection.sendall(
            b"POST /v1/score HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n" % length
            + b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
        )
        yield connection


def test_eight_clients_at_once_get_the_librarys_assessment(client, scorer, take):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: post(client, take.read_bytes()).json(), range(8)))
    expected = scorer.score(take, TEXT).to_dict() | {"audio": "take.wav", "audio_path": None}
    assert answers == [expected] * 8


def test_choices_are_a_form_field(client, take):
    def ask(choices):
        files = {"audio": take.read_bytes()}
        return client.post("/v1/score", files=files, data={"choices": choices})

    answer = ask(f"Good morning|{TEXT}").json()
    assert (answer["text"], answer["choices"][0]) == (TEXT, {"text": TEXT, "probability": 1})
    assert cause(ask("Good morning")) == (422, "bad_choices")


def test_a_time_is_a_form_field(client, take):
    def ask(timed):
        form = {"text": f"{TEXT} It is a good name for a big dog.", "timed": timed}
        return client.post("/v1/score", files={"audio": take.read_bytes()}, data=form)

    answer = ask("30").json()
    assert (answer["reading"]["seconds"], answer["words"][-1]["error"]) == (30, "not_reached")
    assert cause(ask("soon")) == (422, "bad_timed")


def test_silence_is_assessed_and_is_no_fault_of_the_request(client):
    response = post(client, wav(np.zeros(16000)), text="")
    assert (response.status_code, response.json()["status"]) == (200, "no_speech")


def test_bad_input_gets_its_cause(client, take):
    audio = take.read_bytes()
    assert cause(post(client, b"not audio")) == (422, "bad_audio")
    assert cause(post(client, b"")) == (422, "bad_audio")
    assert cause(post(client, audio, "?!")) == (422, "bad_prompt")
    assert cause(post(client, audio, "word " * 2001)) == (413, "prompt_too_long")
    assert cause(post(client, audio, "word " * 220_000)) == (413, "too_large")
    assert cause(post(client, wav(np.zeros(602 * 4000), 4000))) == (413, "too_long")
    assert "'audio'" in client.post("/v1/score", json={}).json()["reasons"][0]["message"]
    broken = {"Content-Type": "multipart/form-data; boundary=b"}
    assert cause(client.post("/v1/score", content=b"junk", headers=broken)) == (400, "bad_request")


def test_no_path_that_a_client_names_is_read(client, take):
    assert cause(client.post("/v1/score", data={"audio": str(take)})) == (422, "bad_request")
    named = client.post("/v1/score", files={"audio": (str(take), b"")}, data={"text": TEXT})
    assert cause(named) == (422, "bad_audio")
    assert client.get("/static/%2e%2e/pages.py").status_code == 404
    assert client.get("/v1/review").status_code == 404


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(client):
    with started_upload(client, 300_000_000) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chunked_upload_is_cut_off_at_the_limit(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    chunks, form = (
        [PART, *[bytes(100_000)] * 15],
        {"Content-Type": "multipart/form-data; boundary=b"},
    )
    assert cause(client.post("/v1/score", content=iter(chunks), headers=form)) == (413, "too_large")


def test_a_full_queue_answers_503_until_a_stalled_upload_is_dropped(scorer, monkeypatch):
    monkeypatch.setattr(limits, "GRACE_SECONDS", 3)
    with serving(scorer, workers=1, queue=0) as client:
        assert client.get("/health").status_code == 200
        with started_upload(client, 1000) as stalled:
            time.sleep(0.3)
            busy = post(client, b"")
            assert (*cause(busy), busy.headers["Retry-After"]) == (503, "busy", "2")
            assert client.get("/health").json()["status"] == "ok"
            assert stalled.makefile("rb").read().startswith(b"HTTP/1.1 408")
        assert cause(post(client, b"")) == (422, "bad_audio")


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Origin": "http://other.example"}, "cross_site"),
        ({"Origin": "null"}, "cross_site"),
        ({"Origin": "http://127.0.0.1:1"}, "cross_site"),
        ({"Sec-Fetch-Site": "same-site"}, "cross_site"),
        ({"Host": "rebound.example", "Sec-Fetch-Site": "same-origin"}, "wrong_host"),
    ],
)
def test_another_site_cannot_drive_it(client, headers, code):
    assert cause(post(client, b"", headers=headers)) == (403, code)


def test_a_token_guards_every_call_but_the_health_check(scorer):
    with serving(scorer, token=TOKEN) as client:
        for header in (b"", b"Bearer wrong", b"Bearer \xe9", TOKEN.encode()):
            assert cause(post(client, b"", headers={"Authorization": header})) == (401, "bad_token")
        allowed = {"Authorization": f"Bearer {TOKEN}", "Host": "school.example"}
        assert cause(post(client, b"", headers=allowed)) == (422, "bad_audio")
        assert client.get("/health").status_code == 200


def test_listening_beyond_loopback_needs_a_token(monkeypatch):
    monkeypatch.delenv("SSE_TOKEN", raising=False)
    result = subprocess.run(
        [*SSE, "serve", "--host", "0.0.0.0"], capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 2
    assert "SSE_TOKEN" in result.stderr


def test_the_openapi_document_describes_the_assessment(client):
    document = client.get("/openapi.json").json()
    assert list(document["paths"]) == ["/v1/score", "/health"]
    assert "Assessment" in json.dumps(document["paths"]["/v1/score"]["post"]["responses"]["200"])


def test_a_prompt_under_another_name_is_refused_by_that_name(client, take):
    for options, name in [
        ({"data": {"reference_text": TEXT}}, "'reference_text'"),
        ({"params": {"text": TEXT}}, "'text'"),
    ]:
        response = client.post("/v1/score", files={"audio": take.read_bytes()}, **options)
        assert cause(response) == (422, "bad_request")
        assert name in response.json()["reasons"][0]["message"]


def test_clients_that_hang_up_lose_their_places_and_are_not_scored(scorer, take, monkeypatch):
    score, begun, finished, hung_up = scorer.score, threading.Semaphore(0), [], threading.Event()

    def score_after_the_hang_up(*arguments, **options):
        begun.release()
        hung_up.wait()
        finished.append(score(*arguments, **options))
        return finished[-1]

    monkeypatch.setattr(scorer, "score", score_after_the_hang_up)
    body = PART + take.read_bytes() + b"\r\n--b--\r\n"
    with serving(scorer, workers=1, queue=5) as client:
        with ExitStack() as connections:
            for _ in range(6):
                connections.enter_context(started_upload(client, len(body))).sendall(body)
            begun.acquire()
            assert cause(post(client, b"")) == (503, "busy")
        while client.post("/v1/score").status_code == 503:
            time.sleep(0.05)
        hung_up.set()
        assert post(client, take.read_bytes()).status_code == 200
    assert len(finished) == 1


def test_an_allowed_site_can_read_answers_and_refusals_of_the_public_api_alone(scorer, desk, take):
    allowed, other = ({"Origin": f"https://{name}.example.org"} for name in ("app", "other"))
    key, shared = {"Authorization": f"Bearer {TOKEN}"}, "access-control-allow-origin"
    with serving(
        scorer, desk, TOKEN, origins=[origin_of("HTTPS://App.example.org:443/")]
    ) as client:
        answers = [post(client, take.read_bytes(), headers=allowed | own) for own in (key, {})]
        refusals = [
            post(client, take.read_bytes(), headers=other | key),
            client.get("/v1/review", headers=allowed | key),
        ]
    assert [(a.status_code, a.headers[shared]) for a in answers] == [
        (status, allowed["Origin"]) for status in (200, 401)
    ]
    assert [(cause(r), shared in r.headers) for r in refusals] == [((403, "cross_site"), False)] * 2


@pytest.mark.parametrize("text", ["*", "null", "app.example.org", "https://*.org", "http://a/page"])
def test_an_origin_names_one_site(text):
    with pytest.raises(UserError, match="is no origin"):
        origin_of(text)


def test_an_allowed_site_alone_may_call_from_outside_a_private_network(scorer):
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Private-Network": "true",
    }
    with serving(scorer, origins=["https://app.example.org"]) as client:
        answers = [
            client.options("/v1/score", headers=asked | {"Origin": f"https://{name}.example.org"})
            for name in ("app", "other")
        ]
    granted = "access-control-allow-private-network"
    assert [(a.status_code, a.headers.get(granted)) for a in answers] == [
        (200, "true"),
        (403, None),
    ]


def test_an_unforeseen_exception_is_a_refusal_like_any_other(scorer, monkeypatch, caplog):
    site = "https://app.example.org"
    with serving(scorer, workers=1, queue=0, origins=[site]) as client:
        with monkeypatch.context() as broken:
            broken.setattr(scorer, "score", lambda *_, **__: {}["/home/teacher"])
            answer = post(client, b"", headers={"Origin": site})
        assert cause(post(client, b"")) == (422, "bad_audio")
    assert cause(answer) == (500, "internal_error")
    assert answer.headers["access-control-allow-origin"] == site
    assert "/home/teacher" in caplog.text
    assert "/home/teacher" not in answer.text


def test_files_have_their_types_whatever_the_system_says(scorer):
    mimetypes.init()
    for suffix in list(mimetypes.types_map):
        mimetypes.add_type("text/plain", suffix)
    try:
        with serving(scorer) as client:
            pages = client.get("/").text + client.get("/docs").text
            files = re.findall(r'(?:src|href)="([^":]+\.\w+)"', pages)
            types = {client.get(file).headers["content-type"].split(";")[0] for file in files}
    finally:
        mimetypes.init()
    assert types - {"application/json"} == {"text/javascript", "text/css", "image/png"}


def test_pooling_habits_has_the_guards_and_limits_of_the_other_calls(client, scorer):
    def pool(takes, **options):
        return client.post(
            "/v1/habits",
            content=json.dumps(takes),
            headers={"Content-Type": "application/json", **options},
        )

    (habit,) = pool([{"IH/IY": [3] * 4}, {"IH/IY": [3, 3, 3, -3, -3], "V/W": [3]}]).json()
    assert (habit["count"], habit["of"], habit["pairs"][0]) == (7, 9, ["ship", "sheep"])
    for take in (
        {"IH/XX": [3]},
        {"IH": [3]},
        {"V/W": []},
        {"V/W": [1e308]},
        {"V/W": [float("nan")]},
    ):
        assert cause(pool([take])) == (422, "bad_request")
    assert cause(pool([{"V/W": [3] * 40_000}])) == (413, "too_large")
    assert cause(pool([], Origin="http://localhost:1")) == (403, "cross_site")
    with serving(scorer, token="a-token-of-some-length") as guarded:
        assert cause(guarded.post("/v1/habits", json=[])) == (401, "bad_token")
