"""What the recipe knows of a recording, and the reader of a prepared data folder."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from sse_py.core.files import digest_of, read_json, read_jsonl
from sse_py.core.rubric import Rubric
from sse_py.text.phones import Pronunciation

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Word:
    """`phone_accuracy` rates the phones of the word's one pronunciation."""

    text: str
    pronunciations: list[Pronunciation]
    accuracy: float | None = None
    phone_accuracy: list[float] | None = None
    stress: float | None = None


@dataclass(frozen=True, slots=True)
class Utterance:
    """An importer fills what its corpus has, and validation adds the rest."""

    id: str
    audio: str
    text: str
    speaker: str
    split: str
    phones: str | None = None
    is_transcript: bool = False
    """Whether it had no prompt, so that `text` is what Whisper heard."""
    words: list[Word] = field(default_factory=list)
    ratings: dict[str, float] = field(default_factory=dict)
    rater_scores: dict[str, list[float]] = field(default_factory=dict)
    groups: dict[str, str] = field(default_factory=dict)
    """Facts to break results down by, such as age and gender."""
    perturbation: str | None = None
    """Names a copy of native speech that stage 3 makes sound like a learner's."""
    is_copy: bool = False
    """Whether the corpus holds this recording already, unperturbed or perturbed otherwise."""
    weight: float = 1.0
    """Its corpus's: how often, on average, an epoch has it."""
    digest: str = ""
    """Of the audio's bytes and its perturbation."""
    duration: float = 0.0

    @property
    def pronunciations(self) -> list[list[Pronunciation]]:
        return [word.pronunciations for word in self.words]

    def without_ratings(self) -> "Utterance":
        words = [Word(word.text, word.pronunciations) for word in self.words]
        return replace(self, words=words, ratings={}, rater_scores={})

    @classmethod
    def from_supervision(cls, supervision: dict[str, Any]) -> "Utterance":
        custom = supervision["custom"]
        words = [
            Word(**{**word, "pronunciations": [tuple(p) for p in word["pronunciations"]]})
            for word in custom["words"]
        ]
        standard = {name: supervision[name] for name in STANDARD_FIELDS}
        return cls(**standard, **{**custom, "words": words})


STANDARD_FIELDS = ("id", "text", "speaker", "duration")
"""The fields that a lhotse supervision has. The others go into its `custom`."""


@dataclass(frozen=True)
class Skipped:
    """A recording that the recipe goes on without. Results count and list these."""

    id: str
    split: str
    cause: str

    def as_row(self) -> dict[str, str]:
        return asdict(self)


def speech_digest(file_digest: str, perturbation: str | None) -> str:
    return digest_of([file_digest, perturbation])


def read_utterances(data: Path, splits: Collection[str] = SPLITS) -> Iterator[Utterance]:
    """Read the manifests as plain JSON, since k2's environment has no lhotse."""
    for split in splits:
        yield from map(Utterance.from_supervision, read_jsonl(data / split / "supervisions.jsonl"))


def read_rubric(data: Path) -> Rubric:
    return Rubric.model_validate(read_json(data / "rubric.json"))
