import lhotse
import numpy as np
import pytest
import soundfile

from sse_py.audio.decode import load_audio
from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.corpus.importers import import_corpus
from tests.corpus.helpers import write_tone


def load(path, **options):
    config = CorpusConfig(kind="custom", scale=(1, 5), **options)
    return import_corpus(path, config, path.parent / "clips")


def write_files(folder, **files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text + "\n")


def test_a_kaldi_folder_with_splits_segments_and_ratings(tmp_path):
    write_tone(tmp_path / "long one.wav", seconds=3)
    write_files(
        tmp_path / "data" / "test",
        wav_scp="rec long one.wav",
        segments="a rec 0.5 1.5\nb rec 2 -1\nc rec 8 9",
        text="a HELLO\nb GOODBYE\nc LATE\nd LOST",
        utt2spk="a ann\nb ann",
        utt2dur="a 1\nb 1",
        utt2mark="a 4",
        spk2gender="ann f",
    )
    corpus = load(tmp_path / "data")
    found = [
        (u.id, u.split, u.ratings, u.groups, len(load_audio(u.audio))) for u in corpus.utterances
    ]
    assert found == [
        ("a", "test", {"mark": 4}, {"gender": "f"}, 16000),
        ("b", "test", {}, {"gender": "f"}, 16000),
    ]
    assert [fault[:7] for fault in corpus.faults] == ["test, c", "test, d"]


def test_a_command_in_wav_scp_runs_only_when_allowed(tmp_path):
    write_tone(tmp_path / "a.wav")
    command = f"touch {tmp_path}/ran; cat {tmp_path}/a.wav |"
    write_files(tmp_path / "data", wav_scp=f"a {command}", text="a HELLO", utt2mark="a 4")
    with pytest.raises(UserError, match="allow_commands=true"):
        load(tmp_path / "data")
    assert not (tmp_path / "ran").exists()
    (utterance,) = load(tmp_path / "data", allow_commands=True).utterances
    np.testing.assert_allclose(
        load_audio(utterance.audio), load_audio(tmp_path / "a.wav"), atol=1e-4
    )


@pytest.mark.parametrize("as_cuts", [False, True])
def test_lhotse_manifests_keep_their_channel_span_and_ratings(tmp_path, as_cuts):
    soundfile.write(tmp_path / "call.wav", np.tile([0.25, 0.5], (32000, 1)), 16000)
    recordings = lhotse.RecordingSet.from_recordings(
        [lhotse.Recording.from_file(tmp_path / "call.wav")]
    )
    segment = lhotse.SupervisionSegment(
        "a", "call", 0.5, 1, 1, "Hello", speaker="ann", custom={"Mark": 4}
    )
    supervisions = lhotse.SupervisionSet.from_segments([segment])
    (folder := tmp_path / "manifests").mkdir()
    if as_cuts:
        lhotse.CutSet.from_manifests(recordings, supervisions).to_file(folder / "cuts_dev.jsonl.gz")
    else:
        recordings.to_file(folder / "my_recordings_dev.jsonl.gz")
        supervisions.to_file(folder / "my_supervisions_dev.jsonl.gz")
    (utterance,) = load(folder).utterances
    assert (utterance.split, utterance.speaker, utterance.ratings) == ("dev", "ann", {"mark": 4})
    np.testing.assert_allclose(load_audio(utterance.audio), np.full(16000, 0.5), atol=1e-4)
