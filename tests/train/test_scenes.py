import numpy as np
import pytest
import soundfile

from sse_py.asr.alignment import Alignment
from sse_py.core.config import load_config
from sse_py.core.errors import UserError
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.corpus.rooms import load_room, room_files
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import PHONE_ID
from sse_py.text.prompt import parse_prompt
from sse_py.train.hesitations import AlignedSpeech
from sse_py.train.listener.takes import Take
from sse_py.train.perturb import in_a_room
from sse_py.train.scenes import Source, conversation, frame_edges, passage, word_list
from tests.speech import RATE

TEXT = "cat dog fish bird horse"


def source_of(speaker, source, well_said=(True, False, True, False, True)):
    """Each word is a tone of its own, between silences."""
    prompt, spans = parse_prompt(TEXT, Lexicon()).words, []
    samples = np.zeros(160 * FRAME_SAMPLES, np.float32)
    for index, word in enumerate(prompt):
        phones = word.pronunciations[0]
        edges = np.linspace(10 + 30 * index, 30 + 30 * index, len(phones) + 1).astype(int)
        spans += [(index, PHONE_ID[p], *edges[n : n + 2]) for n, p in enumerate(phones)]
        times = np.arange(edges[0] * FRAME_SAMPLES, edges[-1] * FRAME_SAMPLES)
        samples[times] = np.sin(2 * np.pi * 300 * (index + 1) * times / RATE)
    found, row = Alignment.of(spans), {"speaker": speaker, "source": source, "phones": None}
    speech = AlignedSpeech(samples, found, np.full(160, 200.0))
    return Source(row, Take(prompt, found, list(well_said), None), speech)


def word_in(samples):
    hertz = np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    return TEXT.split()[round(hertz / 300) - 1]


@pytest.mark.parametrize("seed", range(4))
def test_a_word_alone_in_a_conversation_lies_where_its_text_says_and_was_well_said(seed):
    sources = [source_of("ann", "learners"), source_of("bob", "native")] * 4
    (scene,) = conversation(sources, np.random.default_rng(seed))
    samples, edges = np.concatenate([p.samples for p in scene]), frame_edges(scene) * FRAME_SAMPLES
    alone = [n for n, part in enumerate(scene) if part.changes["kind"] == "cut"]
    assert len(scene) - len(alone) == len(sources) and alone
    for number in alone:
        found = word_in(samples[edges[number] : edges[number + 1]])
        assert found == scene[number].changes["text"] and found in ("cat", "fish", "horse")


def test_a_list_has_only_well_said_words_and_there_is_none_without_any():
    rng = np.random.default_rng(0)
    ((part,),) = word_list([source_of("ann", "learners")], rng)
    assert sorted(part.changes["text"].split(", ")) == ["cat", "fish", "horse"]
    assert not list(word_list([source_of("ann", "learners", [False] * 5)], rng))


@pytest.mark.parametrize("seed", range(6))
def test_a_passages_twin_has_some_flaw(seed):
    (sound,), (twin,) = passage([source_of("bob", "native")], np.random.default_rng(seed))
    assert (sound.changes["errors"], sound.changes["words"]) == (0, twin.changes["words"])
    assert twin.changes["errors"] or len(twin.samples) > 0.85 * len(sound.samples) + RATE / 4


def test_a_real_rooms_echo_is_heard_in_some_scenes(tmp_path):
    response = np.zeros(2 * RATE)
    response[[100, 100 + 3 * RATE // 2]] = 0.9, 0.3
    soundfile.write(tmp_path / "Hall.WAV", response, RATE)
    (tmp_path / "readme.md").write_text("a hall")
    rooms = load_config(None, [("corpus.rooms", str(tmp_path))]).sources("rooms")
    echoes = list(map(load_room, room_files(rooms, tmp_path)))
    clap = np.pad(np.random.default_rng(0).normal(size=RATE // 4), (0, 2 * RATE))

    def late_echoes(echoes):
        heard = (in_a_room(clap, 1, np.random.default_rng(seed), echoes) for seed in range(30))
        return sum(
            np.correlate(own[3 * RATE // 2 :][:4020], clap[:4000]).max() > 600 for own in heard
        )

    assert late_echoes(echoes) > 2 > late_echoes(())


def test_a_folder_without_rooms_and_a_room_without_echo_are_named(tmp_path):
    rooms = load_config(None, [("corpus.rooms", str(tmp_path))]).sources("rooms")
    with pytest.raises(UserError, match="no WAV or FLAC"):
        room_files(rooms, tmp_path)
    soundfile.write(tmp_path / "dead.wav", np.eye(1, RATE)[0], RATE)
    with pytest.raises(UserError, match="no echo"):
        load_room(tmp_path / "dead.wav")


def test_a_run_with_its_own_native_speech_downloads_no_rooms():
    listed = ("corpora", [{"name": "halls", "role": "rooms", "download": "kajahdus"}])
    assert [source.name for source in load_config(None, [listed]).sources("rooms")] == ["halls"]
    assert not load_config(None, [listed, ("corpus.native_path", "here")]).sources("rooms")
