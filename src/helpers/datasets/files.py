"""The files of the public corpora: pinned by commit, checked by hash, taken from a mirror, the cache or GitHub."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from helpers.core.errors import MissingCorpus, check_choice
from helpers.core.folders import cache_folder
from helpers.core.progress import progress

if TYPE_CHECKING:
    from tenacity import RetryCallState

ORIGIN = "https://raw.githubusercontent.com"
TIMEOUT = 10  # seconds of silence after which a download is broken off
ATTEMPTS = 6
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 120.0  # seconds; the pause doubles, unless the server names one

log = logging.getLogger(__name__)


class PinnedFile(NamedTuple):
    """A file of a repository at one commit, with its hash."""

    repo: str
    commit: str
    path: str
    sha256: str

    def under(self, folder: Path) -> Path:
        """The file's place in a mirror or the cache, which share one layout."""
        return folder / self.repo / self.path

    def matches(self, file: Path) -> bool:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == self.sha256


def on_disk(name: str) -> bool:
    """Whether every file of a data set is in a mirror or the cache. Uses no network."""
    return all(_mirrored(source) or source.under(cache_folder()).is_file() for source in _sources(name))


def corpus_hash(name: str) -> str:
    """A SHA-256 that changes whenever a pinned file of the data set does. Reads none of them."""
    return hashlib.sha256("".join(source.sha256 for source in _sources(name)).encode()).hexdigest()


def corpus_files(name: str, *, containing: str = "") -> list[Path]:
    """The checked files of a data set, in the order of the listing, downloaded where need be.

    `containing` keeps the files whose path in their repository holds that text.
    """
    found = {source: _local(name, source) for source in _sources(name) if containing in source.path}
    if wanted := [source for source, file in found.items() if file is None]:
        log.info("Downloading %d file(s) of %s to %s", len(wanted), name, cache_folder())
        with ThreadPoolExecutor(8) as pool:  # the first failure cancels the downloads not yet begun
            downloads = pool.map(lambda source: _download(name, source), wanted)
            list(progress(downloads, f"Downloading {name}", total=len(wanted)))
    return [file or source.under(cache_folder()) for source, file in found.items()]


@cache
def _listing() -> dict[str, list[PinnedFile]]:
    listing: dict[str, list[PinnedFile]] = {}
    for line in Path(__file__).with_name("sources.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        name, *fields = line.split("\t")
        listing.setdefault(name, []).append(PinnedFile(*fields))
    return listing


def _sources(name: str) -> list[PinnedFile]:
    check_choice("data set", name, sorted(_listing()))
    return _listing()[name]


def _mirrored(source: PinnedFile) -> Path | None:
    folders = filter(None, os.environ.get("EVENTBOOK_MIRROR", "").split(os.pathsep))
    return next(filter(Path.is_file, (source.under(Path(folder).expanduser()) for folder in folders)), None)


def _local(name: str, source: PinnedFile) -> Path | None:
    """An intact copy on this machine. A damaged cached file is ours to replace; a mirror's is not."""
    if file := _mirrored(source):
        if not source.matches(file):
            raise MissingCorpus(f"the corpus {name} is missing: {file} fails its SHA-256 check; replace or remove it")
        return file
    file = source.under(cache_folder())
    return file if file.is_file() and source.matches(file) else None


def _download(name: str, source: PinnedFile) -> None:
    import pooch
    from tenacity import Retrying, retry_if_exception, stop_after_attempt

    pooch.get_logger().setLevel(logging.WARNING)
    url = f"{ORIGIN}/{source.repo}/{source.commit}/{quote(source.path)}"
    file = source.under(cache_folder())
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT, chunk_size=1 << 16)
        retrying = Retrying(
            retry=retry_if_exception(_may_pass), wait=_pause, stop=stop_after_attempt(ATTEMPTS), reraise=True
        )
        retrying(pooch.retrieve, url, source.sha256, fname=file.name, path=file.parent, downloader=downloader)
    except ValueError as error:
        raise MissingCorpus(f"the corpus {name} is missing: {url} fails its SHA-256 check") from error
    except OSError as error:  # the errors of requests are among these
        raise MissingCorpus(
            f"the corpus {name} is missing: could not save {url} under {cache_folder()} "
            f"({error.strerror or type(error).__name__}); to work offline, name a copy in EVENTBOOK_MIRROR"
        ) from error


def _may_pass(error: BaseException) -> bool:
    """Whether to try again: after a rate limit, a server's fault or a broken connection, but not when offline."""
    from requests import HTTPError, RequestException
    from urllib3.exceptions import MaxRetryError

    if isinstance(error, HTTPError) and error.response is not None:
        return error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS or error.response.status_code >= 500
    never_connected = any(isinstance(cause, MaxRetryError) for cause in error.args)
    return isinstance(error, RequestException) and not never_connected


def _pause(state: "RetryCallState") -> float:
    response = getattr(state.outcome and state.outcome.exception(), "response", None)
    asked = "" if response is None else response.headers.get("Retry-After", "")
    seconds = min(float(asked) if asked.isdecimal() else FIRST_PAUSE * 2 ** (state.attempt_number - 1), LONGEST_PAUSE)
    log.info("A download failed; trying again in %.0f s", seconds)
    return seconds
