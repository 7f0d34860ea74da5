"""What was said, and whether in English, by Whisper's decoder."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, WhisperForConditionalGeneration
from transformers.utils.logging import disable_progress_bar

from sse_py.core.cancelling import checkpoint
from sse_py.core.config import EncoderConfig
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.frames import SAMPLE_RATE
from sse_py.encoders.hub import locate
from sse_py.encoders.registry import load_encoder

WINDOW_SAMPLES = 30 * SAMPLE_RATE
MAX_CHUNK_SAMPLES = 25 * SAMPLE_RATE
MARGIN_SAMPLES = SAMPLE_RATE // 4
TOKENS_PER_SECOND, SPARE_TOKENS = 7, 12
MAX_COMPRESSION = 2.4
"""Whisper's own sign of a loop: text that zlib shrinks by more than this."""

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Transcript:
    text: str
    english: float
    """The probability of English, weighted by the length of each chunk."""


class Transcriber:
    """Greedy decoding of the stretches that hold speech. It never sees the rest."""

    def __init__(self, config: EncoderConfig, device: str) -> None:
        disable_progress_bar()
        source = locate(config)
        if not source.can_transcribe:
            raise UserError(
                f"{config.name} is not a whole multilingual Whisper, with its tokenizer."
            )
        folder = source.folder
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._whisper = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
        settings: Any = self._whisper.generation_config
        self._languages = settings.lang_to_id
        self._suppressed = [token for token in settings.suppress_tokens if token >= 0]
        self._start, self._end = settings.decoder_start_token_id, self._tokenizer.eos_token_id
        self._task = [settings.task_to_id["transcribe"], settings.no_timestamps_token_id]
        last = {"tdnn_layers": [self._whisper.config.encoder_layers], "pooled_layers": []}
        self._encoder = load_encoder(config.model_copy(update=last), device)

    def english(self, wave: np.ndarray, stretches: Sequence[Stretch]) -> float:
        """The probability that the first chunk is English."""
        start, end = next(chunks(stretches))
        return self._listen(wave[start:end], 0)[1]

    def transcribe(self, wave: np.ndarray, stretches: Sequence[Stretch]) -> Transcript:
        parts = [wave[start:end] for start, end in chunks(stretches)]
        texts, english = zip(*(self._transcribe_chunk(part, True) for part in parts), strict=True)
        lengths = [len(part) for part in parts]
        return Transcript(
            " ".join(" ".join(texts).split()), float(np.average(english, weights=lengths))
        )

    def _transcribe_chunk(self, wave: np.ndarray, may_split: bool) -> tuple[str, float]:
        limit = SPARE_TOKENS + TOKENS_PER_SECOND * len(wave) // SAMPLE_RATE
        tokens, english = self._listen(wave, limit)
        text = str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))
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

    @torch.inference_mode()
    def _listen(self, wave: np.ndarray, limit: int) -> tuple[list[int], float]:
        """Up to `limit` tokens of English text, and the probability that it was English."""
        # The decoder, unlike the scorer, needs the 30 s that it was trained with.
        (frames,) = self._encoder.encode_batch([np.pad(wave, (0, WINDOW_SAMPLES - len(wave)))])
        norm = self._whisper.model.encoder.layer_norm
        states = (torch.tensor(frames) * norm.weight + norm.bias,)
        output = self._whisper(
            encoder_outputs=states, decoder_input_ids=torch.tensor([[self._start]])
        )
        logits, english_id = output.logits[0, -1], self._languages["<|en|>"]
        english = (logits[english_id] - logits[list(self._languages.values())].logsumexp(0)).exp()
        tokens: list[int] = []
        feed = [english_id, *self._task]
        while len(tokens) < limit:
            checkpoint()
            output = self._whisper(
                encoder_outputs=states,
                decoder_input_ids=torch.tensor([feed]),
                cache=output.cache,
            )
            logits = output.logits[0, -1]
            logits[self._suppressed] = -torch.inf
            # Every special token but the end lies above it.
            feed = [int(logits[: self._end + 1].argmax())]
            if feed == [self._end]:
                break
            tokens += feed
        return tokens, float(english)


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
        yield max(start - MARGIN_SAMPLES, earliest), min(end + MARGIN_SAMPLES, latest)
