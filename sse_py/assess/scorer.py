"""A recording with its prompt, to an assessment."""

import logging
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from sse_py import __version__
from sse_py.asr.tdnn import Acoustics
from sse_py.assess import reasons
from sse_py.assess.answer import Answer
from sse_py.assess.assessment import Assessment, Choice, Reason, TimedReading
from sse_py.assess.choosing import Slip, rank, slips_in
from sse_py.assess.decide import Evidence, Verdict, decide
from sse_py.assess.delivery import delivery_of
from sse_py.assess.diagnosis import Diagnoser
from sse_py.assess.evidence import Marks, weigh
from sse_py.assess.excerpt import start_of
from sse_py.assess.feedback import Feedback
from sse_py.assess.fillers import Fillers
from sse_py.assess.pace import parse_timed, stops_short
from sse_py.assess.room import Room, told_spans
from sse_py.audio.decode import Audio, load_audio, read_audio_file
from sse_py.audio.voice_activity import find_speech, is_blank
from sse_py.core import DEFAULT_REVIEW_RATE
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import bytes_digest, digest_of, storable
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.rubric import Rubric, Score
from sse_py.core.threads import one_blas_thread
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.transcriber import Transcriber
from sse_py.features.analysis import Hearing, Reading, hear
from sse_py.features.audio_quality import speech_seconds
from sse_py.features.rival_features import heads_of
from sse_py.model.folder import Model
from sse_py.model.location import SHIPPED_MODEL
from sse_py.model.unscripted import Cues
from sse_py.text.choices import parse_choices
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import Prompt, parse_prompt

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
        result = self._blank(id, text and _storable(text))
        if isinstance(audio, str | os.PathLike):
            path = storable(os.fspath(audio))
            result.id, result.audio = id or Path(path).stem, path
            result.audio_path = storable(os.path.abspath(audio))
        try:
            prompt = None
            if text is not None or phones is not None:
                prompt = parse_prompt(result.text, self.lexicon, phones)
                result.text, result.text_source = prompt.text, "prompt"
            offered = (
                [] if choices is None else parse_choices(_storable_choices(choices), self.lexicon)
            )
            seconds = None if timed is None else parse_timed(timed)
            if seconds and not (prompt or offered):
                raise RecordingError("bad_timed", "A timed reading needs the text of its passage.")
            # A title that is read is talk, and does not start the clock.
            prompt = prompt.without_heading() if prompt and seconds else prompt
            if isinstance(audio, str | os.PathLike):
                audio = read_audio_file(Path(audio))
            if isinstance(audio, bytes):
                result.audio_digest = bytes_digest(audio)
            with one_blas_thread():
                samples = load_audio(audio, sample_rate)
                result.duration = round(len(samples) / SAMPLE_RATE, 3)
                self._assess(samples, prompt, offered, seconds, result)
        except RecordingError as error:
            result.status, result.reasons = "error", [_reason(error)]
        return result

    def failure(
        self, error: RecordingError, id: str | None = None, text: str | None = None
    ) -> Assessment:
        return self._blank(id, text).model_copy(
            update={"status": "error", "reasons": [_reason(error)]}
        )

    def _blank(self, id: str | None, text: str | None) -> Assessment:
        scale = (self.rubric.scale.low, self.rubric.scale.high)
        return Assessment(
            id=id, text=text, scale=scale, status="no_speech", reasons=[reasons.NO_SPEECH]
        )

    def _assess(
        self,
        samples: np.ndarray,
        given: Prompt | None,
        offered: list[Prompt],
        timed: float | None,
        result: Assessment,
    ) -> None:
        """Fill in `result`, which stays `no_speech` where nothing is heard."""
        if is_blank(samples):
            return
        model, is_transcript = self.model, not (given or offered)
        speech = find_speech(samples) if is_transcript else None
        if speech and not speech.stretches:
            return
        hearing, ear = self._hear(samples)
        ranked = rank(offered, model.listener, heads_of(ear, hearing.acoustics)) if offered else []
        prompt = given or next((choice for choice, _ in ranked), None)
        expected = prompt.pronunciations if prompt else []
        fillers = Fillers.find(model.listener.fillers, hearing, expected, model.info.align)
        if fillers and prompt:
            # A teacher's lone "the" sounds just like an "uh".
            fillers = fillers.without(told_spans(prompt.words, hearing, ear, model.listener))
        if fillers:
            samples, speech = fillers.silenced(samples), None
            hearing, ear = self._hear(samples)
        cues = None
        if prompt:
            room = Room(model, prompt.words, timed, samples)
        else:
            if not (transcript := self._transcriber().transcribe(speech or find_speech(samples))):
                return
            prompt = parse_prompt(transcript.text, self.lexicon)
            room = Answer(model, prompt.words, transcript.english, samples, self._transcriber())
            cues = Cues(transcript.confidence, fillers.count_with(prompt))
        if excerpt := room.find_reader(hearing, ear):
            samples = excerpt.cut(samples)
            hearing, ear = (
                self._hear(samples) if room.has_other_speech else start_of(hearing, ear, samples)
            )
        reading = room.read(hearing)
        ways = [word.pronunciations for word in room.reached]
        evidence, marks = weigh(model, samples, reading, ear, ways, cues)
        evidence = room.add_doubts(evidence, reading)
        if not is_transcript and evidence.match < model.policy.sure_match:
            evidence = self._look_closer(evidence, samples, hearing)
        verdict = decide(evidence, model.policy, self.review_rate)
        if verdict.status == "no_speech":
            return
        result.text, result.text_source = prompt.text, "transcript" if is_transcript else "prompt"
        result.filled_pauses = fillers.pauses
        self._report(marks, verdict, room, slips_in(prompt, ranked), reading, ear, result)
        result.choices = [Choice(text=p.text, probability=share) for p, share in ranked] or None
        result.reasons += reasons.prompt_warnings([prompt, *offered])
        result.reasons += [reasons.TRANSCRIBED] * is_transcript

    def _hear(self, samples: np.ndarray) -> tuple[Hearing, Acoustics]:
        """All that does not depend on the prompt, with what the ear makes of it."""
        hearing = hear(samples, self._encoders, self.model.tdnn)
        return hearing, self.model.listener.ear.listen(hearing.frames.tdnn_input)

    def _look_closer(self, evidence: Evidence, samples: np.ndarray, hearing: Hearing) -> Evidence:
        """Whether there is speech at all and, if it would be refused, whether it is English."""
        speech = find_speech(samples, stop_when_sure=True)
        evidence = replace(evidence, has_speech=bool(speech.stretches))
        if (
            self._checks_language
            and speech_seconds(hearing.acoustics.posteriors) >= self.model.policy.language_seconds
            and decide(evidence, self.model.policy, self.review_rate).is_refusal
        ):
            encoded = zip(self.model.info.encoders, hearing.layers, strict=True)
            try:
                return replace(evidence, english=self._transcriber().english(speech, encoded))
            except UserError as error:
                self._checks_language = False
                log.warning("refused readings are not checked for their language. %s", error)
        return evidence

    def _report(
        self,
        marks: Marks | None,
        verdict: Verdict,
        room: Room,
        slips: Mapping[int, Slip],
        reading: Reading,
        ear: Acoustics,
        result: Assessment,
    ) -> None:
        result.status = verdict.status
        result.reasons = list(verdict.reasons)
        feedback = Feedback(reading.hearing, room.own_duration)
        if verdict.scores == "lowest":
            low = self.rubric.scale.low
            result.scores = {
                a: Score(value=low, std=0, low=low, high=low) for a in self.rubric.aspects
            }
            result.completeness = result.words_correct_per_minute = 0.0
            result.words = room.unread(reading.hearing)
            result.delivery = delivery_of(result.words, 0, result.filled_pauses, 0)
            result.reading = TimedReading.of(room.timed, 0, 0) if room.timed else None
        elif verdict.scores == "model" and marks:
            result.scores = marks.estimates
            heads = heads_of(ear, reading.hearing.acoustics)
            model = self.model.for_timed_readings() if room.timed else self.model
            diagnoses = Diagnoser(model, reading, heads)(
                room.reached, marks.scores, room.excused, slips
            )
            room.report(feedback.words(room.reached, reading.alignment, diagnoses), result)
            is_lowered = marks.response.credit < 1 and not room.timed
            result.reasons += [reasons.UNFINISHED] * (is_lowered and stops_short(result.words))

    def _transcriber(self) -> Transcriber:
        """On demand, since most readings never need it and its first use is a download."""
        with self._loading:
            if self._loaded_transcriber is None:
                self._loaded_transcriber = Transcriber(self.model.info.transcriber, self._device)
            return self._loaded_transcriber


def _reason(error: RecordingError) -> Reason:
    return Reason(code=error.code, message=_storable(str(error)))


def _storable(text: str) -> str:
    """Command lines and file names may hold bytes that are not text, which JSON cannot."""
    return text.encode(errors="replace").decode()


def _storable_choices(choices: str | Sequence[str]) -> str | list[str]:
    return _storable(choices) if isinstance(choices, str) else list(map(_storable, choices))
