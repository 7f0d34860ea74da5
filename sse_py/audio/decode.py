"""Any audio that FFmpeg reads, known by its content, to 16 kHz mono."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np

from sse_py.audio.level import frame_levels, speech_level
from sse_py.core.errors import RecordingError
from sse_py.core.frames import SAMPLE_RATE

MAX_SECONDS = 600
MAX_BYTES = 200_000_000
MAX_BAD_PACKETS = 3
AMR_PAUSE_BYTES = 6

RECORD_AGAIN = "Copy or record it again."
UNREADABLE = (
    "The file is not audio, or is damaged or truncated. Choose a recording that plays, such as an "
    "MP3, M4A or WAV file."
)
# PyAV 18 fails on a tag that is not UTF-8 without this. PyAV 19 lacks it.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}

# How the formats start whose readers stop at the end of the first file, where several were joined.
_FILE_STARTS = [
    re.compile(start, re.DOTALL)
    for start in (
        *(rb"RIFF.{4}WAVE", rb"FORM.{4}AIF[FC]", rb"\0\0\0.ftyp", rb"caff\0\x01\0\0"),
        *(rb"fLaC[\0\x80]\0\0\x22", rb"\x1a\x45\xdf\xa3.{1,8}\x42\x86"),
    )
]

Audio = str | os.PathLike[str] | bytes | np.ndarray


def load_audio(audio: Audio, sample_rate: int | None = None) -> np.ndarray:
    """Float32 samples from a path, a file's bytes, or an array with its `sample_rate`."""
    if isinstance(audio, np.ndarray):
        return _from_array(audio, sample_rate)
    data = audio if isinstance(audio, bytes) else read_audio_file(Path(audio))
    _check_size(len(data))
    return _finite(_mix(_decode(data, limited=True)))


def decode_source(data: bytes, channel: int | None) -> np.ndarray:
    """A recording of any length, which a corpus's segments are cut from."""
    channels = _decode(data, limited=False)
    return _mix(channels) if channel is None else channels[:, channel % channels.shape[1]]


