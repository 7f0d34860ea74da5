import json
import tarfile
from dataclasses import replace

import lhotse
import pytest

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.corpus.download import Release, download
from sse_py.corpus.importers import import_corpus
from sse_py.corpus.manifests import write_manifests
from sse_py.corpus.splits import assign_folds, hold_out
from sse_py.corpus.utterance import Utterance, read_utterances
from sse_py.corpus.validation import validate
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
    assert assign_folds(utterances, 5) == [int(u.speaker) % 5 for u in utterances]
    with pytest.raises(UserError, match="too few"):
        hold_out([replace(u, speaker="one") for u in utterances], "dev", 0.2)


def test_a_download_is_unpacked_and_a_failed_one_says_what_to_do(tmp_path):
    archive, scratch, target = (tmp_path / name for name in ("corpus.tar.gz", "scratch", "target"))
    scratch.mkdir(), target.mkdir()
    release = Release(archive.as_uri(), "top", "--corpus")
    with pytest.raises(UserError, match="pass its top folder as --corpus"):
        download(release, scratch, target)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(write_speechocean(tmp_path / "source"), "top")
    download(release, scratch, target)
    assert len(check(target).usable) == 6
