"""What scoring a recording returns. docs/assessment.md describes each field."""

from typing import Any, Literal

from pydantic import BaseModel

from sse_py.core.rubric import WRONG_PHONE_BELOW, Score

ASSESSMENT_FORMAT = 1

Status = Literal["scored", "review", "off_prompt", "no_speech", "error"]
WordError = Literal[
    "none",
    "mispronounced",
    "self_corrected",
    "omitted",
    "told",
    "not_reached",
    "inserted",
    "repeated",
]


class Reason(BaseModel):
    code: str
    message: str


class Alternative(BaseModel):
    phone: str | None
    ipa: str | None
    probability: float


class PhoneResult(BaseModel):
    phone: str | None
    heard: str | None
    ipa: str | None
    heard_ipa: str | None
    start: float | None = None
    end: float | None = None
    accuracy: float | None = None
    letters: tuple[int, int] | None = None
    alternatives: list[Alternative] = []
    leans: dict[str, float] = {}


class Syllable(BaseModel):
    ipa: str
    start: float | None = None
    end: float | None = None
    stressed: bool
    heard_stressed: bool | None = None


class WordResult(BaseModel):
    text: str
    offset: int | None = None
    start: float | None = None
    end: float | None = None
    accuracy: float | None = None
    stress: float | None = None
    error: WordError
    late: bool = False
    heard_text: str | None = None
    phones: list[PhoneResult]
    syllables: list[Syllable] = []

    @property
    def in_prompt(self) -> bool:
        return self.error not in ("inserted", "repeated")

    @property
    def was_said(self) -> bool:
        """Whether it is a word of the prompt that the reader said."""
        return self.is_correct or self.error == "mispronounced"

    @property
    def is_correct(self) -> bool:
        return self.error in ("none", "self_corrected")

    @property
    def is_misstressed(self) -> bool:
        expected = any(syllable.stressed for syllable in self.syllables)
        return expected and any(s.heard_stressed and not s.stressed for s in self.syllables)

    @property
    def missed(self) -> list[bool]:
        """Which of its sounds were wrong, or were added. A correct word has none."""
        return [
            self.error in ("mispronounced", "omitted")
            and (phone.heard != phone.phone or (phone.accuracy or 0) < WRONG_PHONE_BELOW)
            for phone in self.phones
        ]


class Habit(BaseModel):
    phone: str
    ipa: str
    heard: str
    heard_ipa: str
    count: int
    of: int
    probability: float


class Pause(BaseModel):
    start: float
    end: float


class Choice(BaseModel):
    text: str
    probability: float


class Delivery(BaseModel):
    speech_seconds: float
    words_per_minute: float
    syllables_per_second: float
    mean_run: float
    pauses_per_minute: float
    fillers: int


class TimedReading(BaseModel):
    seconds: float
    words_attempted: int
    words_correct: int
    percent_correct: float

    @classmethod
    def of(cls, seconds: float, attempted: int, correct: int) -> TimedReading:
        return cls(
            # To a tenth, as it is shown, so that a rate can be checked by hand.
            seconds=round(seconds, 1),
            words_attempted=attempted,
            words_correct=correct,
            percent_correct=round(100 * correct / max(attempted, 1), 1),
        )

    @property
    def rate(self) -> float:
        return words_a_minute(self.words_correct, self.seconds)


def words_a_minute(words: int, seconds: float) -> float:
    return round(60 * words / seconds, 1) if seconds else 0.0


class Assessment(BaseModel):
    format: int = ASSESSMENT_FORMAT
    id: str | None = None
    audio: str | None = None
    audio_path: str | None = None
    audio_digest: str | None = None
    speaker: str | None = None
    date: str | None = None
    text: str | None = None
    text_source: Literal["prompt", "transcript"] | None = None
    choices: list[Choice] | None = None
    duration: float | None = None
    status: Status
    reasons: list[Reason] = []
    scale: tuple[float, float]
    scores: dict[str, Score] | None = None
    completeness: float | None = None
    words_correct_per_minute: float | None = None
    reading: TimedReading | None = None
    delivery: Delivery | None = None
    pauses: list[Pause] = []
    filled_pauses: list[Pause] = []
    habits: list[Habit] = []
    words: list[WordResult] = []

    def has_reason(self, *reasons: Reason) -> bool:
        return any(own.code == reason.code for own in self.reasons for reason in reasons)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def to_json(self) -> str:
        return self.model_dump_json()
