import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import huggingface_hub.constants
import pytest
from praatio import textgrid

from sse_py.assess.assessment import Assessment
from sse_py.cli import score as score_command
from sse_py.cli.main import build_parser
from sse_py.model.location import SHIPPED_MODEL
from sse_py.report.audio_finder import AudioFinder
from sse_py.tables.rated_table import rating_columns
from sse_py.tables.table import read_table
from tests.assess.results import HABIT_LINE, SEVEN_OF_NINE, leaning_reading
from tests.recipes.helpers import ROOT
from tests.speech import encode, save, say

TEXT = "We call it bear."
HOSTILE = ["<b>hi</b>", "=1+1", "$(date)"]


def sse(*arguments, status=0, cwd=None, **env):
    command = [sys.executable, "-m", "sse_py.cli", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | env)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def take(tmp_path):
    return encode(tmp_path / "take1.m4a", say(TEXT), "aac")


def test_the_command_and_the_library_agree_and_alignments_are_exported(scorer, take, tmp_path):
    options = ["--json", "--textgrid", tmp_path / "grids", "--ctm", tmp_path / "a.ctm"]
    printed = json.loads(sse("score", take, "--text", TEXT, *options).stdout)
    assert printed == scorer.score(take, text=TEXT).to_dict()
    assert printed["words"] == scorer.score(take.read_bytes(), text=TEXT).to_dict()["words"]
    assert set(printed["scores"]["total"]) == {"value", "std", "low", "high"}
    spans = [(word["start"], word["end"], word["text"]) for word in printed["words"]]
    grid = textgrid.openTextgrid(tmp_path / "grids" / "take1.TextGrid", includeEmptyIntervals=False)
    assert [tuple(entry) for entry in grid.getTier("words").entries] == spans
    assert len(grid.getTier("phones").entries) == 10
    start, end, _ = spans[0]
    assert (
        (tmp_path / "a.ctm").read_text().startswith(f"take1 1 {start:.2f} {end - start:.2f} We\n")
    )


def test_the_terminal_marks_weak_words_and_shows_their_sounds(tmp_path):
    take = save(tmp_path / "a.wav", say("answer the felephone"))
    printed = sse(
        "score", take, "--text", "Answer the telephone quickly\x1b", PYTHONIOENCODING="cp1252"
    ).stdout
    assert "Answer the *telephone* [quickly ]" in printed
    assert "expected /ˈt ɛ l ə ˌf oʊ n/  heard /f ɛ l ə f oʊ n/" in printed
    assert "<t>elephone" in printed


def test_a_folder_is_scored_against_one_passage(tmp_path):
    (tmp_path / "class" / "late").mkdir(parents=True)
    encode(tmp_path / "class" / "Zoë.M4A", say(TEXT), "aac", container="mp4")
    save(tmp_path / "class" / "late" / "ben.wav", say(f"{TEXT} It is brown"))
    for name in ("._ben.wav", "notes.docx", "broken.mp3"):
        (tmp_path / "class" / name).write_text("no audio")
    (tmp_path / "passage.txt").write_text(
        f"{TEXT}\r\nIt’s brown, and it lives in the woods.\r\n", encoding="utf-16"
    )
    options = ["--text-file", "passage.txt", "--timed", "60", "--out", "r.csv"]
    assert "'notes.docx'" in sse("score", "class", *options, cwd=tmp_path, status=1).stderr
    rows = read_csv(tmp_path / "r.csv")
    found = [(row["id"], row["words_attempted"], row["status"] == "error") for row in rows]
    assert found == [("Zoë", "4", False), ("broken", "", True), ("late/ben", "6", False)]
    assert float(rows[0]["words_correct_per_minute"]) == int(rows[0]["words_correct"])
    (tmp_path / "empty").mkdir()
    assert "holds no recordings" in sse("score", tmp_path / "empty", status=2).stderr


