"""What was said, and whether in English, by Whisper's decoder."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.audio.voice_activity import Speech, Stretch
from sse_py.core.config import EncoderConfig
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, SAMPLE_RATE, Arrays
from sse_py.encoders.base import WINDOW_FRAMES
from sse_py.encoders.hub import locate
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.whisper_decoder import WhisperDecoder

MAX_CHUNK_SAMPLES = 30 * SAMPLE_RATE
MARGIN_SAMPLES = SAMPLE_RATE // 4
TOKENS_PER_SECOND, SPARE_TOKENS = 7, 12
MAX_COMPRESSION = 2.4
"""Whisper's own sign of a loop: text that zlib shrinks by more than this."""


@dataclass(frozen=True)
class Transcript:
    text: str
    english: float
    """The probability of English, weighted by the length of each chunk."""


class Transcriber:
    """Greedy decoding of the stretches that hold speech. It never sees the rest."""

    def __init__(self, config: EncoderConfig, device: str) -> None:
        source = locate(config)
        if not source.can_transcribe:
            raise UserError(
                f"{config.name} is not a whole multilingual Whisper, with its tokenizer."
            )
        self._config, self._last_layer = config, source.settings["encoder_layers"]
        last = {"tdnn_layers": [self._last_layer], "pooled_layers": [], "min_seconds": 0}
        self._encoder = load_encoder(config.model_copy(update=last), device)
        self._decoder = WhisperDecoder(source)

    def english(self, speech: Speech, encoded: Iterable[tuple[EncoderConfig, Arrays]]) -> float:
        """The probability that the speech starts in English.

        The language shows without padding, so the frames that were `encoded` for scoring serve.
        Those of a short recording do not, since they were cut out of padded ones.
        """
        name, first = str(self._last_layer), speech.stretches[0][0] // FRAME_SAMPLES
        own = (found for config, found in encoded if config.name == self._config.name)
        shortest = self._config.min_seconds * FRAME_RATE
        layers = next((found for found in own if len(found.get(name, ())) > shortest), None)
        frames = (layers or self._encoder.encode([speech.wave])[0])[name]
        start = first if len(frames) > WINDOW_FRAMES else 0
        return self._decoder.decode(frames[start : start + WINDOW_FRAMES], 0)[1]

    def transcribe(self, speech: Speech) -> Transcript:
        parts = [speech.wave[start:end] for start, end in chunks(speech.stretches)]
        texts, english = zip(*(self._transcribe_chunk(part, True) for part in parts), strict=True)
        lengths = [len(part) for part in parts]
        return Transcript(
            " ".join(" ".join(texts).split()), float(np.average(english, weights=lengths))
        )

    def _transcribe_chunk(self, wave: np.ndarray, may_split: bool) -> tuple[str, float]:
        limit = SPARE_TOKENS + TOKENS_PER_SECOND * len(wave) // SAMPLE_RATE
        # For its words, the decoder needs the 30 s that it was trained with.
        (frames,) = self._encoder.encode_batch([np.pad(wave, (0, MAX_CHUNK_SAMPLES - len(wave)))])
        tokens, english = self._decoder.decode(frames[0], limit)
        text = self._decoder.text_of(tokens)
        if len(tokens) < limit and not is_looping(text):
            return text, english
        if may_split and len(wave) > MAX_CHUNK_SAMPLES // 3:
            halves = [self._transcribe_chunk(half, False)[0] for half in np.array_split(wave, 2)]
            return " ".join(halves), english
        raise RecordingError(
            "bad_transcript",
            "The speech could not be transcribed: the transcript repeats itself. "
            "Give the text, or have a person listen.",
        )


def is_looping(text: str) -> bool:
    return len(text.encode()) > MAX_COMPRESSION * len(zlib.compress(text.encode()))


def chunks(stretches: Sequence[Stretch]) -> Iterator[Stretch]:
    """Join stretches of speech into chunks that Whisper can take, with a margin where it fits."""
    joined: list[Stretch] = []
    for start, end in stretches:
        if joined and end - joined[-1][0] <= MAX_CHUNK_SAMPLES:
            start = joined.pop()[0]
        joined += [
            (at, min(at + MAX_CHUNK_SAMPLES, end)) for at in range(start, end, MAX_CHUNK_SAMPLES)
        ]
    for index, (start, end) in enumerate(joined):
        earliest = (joined[index - 1][1] + start) // 2 if index else 0
        latest = (end + joined[index + 1][0]) // 2 if joined[index + 1 :] else end + MARGIN_SAMPLES
        margin = min(MARGIN_SAMPLES, (MAX_CHUNK_SAMPLES - (end - start)) // 2)
        yield max(start - margin, earliest), min(end + margin, latest)
