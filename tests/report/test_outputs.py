import csv
import errno
import gc
import io
import subprocess
import sys
from pathlib import Path

import pytest

from sse_py import Scorer
from sse_py.assess.assessment import Assessment, WordResult
from sse_py.assess.journal import journal_beside
from sse_py.assess.speakers import SpeakerGrade
from sse_py.core.errors import UserError, cause_of
from sse_py.core.files import atomic, write_file
from sse_py.report import outputs
from sse_py.report.alignments import write_ctm, write_textgrid
from sse_py.report.results_file import spreadsheet_of, write_results_file

SCTK = Path("/usr/lib/sctk/bin")


def reading(name, *texts):
    words = [
        WordResult(
            text=text, start=n, end=n + 0.5, error="inserted" if "/" in text else "none", phones=[]
        )
        for n, text in enumerate(texts)
    ]
    return Assessment(id=name, status="scored", scale=(0, 10), words=words, duration=9)


@pytest.mark.skipif(not SCTK.exists(), reason="needs Debian's sctk")
def test_nists_tools_accept_the_ctm(tmp_path):
    ctm, stm = tmp_path / "a.ctm", tmp_path / "a.stm"
    readings = [
        reading("z", "“Wait—", "didn’t", "/hɛlp/", "café,"),
        reading("class 4/王艳", "$4", "U.S.", "−"),
        reading("a", "Hi!"),
        reading("a", "Bye."),
    ]
    write_ctm(readings, ctm)
    subprocess.run([SCTK / "ctmValidator.pl", "-i", ctm], check=True)
    said = {}
    for name, *_, word in map(str.split, ctm.read_text().splitlines()):
        said.setdefault(name, []).append(word)
    assert list(said.values()) == [
        ["Hi"],
        ["Bye"],
        ["four-dollars", "u-s", "minus"],
        ["Wait", "didn't", "unk", "cafe"],
    ]
    stm.write_text("".join(f"{n} 1 {n} 0 9 {' '.join(said[n])}\n" for n in sorted(said)))
    command = [SCTK / "sclite", "-r", stm, "stm", "-h", ctm, "ctm", "-o", "sum", "stdout"]
    summary = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "100.0" in next(line for line in summary.splitlines() if "Sum/Avg" in line)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_each_kind_of_output_replaces_only_its_own_kind(tmp_path, suffix):
    grade = SpeakerGrade(
        speaker="a", responses=1, scored=0, status="review", reasons=[], scale=(0, 1), scores=None
    )
    writers = {
        outputs.is_assessments: lambda path: write_results_file(path, [reading("a")], ["total"]),
        outputs.is_speaker_grades: lambda path: write_results_file(path, [grade], ["total"]),
        outputs.is_ctm: lambda path: write_ctm([reading("a", "Hi")], path),
        outputs.is_textgrid: lambda path: write_textgrid(reading("a", "Hi"), path),
    }
    for own, write in writers.items():
        write(path := tmp_path / f"out{suffix}")
        outputs.refuse_to_replace(path, own)
        for other in writers.keys() - {own}:
            with pytest.raises(UserError, match="not an earlier output"):
                outputs.refuse_to_replace(path, other)


def test_results_with_a_teachers_own_column_are_kept(tmp_path):
    write_results_file(path := tmp_path / "r.csv", [reading("a")], ["total"])
    path.write_text(path.read_text().replace("reasons", "reasons,my mark", 1))
    with pytest.raises(UserError, match="not an earlier output"):
        outputs.refuse_to_replace(path, outputs.is_assessments)


def test_two_runs_cannot_share_an_output(tmp_path):
    with journal_beside(tmp_path / "r.csv"), pytest.raises(UserError, match="Another run"):
        journal_beside(tmp_path / "r.csv").__enter__()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path):
    (path := tmp_path / "results.jsonl").write_text("old")
    with (
        pytest.raises(OSError, check=lambda e: e.errno == errno.ENOSPC) as raised,
        atomic(path) as scratch,
    ):
        scratch.symlink_to("/dev/full")
        scratch.write_text("new")
    assert cause_of(raised.value) == f"{path}: No space left on device."
    assert path.read_text() == "old"


def test_a_file_that_cannot_be_replaced_is_named_and_no_scratch_file_stays(tmp_path):
    (path := tmp_path / ("r" * 251 + ".csv")).mkdir()
    with pytest.raises(IsADirectoryError) as raised:
        write_file(path, "new")
    assert cause_of(raised.value) == f"{path}: Is a directory."
    assert list(tmp_path.iterdir()) == [path]


def kill_a_write(path):
    code = (
        "import os, pathlib, sys; from sse_py.core.files import atomic\n"
        "with atomic(pathlib.Path(sys.argv[1])) as scratch: scratch.write_text('half'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)


def test_the_next_run_clears_what_a_killed_write_of_its_output_left(tmp_path):
    kill_a_write(tmp_path / "r[1].csv")
    kill_a_write(tmp_path / "another.csv")
    with journal_beside(tmp_path / "r[1].csv"):
        assert [path.name[:8] for path in tmp_path.glob(".*")] == [".another"]


def test_the_next_run_clears_what_a_killed_write_of_a_graph_left(scorer, tmp_path, monkeypatch):
    monkeypatch.setenv("SSE_CACHE", str(tmp_path))
    Scorer(scorer.model)
    (graph,) = tmp_path.iterdir()
    graph.unlink()
    gc.collect()
    kill_a_write(graph)
    assert list(tmp_path.glob(".*"))
    Scorer(scorer.model)
    assert list(tmp_path.iterdir()) == [graph]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text", ["Amy;=1+1", 'Amy;"=1+1";', "Amy\n@A1", "Amy\t+1", " =1", "\udce9;-A1"]
)
def test_text_is_no_formula_whichever_separator_a_spreadsheet_splits_on(text, separator):
    saved = spreadsheet_of([["a", text, 1]]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(saved), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
