"""One recording, which is heard as its samples come in and is judged at its end."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sse_py.assess.assessment import Assessment, WordResult
from sse_py.assess.evidence import Marks
from sse_py.assess.finish import Examiner, Task
from sse_py.assess.part import Recording
from sse_py.assess.reasons import reason_for
from sse_py.audio.decode import Audio, Resampler, load_audio, read_audio_file
from sse_py.audio.level import loud_edges
from sse_py.audio.voice_activity import is_blank
from sse_py.core.errors import RecordingError
from sse_py.core.files import bytes_digest, storable
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.threads import one_blas_thread
from sse_py.features.analysis import Hearing, Listening
from sse_py.features.audio_quality import clipped_share


class Session:
    """`Scorer.session` makes one. It is for one thread at a time."""

    def __init__(
        self, examiner: Examiner, task: Task, listening: Listening, rate: int, result: Assessment
    ) -> None:
        self.marks: Marks | None = None
        """What the networks made of it, once it is finished."""
        self._examiner, self._task, self._result = examiner, task, result
        self._listening: Listening | None = listening
        self._resampler, self._parts = Resampler(rate), list[np.ndarray]()

    def accept(self, samples: np.ndarray) -> list[WordResult]:
        """Hear the next samples of one channel. It marks no words: `finish` has them all."""
        if not self._listening:
            raise ValueError("This session is finished. Start another with Scorer.session.")
        if self._result.status != "error":
            with self._guarded():
                self._hear(self._resampler.accept(samples))
        return []

    def read(self, audio: Audio, sample_rate: int | None) -> None:
        """Hear a whole recording in any form that `Scorer.score` takes."""
        result = self._result
        if isinstance(audio, str | os.PathLike):
            result.audio = storable(os.fspath(audio))
            result.audio_path = storable(os.path.abspath(audio))
            result.id = result.id or Path(result.audio).stem
        if result.status != "error":
            with self._guarded():
                data = (
                    read_audio_file(Path(audio)) if isinstance(audio, str | os.PathLike) else audio
                )
                result.audio_digest = bytes_digest(data) if isinstance(data, bytes) else None
                self._hear(load_audio(data, sample_rate))

    def finish(self) -> Assessment:
        """As with `Scorer.score`, a fault of the audio or the prompt gives the status `error`."""
        if self._listening and self._result.status != "error":
            with self._guarded():
                self._hear(self._resampler.finish())
                self._judge(np.concatenate(self._parts), self._listening)
        self._listening, self._parts = None, []
        return self._result

    def _hear(self, samples: np.ndarray) -> None:
        assert self._listening
        self._parts.append(samples)
        self._listening.accept(samples)

    def _judge(self, samples: np.ndarray, listening: Listening) -> None:
        model, duration = self._examiner.model, round(len(samples) / SAMPLE_RATE, 3)
        self._result.duration, self._parts = duration, []
        if is_blank(samples):
            return
        heard = model.listener.hear(Hearing.of(listening.finish(), model.tdnn))
        detector = model.listener.fillers
        fillers = (
            detector.find(heard, model.policy.filler_odds) if detector else np.zeros((0, 2), int)
        )
        recording = Recording(heard, fillers, duration, loud_edges(samples), clipped_share(samples))
        self.marks = self._examiner.finish(self._task, recording, listening.segments, self._result)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with one_blas_thread():
                yield
        except RecordingError as error:
            self._result.status, self._result.reasons = "error", [reason_for(error)]
