"""A recording with its prompt, to an assessment."""

import logging
import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from sse_py import __version__
from sse_py.assess import reasons
from sse_py.assess.assessment import Assessment
from sse_py.assess.finish import Examiner, Task
from sse_py.assess.pace import parse_timed
from sse_py.assess.session import Session
from sse_py.audio.decode import Audio
from sse_py.core import DEFAULT_REVIEW_RATE
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import digest_of
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.rubric import Rubric
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.transcriber import Transcriber
from sse_py.features.analysis import Listening
from sse_py.model.folder import Model
from sse_py.model.location import SHIPPED_MODEL
from sse_py.text.choices import parse_choices
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import parse_prompt

PathLike = str | os.PathLike[str]

log = logging.getLogger(__name__)


class Scorer:
    """Load it once, then score any number of recordings. Threads may share it."""

    def __init__(
        self,
        model: Model,
        lexicon: Lexicon | None = None,
        review_rate: float = DEFAULT_REVIEW_RATE,
        device: str = "cpu",
    ) -> None:
        if not 0 <= review_rate <= 1:
            raise UserError(
                f"The review rate is a share from 0 to 1, such as 0.1, not {review_rate:g}."
            )
        self.model, self.lexicon, self.review_rate = model, lexicon or Lexicon(), review_rate
        self._device = choose_device(device)
        self._encoders = [load_encoder(config, self._device) for config in model.info.encoders]
        self._loaded_transcriber: Transcriber | None = None
        self._loading, self._checks_language = threading.Lock(), True

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        encoder: PathLike | Sequence[PathLike] | None = None,
        lexicon: PathLike | None = None,
        review_rate: float = DEFAULT_REVIEW_RATE,
        device: str = "cpu",
    ) -> Self:
        """Raises `UserError` where the model, its encoder or the lexicon cannot be read.

        `model` is a model folder, by default the shipped one. `encoder` is a folder with a copy
        of its encoder (one for each, if it has several), which is otherwise downloaded.
        """
        loaded = Model.load(Path(model) if model else SHIPPED_MODEL)
        if encoder:
            folders = [encoder] if isinstance(encoder, str | os.PathLike) else encoder
            loaded = replace(loaded, info=loaded.info.with_copies(list(map(Path, folders))))
        return cls(loaded, Lexicon.read(Path(lexicon) if lexicon else None), review_rate, device)

    @property
    def rubric(self) -> Rubric:
        return self.model.info.rubric

    def digest(self) -> str:
        """Of all that a score depends on besides the recording and its prompt."""
        model = [self.model.digest, self.model.info.model_dump()]
        return digest_of([__version__, model, self.lexicon.own, self.review_rate])

    def score(
        self,
        audio: Audio,
        text: str | None = None,
        *,
        phones: str | None = None,
        choices: str | Sequence[str] | None = None,
        timed: float | str | None = None,
        sample_rate: int | None = None,
        id: str | None = None,
    ) -> Assessment:
        """Assess a path, a file's bytes, or an array with its `sample_rate`.

        With neither `text` nor `phones`, it is scored against the likeliest of `choices`, or else
        it is transcribed first. `timed` is the seconds that a timed reading was given. A fault of
        the recording or of the prompt raises nothing: the status is then `error`.
        """
        session = self.session(text, phones=phones, choices=choices, timed=timed, id=id)
        session.read(audio, sample_rate)
        return session.finish()

    def session(
        self,
        text: str | None = None,
        *,
        phones: str | None = None,
        choices: str | Sequence[str] | None = None,
        timed: float | str | None = None,
        sample_rate: int = SAMPLE_RATE,
        id: str | None = None,
    ) -> Session:
        """For audio that comes in parts. However it is cut up, the result is that of `score`."""
        task, result = Task(), self._blank(id, text and _storable(text))
        try:
            if text is not None or phones is not None:
                task = Task(prompt := parse_prompt(result.text, self.lexicon, phones))
                result.text, result.text_source = prompt.text, "prompt"
            if choices is not None:
                own = (
                    _storable(choices)
                    if isinstance(choices, str)
                    else list(map(_storable, choices))
                )
                task = replace(task, offered=parse_choices(own, self.lexicon))
            if timed is not None:
                # A title that is read is talk, and does not start the clock.
                task = Task(
                    task.prompt and task.prompt.without_heading(), task.offered, parse_timed(timed)
                )
                if not (task.prompt or task.offered):
                    raise RecordingError(
                        "bad_timed", "A timed reading needs the text of its passage."
                    )
        except RecordingError as error:
            result.status, result.reasons = "error", [reasons.reason_for(error)]
        examiner = Examiner(
            self.model, self.lexicon, self.review_rate, self._transcriber, self._english_in
        )
        listening = Listening(self._encoders, self.model.info.segments)
        return Session(examiner, task, listening, sample_rate, result)

    def failure(
        self, error: RecordingError, id: str | None = None, text: str | None = None
    ) -> Assessment:
        return self._blank(id, text).model_copy(
            update={"status": "error", "reasons": [reasons.reason_for(error)]}
        )

    def _blank(self, id: str | None, text: str | None) -> Assessment:
        scale = (self.rubric.scale.low, self.rubric.scale.high)
        return Assessment(
            id=id, text=text, scale=scale, status="no_speech", reasons=[reasons.NO_SPEECH]
        )

    def _english_in(self, wave: np.ndarray) -> float:
        """A reading is scored even where the decoder cannot be had."""
        try:
            return self._transcriber().english_in(wave) if self._checks_language else 1.0
        except UserError as error:
            self._checks_language = False
            log.warning("doubtful readings are not checked for their language. %s", error)
            return 1.0

    def _transcriber(self) -> Transcriber:
        """On demand, since most readings never need it and its first use is a download."""
        with self._loading:
            if self._loaded_transcriber is None:
                self._loaded_transcriber = Transcriber(self.model.info.transcriber, self._device)
            return self._loaded_transcriber


def _storable(text: str) -> str:
    """A command line may hold bytes that are no text. As %E9 they would be read out as words."""
    return text.encode(errors="replace").decode()
