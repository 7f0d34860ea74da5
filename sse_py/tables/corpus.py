"""What an importer returns."""

from dataclasses import dataclass, field

from sse_py.core.rubric import Rubric
from sse_py.tables.utterance import Utterance


@dataclass
class Corpus:
    """`faults` stop the run. `places` says where each id stands in the user's files."""

    utterances: list[Utterance]
    rubric: Rubric | None = None
    faults: list[str] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)

    def place(self, utterance: Utterance) -> str:
        return self.places.get(utterance.id, utterance.id)
