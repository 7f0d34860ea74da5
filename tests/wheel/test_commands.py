"""The commands and the library, as the README gives them."""

import csv
import json
import re
from pathlib import Path

from tests.speech import real_speech
from tests.wheel.checks import check_answer, check_reading, parts_of, rows_of, words_of
from tests.wheel.inputs import ANSWER, OTHER_PROMPT, SENTENCE

LIBRARY = """
import sys
from sse_py import Scorer
print(Scorer.load(encoder=sys.argv[1]).score(sys.argv[2], text=sys.argv[3]).to_json())
"""


def test_a_prompt(install, files):
    shown = install.sse("score", files / "take.m4a", "--text", SENTENCE)
    assert shown.startswith("take: scored")
    assert float(re.search(r"total +([\d.]+) / 10", shown)[1]) > 8
    assert SENTENCE in shown


def test_no_prompt(install, files):
    check_answer(install.score(files / "answer.mp3"))


def test_a_workbook_with_every_kind_of_row(results):
    by_id = {row["id"]: row for row in map(json.loads, results.read_bytes().splitlines())}
    check_reading(by_id["prompt"])
    check_answer(by_id["none"])
    assert by_id["refusal"]["status"] == "off_prompt"
    assert by_id["silence"]["status"] == "no_speech"
    assert [choice["text"] for choice in by_id["choices"]["choices"]] == ["The sheep", "The ship"]
    assert [by_id[key]["date"] for key in ("prompt", "none")] == ["2024-01-05", "2024-01-13"]


def test_the_other_outputs(results):
    pupils = rows_of(results.with_name("pupils.csv").read_bytes())
    assert {row["speaker"] for row in pupils} == {"Zoë", "Ben"}
    assert '"farmer"' in (results.with_name("grids") / "prompt.TextGrid").read_text()
    assert "farmer" in results.with_name("words.ctm").read_text().lower()


def test_a_timed_folder(install, files):
    task = ["--text-file", files / "passage.txt", "--timed", 5]
    install.sse("score", files / "readings", *task, "--out", "timed.csv")
    amy, ben = rows_of((install.home / "timed.csv").read_bytes())
    assert (amy["id"], ben["id"]) == ("Amy", "Ben")
    assert int(amy["words_correct"]) > int(ben["words_correct"]) == 10
    assert float(amy["words_correct_per_minute"]) == 12 * int(amy["words_correct"])


def test_the_report(install, results):
    install.sse("report", results, "--out", "report")
    report = install.home / "report"
    pages = {path: path.read_text() for path in report.rglob("*.html")}
    assert {path.parent.name for path in pages} == {"report", "pupils", "recordings"}
    for path, page in pages.items():
        assert all(Path(part).stat().st_size for part in parts_of(page, str(path)))
    assert "farmer" in pages[report / "recordings" / "1.html"]
    assert [path.read_bytes()[:4] for path in report.rglob("*.flac")] == 5 * [b"fLaC"]


def test_the_export(install, results):
    install.sse("export", results, "--out", "final.csv")
    row = rows_of((install.home / "final.csv").read_bytes())[0]
    assert (row["speaker"], row["total_by"]) == ("Zoë", "model")
    assert float(row["total"]) > 8


def test_the_evaluation(install, files):
    rated = [("take.m4a", SENTENCE, 9), ("answer.mp3", ANSWER, 10), ("word.webm", OTHER_PROMPT, 0)]
    with (files / "rated.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("audio", "text", "total"), *rated])
    install.sse("evaluate", "--table", files / "rated.csv", "--out", "evaluation")
    folder = install.home / "evaluation"
    figures = json.loads((folder / "results.json").read_bytes())["test"]["total"]
    assert figures["count"] == 3
    assert figures["pcc"] > 0.9
    assert (folder / "bands.png").read_bytes().startswith(b"\x89PNG")
    assert '<img src="data:image/' in (folder / "index.html").read_text()


def test_the_library_with_a_downloaded_encoder(install, files):
    folder = install.sse("download", "--to", "whisper").strip()
    check_reading(install.evaluate_python(LIBRARY, folder, files / "take.m4a", SENTENCE))


def test_real_talk_without_a_prompt(install):
    result = install.score(real_speech("meetings", "trn03"))
    assert result["text_source"] == "transcript"
    assert len(words_of(result["text"])) > 40
    assert result["scores"]["total"]["value"] > 5


def test_a_real_timed_reading(install):
    audio = real_speech("accents", "english10")
    listed = rows_of(audio.with_name("table.csv").read_bytes())
    (text,) = (row["text"] for row in listed if row["audio"] == audio.name)
    result = install.score(audio, "--text", text, "--timed", 60)
    assert result["status"] == "scored"
    assert 180 < result["words_correct_per_minute"] < 205
