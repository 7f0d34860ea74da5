"""Where an encoder's files are: a folder that the user names, or Hugging Face's cache."""

import logging
from pathlib import Path

from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, file_digest, read_json

FILES = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors"]

DECODER_FILES = ["generation_config.json", "tokenizer.json"]

FBANK = "fbank"
"""The name of the one encoder that is built in."""

log = logging.getLogger(__name__)


def locate(config: EncoderConfig) -> Path:
    """The encoder's folder. The network is used only when the files are not here yet."""
    if config.name == FBANK:
        return Path(__file__).with_name("fbank_settings")
    if Path(config.name).is_dir():
        if not _is_complete(Path(config.name)):
            raise UserError(
                f"{config.name} lacks weights, config.json or preprocessor_config.json."
            )
        return Path(config.name)
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(config.name, "config.json", revision=config.revision)
        if isinstance(cached, str) and _is_complete(Path(cached).parent, from_hub=True):
            return Path(cached).parent
        log.info("downloading the encoder %s", config.name)
        folder = Path(
            snapshot_download(config.name, revision=config.revision, allow_patterns=FILES)
        )
        if not _is_complete(folder):
            # Older models have only this file, which transformers reads as weights alone.
            snapshot_download(config.name, revision=folder.name, allow_patterns="pytorch_model.bin")
        return folder
    except Exception as error:  # the hub's errors have no common base
        raise UserError(
            f"Cannot download the encoder {config.name} ({type(error).__name__}). Check its name "
            "and the network, or name a folder that holds a copy of it."
        ) from error


def family_of(config: EncoderConfig) -> str:
    return str(read_json(locate(config) / "config.json").get("model_type", ""))


def can_transcribe(config: EncoderConfig) -> bool:
    """Whether it is a multilingual Whisper, with the files that its decoder needs."""
    folder = locate(config)
    settings, tokenizer = (folder / name for name in DECODER_FILES)
    return tokenizer.is_file() and settings.is_file() and "lang_to_id" in read_json(settings)


def pin(config: EncoderConfig) -> EncoderConfig:
    """The same encoder, named so that it cannot change: by its commit, or by its full path."""
    if config.name == FBANK:
        return config
    folder = locate(config)
    is_local = Path(config.name).is_dir()
    exact = {"name": str(folder.resolve())} if is_local else {"revision": folder.name}
    return config.model_copy(update=exact)


def weights_key(folder: Path) -> str:
    """What identifies the weights: a snapshot's commit, or a digest of a user's files."""
    if folder.parent.name == "snapshots":
        return folder.name
    return digest_of([file_digest(path) for path in [folder / "config.json", *_weights(folder)]])


def _weights(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.safetensors")) or sorted(folder.glob("pytorch_model.bin"))


def _is_complete(folder: Path, from_hub: bool = False) -> bool:
    needed = ["config.json", "preprocessor_config.json"]
    # Another program may have cached only the encoder's part of a Whisper.
    if from_hub and read_json(folder / "config.json").get("model_type") == "whisper":
        needed += DECODER_FILES
    return all((folder / name).is_file() for name in needed) and bool(_weights(folder))
