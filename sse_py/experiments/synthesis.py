"""Speech from Piper's voices, with exactly the phones that are asked for."""

from collections.abc import Sequence

import numpy as np
from huggingface_hub import hf_hub_download
from piper_tts import PiperVoice, SynthesisConfig

from sse_py.audio.decode import load_audio
from sse_py.core.errors import UserError
from sse_py.text.phones import IPA

VOICES = ("ljspeech", "john")
REPOSITORY = "rhasspy/piper-voices"

# The voices learnt eSpeak's spelling of these vowels.
_ESPEAK = {
    "AH0": "ə",
    "ER0": "ɚ",
    "IY0": "i",
    "ER": "ɜː",
    "IY": "iː",
    "UW": "uː",
    "AA": "ɑː",
    "AO": "ɔː",
}


class Voice:
    def __init__(self, name: str) -> None:
        stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
        try:
            model, config = (hf_hub_download(REPOSITORY, stem + end) for end in ("", ".json"))
        except Exception as error:  # the hub's errors have no common base
            raise UserError(
                f"Cannot download the voice {name} from {REPOSITORY} ({type(error).__name__}). "
                "The demo needs to reach huggingface.co once."
            ) from error
        self._piper = PiperVoice.load(model, config)

    def say(self, words: Sequence[Sequence[str]], slowness: float = 1.0) -> np.ndarray:
        """16 kHz samples for words of ARPAbet phones with stress digits. Always the same."""
        return self._voice(" ".join("".join(map(_espeak_symbol, w)) for w in words) + ".", slowness)

    def read(self, sentence: str, slowness: float = 1.0) -> np.ndarray:
        """The same for ordinary text, which the voice pronounces in its own, more natural way."""
        return self._voice("".join(map("".join, self._piper.phonemize(sentence))), slowness)

    def _voice(self, ipa: str, slowness: float) -> np.ndarray:
        settings = SynthesisConfig(length_scale=slowness, noise_scale=0.0, noise_w_scale=0.0)
        samples = self._piper.phoneme_ids_to_audio(self._piper.phonemes_to_ids(list(ipa)), settings)
        return load_audio(np.asarray(samples), self._piper.config.sample_rate)


def _espeak_symbol(phone: str) -> str:
    plain = phone.rstrip("012")
    stress = {"1": "ˈ", "2": "ˌ"}.get(phone[-1], "")
    return stress + (_ESPEAK.get(phone) or _ESPEAK.get(plain) or IPA[plain])
