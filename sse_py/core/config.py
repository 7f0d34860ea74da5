"""The one typed configuration. Every default of the recipe stands here."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from sse_py.core.errors import UserError, suggest
from sse_py.core.files import read_json, read_user_text

Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown option '{key}'. {suggest(key, cls.model_fields)}")
        return values


class CorpusSource(Section):
    """One corpus of a run. Without a `kind`, its layout tells which importer reads it."""

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
    role: Literal["rated", "unrated", "native", "rooms"]
    weight: Annotated[float, Field(gt=0, le=100)] = 1.0
    kind: str | None = None
    path: str | None = None
    download: str | None = None

    @model_validator(mode="after")
    def _is_somewhere(self) -> "CorpusSource":
        if not (self.path or self.download):
            raise ValueError(f"{self.name} needs a path or a download")
        return self


USUAL_SOURCES = {
    "rated": ("learners", "speechocean762"),
    "unrated": ("unrated", None),
    "native": ("native", "train-clean-5"),
    "rooms": ("rooms", None),
}
"""By role: the name of a corpus that is given as a path, and any download where none is listed."""
ROLES = tuple(USUAL_SOURCES)


class CorpusConfig(Section):
    kind: str = "speechocean762"
    synthetic: bool = False
    path: str | None = None
    native_path: str | list[str] | None = None
    rooms: str | None = None
    scale: tuple[float, float] | None = None
    aspects: list[str] | None = None
    dev_share: Annotated[float, Field(gt=0, lt=1)] = 0.12
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.2
    max_unrated_hours: NonNegativeFloat | None = None
    allow_commands: bool = False
    max_unusable_share: Share = 0.1
    native_copies: PositiveInt = 1
    perturbed_native: Share = 0.5
    lexicon: str | None = None

    @model_validator(mode="after")
    def _scale_rises(self) -> "CorpusConfig":
        if self.scale and self.scale[0] >= self.scale[1]:
            raise ValueError("the scale is LOW,HIGH, with LOW below HIGH")
        return self


class DemoConfig(Section):
    learners: Annotated[int, Field(ge=8)] = 16
    readings: PositiveInt = 8
    native_sentences: PositiveInt = 160


class LangConfig(Section):
    pieces: Annotated[int, Field(ge=45)] = 150
    arpa: str | None = None


class EncoderConfig(Section):
    """Layers count from 1. The TDNN reads `tdnn_layers`, and the scorer pools `pooled_layers`."""

    name: str = "openai/whisper-base"
    revision: str = "main"
    tdnn_layers: list[PositiveInt] = [2, 3, 4, 6]
    pooled_layers: list[PositiveInt] = [2, 3, 4, 6]
    min_seconds: Annotated[float, Field(ge=0, le=10)] = 2.0
    """Shorter audio is encoded with silence after it."""

    @property
    def layers(self) -> list[int]:
        return sorted({*self.tdnn_layers, *self.pooled_layers})


class SegmentConfig(Section):
    """In frames. A segment ends at a `pause`, or at a `breath` once it is a `phrase` long."""

    pause: Annotated[int, Field(ge=5)] = 35
    breath: Annotated[int, Field(ge=5)] = 16
    phrase: NonNegativeInt = 50
    margin: PositiveInt = 10


class TdnnConfig(Section):
    width: PositiveInt = 256
    dilations: list[PositiveInt] = [1, 1, 2]
    dropout: Share = 0.15
    epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 2e-3
    batch_frames: PositiveInt = 2500
    cross_entropy_weight: NonNegativeFloat = 0.5


class EarConfig(TdnnConfig):
    """It reads the first `layers` of the TDNN's layers."""

    layers: PositiveInt = 2
    width: PositiveInt = 192
    dilations: list[PositiveInt] = [1, 1]
    dropout: Share = 0.1
    epochs: PositiveInt = 5
    learning_rate: PositiveFloat = 3e-3
    cross_entropy_weight: NonNegativeFloat = 0.2


