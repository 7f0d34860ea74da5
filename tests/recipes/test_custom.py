"""egs/custom and egs/paper on a publisher's spreadsheet, made from the demo's recordings."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from sse_py import Scorer
from sse_py.core.config import Config
from sse_py.core.files import read_json, read_jsonl
from sse_py.corpus.manifests import write_manifests
from sse_py.experiments.paper import SYSTEMS
from sse_py.recipe.engine.step import Job
from sse_py.recipe.steps import prepare_dict
from sse_py.tables.utterance import Utterance, Word, read_utterances
from tests.corpus.helpers import write_tone
from tests.encoders.helpers import save_small_model
from tests.recipes.helpers import run
from tests.speech import RATE, save, say

QUICK = [
    # The other core has tests of its own, so a second job would only add its start-up.
    "--nj=1",
    "--set=pseudo.count=8",
    "--set=scorer.folds=2",
    "--set=scorer.epochs=8",
    "--set=scorer.pretraining_epochs=2",
    "--set=augment.copies=0",
    "--set=augment.native_phrases=8",
    "--set=evaluation.shifted_sample=4",
    "--set=evaluation.hearing_sample=4",
    '--set=uncertainty.graders=["ddn", "ddn_mt"]',
]


def table_rows(demo):
    """Two raters on a 1-5 rubric, with some recordings unrated, and ratings and prompts missing."""
    for number, u in enumerate(read_utterances(demo / "data" / "learners")):
        for rater, offset in (("Kim", 0), ("Lee", 0.5)) if number % 4 else (("", 0),):
            marks = [
                min(round(1 + u.ratings[a] * 0.4) + offset, 5) for a in ("accuracy", "fluency")
            ]
            cells = [f"{mark:g}".replace(".", ",") * bool(rater) for mark in marks]
            cells[1] *= number % 5 > 0
            text = u.text.capitalize() * (number % 13 != 1)
            yield ";".join([u.audio, text, u.speaker, u.groups["age"], rater, *cells])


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
    assert not list(read_utterances(folder / "work" / "data" / "native"))
    assert not (folder / "work" / "corpora").exists()
    assert "shifts" not in read_json(folder / "work" / "results.json")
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


def test_recordings_without_a_prompt_are_learnt_from_their_transcripts(demo, custom):
    folder, _, output = custom
    assert "10 of 127 recordings have no text" in output
    prompts = {u.audio: u.text for u in read_utterances(demo / "data" / "learners")}
    answers = [u for u in read_utterances(folder / "work" / "data" / "learners") if u.is_transcript]
    assert len(answers) >= 5
    for u in answers:
        assert set(re.findall(r"\w+", u.text.upper())) & set(prompts[u.audio].upper().split())


def test_a_table_may_have_no_prompts_at_all(custom, tmp_path):
    folder, lines, _ = custom
    rows = [line.split(";") for line in lines[3:]]
    answers = [";".join([audio, rest[0], *rest[2:4]]) for audio, text, *rest in rows if not text]
    (tmp_path / "levels.csv").write_text("\n".join(["audio;speaker;rater;level", *answers]))
    shutil.copytree(*(own / "data" / "learners.transcripts" for own in (folder / "work", tmp_path)))
    options = ["--recipe", "egs/custom", "--corpus", tmp_path / "levels.csv", "--scale", "1,5"]
    output = run(*options, "--work", tmp_path, ok=False)
    assert "10 of 10 recordings have no text" in output
    assert "too little to learn from" in output


def test_added_recordings_are_the_only_ones_encoded(custom):
    folder, lines, _ = custom
    (folder / "ratings.csv").write_text("\n".join(lines))
    output = run("--work", folder / "work", "--stop-stage", 3)
    encoded, listed = map(int, re.search(r"encoding (\d+) of (\d+)", output).groups())
    before = len(list((folder / "work").glob("frames/learners.cache/prosody-*/*/*"))) - encoded
    assert 1 == encoded < 10 < listed - encoded <= before


def test_a_speaker_stays_in_their_split_when_a_run_starts_from_the_last_model(custom, tmp_path):
    folder, lines, _ = custom
    flipped = [
        re.sub(r"(Kim|Lee);(\d)[^;]*", lambda m: f"{m[1]};{6 - int(m[2])}", x) for x in lines
    ]
    (tmp_path / "ratings.csv").write_text("\n".join(flipped))
    options = ["--recipe", "egs/custom", "--corpus", tmp_path / "ratings.csv", "--scale", "1,5"]
    run(*options, "--work", tmp_path, "--init-model", folder / "work" / "model", "--stop-stage", 1)
    before, after = (
        {u.speaker: u.split for u in read_utterances(work / "data" / "learners")}
        for work in (folder / "work", tmp_path)
    )
    assert before == after


def test_two_rows_of_one_recording_both_reach_the_language_model(tmp_path):
    write_tone(tmp_path / "a.wav")
    rows = [
        Utterance(
            text,
            str(tmp_path / "a.wav"),
            text,
            "ann",
            "train",
            words=[Word(text, [phones])],
            duration=0.5,
        )
        for text, phones in [("hi", ("HH", "AY")), ("zoo", ("Z", "UW"))]
    ]
    write_manifests(rows, tmp_path / "train")
    prepare_dict.STEP.run(
        Job("", Config(), {"native_data": tmp_path}, tmp_path, tmp_path, tmp_path)
    )
    assert {"HH_AY", "Z_UW"} <= set((tmp_path / "words.txt").read_text().split())


@pytest.fixture(scope="module")
def paper(demo, custom, tmp_path_factory):
    """egs/paper from nothing on the table, with a tiny model of each of its architectures."""
    folder = tmp_path_factory.mktemp("paper")
    encoders = [str(folder / family) for family in ("wav2vec2", "hubert", "wavlm")]
    for path in map(Path, encoders):
        save_small_model(path, path.name, large=True)
    settings = [
        *("corpus.kind=custom", "tdnn.width=64", "tdnn.dilations=[1, 2]", "tdnn.epochs=6"),
        *("tdnn.batch_frames=600", "tdnn.learning_rate=0.005", "lang.pieces=60", "pseudo.count=6"),
        *("anchor.epochs=1", "scorer.baselines=[]"),
        *("listener.folds=2", "listener.word_lists=20", "listener.references=1"),
        *("listener.filler_recordings=8", "listener.spliced=16", "ear.width=32", "ear.epochs=2"),
        *("paper.seeds=1", "paper.epochs=2"),
    ]  # fmt: skip
    for number, name in enumerate([*encoders, "openai/whisper-tiny"], 1):
        settings += [f"encoders.{number}.name={name}", f"encoders.{number}.pooled_layers=[3]"]
    corpus = ["--corpus", custom[0] / "ratings.csv", "--native-corpus", demo / "corpora" / "native"]
    for number, word in enumerate(["yes", "stop"]):
        (folder / "words" / word).mkdir(parents=True)
        save(folder / "words" / word / f"{number}_nohash_0.wav", say(word))
    corpus += ["--native-corpus", folder / "words"]
    more = f'name="more", role="unrated", weight=2, path="{folder / "words"}"'
    settings.append(f"corpora=[{{{more}}}]")
    options = ["--recipe", "egs/paper", "--work", folder / "work", "--scale=1,5", *QUICK]
    run(*options, *corpus, *(f"--set={setting}" for setting in settings))
    return folder / "work"


def test_the_papers_configuration_gives_its_table_and_a_model(paper):
    sets = read_json(paper / "paper" / "paper.json")["sets"]
    assert len(sets) == 4
    assert all(list(systems) == SYSTEMS for systems in sets.values())
    assert len({seeds[0]["sounds"]["rmse"] for seeds in sets["test"].values()}) == len(SYSTEMS)
    assert "1.032 / 0.785" in (paper / "paper" / "RESULTS.md").read_text()
    native = read_json(paper / "frames" / "native" / "encoders.json")["encoders"]
    assert [encoder["name"] for encoder in native] == ["fbank"]
    assert read_json(paper / "results.json")["test"]["sounds"]["pcc"] > 0.5


def test_each_corpus_reaches_the_learners_of_its_role_with_its_weight(paper):
    natives = {row["id"] for row in read_jsonl(paper / "scenes" / "takes.jsonl")}
    assert "native2:stop/1_nohash_0" in natives
    weights = {row["id"]: row["weight"] for row in read_jsonl(paper / "labels" / "labels.jsonl")}
    assert (weights["more:stop/1_nohash_0"], min(weights.values())) == (2, 1)
    assert "Speech Commands (Warden" in (paper / "model" / "README.md").read_text()


def test_a_model_from_nothing_needs_no_ratings_of_phones_or_stress(paper):
    assert read_json(paper / "model" / "model.json")["finer_scores_from"] == "gop"
    spoken = next(read_utterances(paper / "data" / "learners", ["test"]))
    words = Scorer.load(paper / "model").score(spoken.audio, spoken.text).words
    said = [word for word in words if word.in_prompt and word.start is not None]
    assert said
    assert all(word.phones[0].alternatives and 5 <= word.stress <= 10 for word in said)
    assert read_json(paper / "results.json")["hearing"]["learners"]["choices"]["share"] > 0.5


def test_the_recipe_asks_for_a_corpus(tmp_path):
    assert "--corpus ratings.csv" in run("--recipe", "egs/custom", "--work", tmp_path, ok=False)
