"""Fetch a public corpus."""

import gzip
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from sse_py import __version__
from sse_py.core.errors import UserError
from sse_py.core.progress import Progress

MEGABYTE = 10**6
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Release:
    url: str
    top_folder: str


OPENSLR = "https://www.openslr.org/resources"
ROOMS_COMMIT = "4134e4177e349fa4c454285c23d32456bc6dd6f0"
RELEASES = {
    "speechocean762": Release(f"{OPENSLR}/101/speechocean762.tar.gz", "speechocean762"),
    "train-clean-5": Release(f"{OPENSLR}/31/train-clean-5.tar.gz", "LibriSpeech"),
    "dev-clean": Release(f"{OPENSLR}/12/dev-clean.tar.gz", "LibriSpeech"),
    "dev-other": Release(f"{OPENSLR}/12/dev-other.tar.gz", "LibriSpeech"),
    "mini_speech_commands": Release(
        "https://storage.googleapis.com/download.tensorflow.org/data/mini_speech_commands.zip",
        "mini_speech_commands",
    ),
    "kajahdus": Release(
        f"https://github.com/lehtoroni/kajahdus/archive/{ROOMS_COMMIT}.tar.gz",
        f"kajahdus-{ROOMS_COMMIT}",
    ),
}
DAMAGE = (EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, gzip.BadGzipFile)


def download(release: Release, scratch: Path, target: Path) -> None:
    """Put the contents of the archive's top folder into `target`."""
    archive = scratch / f"corpus{PurePosixPath(release.url).suffix}"
    advice = (
        f"Run it again, or fetch and unpack it yourself and pass its {release.top_folder} folder "
        "as --corpus, --native-corpus or the corpus's path."
    )
    try:
        _fetch_rest(release.url, archive)
    except (OSError, HTTPException) as error:
        raise UserError(
            f"Cannot download {release.url} ({error}). What came is kept. {advice}"
        ) from None
    try:
        _unpack(archive, release.top_folder, target)
    except DAMAGE as error:
        archive.unlink()
        raise UserError(f"Cannot unpack {release.url} ({error}). {advice}") from None


def _fetch_rest(url: str, path: Path) -> None:
    """lhotse's downloader takes a cut connection for the file's end, and so cannot resume one."""
    size = path.stat().st_size if path.exists() else 0
    headers = {"Range": f"bytes={size}-", "User-Agent": f"sse-py/{__version__}"}
    try:
        response = urlopen(Request(url, headers=headers), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        raise
    resumes, length = response.status == HTTPStatus.PARTIAL_CONTENT, 0
    expected = int(response.headers.get("Content-Length", 0))
    progress = Progress("megabytes", expected // MEGABYTE)
    with response, path.open("ab" if resumes else "wb") as stream:
        while block := response.read1(MEGABYTE):
            length += stream.write(block)
            progress.update(length // MEGABYTE)
    if length < expected:
        raise HTTPException(f"the connection was cut with {expected - length} bytes to go")


def _unpack(archive: Path, top_folder: str, target: Path) -> None:
    """Plain files under the top folder alone, so that nothing can be written outside `target`."""
    for name, content in _files_in(archive):
        parts = PurePosixPath(name).parts
        if parts[0] == top_folder and ".." not in parts:
            path = target.joinpath(*parts[1:])
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as stream:
                shutil.copyfileobj(content, stream)


def _files_in(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield from ((m.filename, zipped.open(m)) for m in zipped.infolist() if not m.is_dir())
    else:
        with tarfile.open(archive) as tar:
            yield from ((m.name, own) for m in tar if m.isfile() and (own := tar.extractfile(m)))
