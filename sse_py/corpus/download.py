"""Fetch a public corpus from OpenSLR."""

import tarfile
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from lhotse.utils import resumable_download

from sse_py.core.errors import UserError


@dataclass(frozen=True)
class Release:
    url: str
    top_folder: str
    option: str


SPEECHOCEAN762 = Release(
    "https://www.openslr.org/resources/101/speechocean762.tar.gz", "speechocean762", "--corpus"
)
MINI_LIBRISPEECH = Release(
    "https://www.openslr.org/resources/31/train-clean-5.tar.gz", "LibriSpeech", "--native-corpus"
)


def download(release: Release, scratch: Path, target: Path) -> None:
    """Move the contents of the archive's top folder into `target`."""
    archive = scratch / "corpus.tar.gz"
    advice = (
        f"Try again, or fetch and unpack it yourself and pass its {release.top_folder} folder "
        f"as {release.option}."
    )
    try:
        resumable_download(release.url, archive)
    except (OSError, HTTPException) as error:
        raise UserError(f"Cannot download {release.url} ({error}). {advice}") from None
    try:
        with tarfile.open(archive) as tar:
            tar.extractall(scratch, filter="data")
        parts = list((scratch / release.top_folder).iterdir())
    except (OSError, EOFError, tarfile.TarError) as error:
        archive.unlink()
        raise UserError(f"Cannot unpack {release.url} ({error}). {advice}") from None
    for part in parts:
        if not (target / part.name).exists():
            part.rename(target / part.name)
