"""What was said, and whether in English, by Whisper's decoder."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.audio.level import frame_levels, normalise
from sse_py.audio.voice_activity import Speech, Stretch
from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, SAMPLE_RATE, Arrays
from sse_py.encoders.base import WINDOW_FRAMES
from sse_py.encoders.hub import locate
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.whisper_decoder import Decoded, WhisperDecoder

MIN_SPLIT_SAMPLES, MAX_CHUNK_SAMPLES = 8 * SAMPLE_RATE, 30 * SAMPLE_RATE
MARGIN_SAMPLES = SAMPLE_RATE // 4
TOKENS_PER_SECOND, SPARE_TOKENS = 7, 12


@dataclass(frozen=True)
class Transcript:
    text: str
    english: float
    """The probability of English, weighted by the length of each chunk."""
    confidence: float
    """The mean log probability of its tokens."""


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
        return self._decoder.decode(frames[start : start + WINDOW_FRAMES], 0).english

    def english_in(self, samples: np.ndarray) -> float:
        """The same for a part of a recording, which is encoded alone."""
        (frames,) = self._encoder.encode_batch([normalise(samples[:MAX_CHUNK_SAMPLES])[0]])
        return self._decoder.decode(frames[0], 0).english

    def transcribe(self, speech: Speech) -> Transcript | None:
        """None where it holds no word."""
        parts = [speech.wave[start:end] for start, end in chunks(speech.stretches)]
        decoded = list(map(self._decode, parts))
        pieces = [piece for own in decoded for piece in own]
        text = " ".join(" ".join(self._decoder.text_of(own.tokens) for own in pieces).split())
        if not any(map(str.isalnum, text)):
            return None
        english = [np.mean([piece.english for piece in own]) for own in decoded]
        return Transcript(
            text,
            float(np.average(english, weights=[len(part) for part in parts])),
            float(np.mean([value for own in pieces for value in own.log_probabilities])),
        )

    def _decode(self, wave: np.ndarray) -> list[Decoded]:
        """What never ends, or is in another script, is decoded again: in halves, then strictly."""
        limit = SPARE_TOKENS + TOKENS_PER_SECOND * len(wave) // SAMPLE_RATE
        # For its words, the decoder needs the 30 s that it was trained with.
        (frames,) = self._encoder.encode_batch([np.pad(wave, (0, MAX_CHUNK_SAMPLES - len(wave)))])
        found = self._decoder.decode(frames[0], limit)
        text = self._decoder.text_of(found.tokens)
        is_latin = text.isascii() or re.search("[A-Za-z0-9]", text)
        if len(found.tokens) < limit and is_latin:
            return [found]
        if len(wave) < MIN_SPLIT_SAMPLES:
            return [self._decoder.decode(frames[0], limit, is_strict=True)]
        third = len(wave) // 3
        cut = third + int(frame_levels(wave[third:-third]).argmin()) * FRAME_SAMPLES
        return [*self._decode(wave[:cut]), *self._decode(wave[cut:])]


def transcriber_among(encoders: Sequence[EncoderConfig]) -> EncoderConfig:
    return next((own for own in encoders if locate(own).can_transcribe), EncoderConfig())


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
