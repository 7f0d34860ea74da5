"""The raters' scales, and their mapping to the networks' range of -1 to 1."""

from typing import TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict

Value = TypeVar("Value", float, np.ndarray)


class Scale(BaseModel):
    model_config = ConfigDict(frozen=True)

    low: float
    high: float

    @property
    def span(self) -> float:
        return self.high - self.low

    def to_unit(self, rating: Value) -> Value:
        return (rating - self.low) * 2 / self.span - 1

    def from_unit(self, value: Value) -> Value:
        return (value + 1) * self.span / 2 + self.low

    def complaint(self, name: str, value: float) -> str:
        return f"{name} is rated {value:g}, off the scale of {self.low:g} to {self.high:g}"


class Score(BaseModel):
    """`low` to `high` is the 90% interval for the panel's score."""

    value: float
    std: float
    low: float
    high: float


WORD_SCALE = Scale(low=0, high=10)
PHONE_SCALE = Scale(low=0, high=2)
WRONG_PHONE_BELOW = 1.0


class Rubric(BaseModel):
    model_config = ConfigDict(frozen=True)

    aspects: list[str]
    scale: Scale

    @property
    def main_aspect(self) -> str:
        """The aspect that stands for the whole: `total`, or else the first."""
        return "total" if "total" in self.aspects else self.aspects[0]

    def is_upper_half(self, ratings: dict[str, float]) -> bool:
        return self.scale.to_unit(ratings.get(self.main_aspect, self.scale.low)) >= 0