@pytest.mark.parametrize("blank", ["", "N/A"])
def test_timed_figures_reach_the_terminal_the_speakers_grades_and_the_export(take, tmp_path, blank):
    text = f"{TEXT} It is brown and lives in the woods."
    printed = sse("score", take, "--text", text, "--timed", "30").stdout
    assert re.search(r"\d of 4 words correct \(\d+%\) in 30 s.*\| 8 not reached", printed, re.S)
    rows = {"Zoë O’Day": "1:00", "zoe\u0308  O'Day": blank}
    lines = [f"{n};{take.name};{text};{name};{rows[name]}" for n, name in enumerate(rows)]
    (tmp_path / "t.csv").write_text("\n".join(["id;audio;text;pupil;Timed", *lines]))
    outputs = ["--out", "r.jsonl", "--by-speaker", "pupils.csv"]
    sse("score", "--table", "t.csv", "--timed", "30", *outputs, cwd=tmp_path)
    sse("export", "r.jsonl", "--out", "final.csv", cwd=tmp_path)
    (zoe,), final = read_csv(tmp_path / "pupils.csv"), read_csv(tmp_path / "final.csv")
    assert [(row["seconds"], row["words_attempted"]) for row in final] == [
        ("60.0", "4"),
        ("30.0", "4"),
    ]
    correct = sum(int(row["words_correct"]) for row in final)
    assert float(zoe["words_correct_per_minute"]) == round(60 * correct / 90, 1)
    assert rating_columns(read_table(tmp_path / "final.csv")) == [
        "accuracy",
        "fluency",
        "prosody",
        "total",
    ]


def test_habits_reach_the_spreadsheets_and_are_pooled_by_speaker(
    scorer, tmp_path, monkeypatch, capsys
):
    leans = {"long": SEVEN_OF_NINE, "short": [3, 3]}
    monkeypatch.setattr(score_command, "load_scorer", lambda _: scorer)
    monkeypatch.setattr(
        scorer, "score", lambda audio, **_: leaning_reading(leans[audio.stem], scores=None)
    )
    monkeypatch.chdir(tmp_path)
    rows = ["a,long.wav,Hi,Ann", *(f"{n},short.wav,Hi,Bo" for n in range(4))]
    (tmp_path / "t.csv").write_text("\n".join(["id,audio,text,speaker", *rows]))
    call = ["score", "--table", "t.csv", "--out", "r.csv", "--by-speaker", "s.csv"]
    assert score_command.run(build_parser().parse_args(call)) == 0
    pooled = "ship sounds like sheep, in 8 of 8 words (/ɪ/ as /i/): six, big"
    assert capsys.readouterr().out == f"Ann:\n  habit: {HABIT_LINE}\nBo:\n  habit: {pooled}\n"
    assert [row["habits"] for row in read_csv(tmp_path / "r.csv")] == [HABIT_LINE, *[""] * 4]
    assert [row["habits"] for row in read_csv(tmp_path / "s.csv")] == [HABIT_LINE, pooled]
    assert score_command.run(build_parser().parse_args([*call, "--json"])) == 0
    assert len(list(map(json.loads, capsys.readouterr().out.splitlines()))) == 5


def test_choices_are_an_option_and_a_column(tmp_path):
    take = save(tmp_path / "a.wav", say("vest"))
    printed = sse("score", take, "--choices", "west|vest", "--text", "west").stdout
    assert re.search(r"\d+%  vest\n +\d+%  west", printed)
    (tmp_path / "t.csv").write_text("Audio;Choices\na.wav;west | vest\na.wav;west\n")
    sse("score", "--table", tmp_path / "t.csv", "--out", tmp_path / "r.csv", status=1)
    good, bad = read_csv(tmp_path / "r.csv")
    assert (good["choice"], good["text"], good["text_source"]) == ("vest", "vest", "prompt")
    assert float(good["choice_probability"]) > 0.5
    assert bad["reasons"].startswith("bad_choices: Give 2 to 20")


