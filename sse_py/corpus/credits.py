"""How a model card names each corpus."""

from collections.abc import Sequence

CREDITS = {
    "speechocean762": (
        "SpeechOcean762 (Zhang et al., Interspeech 2021, OpenSLR 101, CC BY 4.0): children and "
        "adults whose first language is Mandarin, rated by five experts"
    ),
    "librispeech": "LibriSpeech (Panayotov et al., ICASSP 2015, OpenSLR 12 and 31, CC BY 4.0)",
    "speech_commands": "Speech Commands (Warden, 2018, CC BY 4.0)",
    "kajahdus": "the impulse responses of lehtoroni/kajahdus (CC0)",
    "custom": "a corpus of the person who ran the recipe",
    "synthetic": "synthetic speech with planted errors, which says nothing of real learners",
}


def credits_of(corpora: Sequence[Sequence[str]]) -> str:
    """Each corpus is its name and its kind, and either may have a credit."""
    found = (CREDITS.get(name) or CREDITS.get(kind, kind) for name, kind in corpora)
    return "; ".join(dict.fromkeys(found))
