"""The model folder: everything learnt, and all that is needed to use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from safetensors import SafetensorError

from sse_py import __version__
from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import AlignConfig, EncoderConfig, SegmentConfig
from sse_py.core.errors import UserError
from sse_py.core.files import folder_digest, write_json
from sse_py.core.rubric import Rubric
from sse_py.encoders.hub import BUILT_IN
from sse_py.model.ensemble import Ensemble
from sse_py.model.formats import (
    MODEL_FORMAT,
    read_info,
    read_listener,
    read_scorer,
    read_trust_and_policy,
    stored,
)
from sse_py.model.listener import Listener
from sse_py.model.policy import Policy
from sse_py.model.trust import Trust
from sse_py.text.phones import PHONES

FinerSource = Literal["ratings", "initial model", "gop"]


class ModelInfo(BaseModel):
    """The contents of model.json."""

    format: int = MODEL_FORMAT
    written_by: str = __version__
    phones: list[str] = list(PHONES)
    rubric: Rubric
    finer_scores_from: FinerSource
    """What the word and phone heads learnt from."""
    encoders: list[EncoderConfig]
    transcriber: EncoderConfig
    segments: SegmentConfig
    align: AlignConfig

    @classmethod
    def read(cls, folder: Path) -> "ModelInfo":
        try:
            values = read_info(folder)
            values["segments"] = stored(SegmentConfig, values["segments"])
            info = stored(cls, values | {"align": stored(AlignConfig, values["align"])})
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(folder, error) from None
        if info.phones != list(PHONES):
            raise UserError(
                f"The model in {folder} has another phone set than this package's ARPAbet, so its "
                "scores would be wrong. Train it again with this package."
            )
        return info

    @property
    def downloads(self) -> list[EncoderConfig]:
        """The pretrained models that it needs, each once."""
        named = {config.name: config for config in [self.transcriber, *self.encoders]}
        return [config for name, config in named.items() if name not in BUILT_IN]

    def with_copies(self, folders: Sequence[Path]) -> "ModelInfo":
        """The same, with `downloads` read from these folders."""
        names = [config.name for config in self.downloads]
        if len(folders) != len(names):
            raise UserError(f"Name one folder for each of these, in order: {', '.join(names)}.")
        for folder in folders:
            if not folder.is_dir():
                raise UserError(f"There is no folder {folder}. `sse download --to DIR` makes one.")

        copies = dict(zip(names, map(str, folders), strict=True))

        def moved(config: EncoderConfig) -> EncoderConfig:
            return config.model_copy(update={"name": copies.get(config.name, config.name)})

        changes = {
            "encoders": list(map(moved, self.encoders)),
            "transcriber": moved(self.transcriber),
        }
        return self.model_copy(update=changes)


@dataclass(frozen=True)
class Model:
    info: ModelInfo
    tdnn: Tdnn
    scorer: Ensemble
    listener: Listener
    trust: Trust
    policy: Policy
    digest: str = ""
    """Of the folder that it was loaded from."""

    def for_timed_readings(self) -> "Model":
        limit = max(self.policy.wrong_sound_above, self.policy.misread_above)
        return replace(self, policy=self.policy.model_copy(update={"wrong_sound_above": limit}))

    def save(self, folder: Path) -> None:
        write_json(folder / "model.json", self.info.model_dump())
        self.tdnn.save(folder)
        self.scorer.save(folder, "scorer")
        self.listener.save(folder)
        self.trust.save(folder)
        write_json(folder / "policy.json", self.policy.model_dump())

    @classmethod
    def load(cls, folder: Path) -> "Model":
        info = ModelInfo.read(folder)
        try:
            trust, policy = read_trust_and_policy(folder, info.rubric)
            tdnn, scorer = Tdnn.load(folder), read_scorer(folder)
            listener = read_listener(folder, tdnn)
            return cls(info, tdnn, scorer, listener, trust, policy, folder_digest(folder))
        except (OSError, LookupError, TypeError, ValueError, SafetensorError) as error:
            raise _damaged(folder, error) from None


def _damaged(folder: Path, error: Exception) -> UserError:
    return UserError(f"The model in {folder} is damaged ({error}). Copy it again.")