class AlignConfig(Section):
    """Costs in nats. `floor`, `garbage` and `talk` are paid by the frame, `skip` by the phone."""

    floor: PositiveFloat = 5.0
    garbage: PositiveFloat = 3.9
    insert: NonNegativeFloat = 9.0
    repeat: NonNegativeFloat = 14.0
    skip: NonNegativeFloat = 3.0
    pause: NonNegativeFloat = 1.0
    jump: NonNegativeFloat = 60.0
    further_repeat: NonNegativeFloat = 1.0
    talk: NonNegativeFloat = 1.35
    talk_start: NonNegativeFloat = 40.0
    skip_after_talk: NonNegativeFloat = 30.0
    filler_lead: NonNegativeFloat = 0.1
    guide_share: Share = 0.5
    guide_floor: PositiveFloat = 8.5


class PseudoConfig(Section):
    count: PositiveInt = 30
    off_task: NonNegativeInt = 5


class AugmentConfig(Section):
    copies: NonNegativeInt = 2
    native_phrases: NonNegativeInt = 500


class NetworkConfig(Section):
    width: PositiveInt = 48
    layers: PositiveInt = 2
    heads: PositiveInt = 4
    dropout: Share = 0.1
    state_dropout: Annotated[float, Field(ge=0, lt=1)] = 0.75

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "NetworkConfig":
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


GOPT = NetworkConfig(width=24, layers=3, heads=8, state_dropout=0.4)


class AnchorConfig(Section):
    label: Literal["nmi", "nmi_matched"] = "nmi_matched"
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 2e-3
    batch_recordings: PositiveInt = 8
    max_references: PositiveInt | None = None
    network: NetworkConfig = GOPT


class ScorerConfig(Section):
    loss: str = "imse"
    rho: Share = 0.05
    baselines: list[str] = []
    folds: Annotated[int, Field(ge=2)] = 4
    planted_share: Share = 0.3
    native_ratio: NonNegativeFloat = 0.25
    finer_weight: NonNegativeFloat = 0.2
    recognition_weight: NonNegativeFloat = 0.03
    band_balance: Share = 0.3
    max_stretch: Annotated[float, Field(ge=1)] = 1.3
    pretraining_epochs: NonNegativeInt = 8
    pretraining_below: NonNegativeInt = 1000
    epochs: PositiveInt = 20
    learning_rate: PositiveFloat = 2e-3
    weight_decay: NonNegativeFloat = 0.05
    batch_size: PositiveInt = 32
    network: NetworkConfig = NetworkConfig()

    @property
    def losses(self) -> list[str]:
        return list(dict.fromkeys([self.loss, *self.baselines]))


class ListenerConfig(Section):
    folds: Annotated[int, Field(ge=2)] = 2
    epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 1e-3
    native_ratio: NonNegativeFloat = 0.7
    word_lists: NonNegativeInt = 2000
    spliced: PositiveInt = 4000
    references: PositiveInt = 3
    filler_recordings: PositiveInt = 600
    false_flags: Annotated[float, Field(gt=0, lt=1)] = 0.027


class UncertaintyConfig(Section):
    graders: Annotated[list[str], Field(min_length=1)] | Literal["all"] = ["ddn"]
    refusal_rate: Share = 0.005


class EvaluationConfig(Section):
    shifts: bool = False
    noise: str | None = None
    shifted_sample: PositiveInt = 500
    natives: list[str] = []
    drills: list[str] = []
    hearing_sample: PositiveInt = 500


class CrossValidationConfig(Section):
    folds: Annotated[int, Field(ge=2)] = 4
    seeds: PositiveInt = 1


class PaperConfig(Section):
    seeds: NonNegativeInt = 0
    rho: Share = 0.25
    epochs: PositiveInt = 10
    learning_rate: PositiveFloat = 2e-3
    batch_size: PositiveInt = 32


class SlurmConfig(Section):
    partition: str | None = None
    memory: str = "4G"
    time: str = "04:00:00"
    gpus: NonNegativeInt = 0


class RunConfig(Section):
    """How the work is run. No option here changes a result."""

    nj: PositiveInt | None = None
    cmd: Literal["local", "slurm"] = "local"
    slurm: SlurmConfig = SlurmConfig()
    device: Literal["auto", "cpu", "cuda"] = "auto"
    gpu_batch_seconds: PositiveFloat = 200.0


