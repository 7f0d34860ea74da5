import io
import shutil
import subprocess

import numpy as np
import pytest
import soundfile

from sse_py.audio.decode import MAX_BYTES, load_audio
from sse_py.audio.level import normalise
from sse_py.audio.prosody import track_prosody
from sse_py.core.errors import RecordingError
from tests.speech import RATE, encode

TONE = np.pad(0.5 * np.sin(2 * np.pi * 200 * np.arange(16000) / 16000), 8000).astype(np.float32)


def wav(samples=TONE, rate=16000):
    stream = io.BytesIO()
    soundfile.write(stream, samples, rate, "PCM_16", format="WAV")
    return stream.getvalue()


@pytest.mark.parametrize(
    "array",
    [
        TONE.astype(np.float64),
        (TONE * 32768).astype(np.int16),
        (TONE * 128 + 128).astype(np.uint8),
        np.stack([TONE, TONE]),
        np.stack([TONE, -TONE], axis=1),
    ],
    ids=["float64", "int16", "uint8", "channels first", "opposite phase"],
)
def test_arrays_of_any_type_and_layout(array):
    np.testing.assert_allclose(load_audio(array, 16000), TONE, atol=0.01)


@pytest.mark.parametrize("declared", [0, 1000, 200_000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wrong_length_in_the_header_is_ignored(declared):
    data = wav()
    np.testing.assert_array_equal(
        load_audio(data[:40] + declared.to_bytes(4, "little") + data[44:]), load_audio(data)
    )


def test_metadata_after_the_samples_is_not_audio():
    assert len(load_audio(wav() + b"LIST" + (400).to_bytes(4, "little") + b"x" * 400)) == len(TONE)


@pytest.mark.parametrize(
    ("audio", "rate", "message"),
    [
        (wav()[:30000], None, "truncated"),
        (wav()[:44], None, "truncated"),
        (TONE, None, "sample_rate"),
        (TONE * np.nan, 16000, "not finite"),
        (wav(np.zeros(605 * 1000), 1000), None, "limit of 10 minutes"),
        (np.zeros(601 * 1000), 1000, "limit of 10 minutes"),
    ],
    ids=["cut off", "header alone", "no rate", "nan", "long file", "long array"],
)
def test_bad_audio_is_named(audio, rate, message):
    with pytest.raises(RecordingError, match=message):
        load_audio(audio, rate)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.wav").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    with pytest.raises(RecordingError, match="limit of 200 MB"):
        load_audio(tmp_path / "big.wav")


def test_two_mp3_files_end_to_end_play_as_one(tmp_path):
    data = encode(tmp_path / "a.mp3", TONE, "libmp3lame", 44100).read_bytes()
    assert len(load_audio(data + data)) == pytest.approx(2 * len(TONE), rel=0.05)


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.wav").write_bytes(wav())
    with pytest.raises(RecordingError):
        load_audio(b"ffconcat version 1.0\nfile private.wav\n")


def test_gain_and_silence_at_the_ends_are_undone():
    (plain, first), (changed, later) = normalise(TONE), normalise(np.pad(TONE / 10, 32000))
    np.testing.assert_allclose(changed, plain, atol=1e-5)
    assert later - first == 100


def test_pitch_is_found_where_the_tone_is():
    hertz = track_prosody(TONE)[:, 0]
    np.testing.assert_allclose(hertz[27:73], 200, atol=1)
    assert not hertz[:23].any()


SOUND = ["-f", "lavfi", "-i", "anoisesrc=d=2:r=48000:seed=1,adelay=1500"]
SILENCE = ["-f", "lavfi", "-i", "anullsrc=d=3.5:r=48000:cl=mono"]
VIDEO = ["-f", "lavfi", "-i", "color=s=32x32:r=5:d=6"]
WHOLE_FILES = {
    "longer video.mp4": [*VIDEO, *SOUND, "-movflags", "faststart"],
    "longer video.mkv": [*VIDEO, *SOUND],
    "adts.aac": [*SOUND, "-q:a", "2"],
    "no xing.mp3": [*SOUND, "-q:a", "2", "-write_xing", "0"],
    "late start.webm": [*SOUND, "-output_ts_offset", "5"],
    "late start.ogg": [*SOUND, "-output_ts_offset", "5"],
    "default track.mkv": [
        *(*VIDEO, *SILENCE, *SOUND, "-map", "0", "-map", "1", "-map", "2"),
        *("-disposition:a:0", "0", "-disposition:a:1", "default"),
    ],
    "latin-1 tag.wav": [*SOUND, "-metadata", b"artist=Jos\xe9"],
}


def made_by(program, *arguments):
    """The file that is the last argument, as another program writes it."""
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    subprocess.run([program, *arguments], check=True, capture_output=True)
    return arguments[-1].read_bytes()


def assert_whole(samples):
    assert len(samples) / 16000 == pytest.approx(3.5, abs=0.15)
    assert samples[-8000:].std() > 0.05 > samples[:16000].std()


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_whole_file_whose_sound_runs_to_its_end_is_read(tmp_path, name):
    assert_whole(load_audio(made_by("ffmpeg", *WHOLE_FILES[name], tmp_path / name)))


@pytest.mark.parametrize("name", ["a.mp3", "a.webm", "a.m4a", "a.flac"])
def test_a_file_that_ends_before_its_stated_length_is_refused(tmp_path, name):
    data = made_by("ffmpeg", *SOUND, "-movflags", "faststart", tmp_path / name)
    with pytest.raises(RecordingError, match="truncated"):
        load_audio(data[: len(data) * 3 // 4])


def test_the_pauses_of_a_phones_amr_file_keep_their_length(tmp_path):
    made_by("ffmpeg", *SOUND, tmp_path / "a.wav")
    assert_whole(load_audio(made_by("sox", tmp_path / "a.wav", "-r8000", tmp_path / "a.amr-nb")))


def test_joined_files_may_differ_in_rate_and_channels(tmp_path):
    first = made_by("ffmpeg", *SOUND, "-ar", "44100", "-ac", "2", tmp_path / "a.mp3")
    second = made_by("ffmpeg", *SOUND, "-ar", "22050", tmp_path / "b.mp3")
    for data in (first + second, second + first):
        samples = load_audio(data)
        assert len(samples) / 16000 == pytest.approx(7, abs=0.25)
        assert samples[-8000:].std() > 0.05


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        *[("wav", "pcm_s16le"), ("aiff", "pcm_s16be"), ("caf", "pcm_s16le"), ("flac", "flac")],
        *[("m4a", "aac"), ("webm", "libopus"), ("ogg", "libopus"), ("mp3", "libmp3lame")],
    ],
)
def test_files_that_were_joined_byte_by_byte_are_read_whole(tmp_path, suffix, codec):
    tones = (0.3 * np.sin(np.arange(seconds * RATE) * seconds / 9) for seconds in (1, 2))
    data = b"".join(encode(tmp_path / f"a.{suffix}", tone, codec).read_bytes() for tone in tones)
    assert len(load_audio(data)) / RATE == pytest.approx(3, abs=0.15)
