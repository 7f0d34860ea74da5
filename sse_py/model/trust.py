"""All that stage 11 learns about when a score can be trusted, and its files."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from pydantic import BaseModel
from safetensors.numpy import load_file

from sse_py.core.files import read_json, write_json
from sse_py.core.frames import Arrays, Frames, save_arrays
from sse_py.core.rubric import Scale, Score
from sse_py.model.calibration import Calibration
from sse_py.model.familiarity import Familiarity, sound_prints, widening_for
from sse_py.model.graders import PREDICTORS, doubt
from sse_py.model.prompt_match import PromptMatch
from sse_py.model.unscripted import UnscriptedHead
from sse_py.model.vectors import Response, Vectoriser


class AspectCalibration(BaseModel):
    response: Calibration
    speaker: Calibration
    shared: float
    """The correlation between the errors of one speaker's responses."""


class TrustInfo(BaseModel):
    grader: str
    predictor: str
    """The entry of `PREDICTORS` that runs the grader."""
    aspects: dict[str, AspectCalibration]
    prompt_match: PromptMatch
    unscripted_widening: float = 1.3
    novelty_widening: float = 0.1
    """For each unit of novelty past the usual."""


class Trust:
    def __init__(
        self,
        info: TrustInfo,
        vectoriser: Vectoriser,
        states: Mapping[str, Arrays],
        unscripted: UnscriptedHead,
        familiarity: Familiarity | None,
    ) -> None:
        """`states` holds each aspect's grader."""
        self.info, self.vectoriser, self._states = info, vectoriser, states
        self.unscripted, self._familiarity = unscripted, familiarity
        self._graders = {
            aspect: PREDICTORS[info.predictor](states[aspect]) for aspect in info.aspects
        }

    def novelty(self, frames: Frames) -> float:
        if not self._familiarity:
            return 0.0
        return float(self._familiarity.novelty(sound_prints(frames)).mean())

    def estimates(
        self,
        response: Response,
        values: Mapping[str, float],
        scale: Scale,
        widening: float = 1.0,
    ) -> dict[str, Score]:
        """The scorer's `values`, each with its std and interval."""
        vector, scores = self.vectoriser([response]), {}
        widening *= float(widening_for(response.novelty, self.info.novelty_widening))
        for aspect, grader in self._graders.items():
            calibration = self.info.aspects[aspect].response
            std = float(doubt(grader, vector)[0]) * calibration.factor * widening
            scores[aspect] = calibration.estimate(values[aspect], std, scale)
        return scores

    def save(self, folder: Path) -> None:
        write_json(folder / "uncertainty.json", self.info.model_dump())
        groups = {f"grader/{aspect}": state for aspect, state in self._states.items()}
        groups |= {"vectors": asdict(self.vectoriser), "unscripted": asdict(self.unscripted)}
        if self._familiarity:
            groups["familiarity"] = asdict(self._familiarity)
        save_groups(groups, folder / "uncertainty.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Trust":
        info = TrustInfo(**read_json(folder / "uncertainty.json"))
        return cls.of(info, load_groups(folder / "uncertainty.safetensors"))

    @classmethod
    def of(cls, info: TrustInfo, groups: Mapping[str, Arrays]) -> "Trust":
        states = {aspect: groups[f"grader/{aspect}"] for aspect in info.aspects}
        head = UnscriptedHead(**groups["unscripted"])
        familiarity = Familiarity(**groups["familiarity"]) if "familiarity" in groups else None
        return cls(info, Vectoriser(**groups["vectors"]), states, head, familiarity)


def save_groups(groups: Mapping[str, Arrays], path: Path) -> None:
    save_arrays(
        {f"{g}/{name}": a for g, arrays in groups.items() for name, a in arrays.items()}, path
    )


def load_groups(path: Path) -> dict[str, Arrays]:
    groups: dict[str, Arrays] = {}
    for key, array in load_file(path).items():
        group, _, name = key.rpartition("/")
        groups.setdefault(group, {})[name] = array
    return groups
