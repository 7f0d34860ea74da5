"""A recording with its prompt, to an assessment."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sse_py import __version__
from sse_py.asr.alignment import Alignment
from sse_py.asr.search import align_reading
from sse_py.assess import reasons
from sse_py.assess.assessment import Assessment, Reason
from sse_py.assess.feedback import Feedback, pauses, words_correct_per_minute
from sse_py.assess.model import Model
from sse_py.assess.model_folder import SHIPPED_MODEL
from sse_py.audio.decode import Audio, load_audio, read_audio_file
from sse_py.audio.level import normalise
from sse_py.audio.voice_activity import is_blank, speech_stretches
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import bytes_digest, digest_of
from sse_py.core.frames import SAMPLE_RATE, Frames
from sse_py.core.rubric import Rubric, Score
from sse_py.core.training import choose_device
from sse_py.encoders.front_end import compute_frames
from sse_py.encoders.registry import load_encoder
from sse_py.features.phone_features import FeatureMaker
from sse_py.scoring.scores import Scores, credit_for, discount
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import Prompt, parse_prompt
from sse_py.uncertainty import DEFAULT_REVIEW_RATE
from sse_py.uncertainty.audio_quality import clipped_share, noise_level
from sse_py.uncertainty.prompt_match import match_evidence
from sse_py.uncertainty.vectors import Response

if TYPE_CHECKING:
    from sse_py.encoders.transcriber import Transcriber

PathLike = str | os.PathLike[str]
Fields = dict[str, Any]

SURE_MATCH = 4.0
"""Log odds above which a reading is so plain that the speech detector is not asked."""
BORDERLINE_MATCH, FAIR_SCORE = -2.0, -0.1
"""A near miss that still scores over 45% of the scale is mostly a true reading, and is reviewed."""
MIN_ENGLISH = 0.05
"""Low, since Whisper often half takes accented English for the speaker's first language."""
NO_SPEECH: Fields = {"status": "no_speech", "reasons": [reasons.NO_SPEECH]}


@dataclass
class _Take:
    """A recording. Only some paths need its stretches of speech, so they are found on demand."""

    samples: np.ndarray
    _speech: tuple[np.ndarray, list[tuple[int, int]]] | None = None

    @property
    def duration(self) -> float:
        return round(len(self.samples) / SAMPLE_RATE, 3)

    def speech(self) -> tuple[np.ndarray, list[tuple[int, int]]]:
        """The wave at the standard level, and its stretches of speech."""
        if self._speech is None:
            wave = normalise(self.samples)[0]
            self._speech = wave, speech_stretches(wave)
        return self._speech

    @property
    def has_speech(self) -> bool:
        return bool(self.speech()[1])