def read_audio_file(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise RecordingError("missing_audio", f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RecordingError("bad_audio", f"Cannot read the audio: {cause}.") from None


def probe(path: Path) -> tuple[int, int]:
    """The sample rate and channel count of a file that `load_audio` can read."""
    with _open(read_audio_file(path)) as container:
        stream = _main_track(container)
        return stream.cctx.sample_rate, stream.cctx.channels


def creation_time(data: bytes) -> str:
    """The tag that a phone gives its recording, or nothing. `load_audio` must have read it."""
    with _open(data) as container:
        return container.metadata.get("creation_time", "")


def to_frame(samples: np.ndarray, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
    frame.sample_rate = rate
    return frame


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RecordingError("too_large", f"The file is over the limit of {MAX_BYTES // 10**6} MB.")


def _check_length(seconds: float) -> None:
    # Lossy codecs pad the end, which must not put a recording of exactly the limit over it.
    if seconds > MAX_SECONDS + 0.25:
        raise RecordingError(
            "too_long", f"The recording is over the limit of {MAX_SECONDS // 60} minutes. Split it."
        )


class Resampler:
    """Arrays of one channel, as they come, to float32 at 16 kHz."""

    def __init__(self, rate: int | None) -> None:
        self._rate, self._count = int(rate or 0), 0
        self._resampler = av.AudioResampler("flt", rate=SAMPLE_RATE)

    def accept(self, array: np.ndarray) -> np.ndarray:
        if self._rate < 1000:
            raise RecordingError("bad_audio", "An array needs its sample_rate, in Hz.")
        is_samples = isinstance(array, np.ndarray) and array.dtype.kind in "fiu"
        if not is_samples or not array.ndim or array.size != len(array):
            raise RecordingError("bad_audio", "Give a NumPy array of one channel's samples.")
        array = array.ravel()
        self._count += len(array)
        _check_length(self._count / self._rate)
        samples = _finite(_as_floats(array))
        if self._rate == SAMPLE_RATE or not len(samples):
            return samples
        return self._resampled(to_frame(samples, self._rate))

    def finish(self) -> np.ndarray:
        return self._resampled(None)

    def _resampled(self, frame: av.AudioFrame | None) -> np.ndarray:
        blocks = (own.to_ndarray()[0] for own in self._resampler.resample(frame))
        return np.concatenate([np.zeros(0, np.float32), *blocks])


def _from_array(array: np.ndarray, rate: int | None) -> np.ndarray:
    if array.ndim not in (1, 2) or array.dtype.kind not in "fiu" or not array.size:
        raise RecordingError("bad_audio", "The array must hold samples, or channels of samples.")
    if array.ndim == 2:
        _check_length(max(array.shape) / rate if rate else 0)
        array = _mix(_as_floats(array.T if array.shape[0] < array.shape[1] else array))
    resampler = Resampler(rate)
    return np.concatenate([resampler.accept(array), resampler.finish()])


def _as_floats(array: np.ndarray) -> np.ndarray:
    samples = array.astype(np.float32)
    if array.dtype.kind == "f":
        return samples
    limits = np.iinfo(np.int16 if array.dtype.itemsize > 4 else array.dtype)
    half = (limits.max - limits.min + 1) / 2
    return np.asarray((samples - (limits.min + half)) / half)


def _finite(samples: np.ndarray) -> np.ndarray:
    if not np.isfinite(samples).all():
        raise RecordingError("bad_audio", "The audio holds samples that are not finite numbers.")
    return samples


def _open(data: bytes, ignore_length: bool = False) -> av.container.InputContainer:
    # With no protocol allowed, a playlist cannot make FFmpeg open other files or hosts.
    options = {"protocol_whitelist": "none", "ignore_length": str(int(ignore_length))}
    if data.startswith(b"RIFF"):
        # Or FFmpeg searches the samples for a hidden codec, and gives them in tiny packets.
        options |= {"max_probe_packets": "1", "max_size": str(1 << 16)}
    return av.open(io.BytesIO(data), "r", options=options, **_LENIENT_TAGS)


def _main_track(container: av.container.InputContainer) -> av.AudioStream:
    """The one that a player would choose."""
    stream = container.streams.best("audio")
    if not isinstance(stream, av.AudioStream):
        raise RecordingError("bad_audio", "The file has no sound in it. Choose a recording.")
    return stream


def _decode(data: bytes, limited: bool) -> np.ndarray:
    """Some recorders join their chunks byte by byte, each with a header of its own."""
    headers = (found for own in _FILE_STARTS if own.match(data) for found in own.finditer(data))
    starts = [header.start() for header in headers] or [0]
    parts, samples = [], 0
    for start, end in pairwise([*starts, len(data)]):
        parts.append(_decode_file(data[start:end], limited))
        samples += len(parts[-1])
        if limited:
            _check_length(samples / SAMPLE_RATE)
    return _joined(parts)


def _decode_file(data: bytes, limited: bool) -> np.ndarray:
    if not data:
        raise RecordingError("bad_audio", f"The file is empty. {RECORD_AGAIN}")
    understated, overstated = _wav_length_faults(data)
    try:
        with _open(data, ignore_length=understated) as container:
            track, declared = _Track(container), container.duration
            samples = _resample(track.frames(), limited)
    except (av.FFmpegError, OSError, ValueError):
        raise RecordingError("bad_audio", UNREADABLE) from None
    falls_short = declared and declared / av.time_base > track.last_time + 0.25
    if (overstated or (falls_short and _is_stated(declared, data))) and _stops_in_speech(samples):
        raise RecordingError(
            "bad_audio", f"The file is truncated: it stops in the middle of speech. {RECORD_AGAIN}"
        )
    return samples


def _is_stated(duration: int | None, data: bytes) -> bool:
    """A length that a header states outlasts a cut. One that FFmpeg estimates does not."""
    try:
        with _open(data[: len(data) * 7 // 8]) as container:
            return container.duration == duration
    except (av.FFmpegError, OSError, ValueError):
        return False


class _Track:
    """`last_time` is where the packets read so far end, in seconds, over all the file's tracks."""

    def __init__(self, container: av.container.InputContainer) -> None:
        self._container, self._stream = container, _main_track(container)
        self.last_time = 0.0

    def frames(self) -> Iterator[av.AudioFrame]:
        """Many MP3 files have a bad packet or two, such as a tag, which players pass over."""
        bad = 0
        for packet in self._container.demux():
            if packet.pts is not None and packet.time_base:
                end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                self.last_time = max(self.last_time, end)
            if packet.stream_index != self._stream.index:
                continue
            try:
                yield from self._decode(packet)
            except av.InvalidDataError:
                bad += 1
                if bad > MAX_BAD_PACKETS:
                    raise

    def _decode(self, packet: "av.Packet[Any]") -> list[av.AudioFrame]:
        codec = self._stream.codec_context
        # AMR sends a pause as packets without speech, which FFmpeg 8 takes for damage.
        if codec.name.startswith("amr") and 0 < packet.size <= AMR_PAUSE_BYTES:
            return [to_frame(np.zeros(codec.sample_rate // 50), codec.sample_rate)]
        return codec.decode(packet)


def _resample(frames: Iterable[av.AudioFrame], limited: bool) -> np.ndarray:
    """[samples, channels]. A header may lie, so the length is checked as it is decoded."""
    blocks: list[np.ndarray] = []
    seconds = 0.0
    # Files that were joined may change their rate or their channels on the way.
    for _, run in groupby(frames, lambda f: (f.sample_rate, f.layout.name, f.format.name)):
        resampler = av.AudioResampler("flt", rate=SAMPLE_RATE)
        for frame in chain(run, [None]):
            seconds += frame.samples / frame.sample_rate if frame else 0
            if limited:
                _check_length(seconds)
            blocks += [f.to_ndarray().reshape(f.samples, -1) for f in resampler.resample(frame)]
    if not blocks:
        raise RecordingError("bad_audio", f"The file is truncated, or empty. {RECORD_AGAIN}")
    return _joined(blocks)


def _joined(blocks: list[np.ndarray]) -> np.ndarray:
    if len({block.shape[1] for block in blocks}) > 1:
        blocks = [block.mean(axis=1, keepdims=True) for block in blocks]
    return np.concatenate(blocks)


def _mix(channels: np.ndarray) -> np.ndarray:
    """[samples, channels] to mono. Channels in opposite phase would cancel, so keep one of them."""
    mixed = channels.mean(axis=1)
    power = np.einsum("sc,sc->c", channels, channels)
    return channels[:, power.argmax()].copy() if mixed @ mixed < 0.1 * power.max() else mixed


def _wav_length_faults(data: bytes) -> tuple[bool, bool]:
    """Whether a WAV header declares fewer samples than follow, and whether it declares more."""
    position = 12 if data[:4] == b"RIFF" and data[8:12] == b"WAVE" else len(data)
    while position + 8 <= len(data):
        size = int.from_bytes(data[position + 4 : position + 8], "little")
        end = position + 8 + size
        if data[position : position + 4] == b"data":
            following = data[end + size % 2 :][:4]
            is_chunk = following.strip().isalnum()
            # Recorders that stream write a huge length, which means "unknown".
            return bool(following) and not is_chunk, len(data) < end and size <= MAX_BYTES
        position = end + size % 2
    return False, False


def _stops_in_speech(channels: np.ndarray) -> bool:
    """Tell a truncated file from a whole one with a wrong header, which ends in a quiet tail."""
    levels = frame_levels(_mix(channels))
    return len(levels) < 25 or bool(levels[-5:].max() > 0.1 * speech_level(levels))
