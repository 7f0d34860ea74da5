"""Where an encoder's files are: a folder that the user names, or Hugging Face's cache."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, file_digest, read_json

FILES = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors"]

DECODER_FILES = ["generation_config.json", "tokenizer.json"]

BUILT_IN = {"fbank": {"model_type": "fbank", "num_hidden_layers": 1}}
"""The settings of the encoders that need no files."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """An encoder that is ready to load. `pinned` names it by its commit, or by its full path."""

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

    @property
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


def locate(config: EncoderConfig) -> Source:
    """The network is used only when the files are not all here yet."""
    if config.name in BUILT_IN:
        return Source(config, BUILT_IN[config.name])
    if Path(config.name).is_dir():
        folder = Path(config.name).resolve()
        exact = {"name": str(folder)}
    else:
        folder = _from_hub(config)
        exact = {"revision": folder.name}
    if missing := _missing(folder):
        raise UserError(f"{config.name} lacks {', '.join(missing)}. Copy the encoder again.")
    return Source(config.model_copy(update=exact), read_json(folder / "config.json"), folder)


def _from_hub(config: EncoderConfig) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(config.name, "config.json", revision=config.revision)
        if isinstance(cached, str) and _is_whole_snapshot(Path(cached).parent):
            return Path(cached).parent
        log.info("downloading the encoder %s", config.name)
        folder = Path(
            snapshot_download(config.name, revision=config.revision, allow_patterns=FILES)
        )
        if _missing(folder):
            # Older models have only this file, which transformers reads as weights alone.
            snapshot_download(config.name, revision=folder.name, allow_patterns="pytorch_model.bin")
        return folder
    except Exception as error:  # the hub's errors have no common base
        raise UserError(
            f"Cannot download the encoder {config.name} ({type(error).__name__}). Check its name "
            "and the network, or name a folder that holds a copy of it."
        ) from error


def _is_whole_snapshot(folder: Path) -> bool:
    # Another program may have cached only the encoder's part of a Whisper.
    is_whisper = read_json(folder / "config.json").get("model_type") == "whisper"
    needed = DECODER_FILES if is_whisper else []
    return not _missing(folder) and all((folder / name).is_file() for name in needed)


def _missing(folder: Path) -> list[str]:
    # transformers saves a feature extractor under one name, and a processor under the other.
    processor = _first_of(folder, "preprocessor_config.json", "processor_config.json")
    needed = [folder / "config.json", processor, *_weights(folder)]
    return [path.name for path in needed if not path.is_file()]


def _weights(folder: Path) -> list[Path]:
    """The files that transformers would load."""
    index = "model.safetensors.index.json"
    found = _first_of(folder, "model.safetensors", index, "pytorch_model.bin")
    if found.name != index:
        return [found]
    return [folder / name for name in sorted(set(read_json(found)["weight_map"].values()))]


def _first_of(folder: Path, *names: str) -> Path:
    return folder / next((name for name in names if (folder / name).is_file()), names[0])
