"""Where an encoder's files are: a folder that the user names, or Hugging Face's cache."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, file_digest, read_json
from sse_py.core.frames import Arrays
from sse_py.encoders.tensors import read_part

SETTINGS_FILES, WEIGHT_FILES = ["*.json", "*.txt"], ["model.safetensors", "model-*.safetensors"]
DECODER_FILES = ["generation_config.json", "tokenizer.json"]

BUILT_IN = {"fbank": {"model_type": "fbank", "num_hidden_layers": 1}}
"""The settings of the encoders that need no files."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """An encoder, which `pinned` names by its commit or by its full path.

    One from the hub has its settings here, and its weights are fetched when they are asked for.
    """

    pinned: EncoderConfig
    settings: dict[str, Any]
    files: Path | None = None

    @property
    def folder(self) -> Path:
        assert self.files is not None, "a built-in encoder has no files"
        return self.files

    @property
    def family(self) -> str:
        return str(self.settings.get("model_type", ""))

    @cached_property
    def key(self) -> str:
        """What identifies the weights: a snapshot's commit, or a digest of a user's files."""
        if self.files and self.files.parent.name == "snapshots":
            return self.files.name
        weights = _weights(self.files) if self.files else []
        return digest_of([self.settings, *map(file_digest, weights)])

    @property
    def can_transcribe(self) -> bool:
        """Whether it is a multilingual Whisper, with the files that its decoder needs."""
        if self.family != "whisper":
            return False
        settings, tokenizer = (self.folder / name for name in DECODER_FILES)
        return tokenizer.is_file() and settings.is_file() and "lang_to_id" in read_json(settings)

    def with_weights(self) -> Path:
        """Its folder, once that is whole."""
        for patterns in (WEIGHT_FILES, ["pytorch_model.bin"]):
            if _absent(_weights(self.folder)):
                log.info("downloading the encoder %s", self.pinned.name)
                _download(self.pinned, patterns)
        _require(_weights(self.folder), self.pinned.name)
        return self.folder

    def tensors(self, part: str) -> Arrays:
        """The weights of one part. From the hub, only that part is downloaded."""
        if _absent(_weights(self.folder)) == ["model.safetensors"]:
            from huggingface_hub import HfFileSystem

            remote = f"{self.pinned.name}@{self.pinned.revision}/model.safetensors"
            with (
                _reaching_hub(self.pinned),
                suppress(FileNotFoundError),
                HfFileSystem().open(remote, cache_type="none") as stream,
            ):
                return read_part(stream, part)
        tensors: Arrays = {}
        for path in _weights(self.with_weights()):
            if path.suffix != ".safetensors":
                raise UserError(f"{path} is a pickle. Save the model with transformers again.")
            try:
                with path.open("rb") as local:
                    tensors |= read_part(local, part)
            except (ValueError, KeyError, OverflowError, MemoryError):
                raise UserError(f"{path} is damaged. Copy or download it again.") from None
        return tensors


def locate(config: EncoderConfig) -> Source:
    """The network is used only when the settings are not here yet."""
    if config.name in BUILT_IN:
        return Source(config, BUILT_IN[config.name])
    if Path(config.name).is_dir():
        folder = Path(config.name).resolve()
        _require([*_settings(folder), *_weights(folder)], config.name)
        exact = {"name": str(folder)}
    else:
        folder = _cached(config) or _download(config, SETTINGS_FILES)
        _require(_settings(folder), config.name)
        exact = {"revision": folder.name}
    return Source(config.model_copy(update=exact), read_json(folder / "config.json"), folder)


def _cached(config: EncoderConfig) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with _reaching_hub(config):
        found = try_to_load_from_cache(config.name, "config.json", revision=config.revision)
    if not isinstance(found, str):
        return None
    # Another program may have cached only the encoder's part of a Whisper.
    folder, is_whisper = Path(found).parent, read_json(Path(found)).get("model_type") == "whisper"
    needed = [*_settings(folder), *(folder / name for name in DECODER_FILES if is_whisper)]
    return None if _absent(needed) else folder


def _download(config: EncoderConfig, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    with _reaching_hub(config):
        return Path(
            snapshot_download(config.name, revision=config.revision, allow_patterns=patterns)
        )


@contextmanager
def _reaching_hub(config: EncoderConfig) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's errors have no common base
        raise UserError(
            f"Cannot download the encoder {config.name} ({type(error).__name__}). Check its name "
            "and the network, or name a folder that holds a copy of it."
        ) from error


def _require(paths: list[Path], name: str) -> None:
    if absent := _absent(paths):
        raise UserError(f"{name} lacks {', '.join(absent)}. Copy the encoder again.")


def _absent(paths: list[Path]) -> list[str]:
    return [path.name for path in paths if not path.is_file()]


def _settings(folder: Path) -> list[Path]:
    # transformers saves a feature extractor under one name, and a processor under the other.
    processor = _first_of(folder, "preprocessor_config.json", "processor_config.json")
    return [folder / "config.json", processor]


def _weights(folder: Path) -> list[Path]:
    """The files that transformers would load."""
    index = "model.safetensors.index.json"
    found = _first_of(folder, "model.safetensors", index, "pytorch_model.bin")
    if found.name != index:
        return [found]
    return [folder / name for name in sorted(set(read_json(found)["weight_map"].values()))]


def _first_of(folder: Path, *names: str) -> Path:
    return folder / next((name for name in names if (folder / name).is_file()), names[0])