class Config(Section):
    seed: NonNegativeInt = 0
    init_model: str = "none"
    corpus: CorpusConfig = CorpusConfig()
    corpora: list[CorpusSource] = []
    demo: DemoConfig = DemoConfig()
    lang: LangConfig = LangConfig()
    encoders: list[EncoderConfig] = [EncoderConfig()]
    segments: SegmentConfig = SegmentConfig()
    tdnn: TdnnConfig = TdnnConfig()
    align: AlignConfig = AlignConfig()
    pseudo: PseudoConfig = PseudoConfig()
    augment: AugmentConfig = AugmentConfig()
    anchor: AnchorConfig = AnchorConfig()
    scorer: ScorerConfig = ScorerConfig()
    ear: EarConfig = EarConfig()
    listener: ListenerConfig = ListenerConfig()
    uncertainty: UncertaintyConfig = UncertaintyConfig()
    evaluation: EvaluationConfig = EvaluationConfig()
    cross_validation: CrossValidationConfig = CrossValidationConfig()
    paper: PaperConfig = PaperConfig()
    run: RunConfig = RunConfig()

    @model_validator(mode="after")
    def _parts_fit(self) -> "Config":
        if not any(encoder.tdnn_layers for encoder in self.encoders):
            raise ValueError("no encoder has tdnn_layers, so the TDNN has nothing to read")
        if not all(encoder.layers for encoder in self.encoders):
            raise ValueError("an encoder has neither tdnn_layers nor pooled_layers")
        if self.pseudo.off_task > self.pseudo.count:
            raise ValueError("pseudo.off_task is larger than pseudo.count")
        names = [source.name for source in self.sources(*ROLES)]
        for name in (name for name in names if names.count(name) > 1):
            raise ValueError(f"two corpora are named '{name}'")
        return self

    def sources(self, *roles: str) -> list[CorpusSource]:
        """The corpora of these roles, with those that `corpus` has paths for.

        Such a path takes the place of its role's downloads. One of native speech also takes that of
        the rooms', so that a run with its own folders needs no network.
        """
        corpus, found = self.corpus, list[CorpusSource]()
        paths = {"rated": corpus.path, "native": corpus.native_path, "rooms": corpus.rooms}
        for role in roles:
            name, download = USUAL_SOURCES[role]
            own, kind = paths.get(role) or [], corpus.kind if role == "rated" else None
            usual = {"role": role, "kind": kind, "download": download}
            given = [
                CorpusSource.model_validate(
                    usual | {"name": f"{name}{number + 1 if number else ''}", "path": path}
                )
                for number, path in enumerate([own] if isinstance(own, str) else own)
            ]
            is_local = given or (role == "rooms" and corpus.native_path)
            listed = given + [
                s for s in self.corpora if s.role == role and (s.path or not is_local)
            ]
            found += listed or (
                [CorpusSource.model_validate(usual | {"name": name})] if download else []
            )
        return found


def load_config(path: Path | None = None, settings: Sequence[tuple[str, Any]] = ()) -> Config:
    """The defaults, then a TOML or JSON file, then settings such as `("tdnn.epochs", 2)`."""
    values = Config().model_dump()
    if path is not None:
        _merge(values, _read(path))
    for key, value in settings:
        _assign(values, key, value)
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        faults = [
            f"  {'.'.join(map(str, fault['loc'])) or 'top level'}: "
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        raise UserError("\n".join([f"Mend {path or 'the options'} or --set:", *faults])) from None


def parse_setting(setting: str) -> tuple[str, Any]:
    """Split `key=value`. The value is TOML where it parses as such, and otherwise text."""
    key, equals, text = setting.partition("=")
    if not equals:
        raise UserError(f"--set takes KEY=VALUE, such as tdnn.epochs=2, not '{setting}'.")
    try:
        return key, tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return key, text


def _read(path: Path) -> Any:
    if path.suffix == ".json":
        return read_json(path)
    try:
        return tomllib.loads(read_user_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None


def _merge(values: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, change in changes.items():
        if isinstance(change, dict) and isinstance(values.get(key), dict):
            _merge(values[key], change)
        else:
            values[key] = change


def _assign(values: Any, key: str, value: Any) -> None:
    *parents, last = key.split(".")
    try:
        for name in parents:
            values = values[int(name)] if isinstance(values, list) else values.setdefault(name, {})
        values[last] = value
    except (AttributeError, IndexError, TypeError, ValueError):
        raise UserError(f"There is no option '{key}'. See docs/configuration.md.") from None
