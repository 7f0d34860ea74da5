"""Audio that is not a whole file (a segment, or a command's output), written out as one."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from sse_py.audio.decode import decode_source
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import atomic, digest_of
from sse_py.core.frames import SAMPLE_RATE


@dataclass(frozen=True)
class Source:
    """A file, or a shell command that prints one. A channel of None mixes them all."""

    location: str
    is_command: bool = False
    channel: int | None = None


class Clips:
    def __init__(self, folder: Path, allow_commands: bool) -> None:
        self._folder, self._allow_commands = folder, allow_commands
        self._last: tuple[Source, np.ndarray] | None = None

    def audio_of(self, source: Source, start: float = 0, end: float | None = None) -> str:
        """A file that holds just this audio. Where that fails, it raises `RecordingError`."""
        if source == Source(source.location) and not start and end is None:
            return source.location
        # Segments of one recording come together, so the last one decoded is enough to keep.
        if self._last is None or self._last[0] != source:
            self._last = source, decode_source(self._read(source), source.channel)
        last = None if end is None else round(end * SAMPLE_RATE)
        samples = self._last[1][round(start * SAMPLE_RATE) : last]
        if start < 0 or not len(samples):
            raise RecordingError("bad_audio", f"The segment lies outside {source.location}.")
        path = self._folder / f"{digest_of([vars(source), start, end])}.wav"
        with atomic(path) as scratch:
            soundfile.write(scratch, samples.clip(-1, 1), SAMPLE_RATE, "PCM_24", format="WAV")
        return str(path)

    def _read(self, source: Source) -> bytes:
        if not source.is_command:
            try:
                return Path(source.location).read_bytes()
            except OSError as error:
                raise RecordingError("missing_audio", f"Cannot read the audio: {error}.") from None
        if not self._allow_commands:
            raise UserError(
                f"The corpus gets its audio from shell commands, such as `{source.location}`. "
                "If you trust them all, run again with --set corpus.allow_commands=true."
            )
        result = subprocess.run(
            source.location, shell=True, capture_output=True, stdin=subprocess.DEVNULL
        )
        if result.returncode:
            complaint = result.stderr.decode(errors="replace").strip()[-200:]
            raise RecordingError("bad_audio", f"`{source.location}` failed: {complaint}")
        return result.stdout
