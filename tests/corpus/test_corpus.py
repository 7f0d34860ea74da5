import json
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import lhotse
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.core.rubric import Rubric, Scale
from sse_py.corpus.download import Release, download
from sse_py.corpus.importers import import_corpus
from sse_py.corpus.manifests import write_manifests
from sse_py.corpus.splits import hold_out, shortfalls, speaker_folds
from sse_py.corpus.validation import validate
from sse_py.tables.utterance import Utterance, read_utterances
from sse_py.text.lexicon import Lexicon
from tests.corpus.helpers import write_speechocean


def check(root):
    return validate(import_corpus(root, CorpusConfig(), root / "clips"), Lexicon())


@pytest.mark.parametrize("phones", [["HH", "AY1"], "HH AY1"], ids=["list", "string"])
def test_every_edition_imports_to_manifests_that_lhotse_reads(tmp_path, phones):
    usable = check(write_speechocean(tmp_path / "a corpus", phones=phones)).usable
    write_manifests(usable, tmp_path / "train")
    assert list(read_utterances(tmp_path, ["train"])) == usable
    assert usable[2].pronunciations == [[("HH", "AY")]]
    assert usable[2].ratings["prosody"] == 2
    manifests = [
        lhotse.load_manifest(tmp_path / "train" / f"{n}.jsonl")
        for n in ("recordings", "supervisions")
    ]
    lhotse.validate_recordings_and_supervisions(*manifests, read_data=True)


def test_every_problem_is_found_at_once(tmp_path):
    root = write_speechocean(tmp_path)
    (root / "WAVE" / "u0.WAV").unlink()
    (root / "WAVE" / "u1.WAV").write_text("not audio")
    (root / "test" / "utt2spk").write_text("u5 s4\n")
    scores = json.loads((root / "resource" / "scores.json").read_text())
    del scores["u2"]
    scores["u3"]["total"] = 11
    (root / "resource" / "scores.json").write_text(json.dumps(scores))
    findings = check(root)
    assert [skipped.id for skipped in findings.skipped] == ["u0", "u1"]
    assert "no file" in findings.skipped[0].cause
    assert "not audio" in findings.skipped[1].cause
    faults = "\n".join(findings.faults)
    for expected in (
        "u2: is missing from scores.json",
        "u3: total is rated 11",
        "speaker s4 is in",
    ):
        assert expected in faults


def test_splits_keep_speakers_whole_and_span_the_ratings():
    utterances = [
        Utterance(f"{speaker}-{n}", "", "", str(speaker), "train", ratings={"total": speaker})
        for speaker in range(20)
        for n in range(3)
    ]
    split = hold_out(utterances, "dev", 0.2)
    assert [u.speaker for u in split if u.split == "dev"] == [
        s for s in ("2", "7", "12", "17") for _ in range(3)
    ]
    assert speaker_folds(utterances, 5) == {str(speaker): speaker % 5 for speaker in range(20)}
    with pytest.raises(UserError, match="too few"):
        hold_out([replace(u, speaker="one") for u in utterances], "dev", 0.2)
    with pytest.raises(UserError, match=r"20 of the 20 .* in the test set of an earlier run"):
        hold_out(utterances, "test", 0.2, {u.speaker: "test" for u in utterances})


@given(st.permutations(range(30)), st.integers(8, 30))
def test_added_ratings_and_speakers_move_no_speaker(levels, count):
    def split(utterances, earlier):
        held = hold_out(hold_out(utterances, "test", 0.2, earlier), "dev", 0.12, earlier)
        return {u.speaker: u.split for u in held}

    def rated(values):
        return [
            Utterance(str(s), "", "", str(s), "train", ratings={"a": v})
            for s, v in enumerate(values)
        ]

    before = split(rated(range(count)), {})
    after = split(rated(levels), before)
    assert before.items() <= after.items()
    assert list(after.values()).count("test") == 6


@pytest.mark.parametrize(
    ("count", "levels", "message"),
    [(8, 5, "the test set has 2 ratings of a, and needs 8"), (60, 1, "ratings of a are all 0")],
)
def test_too_little_to_learn_from_is_named(count, levels, message):
    rows = [
        Utterance(str(n), "", "", str(n), "train", ratings={"a": n % levels}) for n in range(count)
    ]
    rubric = Rubric(aspects=["a"], scale=Scale(low=0, high=5))
    assert message in "\n".join(shortfalls(hold_out(rows, "test", 0.2), rubric))


def test_a_cut_download_resumes_and_only_its_own_folder_is_unpacked(tmp_path, monkeypatch):
    archive, scratch, target = (tmp_path / name for name in ("corpus.tar.gz", "scratch", "target"))
    scratch.mkdir()
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(write_speechocean(tmp_path / "source"), "top")
        tar.addfile(tarfile.TarInfo("top/../escaped"))
    data, starts = archive.read_bytes(), []

    class CutsTheFirstAnswer(BaseHTTPRequestHandler):
        def do_GET(self):
            starts.append(start := int(self.headers["Range"].strip("bytes=-")))
            self.send_response(206)
            self.send_header("Content-Length", len(data) - start)
            self.end_headers()
            self.wfile.write(data[start:] if start else data[: len(data) * 9 // 10])

    with HTTPServer(("127.0.0.1", 0), CutsTheFirstAnswer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        release = Release(f"http://127.0.0.1:{server.server_port}/", "top")
        with pytest.raises(UserError, match=r"was cut.*pass its top folder as --corpus"):
            download(release, scratch, target)
        download(release, scratch, target)
        server.shutdown()
    assert starts == [0, len(data) * 9 // 10]
    assert len(check(target).usable) == 6
    assert not (tmp_path / "escaped").exists()
