"""What a page needs to play and draw a recording."""

import io

import av
import numpy as np
from pydantic import BaseModel

from sse_py.audio.decode import to_frame
from sse_py.audio.prosody import track_prosody
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, SAMPLE_RATE


class Trace(BaseModel):
    """For each frame: its peak from 0 to 100, and its pitch in Hz, or 0 where it has none."""

    frame_rate: int = FRAME_RATE
    peaks: list[int]
    pitch: list[int]


def trace_of(samples: np.ndarray) -> Trace:
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    peaks = np.abs(frames).max(axis=1)
    return Trace(
        peaks=np.round(100 * peaks / peaks.max(initial=1e-3)).tolist(),
        pitch=track_prosody(samples)[:, 0].round().tolist(),
    )


def as_flac(samples: np.ndarray) -> bytes:
    """The samples that were scored, in a form that every browser plays and seeks exactly."""
    stored = io.BytesIO()
    with av.open(stored, "w", format="flac") as container:
        stream = container.add_stream("flac", rate=SAMPLE_RATE, layout="mono", format="s16")
        frame = to_frame(samples / max(np.abs(samples).max(), 1), SAMPLE_RATE)
        frame.pts = 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return stored.getvalue()
