"""An assessment with its sound and picture, in one answer, so that the server keeps nothing."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from sse_py.assess.assessment import Assessment
from sse_py.audio.decode import load_audio
from sse_py.core.errors import RecordingError
from sse_py.report.playback import Trace, as_flac, trace_of
from sse_py.report.shown import shown


class Playable(BaseModel):
    assessment: dict[str, Any]
    trace: Trace | None = None
    flac: str | None = None
    """In base64."""
    audio_fault: str | None = None

    @classmethod
    def of(cls, assessment: Assessment, samples: np.ndarray) -> Playable:
        flac = base64.b64encode(as_flac(samples)).decode()
        return cls(assessment=shown(assessment), trace=trace_of(samples), flac=flac)

    @classmethod
    def stored(cls, assessment: Assessment, find_audio: Callable[[], Path]) -> Playable:
        """Without its sound, where that is gone."""
        try:
            return cls.of(assessment, load_audio(find_audio()))
        except RecordingError as error:
            return cls(assessment=shown(assessment), audio_fault=str(error))
