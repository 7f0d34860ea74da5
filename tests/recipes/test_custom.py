"""egs/custom on a publisher's spreadsheet, made from the demo's recordings."""

import json
import re

import numpy as np
import pytest

from sse_py import Scorer
from sse_py.core.files import read_json, read_jsonl
from sse_py.corpus.utterance import read_utterances
from tests.recipes.helpers import run
from tests.speech import RATE, say

QUICK = [
    "--set=pseudo.count=8",
    "--set=scorer.folds=3",
    "--set=uncertainty.unscripted_sample=2",
    '--set=uncertainty.graders=["ddn", "ddn_mt_unrated"]',
]


def table_rows(demo):
    """Two raters on a 1-5 rubric, with some recordings unrated and some ratings missing."""
    for number, u in enumerate(read_utterances(demo / "data" / "learners")):
        for rater, offset in (("Kim", 0), ("Lee", 0.5)) if number % 4 else (("", 0),):
            marks = [
                min(round(1 + u.ratings[a] * 0.4) + offset, 5) for a in ("accuracy", "fluency")
            ]
            cells = [f"{mark:g}".replace(".", ",") * bool(rater) for mark in marks]
            cells[1] *= number % 5 > 0
            yield ";".join(
                [u.audio, u.text.capitalize(), u.speaker, u.groups["age"], rater, *cells]
            )


@pytest.fixture(scope="module")
def custom(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("custom")
    lines = [
        "Spring reading test;;",
        "",
        "Audio;Text;Speaker;Age;Rater;Sounds;Pace / flow",
        *table_rows(demo),
    ]
    (folder / "ratings.csv").write_text("\r\n".join(lines[:-2]), encoding="utf-8-sig")
    options = ["--recipe", "egs/custom", "--work", folder / "work", *QUICK]
    output = run(*options, "--corpus", folder / "ratings.csv", "--scale", "1,5")
    return folder, lines, output


def test_a_spreadsheet_is_all_that_it_takes(custom):
    folder, _, output = custom
    for expected in (
        "aspects: sounds, pace / flow, from 1 to 5",
        "ratings of sounds:",
        "GB of disk",
    ):
        assert expected in output
    assert not (folder / "work" / "data" / "native").exists()
    figures = json.loads((folder / "work" / "results.json").read_text())["test"]["sounds"]
    assert figures["pcc"] > 0.7
    assert figures["qwk"] > 0.5
    assert figures["raters"]["adjacent"] == 1


def test_unrated_speech_of_training_speakers_alone_reaches_the_anchor(custom):
    work = custom[0] / "work"
    utterances = {u.id: u for u in read_utterances(work / "data" / "learners")}
    used = [utterances[row["id"]] for row in read_jsonl(work / "labels" / "labels.jsonl")]
    assert any(not u.ratings for u in used)
    assert not {u.speaker for u in used} & {
        u.speaker for u in utterances.values() if u.split != "train"
    }


def test_the_new_model_speaks_the_new_rubric_and_keeps_its_phone_feedback(custom):
    folder = custom[0] / "work" / "model"
    result = Scorer.load(folder).score(
        say("answer the felephone"), "answer the telephone", sample_rate=RATE
    )
    assert (list(result.scores), result.scale) == (["sounds", "pace / flow"], (1, 5))
    assert np.argmin([phone.accuracy for phone in result.words[-1].phones]) == 0
    assert read_json(folder / "model.json")["finer_scores_from"] == "initial model"
    assert "SpeechOcean762" in (folder / "README.md").read_text()


def test_added_recordings_are_the_only_ones_encoded(custom):
    folder, lines, _ = custom
    (folder / "ratings.csv").write_text("\n".join(lines))
    output = run("--work", folder / "work", "--stop-stage", 3)
    encoded, listed = map(int, re.search(r"encoding (\d+) of (\d+)", output).groups())
    # Besides the new one, a speaker who has moved into train brings unrated recordings.
    before = len(list((folder / "work").glob("frames/learners.cache/prosody/*/*"))) - encoded
    assert 1 <= encoded < 10 < listed - encoded <= before


def test_a_model_from_nothing_gets_phone_scores_from_gop(demo, work, custom):
    settings = [
        "--set=corpus.kind=custom",
        "--set=corpus.synthetic=false",
        "--init-model=none",
        *QUICK,
    ]
    corpus = ["--corpus", custom[0] / "ratings.csv", "--native-corpus", demo / "corpora" / "native"]
    run("--work", work, *corpus, "--scale=1,5", *settings)
    assert read_json(work / "model" / "model.json")["finer_scores_from"] == "gop"
    assert read_json(work / "results.json")["test"]["sounds"]["pcc"] > 0.6


def test_the_recipe_asks_for_a_corpus(tmp_path):
    assert "--corpus ratings.csv" in run("--recipe", "egs/custom", "--work", tmp_path, ok=False)
