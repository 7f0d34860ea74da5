"""What the tests ask of an assessment, a table and a page, whichever way in gave it."""

import csv
import re
from urllib.parse import urljoin

from tests.wheel.inputs import ANSWER, SENTENCE


def check_reading(result):
    assert (result["status"], result["text_source"]) == ("scored", "prompt")
    assert [word["text"] for word in result["words"]] == SENTENCE.split()
    assert result["completeness"] == 1
    assert result["scores"]["total"]["value"] > 8


def check_answer(result):
    assert (result["status"], result["text_source"]) == ("scored", "transcript")
    assert words_of(result["text"]) == words_of(ANSWER)
    assert result["scores"]["total"]["value"] > 8


def words_of(text):
    return re.findall(r"[a-z']+", text.lower())


def rows_of(table):
    return list(csv.DictReader(table.decode("utf-8-sig").splitlines()))


def parts_of(page, address):
    """The addresses of a page's scripts and styles."""
    found = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page)
    assert any(part.endswith(".js") for part in found)
    return [urljoin(address, part) for part in found]
