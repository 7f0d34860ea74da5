"""What releases stored. Commit 2bf605d wrote the files in format1/, from synthetic speech."""

import csv
import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest

from sse_py import Scorer, UserError
from sse_py.audio.decode import load_audio
from sse_py.core.config import AlignConfig, SegmentConfig
from sse_py.core.files import read_jsonl
from sse_py.model.folder import Model
from sse_py.model.formats import MODEL_FORMAT
from sse_py.model.location import SHIPPED_MODEL
from sse_py.model.policy import Policy
from sse_py.report import outputs
from sse_py.report.site import write_site
from sse_py.review.desk import Desk
from tests.recipes.helpers import ROOT
from tests.speech import RATE, real_reading, say

STORED = Path(__file__).with_name("format1")
SAID = {
    "good": "The old farmer walked down to the river",
    "slip": "answer the felephone",
    "short": "my sister plays",
    "other": "see you tomorrow",
}


RELEASES = {1: "2bf605d:sse_py/model", 2: "fa35d4d:sse_py/model/shipped"}
KEYS = ("000240031", "000240010", "000240060", "000480108", "005750290", "020020285", "028970052")
TOTALS = {
    1: (8.478, 8.928, 8.684, 6.441, 7.609, 8.736, 8.53),
    2: (8.514, 8.728, 8.452, 5.92, 7.151, 8.674, 8.47),
}
"""What each release's own code gave these readings, with its shipped model."""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folders = {}
    for number, tree in RELEASES.items():
        archive = subprocess.run(["git", "archive", tree], cwd=ROOT, capture_output=True)
        if archive.returncode:
            pytest.skip("needs the repository's history")
        folders[number] = tmp_path_factory.mktemp(f"format{number}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            for member in tar:
                (folders[number] / member.name).write_bytes(tar.extractfile(member).read())
    return folders


def test_a_model_of_format_1_gives_the_scores_that_it_gave(released):
    scorer = Scorer.load(released[1])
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


@pytest.mark.parametrize("number", RELEASES)
def test_a_released_models_total_moves_little_and_only_a_listener_hears_stress(released, number):
    scorer, before = Scorer.load(released[number]), TOTALS[number]
    results = [scorer.score(*real_reading(key)) for key in KEYS]
    totals = [result.scores["total"].value for result in results]
    assert np.abs(np.subtract(totals, before)).mean() <= 0.1
    said = [word for result in results for word in result.words if word.was_said]
    assert {word.stress is None for word in said} == {number == 1}


@pytest.mark.parametrize("number", RELEASES)
def test_a_released_model_is_saved_whole_in_todays_format(released, tmp_path, number):
    (old := Model.load(released[number])).save(tmp_path)
    new = Model.load(tmp_path)
    assert json.loads((tmp_path / "model.json").read_text())["format"] == MODEL_FORMAT
    assert (new.info, new.policy, new.trust.info) == (old.info, old.policy, old.trust.info)
    np.testing.assert_equal(new.scorer.members, old.scorer.members)
    np.testing.assert_equal(vars(new.trust.unscripted), vars(old.trust.unscripted))
    audio = load_audio(real_reading(KEYS[0])[0])
    assert Scorer(old).score(audio, sample_rate=RATE) == Scorer(new).score(audio, sample_rate=RATE)


@pytest.mark.parametrize("number", [*RELEASES, MODEL_FORMAT])
def test_a_model_takes_no_default_from_the_code(released, number):
    model = Model.load(released.get(number, SHIPPED_MODEL))
    for own in (model.info.segments, model.info.align, model.policy, model.trust.info):
        assert own.model_fields_set == set(type(own).model_fields)


@pytest.mark.parametrize(
    ("name", "part", "kind"),
    [
        ("policy", None, Policy),
        ("model", "align", AlignConfig),
        ("model", "segments", SegmentConfig),
    ],
)
def test_a_folder_that_lacks_a_cost_is_damaged(tmp_path, name, part, kind):
    path = shutil.copytree(SHIPPED_MODEL, tmp_path / "model") / f"{name}.json"
    values, key = json.loads(path.read_text()), next(iter(kind.model_fields))
    del values.get(part, values)[key]
    path.write_text(json.dumps(values))
    with pytest.raises(UserError, match=f"damaged .it lacks {key}"):
        Model.load(path.parent)


def test_format_1s_results_and_reviews_are_reported_and_exported(tmp_path):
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


def test_format_1s_outputs_may_be_written_over():
    for name in ("results.jsonl", "results.csv"):
        outputs.refuse_to_replace(STORED / name, outputs.is_assessments)
    outputs.refuse_to_replace(STORED / "speakers.jsonl", outputs.is_speaker_grades)
    with pytest.raises(outputs.UserError):
        outputs.refuse_to_replace(STORED / "speakers.jsonl", outputs.is_assessments)
