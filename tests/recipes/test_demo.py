"""The recipe from end to end, with real k2."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from sse_py import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.config import load_config
from sse_py.core.files import read_jsonl
from sse_py.encoders.registry import load_encoder
from sse_py.experiments.channels import unfamiliar_channels
from sse_py.features.analysis import Hearing, analyse, frames_of
from sse_py.model.folder import Model
from sse_py.model.scores import Scores
from sse_py.recipe.engine import runner
from sse_py.recipe.engine.artifacts import Artifact
from sse_py.recipe.engine.step import Job
from sse_py.recipe.steps import evaluate
from sse_py.recipe.steps.reproduce_paper import with_unread_words
from sse_py.recipe.stores import FrameStore, HearingStore, read_examples, read_natives
from sse_py.tables.utterance import Word, read_rubric, read_utterances
from tests.recipes.helpers import ROOT, kill_when, rebuilt, run, stages

SCRIPTS = sorted(
    path.relative_to(ROOT) for name in ("steps", "local") for path in (ROOT / name).glob("*.sh")
)
QUICK_CHECKS = [
    '--set=uncertainty.graders=["ddn"]',
    "--set=evaluation.shifted_sample=3",
    "--set=evaluation.hearing_sample=1",
    "--set=scorer.baselines=[]",
    "--set=scorer.folds=2",
    "--set=scorer.pretraining_epochs=0",
]


def results(work):
    return json.loads((work / "results.json").read_text())


def test_the_demo_learns_its_planted_errors(demo):
    found = results(demo)
    assert found["test"]["total"]["pcc"] > 0.7
    assert found["scorer"]["test"]["total"]["pcc"] > 0.7
    assert found["test"]["phone"]["pcc"] > 0.5
    assert list(found["systems"]) == ["anchor", "mse", "imse"]
    assert found["recordings"]["test"] == {"scored": 40, "skipped": 0}
    assert (demo / "eval" / "bands.png").stat().st_size
    assert "LF-MMI: epoch 1 of" in (demo / "log" / "train_tdnn.tdnn.log").read_text()


def test_the_demos_listener_hears_changed_prompts(demo):
    found = results(demo)["hearing"]["learners"]
    assert found["near_misses"]["share"] > 0.5 > 0.2 > found["false_flags"]["share"]
    assert found["choices"]["share"] > 0.8
    assert found["moved_same"]["count"] > 0
    assert "## Hearing what was said" in (demo / "eval" / "RESULTS.md").read_text()


def test_stage_13_has_shifted_sets_and_a_page(demo):
    shifts = results(demo)["shifts"]
    assert list(shifts["channels"]) == ["clean", "noise", "telephone", "reverberation"]
    assert shifts["channels"]["clean"]["mean_change"] == 0
    assert all(row["pcc"] > 0.3 for row in shifts["channels"].values())
    assert list(shifts["ages"]["adults to children"]) == ["imse", "mse"]
    parts, graders = shifts["mixture"]["parts"], shifts["mixture"]["auc_rr"]
    assert parts["all spoilt"]["review"] > parts["familiar"]["review"]
    assert parts["prompt withheld"]["count"] == 5
    assert {"ddn_mt", "ddn", "lowest scores", "exported"} <= set(graders)
    page = (demo / "eval" / "index.html").read_text()
    assert page.count("data:image/png") == 4
    assert "age children" in page
    as_users_get_it = results(demo)["scorer"]["test"]["total"]["pcc"]
    assert f"<strong>{as_users_get_it:.3f}</strong> correlation" in page
    assert f"{results(demo)['hearing']['learners']['raters']['phone']['pcc']:.3f}" in page


def test_the_demos_model_finds_speech_through_a_wall_newer_than_clean_speech(demo):
    scorer, rng = Scorer.load(demo / "model"), np.random.default_rng(0)
    wall = unfamiliar_channels([])["through a wall"]

    def novelty(samples, text):
        session = scorer.session(text)
        session.accept(samples)
        session.finish()
        return session.marks.response.novelty

    test = list(read_utterances(demo / "data" / "learners", ["test"]))[::7]
    takes = [(load_audio(u.audio), u.text) for u in test]
    assert np.mean([novelty(wall(own, rng), text) - novelty(own, text) for own, text in takes]) > 1


def test_the_demos_scorer_is_pretrained_and_gives_natives_high_marks(demo):
    assert "pretraining 1: epoch 2 of 2" in (demo / "log" / "train_scorer.scorer.0.log").read_text()
    model = Model.load(demo / "model")
    natives = read_natives(demo / "scenes", model.info.rubric)
    assert len(natives) >= 10
    assert np.mean([model.scorer.predict(e.features).sentence for e in natives]) > 0.7


def test_the_lang_folder_is_icefalls(demo):
    names = ["tokens.txt", "words.txt", "lexicon.txt", "lexicon_disambig.txt", "P.fst.txt"]
    names += ["uniq_lexicon.txt"]
    assert {*names, "L.pt", "L_disambig.pt", "HLG.pt"} <= {
        p.name for p in (demo / "lang").iterdir()
    }
    words = (demo / "lang" / "words.txt").read_text().split()[::2]
    assert [words[0], *words[-3:]] == ["<eps>", "#0", "<s>", "</s>"]


def test_decoded_references_are_labelled_above_off_task_ones(demo):
    counts = {row["id"]: row["n_best"] for row in read_jsonl(demo / "pseudo" / "index.jsonl")}
    labels = {r["id"]: r["nmi_matched"] for r in read_jsonl(demo / "labels" / "labels.jsonl")}
    assert np.mean([len(values) for values in labels.values()]) > 27
    assert np.mean([values[0] for values in labels.values()]) > 0.5
    assert np.mean([np.mean(values[counts[key] :]) for key, values in labels.items()]) < 0.3


def test_the_recipes_cached_features_are_the_scorers(demo):
    scorer, data = Scorer.load(demo / "model"), demo / "data" / "learners"
    encoders, model = list(map(load_encoder, scorer.model.info.encoders)), scorer.model
    # The recipe aligns before there is a guide.
    costs = model.info.align.model_copy(update={"guide_share": 0})
    scorer.model = replace(model, info=model.info.model_copy(update={"align": costs}))
    for example in read_examples(data, demo / "features", ["test"])[::8]:
        utterance = example.utterance
        hearing = Hearing.of(
            frames_of(load_audio(utterance.audio), encoders, model.info.segments), model.tdnn
        )
        features = analyse(hearing, utterance.pronunciations, model.info.align).features
        np.testing.assert_array_equal(features.states, example.features.states)
        # k2's environment has another NumPy, which may round a posterior the other way.
        np.testing.assert_allclose(features.classical, example.features.classical, atol=0.01)
        phones = " | ".join(" ".join(ways[0]) for ways in utterance.pronunciations)
        cached = Scores.of(
            model.scorer.predict(example.features), example.features, example.credit, scorer.rubric
        )
        scored = scorer.score(utterance.audio, phones=phones)
        if scored.completeness:
            assert scored.scores["total"].value == pytest.approx(cached.sentence["total"], abs=0.01)


def test_the_papers_systems_see_the_words_that_were_not_read(demo):
    data, heard = demo / "data" / "learners", HearingStore(demo / "frames/learners", demo / "ali")
    whole = next(e for e in read_examples(data, demo / "features", ["test"]) if e.credit == 1)
    assert with_unread_words(whole, heard, read_rubric(data)) is whole
    words = [*whole.utterance.words, Word("zoos", [("Z", "UW", "Z")])]
    unfinished = replace(whole, utterance=replace(whole.utterance, words=words))
    features = with_unread_words(unfinished, heard, read_rubric(data)).features
    assert set(features.words) == set(range(len(words)))
    is_unread, gop = features.words == len(words) - 1, features.column("gop")
    assert gop[is_unread].mean() < gop[~is_unread].mean()


def test_cross_validation_scores_every_training_speaker_and_no_other(work):
    quick = ["--set=cross_validation.folds=2", "--set=scorer.epochs=4"]
    assert "| total | 88 |" in run(work, *quick, script="utils/cross_validate.sh")
    (figures,) = json.loads((work / "cross_validation" / "figures.json").read_text())
    assert figures["total"]["pcc"] > 0.5


def test_a_step_names_the_stage_of_a_lost_input_that_its_call_does_not_name(work):
    shutil.rmtree(work / "labels")
    assert "labels is missing or unfinished. Run stage 7" in run(*stages(work, 10), ok=False)


def test_a_rerun_skips_everything(demo):
    output = run("--work", demo)
    assert rebuilt(output) == []
    assert output.count("is current; skipping") == len(list(demo.glob("**/stamp.json")))


def test_a_rerun_mends_a_damaged_output_and_then_skips_what_follows_from_it(work):
    labels = work / "labels" / "labels.jsonl"
    labels.write_text(labels.read_text().replace("0.", "1.", 1))
    assert rebuilt(run(*stages(work, 5, 10))) == ["labels"]


def test_a_rerun_encodes_again_a_cached_file_that_holds_only_zeros(demo, work):
    path = next(work.glob("frames/learners.cache/*/*/*.safetensors"))
    path.write_bytes(bytes(path.stat().st_size))
    assert "encoding 1 of" in run(*stages(work, 3))
    assert path.read_bytes() == (demo / path.relative_to(work)).read_bytes()


def test_an_edited_option_redoes_only_what_follows_from_it(demo, work):
    edit = ["--set", "scorer.epochs=1", *QUICK_CHECKS]
    assert rebuilt(run(*stages(work, 9, 10), *edit)) == ["scorer", "listener"]
    before, after = ((own / "scorer" / "imse.safetensors").read_bytes() for own in (demo, work))
    assert before != after
    assert "stale" in run(*stages(work, 13), *edit, ok=False)


def test_edited_audio_is_redone_and_bad_recordings_are_listed_and_counted(demo, work, tmp_path):
    corpus = shutil.copytree(work / "corpora" / "learners", tmp_path / "edited corpus")
    folder = corpus / "WAVE" / "SPEAKER0001"
    (folder / "00010000.WAV").write_text("not audio")
    soundfile.write(folder / "00010001.WAV", np.zeros(300), 16000)
    quick = [
        "--set=anchor.epochs=1",
        "--set=scorer.epochs=1",
        "--set=pseudo.count=7",
        "--set=listener.epochs=1",
        "--set=listener.filler_recordings=8",
        "--set=listener.references=1",
        "--set=listener.word_lists=8",
        "--set=listener.spliced=8",
        "--set=ear.epochs=1",
        "--set=augment.copies=0",
        "--set=augment.native_phrases=4",
        "--set=evaluation.shifts=false",
    ]
    output = run(
        "--work",
        work,
        "--corpus",
        corpus,
        "--native-corpus",
        native_of(work),
        *quick,
        *QUICK_CHECKS,
    )
    assert "encoding 1 of 127 recordings" in output
    assert "tdnn" not in rebuilt(output)
    assert rebuilt(output)[-2:] == ["model", "eval"]
    found = results(work)
    assert found["test"] != results(demo)["test"]
    assert found["recordings"]["test"] == {"scored": 38, "skipped": 2}
    causes = {row["id"]: row["cause"] for row in found["skipped"]}
    assert "not audio" in causes["00010000"]
    assert "too short" in causes["00010001"]


def native_of(work):
    """Where the manifests say that the native speech is, which a copy of the folder keeps."""
    first = next(read_jsonl(work / "data" / "native" / "train" / "supervisions.jsonl"))
    return first["custom"]["audio"].partition("/train-demo/")[0]


@pytest.mark.parametrize(
    ("stage", "name", "sign"),
    [
        (3, "frames/learners", "frames/learners.cache/prosody-*/*/*.safetensors"),
        (4, "tdnn", "tdnn.partial/scratch/checkpoint.safetensors"),
        (6, "pseudo", "pseudo.partial/scratch/*.out.jsonl"),
        (10, "scorer", "scorer.partial/scratch/imse 2.safetensors"),
    ],
)
def test_a_killed_stage_resumes_with_the_same_result(demo, work, stage, name, sign):
    for folder in work.glob(f"{name}*"):
        shutil.rmtree(folder)
    kill_when(lambda: any(work.glob(sign)), *stages(work, stage), "--nj", 1)
    assert not (work / name).exists()
    assert "resuming" in run(*stages(work, stage))
    assert Artifact.open(work / name).digest == Artifact.open(demo / name).digest
    for path in (demo / "frames").glob("learners.cache/*/*/*"):
        assert (work / path.relative_to(demo)).read_bytes() == path.read_bytes()


def test_a_second_run_on_a_running_folder_changes_nothing(work):
    shutil.rmtree(work / "scorer")

    def refused():
        if not (work / "scorer.partial").exists():
            return False
        before = (work / "config.json").read_text()
        assert "Another run" in run("--work", work, "--set", "scorer.rho=0.5", ok=False)
        assert (work / "config.json").read_text() == before
        return True

    kill_when(refused, *stages(work, 10))


def test_an_edited_pitch_tracker_is_run_again_and_the_encoder_is_not(work, tmp_path):
    code = shutil.copytree(ROOT / "sse_py", tmp_path / "sse_py") / "audio" / "prosody.py"
    code.write_text(code.read_text().replace("70.0, 600.0", "90.0, 500.0"))

    def step(name, *paths):
        command = [sys.executable, "-m", "sse_py.recipe", name, "--config", work / "config.json"]
        command += [work / path for path in paths]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stderr

    assert "code that made it has changed. Run stage 3" in step(
        "make_features", "frames/learners", "ali", "features"
    )
    before = FrameStore(work / "frames" / "learners")
    key = next(iter(before.index))
    encoded = before.cache.paths(before.index[key][0])[0]
    written = encoded.stat().st_mtime_ns
    assert rebuilt(step("cache_frames", "data/learners", "frames/learners")) == ["learners"]
    after = FrameStore(work / "frames" / "learners")
    assert not np.array_equal(after.load(key).prosody, before.load(key).prosody)
    assert encoded.stat().st_mtime_ns == written


def test_a_new_lexicon_makes_the_shifted_sets_stale(demo, tmp_path):
    (tmp_path / "lexicon").write_text("box B OW K S")
    configs = [load_config(), load_config(None, [("corpus.lexicon", str(tmp_path / "lexicon"))])]
    first, second = (evaluate.STEP.options(Job("", c, {}, demo, demo)) for c in configs)
    assert first != second


def test_a_users_arpa_file_replaces_the_phone_pieces(work):
    words = ["we", "found", "the", "box", "</s>"]
    lines = ["\\data\\", "ngram 1=6", "", "\\1-grams:", "-99\t<s>", *(f"-0.7\t{w}" for w in words)]
    (work / "my.arpa").write_text("\n".join([*lines, "", "\\end\\", ""]))
    option = f"--set=lang.arpa={work / 'my.arpa'}"
    run(*stages(work, 2), option)
    assert "box B AA K S" in (work / "lang" / "lexicon.txt").read_text()
    assert (work / "lang" / "HLG.pt").stat().st_size < (work / "lang" / "P.fst.txt").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--stage", 5], "Run stage 1"),
        (["--stage", 1], "run stage 0"),
        (["--stgae", 1], "no option '--stgae'"),
        (["--stage", "one"], "takes a number"),
        (["--stage", 5, "--stop-stage", 3], "is after"),
        (["--set", "tdnn.epoch=1"], "Did you mean 'epochs'"),
        (["--set", "scorer.loss=imes"], "Did you mean 'imse'"),
        (["--corpus", "no such folder"], "does not exist"),
        (["--recipe", "egs/none"], "has no config.toml"),
    ],
)
def test_a_wrong_call_says_what_to_do(tmp_path, arguments, message):
    assert message in run("--work", tmp_path, *arguments, ok=False)


def test_a_corpus_without_its_audio_stops_stage_1(demo, tmp_path):
    corpus = tmp_path / "corpus"
    shutil.copytree(demo / "corpora" / "learners", corpus, ignore=shutil.ignore_patterns("WAVE"))
    output = run(*stages(tmp_path / "work", 1), "--corpus", corpus, ok=False)
    assert "128 of 128 recordings are unusable" in output


@pytest.mark.parametrize("script", SCRIPTS, ids=str)
def test_each_step_has_help(script, monkeypatch, capsys):
    """In this process where it can be, since each script would import torch anew."""
    step = re.search(r"^run_step (\w+) ", (ROOT / script).read_text(), re.MULTILINE)[1]
    if script == SCRIPTS[0]:
        printed = run("--help", script=script)
    else:
        monkeypatch.setattr(sys, "argv", ["", step, "--help"])
        with pytest.raises(SystemExit, match="0"):
            runner.main()
        printed = capsys.readouterr().out
    assert f"usage: {script.name}" in printed