@dataclass(frozen=True)
class _Reading:
    """A take aligned to a prompt. `match` is the log odds that it is a reading of it."""

    prompt: Prompt
    frames: Frames
    posteriors: np.ndarray
    alignment: Alignment
    match: float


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
        self._device = choose_device(device).type
        self._encoders = [load_encoder(config, self._device) for config in model.info.encoders]
        self._loaded_transcriber: Transcriber | None = None
        self._loading = threading.Lock()

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        encoder: PathLike | Sequence[PathLike] | None = None,
        lexicon: PathLike | None = None,
        review_rate: float = DEFAULT_REVIEW_RATE,
        device: str = "cpu",
    ) -> "Scorer":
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
        sample_rate: int | None = None,
        id: str | None = None,
    ) -> Assessment:
        """Assess a path, a file's bytes, or an array with its `sample_rate`.

        With neither `text` nor `phones`, the speech is transcribed first. A fault of the recording
        or of the prompt raises nothing: the status is then `error`.
        """
        fields: Fields = {"id": id, "text": text and _storable(text)}
        if isinstance(audio, str | os.PathLike):
            path = _storable(os.fspath(audio))
            fields.update(id=id or Path(path).stem, audio=path, audio_path=os.path.abspath(path))
        try:
            prompt = None
            if text is not None or phones is not None:
                prompt = parse_prompt(fields["text"], self.lexicon, phones)
                fields.update(text=prompt.text, text_source="prompt")
            if isinstance(audio, str | os.PathLike):
                audio = read_audio_file(Path(audio))
            if isinstance(audio, bytes):
                fields.update(audio_digest=bytes_digest(audio))
            take = _Take(load_audio(audio, sample_rate))
            fields.update(duration=take.duration)
            if is_blank(take.samples):
                fields.update(NO_SPEECH)
            else:
                fields.update(self._scripted(take, prompt) if prompt else self._unscripted(take))
        except RecordingError as error:
            return self.failure(error, **fields)
        return self._assessment(**fields)

    def failure(self, error: RecordingError, **fields: Any) -> Assessment:
        reason = Reason(code=error.code, message=_storable(str(error)))
        return self._assessment(**fields, status="error", reasons=[reason])

    def _assessment(self, **fields: Any) -> Assessment:
        return Assessment(**fields, scale=(self.rubric.scale.low, self.rubric.scale.high))

    def _scripted(self, take: _Take, prompt: Prompt) -> Fields:
        reading = self._read(take, prompt)
        if reading.match < SURE_MATCH and not take.has_speech:
            return NO_SPEECH
        doubts = self._audio_doubts(take, reading)
        if reading.match >= BORDERLINE_MATCH or (doubts and len(reading.alignment.spans)):
            features = FeatureMaker(reading.frames, reading.posteriors)(reading.alignment)
            credit = credit_for(features, prompt.pronunciations)
            response = Response(features, self.model.scorer.predict(features), credit)
            is_weak, rubric = reading.match < 0, self.rubric
            values = discount(response.prediction.sentence.mean(0), credit)
            if not is_weak or values[rubric.aspects.index(rubric.main_aspect)] > FAIR_SCORE:
                doubts += [reasons.WEAK_MATCH] * is_weak
                return self._grade(take, reading, response, doubts)
        if self._transcriber().english(*take.speech()) < MIN_ENGLISH:
            doubts.append(reasons.NOT_ENGLISH)
        causes = [*doubts, reasons.OFF_PROMPT, *reasons.prompt_warnings(prompt)]
        if doubts:
            # Bad audio may hide a true reading, so the model gives no score and a person decides.
            return {"status": "review", "reasons": causes}
        low = self.rubric.scale.low
        feedback = Feedback(reading.frames, reading.posteriors, take.duration)
        return {
            "status": "off_prompt",
            "reasons": causes,
            "scores": dict.fromkeys(
                self.rubric.aspects, Score(value=low, std=0, low=low, high=low)
            ),
            "completeness": 0.0,
            "words_correct_per_minute": 0.0,
            "words": feedback.unread(prompt.words),
        }

    def _unscripted(self, take: _Take) -> Fields:
        transcript = self._transcriber().transcribe(*take.speech()) if take.has_speech else None
        if not transcript or not any(map(str.isalnum, transcript.text)):
            return NO_SPEECH
        reading = self._read(take, parse_prompt(transcript.text, self.lexicon))
        if not len(reading.alignment.spans):
            return NO_SPEECH
        doubts = self._audio_doubts(take, reading)
        doubts += [reasons.NOT_ENGLISH] * (transcript.english < MIN_ENGLISH)
        doubts += [reasons.UNCLEAR] * (reading.match < 0)
        # A word of a transcript that is not in the audio is Whisper's fault, not the speaker's.
        said = Alignment.of(reading.alignment.spans, reading.alignment.extras)
        features, trust = FeatureMaker(reading.frames, reading.posteriors)(said), self.model.trust
        prediction = trust.unscripted.revise(self.model.scorer.predict(features), features)
        response = Response(features, prediction, credit=1.0)
        fields = self._grade(take, reading, response, doubts, trust.info.unscripted_widening)
        return {
            **fields,
            "text": transcript.text,
            "text_source": "transcript",
            "reasons": [*fields["reasons"], reasons.TRANSCRIBED],
            "completeness": None,
            "words": [word for word in fields["words"] if word.error != "omitted"],
        }

    def _read(self, take: _Take, prompt: Prompt) -> _Reading:
        frames = compute_frames(take.samples, self._encoders)
        acoustics = self.model.tdnn.listen(frames.tdnn_input)
        alignment = align_reading(prompt.pronunciations, acoustics.chain, self.model.info.align)
        evidence = match_evidence(alignment, acoustics.posteriors)
        match = self.model.trust.info.prompt_match.log_odds(evidence)
        return _Reading(prompt, frames, acoustics.posteriors, alignment, match)

    def _audio_doubts(self, take: _Take, reading: _Reading) -> list[Reason]:
        limits = self.model.trust.info.audio_limits
        is_clipped = clipped_share(take.samples) > limits.clipped_share
        is_noisy = noise_level(reading.frames.prosody, reading.posteriors) > limits.noise_level
        return [reasons.CLIPPED] * is_clipped + [reasons.NOISY] * is_noisy

    def _grade(
        self,
        take: _Take,
        reading: _Reading,
        response: Response,
        doubts: list[Reason],
        widening: float = 1.0,
    ) -> Fields:
        trust, prompt, main = self.model.trust, reading.prompt, self.rubric.main_aspect
        scores = Scores.of(response.prediction, response.features, response.credit, self.rubric)
        if not self.model.info.scores_stress:
            scores = replace(scores, stress={})
        estimates = trust.estimates(response, scores.sentence, self.rubric.scale, widening)
        if trust.is_doubtful(main, estimates[main].std / widening, self.review_rate):
            doubts = [*doubts, reasons.UNCERTAIN]
        feedback = Feedback(reading.frames, reading.posteriors, take.duration)
        words = feedback.words(prompt.words, reading.alignment, scores)
        return {
            "status": "review" if doubts else "scored",
            "reasons": [*doubts, *reasons.prompt_warnings(prompt)],
            "scores": estimates,
            "completeness": round(reading.alignment.completeness, 4),
            "words_correct_per_minute": words_correct_per_minute(words),
            "pauses": pauses(words),
            "words": words,
        }

    def _transcriber(self) -> "Transcriber":
        # On demand, since importing transformers takes seconds.
        with self._loading:
            if self._loaded_transcriber is None:
                from sse_py.encoders.transcriber import Transcriber

                self._loaded_transcriber = Transcriber(self.model.info.transcriber, self._device)
            return self._loaded_transcriber


def _storable(text: str) -> str:
    """Command lines and file names may hold bytes that are not text, which JSON cannot."""
    return text.encode(errors="replace").decode()
