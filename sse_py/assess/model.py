"""The model folder: everything learnt, and all that is needed to use it."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError

from sse_py import __version__
from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import AlignConfig, EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.files import read_json, write_json
from sse_py.core.rubric import Rubric
from sse_py.scoring.ensemble import Ensemble
from sse_py.text.phones import PHONES

MODEL_FORMAT = 1


class ModelInfo(BaseModel):
    """model.json. `levels` holds "word" and "phone" where those heads are trained."""

    format: int = MODEL_FORMAT
    written_by: str = __version__
    phones: list[str] = list(PHONES)
    rubric: Rubric
    levels: list[str]
    encoders: list[EncoderConfig]
    align: AlignConfig


@dataclass(frozen=True)
class Model:
    info: ModelInfo
    tdnn: Tdnn
    scorer: Ensemble

    def save(self, folder: Path) -> None:
        write_json(folder / "model.json", self.info.model_dump())
        self.tdnn.save(folder)
        self.scorer.save(folder, "scorer")

    @classmethod
    def load(cls, folder: Path) -> "Model":
        if not (folder / "model.json").is_file():
            raise UserError(
                f"{folder} is no model folder: it has no model.json. Stage 12 writes one."
            )
        described = read_json(folder / "model.json")
        try:
            if described["format"] > MODEL_FORMAT:
                raise UserError(f"{folder} was written by a newer release. Upgrade this package.")
            return cls(ModelInfo(**described), Tdnn.load(folder), Ensemble.load(folder, "scorer"))
        except (
            OSError,
            KeyError,
            TypeError,
            RuntimeError,
            SafetensorError,
            ValidationError,
        ) as error:
            raise UserError(f"The model in {folder} is damaged ({error}). Copy it again.") from None
