"""Take fillers out of a recording, so that no later step takes one for a word or a sound."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sse_py.asr.phrases import within
from sse_py.asr.prompt_graph import Words
from sse_py.asr.search import align_reading
from sse_py.assess.assessment import Pause, WordResult
from sse_py.audio.level import frame_levels
from sse_py.core.config import AlignConfig
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES
from sse_py.features.analysis import Hearing
from sse_py.model.fillers import FillerDetector
from sse_py.text.phones import PHONES, SILENCE, is_vowel
from sse_py.text.prompt import Prompt, bare

WRITTEN_FILLERS = {"um", "umm", "uh", "uhh", "uhm", "er", "erm", "hmm", "hm", "mm", "mmm"}
SILENCE_LEAD = 0.1
"""In nats a frame: enough to free a filler from the word beside it, but not to lose a word."""
ROOM_TONE_FRAMES = 5


@dataclass(frozen=True)
class Fillers:
    spans: np.ndarray
    """[fillers, 2], in frames of the recording."""

    @classmethod
    def find(
        cls, detector: FillerDetector | None, hearing: Hearing, prompt: Words, costs: AlignConfig
    ) -> "Fillers":
        """An "a" or an "arm" may sound just like one, so the prompt has the first claim."""
        spans = detector.find(hearing) if detector else np.zeros((0, 2), int)
        if len(spans) and prompt:
            spans = spans[~_are_words(spans, hearing, prompt, costs)]
        return cls(spans + hearing.frames.offset)

    def without(self, others: np.ndarray) -> "Fillers":
        """Less those that overlap one of these spans."""
        starts, ends = self.spans[:, :1], self.spans[:, 1:]
        return Fillers(self.spans[~((starts < others[:, 1]) & (others[:, 0] < ends)).any(1)])

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def pauses(self) -> list[Pause]:
        return [Pause(start=start, end=end) for start, end in (self.spans / FRAME_RATE).tolist()]

    def count_with(self, transcript: Prompt) -> int:
        return len(self) + sum(_is_written_filler(word.text) for word in transcript.words)

    def silenced(self, samples: np.ndarray) -> np.ndarray:
        """Each becomes a pause, with the sound of the recording's quietest moment."""
        levels = sliding_window_view(frame_levels(samples), ROOM_TONE_FRAMES).mean(1)
        quiet = samples[levels.argmin() * FRAME_SAMPLES :][: ROOM_TONE_FRAMES * FRAME_SAMPLES]
        inside = within(self.spans, len(samples) // FRAME_SAMPLES + 1)
        share = np.interp(np.arange(len(samples)) / FRAME_SAMPLES - 0.5, range(len(inside)), inside)
        tone = np.resize(np.r_[quiet, quiet[::-1]], len(samples))
        return np.asarray(samples + share * (tone - samples), np.float32)


def _is_written_filler(text: str) -> bool:
    """Whisper mostly leaves them out of a transcript, but not always."""
    return bare(text).lower() in WRITTEN_FILLERS


def without_written_fillers(words: Sequence[WordResult]) -> tuple[list[WordResult], list[Pause]]:
    """A transcript's words, and the times of the fillers that stood among them."""
    written = (word for word in words if _is_written_filler(word.text))
    return (
        [word for word in words if not _is_written_filler(word.text)],
        [Pause(start=w.start, end=w.end) for w in written if w.start is not None and w.end],
    )


def _are_words(
    spans: np.ndarray, hearing: Hearing, prompt: Words, costs: AlignConfig
) -> np.ndarray:
    """Whether the prompt's words still need each span when it may as well be a pause."""
    chain = hearing.acoustics.chain.astype(np.float32)
    inside = within(spans, len(chain))
    chain[inside, SILENCE] = chain[inside].max(1) + SILENCE_LEAD
    found = align_reading(prompt, chain, costs)
    in_word = within(found.spans[:, 2:], len(chain))
    vowels = found.spans[[is_vowel(PHONES[phone]) for phone in found.phones], 2:]
    is_heard_vowel = np.array(list(map(is_vowel, PHONES)))[hearing.acoustics.posteriors.argmax(1)]
    return np.array(
        [
            # The last sound of "arm" may go on like a hum.
            (in_word[max(start - 1, 0)] and not is_heard_vowel[start:end].any())
            or in_word[start:end].mean() > 0.5
            or ((vowels >= start) & (vowels <= end)).all(1).any()
            for start, end in spans
        ]
    )
