"""Impulse responses of real rooms, as folders of audio files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sse_py.audio.decode import load_audio
from sse_py.core.config import CorpusSource
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.frames import FRAME_SAMPLES

DIRECT_SAMPLES = FRAME_SAMPLES // 8


def room_files(sources: Sequence[CorpusSource], downloads: Path) -> list[Path]:
    files = []
    for folder in (Path(source.path or downloads / source.name) for source in sources):
        own = [p for p in folder.rglob("[!.]*") if p.suffix.lower() in (".wav", ".flac")]
        if not own:
            raise UserError(
                f"{folder} has no WAV or FLAC impulse response. Check it, or run stage 0."
            )
        files += sorted(own)
    return files


def load_room(path: Path) -> np.ndarray:
    """What follows the direct sound."""
    try:
        response = load_audio(path)
    except RecordingError as error:
        raise UserError(f"{path} cannot be used as a room. {error}") from None
    echo = response[int(np.abs(response).argmax()) + DIRECT_SAMPLES :]
    if not echo.any():
        raise UserError(f"{path} cannot be used as a room. It has no echo.")
    return np.pad(echo, (DIRECT_SAMPLES, 0))
