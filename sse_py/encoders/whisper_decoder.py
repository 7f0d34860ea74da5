"""Whisper's decoder: the language of some frames, and their words by greedy search."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sse_py.core.cancelling import checkpoint
from sse_py.core.files import read_json
from sse_py.core.frames import Arrays
from sse_py.core.layers import log_softmax
from sse_py.encoders.hub import Source
from sse_py.encoders.sessions import sessions_of

if TYPE_CHECKING:
    from tokenizers import Tokenizer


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

    def decode(self, frames: np.ndarray, limit: int) -> tuple[list[int], float]:
        """Up to `limit` tokens of English text, and the probability that it was English."""
        settings, heard = self._settings, self._memory.run(None, {"frames": frames.astype("f4")})
        state = dict(zip(self._heard_names, heard, strict=True)) | self._nothing_said
        languages, end = settings["lang_to_id"], settings["eos_token_id"]
        logits = self._step(settings["decoder_start_token_id"], 0, state)
        shares = np.exp(log_softmax(logits[list(languages.values())]))
        english = float(shares[list(languages).index("<|en|>")])
        if not limit:
            return [], english
        task = [settings["task_to_id"]["transcribe"], settings["no_timestamps_token_id"]]
        tokens = [languages["<|en|>"], *task]
        prefix, suppressed = len(tokens), [t for t in settings["suppress_tokens"] if t >= 0]
        for position in range(1, prefix + limit):
            checkpoint()
            logits = self._step(tokens[position - 1], position, state)
            if position >= prefix:
                logits[suppressed] = -np.inf
                # Every special token but the end lies above it.
                if (token := int(logits[: end + 1].argmax())) == end:
                    break
                tokens.append(token)
        return tokens[prefix:], english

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
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))
