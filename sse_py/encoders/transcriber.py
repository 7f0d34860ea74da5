"""What was said, and whether in English, by Whisper's decoder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.audio.level import frame_levels, normalise
from sse_py.audio.voice_activity import Speech, Stretch
from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.frames import FRAME_SAMPLES, SAMPLE_RATE
from sse_py.encoders.hub import locate
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.whisper_decoder import Decoded, WhisperDecoder

MIN_SPLIT_SAMPLES, MAX_CHUNK_SAMPLES = 8 * SAMPLE_RATE, 30 * SAMPLE_RATE
MARGIN_SAMPLES, LANGUAGE_SAMPLES = SAMPLE_RATE // 4, 12 * SAMPLE_RATE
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
        last = {"tdnn_layers": [source.settings["encoder_layers"]], "pooled_layers": []}
        self._encoder = load_encoder(config.model_copy(update=last), device)
        self._decoder = WhisperDecoder(source)

    def english_in(self, samples: np.ndarray) -> float:
        """The probability that the speech starts in English, which shows without padding."""
        (frames,) = self._encoder.encode_batch([normalise(samples[:LANGUAGE_SAMPLES])[0]])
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