def test_a_table_is_scored_past_its_bad_rows_and_its_text_stays_text(take, tmp_path):
    (tmp_path / "empty.wav").touch()
    rows = [f"bad;empty.wav;{TEXT};ann", f"gone;gone.wav;{TEXT};ann", "wide;a;b;c;d"]
    rows += [f"{text};take1.m4a;{text};{text}" for text in HOSTILE] + [
        f"../up;take1.m4a;{TEXT};bob"
    ]
    (tmp_path / "t.csv").write_text("\n".join(["ID;Audio;Text;Speaker", *rows]))
    out = tmp_path / "out"
    options = ["--out", out / "r.csv", "--by-speaker", out / "s.csv", "--textgrid", out / "grids"]
    lines = sse("score", "--table", tmp_path / "t.csv", "--json", *options, status=1).stdout
    assert [json.loads(line)["text"] for line in lines.splitlines()][3:6] == HOSTILE
    results = read_csv(out / "r.csv")
    assert [row["status"] for row in results[:3]] == ["error"] * 3
    assert [row["text"] for row in results[3:6]] == ["<b>hi</b>", "'=1+1", "$(date)"]
    assert float(results[-1]["total_low"]) < float(results[-1]["total"]) <= 10
    speakers = {row["speaker"]: row for row in read_csv(out / "s.csv")}
    assert (speakers["ann"]["status"], speakers["bob"]["total"]) == ("review", results[-1]["total"])
    assert "'=1+1" in speakers
    assert len(list((out / "grids").iterdir())) == 4


def test_evaluate_compares_the_rated_aspects_on_another_scale(tmp_path):
    said = {5: TEXT, 3: "we call", 1: "see you tomorrow"}
    rows = [f"{save(tmp_path / f'{n}.wav', say(text)).name},{TEXT},{n}" for n, text in said.items()]
    (tmp_path / "t.csv").write_text(
        "\n".join(["audio,text,Accuracy,Total", *rows, f"gone.wav,{TEXT},2"])
    )
    options = ["--table", tmp_path / "t.csv", "--out", tmp_path / "out"]
    assert "from 1 to 5, and the model's" in sse("evaluate", *options, status=2).stderr
    sse("evaluate", *options, "--scale", "1,5", status=1)
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results["test"]["accuracy"]["pcc"] > 0.9
    assert results["test"]["accuracy"]["rmse"] < 1
    assert results["recordings"] == {"test": {"scored": 3, "skipped": 1}}
    page = (tmp_path / "out" / "index.html").read_text()
    assert page.count("data:image/png") == 4
    low, high = results["scale"]
    for stated in (f"from {low:g} to {high:g}", "bands are of the rating", "There is no file gone"):
        assert stated in page
    assert ("95% interval" in page) == bool(results["test"]["accuracy"]["ci95"])
    assert str(tmp_path) not in page
    assert "gone" in (tmp_path / "out" / "RESULTS.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score"], "AUDIO --table is required"),
        (["score", "--table", "none.csv"], "Cannot read none.csv"),
        (["score", "--table", "t.csv", "--out", "t.csv"], "is also an input"),
        (["score", "--table", "t.csv", "--out", "r.xlsx"], ".jsonl or .csv"),
        (["score", "--table", "t.csv", "--by-speaker", "s.csv"], "'speaker' column"),
        (["score", "a.wav", "--out", "t.csv"], "not an earlier output"),
        (["score", "a.wav", "--ctm", "t.csv"], "not an earlier output"),
        (["score", "a.wav", "--textgrid", "."], "a.TextGrid exists"),
        (["score", "a.wav", "--model", ".", "--out", "t.csv/r.csv"], "t.csv/r.csv: Not a dir"),
        (["score", "a.wav", "--model", ".", "--textgrid", "t.csv"], "t.csv/a.TextGrid: Not a dir"),
        (["score", "a.wav", "--review-rate", "10"], "such as 0.1 or 10%"),
        (["score", "a.wav", "--model", "."], "no model.json"),
    ],
)
def test_a_wrong_call_exits_with_2_and_loses_nothing(tmp_path, arguments, message):
    (tmp_path / "t.csv").write_text("audio,text\na.wav,Hi\n")
    (tmp_path / "a.TextGrid").write_text('item [1]:\n  name = "my notes"\n')
    assert message in sse(*arguments, status=2, cwd=tmp_path).stderr
    assert (tmp_path / "t.csv").read_text() == "audio,text\na.wav,Hi\n"


def test_a_downloaded_encoder_works_offline(take, tmp_path):
    sse("download", "--to", tmp_path / "whisper")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub"), "SSE_CACHE": str(tmp_path)}
    assert "Cannot download" in sse("score", take, "--text", TEXT, status=2, **offline).stderr
    result = sse("score", take, "--text", TEXT, "--encoder", tmp_path / "whisper", **offline)
    assert result.stdout.startswith("take1: scored")


