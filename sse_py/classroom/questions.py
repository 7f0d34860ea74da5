"""What the teacher is asked where a drop's names or dates could be read in two ways."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Question:
    """`options` are labels by answer. Until it has an answer, what it is `about` stays blank."""

    key: str
    about: Literal["pupil", "date"]
    text: str
    options: dict[str, str]
    answer: str | None = None


@dataclass
class Questions:
    """One that is answered is still asked, so that she can change her answer."""

    answers: Mapping[str, str]
    asked: dict[str, Question] = field(default_factory=dict)

    def ask(self, question: Question) -> str | None:
        if (given := self.answers.get(question.key)) in question.options:
            question.answer = given
        return self.asked.setdefault(question.key, question).answer
