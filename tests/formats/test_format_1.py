"""What commit 2bf605d stored. That commit wrote the files in format1/, from synthetic speech."""

import csv
import io
import shutil
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest

from sse_py import Scorer
from sse_py.core.files import read_jsonl
from sse_py.model.folder import Model
from sse_py.report import outputs
from sse_py.report.site import write_site
from sse_py.review.desk import Desk
from tests.recipes.helpers import ROOT
from tests.speech import RATE, say

STORED = Path(__file__).with_name("format1")
SAID = {
    "good": "The old farmer walked down to the river",
    "slip": "answer the felephone",
    "short": "my sister plays",
    "other": "see you tomorrow",
}


@pytest.fixture(scope="module")
def old_model(tmp_path_factory):
    archive = subprocess.run(
        ["git", "archive", "2bf605d:sse_py/model"], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip("needs the repository's history")
    folder = tmp_path_factory.mktemp("format1")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        for member in tar:
            (folder / member.name).write_bytes(tar.extractfile(member).read())
    return folder


def test_its_model_gives_the_scores_that_it_gave(old_model):
    scorer = Scorer.load(old_model)
    for stored in (row for row in read_jsonl(STORED / "results.jsonl") if row["id"] in SAID):
        found = scorer.score(say(SAID[stored["id"]]), stored["text"], sample_rate=RATE).to_dict()
        assert found["status"] == stored["status"]
        assert [w["error"] for w in found["words"]] == [w["error"] for w in stored["words"]]
        for aspect, score in stored["scores"].items():
            if stored["completeness"] == 1:
                assert found["scores"][aspect] == pytest.approx(score, abs=0.1)
            else:
                # That release counted omitted words twice.
                assert score["value"] <= found["scores"][aspect]["value"] <= score["value"] + 1


def test_its_model_is_saved_whole_in_todays_format(old_model, tmp_path):
    (old := Model.load(old_model)).save(tmp_path)
    new = Model.load(tmp_path)
    assert (new.info.format, new.info, new.policy, new.trust.info) == (
        2,
        old.info,
        old.policy,
        old.trust.info,
    )
    np.testing.assert_equal(new.scorer.members, old.scorer.members)


def test_its_results_and_reviews_are_reported_and_exported(tmp_path):
    desk = Desk(shutil.copytree(STORED, tmp_path / "class") / "results.jsonl")
    rows = {
        row["id"]: row for row in csv.DictReader(io.StringIO(desk.export().decode("utf-8-sig")))
    }
    assert [rows["slip"][name] for name in ("total", "total_by", "fluency_by")] == [
        "6.5",
        "person",
        "model",
    ]
    assert (
        float(rows["good"]["total"])
        == next(read_jsonl(STORED / "results.jsonl"))["scores"]["total"]["value"]
    )
    assert (rows["other"]["total"], rows["clipped"]["total"]) == ("0.0", "")
    write_site(desk.reviewed_results(), tmp_path / "site")
    assert '"total": {"value": 6.5}' in (tmp_path / "site" / "static" / "rows.js").read_text()


def test_its_outputs_may_be_written_over():
    for name in ("results.jsonl", "results.csv"):
        outputs.refuse_to_replace(STORED / name, outputs.is_assessments)
    outputs.refuse_to_replace(STORED / "speakers.jsonl", outputs.is_speaker_grades)
    with pytest.raises(outputs.UserError):
        outputs.refuse_to_replace(STORED / "speakers.jsonl", outputs.is_assessments)
