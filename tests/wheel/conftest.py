import os
from pathlib import Path

import openpyxl
import pytest

from tests.speech import PASSAGE, encode, save, say
from tests.wheel.inputs import ANSWER, ROWS, SENTENCE
from tests.wheel.install import Install


@pytest.fixture(scope="session", params=["newest", "lowest"])
def install(request, tmp_path_factory):
    if "SSE_INSTALLS" not in os.environ:
        pytest.exit("Run these tests with utils/test_wheel.sh.", returncode=2)
    environment = Path(os.environ["SSE_INSTALLS"], request.param)
    return Install(environment, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    encode(folder / "take.m4a", say(SENTENCE), "aac")
    encode(folder / "answer.mp3", say(ANSWER), "libmp3lame")
    encode(folder / "word.webm", say("The sheep"), "libopus")
    save(folder / "silence.wav", 0 * say(SENTENCE))
    (folder / "passage.txt").write_text(PASSAGE)
    (folder / "readings").mkdir()
    first, second, *_ = PASSAGE.split(".")
    save(folder / "readings" / "Amy.wav", say(f"{first}. {second}"))
    encode(folder / "readings" / "Ben.ogg", say(first), "libopus")
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(folder / "class.xlsx")
    return folder


@pytest.fixture(scope="session")
def results(install, files):
    """Those of the workbook, with the other outputs beside them."""
    outputs = ["--by-speaker", "pupils.csv", "--textgrid", "grids", "--ctm", "words.ctm"]
    install.sse("score", "--table", files / "class.xlsx", "--out", "results.jsonl", *outputs)
    return install.home / "results.jsonl"
