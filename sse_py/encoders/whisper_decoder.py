"""Whisper's decoder: the language of some frames, and their words by greedy search."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sse_py.core.cancelling import checkpoint
from sse_py.core.files import read_json
from sse_py.core.frames import Arrays
from sse_py.core.layers import log_softmax
from sse_py.encoders.hub import Source
from sse_py.encoders.sessions import sessions_of

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class Decoded(NamedTuple):
    tokens: list[int]
    english: float
    """The probability that the speech was English."""
    log_probabilities: list[float]


class WhisperDecoder:
    def __init__(self, source: Source) -> None:
        self._folder, self._settings = (
            source.folder,
            read_json(source.folder / "generation_config.json"),
        )
        self._memory, self._decoder = sessions_of(source, "decoder")
        self._heard_names = [output.name for output in self._memory.get_outputs()]
        self._nothing_said = {
            spec.name: np.zeros([0 if size == "tokens" else size for size in spec.shape], "f4")
            for spec in self._decoder.get_inputs()
            if spec.name.startswith("said_")
        }

    def decode(self, frames: np.ndarray, limit: int, is_strict: bool = False) -> Decoded:
        """Up to `limit` tokens of English text. If strict, it is ASCII and has no repeats."""
        settings, heard = self._settings, self._memory.run(None, {"frames": frames.astype("f4")})
        state = dict(zip(self._heard_names, heard, strict=True)) | self._nothing_said
        languages, end = settings["lang_to_id"], settings["eos_token_id"]
        logits = self._step(settings["decoder_start_token_id"], 0, state)
        shares = np.exp(log_softmax(logits[list(languages.values())]))
        english = float(shares[list(languages).index("<|en|>")])
        if not limit:
            return Decoded([], english, [])
        task = [settings["task_to_id"]["transcribe"], settings["no_timestamps_token_id"]]
        tokens = [settings["decoder_start_token_id"], languages["<|en|>"], *task]
        state |= self._nothing_said
        prefix, suppressed = len(tokens), [t for t in settings["suppress_tokens"] if t >= 0]
        log_probabilities = []
        for position in range(prefix + limit - 1):
            checkpoint()
            logits = self._step(tokens[position], position, state)
            if position >= prefix - 1:
                logits[suppressed] = -np.inf
                if is_strict:
                    logits[self._other_scripts + _repeats(tokens[prefix:])] = -np.inf
                # Every special token but the end lies above it.
                choices = log_softmax(logits[: end + 1])
                if (token := int(choices.argmax())) == end:
                    break
                tokens.append(token)
                log_probabilities.append(float(choices[token]))
        return Decoded(tokens[prefix:], english, log_probabilities)

    def text_of(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens))

    def _step(self, token: int, position: int, state: Arrays) -> np.ndarray:
        """The next token's logits. `state` gains this token's keys and values."""
        names = ["logits", *(f"now_{name}" for name in self._nothing_said)]
        place = {"token": np.array([token], np.int64), "position": np.array([position], np.int64)}
        logits, *said = self._decoder.run(names, state | place)
        state.update(zip(self._nothing_said, said, strict=True))
        return np.asarray(logits[0])

    @cached_property
    def _other_scripts(self) -> list[int]:
        tokens = range(self._settings["eos_token_id"])
        return [token for token in tokens if not self.text_of([token]).isascii()]

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))


def _repeats(tokens: list[int]) -> list[int]:
    """The next tokens that would make the last three a run that has been said before."""
    return [tokens[at + 2] for at in range(len(tokens) - 2) if tokens[at : at + 2] == tokens[-2:]]
