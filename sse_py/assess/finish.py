"""From all that was heard to an assessment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sse_py.asr.phrases import within
from sse_py.assess import reasons
from sse_py.assess.answer import rewrite_text, speakers_part, without_written_fillers
from sse_py.assess.assessment import Assessment, Choice, TimedReading
from sse_py.assess.choosing import Ranking, rank, slips_in
from sse_py.assess.decide import Evidence, decide
from sse_py.assess.delivery import delivery_of
from sse_py.assess.diagnosis import Diagnoser
from sse_py.assess.evidence import Marks, weigh
from sse_py.assess.feedback import Feedback
from sse_py.assess.habits import habits_of
from sse_py.assess.pace import stops_short
from sse_py.assess.part import Part, Recording, readers_part
from sse_py.assess.record import filled_pauses, record
from sse_py.audio.segments import Segment, wave_of
from sse_py.audio.voice_activity import find_speech
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.core.rubric import Score
from sse_py.encoders.transcriber import Transcriber
from sse_py.features.audio_quality import speech_seconds
from sse_py.model.folder import Model
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import Prompt, parse_prompt


@dataclass(frozen=True)
class Task:
    """With neither a prompt nor choices, it is an open answer."""

    prompt: Prompt | None = None
    offered: Sequence[Prompt] = ()
    timed: float | None = None


@dataclass(frozen=True)
class Examiner:
    """What every session of one scorer is finished with."""

    model: Model
    lexicon: Lexicon
    review_rate: float
    transcriber: Callable[[], Transcriber]
    english_in: Callable[[np.ndarray], float]

    def finish(
        self, task: Task, recording: Recording, segments: Sequence[Segment], result: Assessment
    ) -> Marks | None:
        """Fill in `result`, which stays `no_speech` where nothing is heard."""
        model, confidence = self.model, None
        ranked = rank(task.offered, model.listener, recording.heard) if task.offered else []
        if prompt := task.prompt or next((choice for choice, _ in ranked), None):
            part = readers_part(prompt.words, task.timed, recording, model)
        elif answer := self._answer(recording, wave_of(segments)):
            prompt, part, confidence = answer
        else:
            return None
        evidence, marks = weigh(model, recording, part, confidence)
        if confidence is None and evidence.match < model.policy.sure_match:
            evidence = self._look_closer(evidence, recording, segments)
        verdict = decide(evidence, model.policy, self.review_rate)
        if verdict.status == "no_speech":
            return None
        feedback = Feedback(recording.heard, recording.duration)
        result.status, result.reasons = verdict.status, list(verdict.reasons)
        result.text, result.filled_pauses = prompt.text, filled_pauses(part, feedback)
        result.text_source = "prompt" if confidence is None else "transcript"
        result.choices = [Choice(text=p.text, probability=share) for p, share in ranked] or None
        if verdict.scores == "lowest":
            self._refuse(task, prompt, feedback, result)
        elif verdict.scores == "model" and marks:
            self._mark(task, prompt, ranked, recording, part, marks, feedback, result)
        result.reasons += reasons.prompt_warnings([prompt, *task.offered])
        result.reasons += [reasons.TRANSCRIBED] * (confidence is not None)
        return marks

    def _answer(self, recording: Recording, wave: np.ndarray) -> tuple[Prompt, Part, float] | None:
        # Whisper would write a filler as "oh", or as a part of the word beside it.
        is_filler = within(recording.fillers, len(wave) // FRAME_SAMPLES).repeat(FRAME_SAMPLES)
        speech = find_speech(wave * ~is_filler)
        if not speech.stretches or not (transcript := self.transcriber().transcribe(speech)):
            return None

        def english_in(frames: slice) -> float:
            return self.english_in(wave[frames.start * FRAME_SAMPLES : frames.stop * FRAME_SAMPLES])

        prompt = parse_prompt(transcript.text, self.lexicon)
        part = speakers_part(prompt.words, transcript.english, english_in, recording, self.model)
        return prompt, part, transcript.confidence

    def _look_closer(
        self, evidence: Evidence, recording: Recording, segments: Sequence[Segment]
    ) -> Evidence:
        """Whether there is speech at all and, if there is enough, whether it is English."""
        speech, policy = [segment for segment in segments if segment.is_speech], self.model.policy
        evidence = replace(evidence, has_speech=bool(speech))
        seconds = speech_seconds(recording.heard.acoustics.posteriors)
        if speech and seconds >= policy.language_seconds:
            return replace(
                evidence, english=self.english_in(np.concatenate([s.wave for s in speech]))
            )
        return evidence

    def _refuse(self, task: Task, prompt: Prompt, feedback: Feedback, result: Assessment) -> None:
        low, aspects = self.model.info.rubric.scale.low, self.model.info.rubric.aspects
        result.scores = {aspect: Score(value=low, std=0, low=low, high=low) for aspect in aspects}
        result.completeness = result.words_correct_per_minute = 0.0
        result.words = feedback.unread(prompt.words)
        result.delivery = delivery_of(result.words, 0, result.filled_pauses, 0)
        result.reading = TimedReading.of(task.timed, 0, 0) if task.timed else None

    def _mark(
        self,
        task: Task,
        prompt: Prompt,
        ranked: Ranking,
        recording: Recording,
        part: Part,
        marks: Marks,
        feedback: Feedback,
        result: Assessment,
    ) -> None:
        model = self.model.for_timed_readings() if task.timed else self.model
        slips = slips_in(prompt, ranked, model.policy.sure_choice)
        diagnoses = Diagnoser(model, recording.heard, part)(marks.scores, slips)
        words, result.scores = (
            feedback.words(part.reached, part.alignment, diagnoses),
            marks.estimates,
        )
        if result.text_source == "transcript":
            record(without_written_fillers(words, result), part, None, feedback, result)
            rewrite_text(result)
        else:
            record(words, part, task.timed, feedback, result)
        result.habits = habits_of([result])
        is_lowered = marks.response.credit < 1 and not task.timed
        result.reasons += [reasons.UNFINISHED] * (is_lowered and stops_short(result.words))
