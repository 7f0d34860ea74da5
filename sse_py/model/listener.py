"""The listener says whether it was this word, where the scorer says how raters would mark it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from sse_py.asr.prompt_graph import Words
from sse_py.asr.rivals import NOTHING, Heads, fit_of
from sse_py.asr.tdnn import Tdnn
from sse_py.core.files import read_json, write_json
from sse_py.core.frames import Arrays
from sse_py.core.layers import log_softmax
from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE
from sse_py.features.analysis import Hearing
from sse_py.features.attempts import Attempt
from sse_py.features.heard import Head, Heard
from sse_py.features.rival_features import Slots
from sse_py.model.fillers import FillerDetector
from sse_py.model.leaning import Leaning
from sse_py.model.marks import mark_inputs
from sse_py.model.perceptron import Perceptron
from sse_py.model.scores import Scores
from sse_py.model.trust import load_groups, save_groups
from sse_py.model.voices import Voices
from sse_py.text.phones import PHONES, SILENCE

OTHER_SPEECH_COST = 4.0
"""A frame. With it, what is said around a choice does not favour the longest."""
UNCHANGED = Perceptron.linear([1.0])
"""The marker that leaves the scorer's marks as they are."""
BLANK_HEAD_START = 4.0
NETWORKS = ("judge", "phone_marker", "word_marker", "stress")


class ListenerInfo(BaseModel):
    """The contents of listener.json."""

    heads: list[Head]
    """Those whose leads it weighs."""
    choice_weights: list[float]
    """From each head's nats to the log odds of a choice."""


@dataclass(frozen=True)
class Listener:
    info: ListenerInfo
    guide: Tdnn
    ear: Tdnn
    judge: Perceptron
    """A rival's log odds against the expected sound."""
    phone_marker: Perceptron
    word_marker: Perceptron
    stress: Perceptron | None
    """A syllable's log odds, against the word's others, of being the stressed one."""
    voices: Voices | None = None
    """Without it, a recording is taken to have one voice."""
    fillers: FillerDetector | None = None
    leaning: Leaning | None = None
    """Without it, no habit is heard."""

    def hear(self, hearing: Hearing) -> Heard:
        return Heard.by(self.guide, self.ear, hearing)

    def heads(self, heard: Heard) -> list[Heads]:
        return heard.heads(self.info.heads)

    def rival_shares(self, slots: Slots) -> np.ndarray:
        """The probability of each of `slots.rivals`. The rest is that the slot is as expected."""
        log_odds = self.judge(slots.numbers, slots.categories)
        return np.exp(log_softmax(np.pad(log_odds, [(0, 0), (1, 0)])))[:, 1:]

    def revise(
        self, scores: Scores, attempts: Sequence[Attempt], slots: Slots, shares: np.ndarray
    ) -> Scores:
        """The scorer's marks of the words said and their phones, in the light of the rivals."""
        by_phone, by_word = mark_inputs(attempts, slots, shares, scores)
        phones = PHONE_SCALE.from_unit(self.phone_marker(*by_phone).clip(-1, 1))
        words = WORD_SCALE.from_unit(self.word_marker(*by_word).clip(-1, 1))
        said = [attempt for attempt in attempts if attempt.counts]
        parts = np.split(phones, np.cumsum([len(attempt.spans) for attempt in said])[:-1])
        return replace(
            scores,
            words={a.index: word for a, word in zip(said, words.tolist(), strict=True)},
            phones={a.index: part.tolist() for a, part in zip(said, parts, strict=True)},
        )

    def choose(self, heard: Heard, choices: Sequence[Words]) -> np.ndarray:
        """The probability of each, given that one of them was said."""
        fits = choice_fits(self.heads(heard), choices)
        return np.exp(log_softmax(fits @ np.array(self.info.choice_weights)))

    def save(self, folder: Path) -> None:
        write_json(folder / "listener.json", self.info.model_dump())
        self.guide.save(folder, "guide")
        self.ear.save(folder, "ear")
        networks = {name: own.weights for name in NETWORKS if (own := getattr(self, name))}
        networks |= {
            name: asdict(own) for name in ("voices", "leaning") if (own := getattr(self, name))
        }
        if self.fillers:
            networks["fillers"] = self.fillers.arrays()
        save_groups(networks, folder / "listener.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Listener":
        info = ListenerInfo(**read_json(folder / "listener.json"))
        guide, ear = (Tdnn.load(folder, name) for name in ("guide", "ear"))
        return cls.of(info, guide, ear, load_groups(folder / "listener.safetensors"))

    @classmethod
    def of(
        cls, info: ListenerInfo, guide: Tdnn, ear: Tdnn, groups: dict[str, Arrays]
    ) -> "Listener":
        judge, phones, words = (Perceptron(groups[name]) for name in NETWORKS[:3])
        stress = Perceptron(groups["stress"]) if "stress" in groups else None
        voices = Voices(**groups["voices"]) if "voices" in groups else None
        fillers = FillerDetector.of(groups["fillers"]) if "fillers" in groups else None
        leaning = Leaning(**groups["leaning"]) if "leaning" in groups else None
        return cls(info, guide, ear, judge, phones, words, stress, voices, fillers, leaning)


def untrained_guide(tdnn: Tdnn) -> Tdnn:
    """Both heads are the TDNN's second, with a copy of silence as the boundary."""
    rows = len(PHONES) + np.tile([*range(len(PHONES)), SILENCE], 2)
    heads = {name: tdnn.weights[name][rows] for name in ("heads.weight", "heads.bias")}
    heads["heads.bias"][NOTHING] += BLANK_HEAD_START
    return Tdnn(tdnn.config, tdnn.weights | heads)


def choice_fits(heads: Sequence[Heads], choices: Sequence[Words]) -> np.ndarray:
    """[choices, heads], in nats."""
    tolerant = [own.ignoring(slice(None), OTHER_SPEECH_COST) for own in heads]
    return np.array([np.concatenate([fit_of(own, words) for own in tolerant]) for words in choices])