def test_help_and_import_load_nothing_heavy():
    code = "import sys, sse_py.cli.main; sys.exit(bool({'numpy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_scoring_needs_no_torch_and_a_gpu_names_its_extra(take):
    without = "import sys; sys.modules.update(torch=None, transformers=None, sklearn=None); "
    command = [
        sys.executable,
        "-c",
        f"{without}from sse_py.cli.main import main; main()",
        "score",
        take,
    ]
    assert "We call it" in subprocess.check_output(command, text=True)
    assert (
        'extra "torch"'
        in subprocess.run([*command, "--device=cuda"], capture_output=True, text=True).stderr
    )


def test_the_wheel_holds_the_model_and_scores_from_any_folder(take, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shipped = list((tmp_path / "site" / "sse_py" / "model" / "shipped").iterdir())
    assert {path.name for path in shipped} == {path.name for path in SHIPPED_MODEL.iterdir()}
    assert sum(path.stat().st_size for path in shipped) < 25e6
    result = sse(
        "score", take.name, "--text", TEXT, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")
    )
    assert "total" in result.stdout


def test_a_killed_rerun_keeps_the_old_results_and_the_next_resumes(take, tmp_path):
    table, out = tmp_path / "t.csv", tmp_path / "results.jsonl"
    out.write_text(old := '{"format":1,"status":"error","scale":[0,10],"text_source":null}\n')
    save(tmp_path / "changed.wav", say(TEXT))
    rows = [f"{n},{'take1.m4a' if n else 'changed.wav'},{TEXT}" for n in range(40)]
    table.write_text("\n".join(["id,audio,text", *rows]))
    options = ["score", "--table", table, "--out", out]
    command = [sys.executable, "-m", "sse_py.cli", *options, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        before = [json.loads(process.stdout.readline()) for _ in range(12)]
        process.kill()
    assert out.read_text() == old
    save(tmp_path / "changed.wav", say("we call"))
    resumed = re.search(r"(\d+) of 40 rows were already scored", sse(*options).stderr)
    assert int(resumed[1]) >= 11
    after = [json.loads(line) for line in out.read_text().splitlines()]
    assert (len(after), after[1:12]) == (40, before[1:])
    assert after[0]["completeness"] < before[0]["completeness"]
    assert [path.name for path in tmp_path.glob("*results*")] == ["results.jsonl"]


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_scoring_calls_no_host_and_leaves_nothing_in_the_home_folder(scorer, take, tmp_path):
    (home := tmp_path / "home").mkdir()
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    env |= {"HOME": str(home), "XDG_CACHE_HOME": str(home), "SSE_CACHE": str(tmp_path / "cache")}
    env |= {"HF_HOME": huggingface_hub.constants.HF_HOME}
    watch = ["strace", "-f", "--seccomp-bpf", "-e", "connect,sendto", "-o", tmp_path / "calls"]
    # Without a prompt, which also loads the transcriber and the speech detector.
    subprocess.run([*watch, sys.executable, "-m", "sse_py.cli", "score", take], env=env, check=True)
    assert "AF_INET" not in (tmp_path / "calls").read_text()
    assert not [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_no_name_in_a_folder_costs_a_recording(take, tmp_path):
    (folder := tmp_path / os.fsdecode(b"\xe9cole")).mkdir()
    names = [b"Amy.ogg", b"Amy.opus", b"Zo\xe9.m4a", b"Zo\xeb.m4a", "王".encode() * 83 + b".m4a"]
    for name in names:
        shutil.copy(take, folder / os.fsdecode(name))
    (folder / "linked").symlink_to(tmp_path)
    options = ["--text", TEXT, "--out", "r.jsonl", "--textgrid", "grids"]
    assert "linked' is passed over" in sse("score", folder, *options, cwd=tmp_path).stderr
    lines = (tmp_path / "r.jsonl").read_bytes().splitlines()
    results = list(map(Assessment.model_validate_json, lines))
    assert [r.id for r in results] == ["Amy.ogg", "Amy.opus", "Zo%E9", "Zo%EB", "王" * 83]
    assert len(list((tmp_path / "grids").iterdir())) == len(names)

    def found(results_file):
        return [os.fsencode(AudioFinder(results_file).find(result).name) for result in results]

    assert found(tmp_path / "elsewhere" / "r.jsonl") == names
    folder.rename(tmp_path / "moved")
    assert found(tmp_path / "r.jsonl") == names
