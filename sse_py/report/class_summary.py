"""What readings have in common: the spread of their scores, and the sounds that they miss."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sse_py.assess.assessment import Assessment
from sse_py.assess.habits import HabitPool
from sse_py.core.rubric import Scale
from sse_py.report.advice import label_of
from sse_py.report.habits import playable_habits
from sse_py.text.prompt import bare

BINS = 10
SOUNDS_SHOWN = 10
LATEST_READINGS = 10
"""A pupil's habits and weakest sounds are of these, since older faults may be mended."""
Z_90 = 1.645


@dataclass
class Sound:
    """`heard` counts what stood in its place, with None for nothing."""

    said: int = 0
    missed: int = 0
    heard: Counter[str | None] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)


def missed_sounds(assessments: Iterable[Assessment]) -> list[tuple[str, Sound]]:
    """By IPA, most missed first."""
    return sorted(_missed(assessments), key=lambda p: (-p[1].missed, p[1].said))[:SOUNDS_SHOWN]


def weakest_sounds(assessments: Iterable[Assessment]) -> list[tuple[str, Sound]]:
    """By the share that is surely missed, so that neither a common nor a rare sound leads."""

    def weakness(pair: tuple[str, Sound]) -> float:
        return share_interval(pair[1].missed, pair[1].said)[0]

    return sorted(_missed(assessments), key=weakness, reverse=True)[:SOUNDS_SHOWN]


def sounds_to_work_on(readings: Mapping[int, Assessment]) -> dict[str, Any]:
    """A pupil's habits, and the weakest sounds that those do not explain. `readings` are by key."""
    pool = HabitPool()
    for key, assessment in readings.items():
        pool.add(assessment, key)
    habits = pool.habits()

    def is_explained(ipa: str, sound: Sound) -> bool:
        rivals = {habit.heard_ipa for habit in habits if habit.ipa == ipa}
        return bool(rivals) and sound.heard.keys() <= rivals

    others = (pair for pair in weakest_sounds(readings.values()) if not is_explained(*pair))
    return {"habits": playable_habits(habits, pool), "sounds": shown_sounds(others)}


def shown_sounds(sounds: Iterable[tuple[str, Sound]]) -> list[dict[str, Any]]:
    return [
        {
            "ipa": ipa,
            "said": sound.said,
            "missed": sound.missed,
            "heard": [heard for heard, _ in sound.heard.most_common(2)],
            "words": [word for word, _ in sound.words.most_common(3)],
        }
        for ipa, sound in sounds
    ]


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's, at 90%."""
    spread = Z_90 * math.sqrt(count * (total - count) / total + Z_90**2 / 4)
    middle, weight = count + Z_90**2 / 2, total + Z_90**2
    return (middle - spread) / weight, (middle + spread) / weight


def _missed(assessments: Iterable[Assessment]) -> list[tuple[str, Sound]]:
    """A word that was skipped says nothing of its sounds."""
    sounds: dict[str, Sound] = defaultdict(Sound)
    for word in (w for a in assessments for w in a.words if w.was_said):
        pairs = zip(word.phones, word.missed, strict=True)
        for phone, is_missed in (pair for pair in pairs if pair[0].phone):
            sound, differs = sounds[phone.ipa or ""], phone.heard != phone.phone
            sound.said += 1
            if is_missed:
                sound.missed += 1
                sound.heard.update([phone.heard_ipa] * differs)
                sound.words[bare(label_of(word)).lower()] += 1
    return [pair for pair in sounds.items() if pair[1].missed]


def distribution(values: Sequence[float], scale: Scale) -> list[tuple[float, float, int]]:
    """Each bin's ends and count. A short rubric gets half points."""
    bins = round(2 * scale.span) if 2 <= scale.span <= BINS / 2 else BINS
    counts, edges = np.histogram(
        np.clip(values, scale.low, scale.high), bins, (scale.low, scale.high)
    )
    return list(zip(edges.tolist(), edges[1:].tolist(), counts.tolist(), strict=False))
