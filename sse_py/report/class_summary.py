"""What a class has in common: the spread of its scores, and the sounds that it misses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from sse_py.assess.assessment import Assessment
from sse_py.core.rubric import Scale
from sse_py.text.prompt import bare

BINS = 10
SOUNDS_SHOWN = 10


@dataclass
class Sound:
    """`heard` counts what stood in its place, with None for nothing."""

    said: int = 0
    missed: int = 0
    heard: Counter[str | None] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)


def missed_sounds(assessments: Iterable[Assessment]) -> list[tuple[str, Sound]]:
    """By IPA, most missed first. A word that was skipped says nothing of its sounds."""
    sounds: dict[str, Sound] = defaultdict(Sound)
    for word in (w for a in assessments for w in a.words if w.was_said):
        pairs = zip(word.phones, word.missed, strict=True)
        for phone, is_missed in (pair for pair in pairs if pair[0].phone):
            sound, differs = sounds[phone.ipa or ""], phone.heard != phone.phone
            sound.said += 1
            if is_missed:
                sound.missed += 1
                sound.heard.update([phone.heard_ipa] * differs)
                sound.words[bare(word.text).lower()] += 1
    missed = (pair for pair in sounds.items() if pair[1].missed)
    return sorted(missed, key=lambda pair: (-pair[1].missed, pair[1].said))[:SOUNDS_SHOWN]


def distribution(values: Sequence[float], scale: Scale) -> list[tuple[float, float, int]]:
    """Each bin's ends and count. A short rubric gets half points."""
    bins = round(2 * scale.span) if 2 <= scale.span <= BINS / 2 else BINS
    counts, edges = np.histogram(
        np.clip(values, scale.low, scale.high), bins, (scale.low, scale.high)
    )
    return list(zip(edges.tolist(), edges[1:].tolist(), counts.tolist(), strict=False))
