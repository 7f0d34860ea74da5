"""Fetch a public corpus from OpenSLR."""

import gzip
import shutil
import tarfile
import zlib
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path, PurePosixPath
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
    option: str


SPEECHOCEAN762 = Release(
    "https://www.openslr.org/resources/101/speechocean762.tar.gz", "speechocean762", "--corpus"
)
MINI_LIBRISPEECH = Release(
    "https://www.openslr.org/resources/31/train-clean-5.tar.gz", "LibriSpeech", "--native-corpus"
)


def download(release: Release, scratch: Path, target: Path) -> None:
    """Put the contents of the archive's top folder into `target`."""
    archive = scratch / "corpus.tar.gz"
    advice = (
        f"Run it again, or fetch and unpack it yourself and pass its {release.top_folder} folder "
        f"as {release.option}."
    )
    try:
        _fetch_rest(release.url, archive)
    except (OSError, HTTPException) as error:
        raise UserError(
            f"Cannot download {release.url} ({error}). What came is kept. {advice}"
        ) from None
    try:
        _unpack(archive, release.top_folder, target)
    except (EOFError, tarfile.TarError, zlib.error, gzip.BadGzipFile) as error:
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
    with tarfile.open(archive) as tar:
        for member in tar:
            parts = PurePosixPath(member.name).parts
            if member.isfile() and parts[0] == top_folder and ".." not in parts:
                content, path = tar.extractfile(member), target.joinpath(*parts[1:])
                assert content is not None
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as stream:
                    shutil.copyfileobj(content, stream)
