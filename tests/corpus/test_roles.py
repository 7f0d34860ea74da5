import shutil

import pytest

from sse_py.core.config import load_config
from sse_py.core.errors import UserError
from sse_py.corpus.download import Release, download
from sse_py.corpus.earlier_splits import earlier_splits
from sse_py.corpus.roles import import_sources, shared_rubric
from sse_py.tables.utterance import Utterance
from tests.corpus.helpers import write_speechocean, write_tone


def imported(folder, *corpora, roles=("rated", "unrated"), settings=()):
    config = load_config(None, [("corpora", list(corpora)), *settings])
    return import_sources(config.sources(*roles), config.corpus, folder, folder / "clips")


def write_corpus(kind, root):
    if kind == "speechocean762":
        return write_speechocean(root)
    if kind == "librispeech":
        write_tone(root / "dev-other/7/1/7-1-0.flac")
        (root / "dev-other/7/1/7-1.trans.txt").write_text("7-1-0 HI")
        return root
    write_tone(root / "hi" / "7_nohash_0.wav")
    (root / "table.csv").write_text("audio,text,speaker\nhi/7_nohash_0.wav,hi,7")
    return root / "table.csv" if kind == "custom" else root


@pytest.mark.parametrize("role", ["unrated", "native"])
@pytest.mark.parametrize("kind", ["speechocean762", "librispeech", "speech_commands", "custom"])
def test_any_importer_serves_a_role_and_two_corpora_share_no_name(tmp_path, kind, role):
    source = {"role": role, "kind": kind, "path": str(write_corpus(kind, tmp_path))}
    both = imported(
        tmp_path,
        {**source, "name": "a"},
        {**source, "name": "b", "weight": 0.5},
        roles=[role],
        settings=[("corpus.native_copies", 2)],
    )
    first, second = (own.corpus.utterances for own in both)
    assert {(u.text.lower(), u.weight) for u in first + second} == {("hi", 1), ("hi", 0.5)}
    assert not any(u.ratings or any(word.accuracy for word in u.words) for u in first)
    assert not {u.id for u in first} & {u.id for u in second}
    assert not {u.speaker for u in first} & {u.speaker for u in second}
    assert any(u.is_copy for u in first) == (role == "native")
    assert role != "native" or {u.split for u in first} == {"train"}


def test_repeated_native_paths_are_told_by_their_layouts_and_replace_the_downloads(tmp_path):
    kinds = ["librispeech", "speech_commands", "custom"]
    paths = [str(write_corpus(kind, tmp_path / kind)) for kind in kinds]
    listed = {"name": "dev", "role": "native", "download": "dev-clean"}
    found = imported(tmp_path, listed, roles=["native"], settings=[("corpus.native_path", paths)])
    assert [own.source.kind for own in found] == kinds


def test_rated_corpora_join_their_aspects_on_one_scale(tmp_path):
    (tmp_path / "a.csv").write_text("audio,text,pace\na.wav,hi,3")
    (tmp_path / "b.csv").write_text("audio,text,tune,pace\na.wav,hi,3,4")
    tables = [{"name": n, "role": "rated", "path": str(tmp_path / f"{n}.csv")} for n in "ab"]
    found = imported(tmp_path, *tables, settings=[("corpus.scale", [1, 5])])
    assert shared_rubric(found).aspects == ["pace", "tune"]
    wider = imported(tmp_path, tables[1], settings=[("corpus.scale", [0, 9])])
    with pytest.raises(UserError, match="a and b are rated on different scales"):
        shared_rubric([found[0], *wider])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"role": "rated"}, "has no ratings"),
        ({"path": None}, "needs a path or a download"),
        ({"path": None, "download": "dev-clean"}, "run stage 0"),
        ({"name": "learners"}, "two corpora are named 'learners'"),
        ({"weight": 0}, "greater than 0"),
    ],
)
def test_a_wrong_corpus_is_named(tmp_path, change, message):
    source = {"name": "a", "role": "native", "path": str(write_corpus("librispeech", tmp_path))}
    source |= change
    with pytest.raises(UserError, match=message):
        imported(tmp_path, source, roles=[source["role"]])


def test_a_speaker_keeps_their_split_when_another_corpus_comes_first():
    before, after = (
        [Utterance("1", "", "", speaker, split, digest="same audio")]
        for speaker, split in (("ann", "test"), ("autumn:ann", "train"))
    )
    assert earlier_splits(after, before, {})["autumn:ann"] == "test"


def test_speech_commands_is_unpacked_from_a_zip(tmp_path):
    write_corpus("speech_commands", tmp_path / "source" / "top")
    write_tone(tmp_path / "source/__MACOSX/top/hi/._7_nohash_0.wav")
    archive = shutil.make_archive(tmp_path / "words", "zip", tmp_path / "source")
    download(Release(f"file://{archive}", "top"), tmp_path, tmp_path / "words")
    source = {"name": "words", "role": "unrated", "download": "mini_speech_commands"}
    (found,) = imported(tmp_path, source, roles=["unrated"])
    assert [(u.text, u.speaker) for u in found.corpus.utterances] == [("hi", "7")]
