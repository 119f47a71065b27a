"""The corpora that are known by name, and where their files are found or fetched."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from streamseg.errors import StreamsegError, Tell, unknown
from streamseg.shipped import CORPORA


class ListedFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    """Its place under the data folder, the cache or the package's own corpora."""
    url: str | None = None
    """None for a file that ships with the package."""
    sha256: str | None = None


class Listing(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    description: str
    citation: str
    source: ListedFile
    stress: ListedFile | None = None
    spelling: ListedFile | None = None
    """The same lines in ordinary spelling. The corpus can be read without it."""
    synthetic: bool = False
    settings: dict[str, str] = {}
    """How to read it, unless the user says otherwise."""

    @property
    def files(self) -> dict[str, ListedFile]:
        """Its files, by the setting that each fills."""
        return {"source": self.source} | ({"stress": self.stress} if self.stress else {})


@cache
def entries() -> dict[str, Listing]:
    return msgspec.toml.decode((CORPORA / "catalogue.toml").read_bytes(), type=dict[str, Listing])


def find(name: str) -> Listing | None:
    return None if "." in name else entries().get(name)  # no name has a dot, and parsing is slow


def entry_of(name: str) -> Listing:
    if name not in entries():
        raise unknown("corpus", name, entries())
    return entries()[name]


def locate(file: ListedFile) -> Path | None:
    """Where the file is on this machine: in the package, under $STREAMSEG_DATA or in the cache."""
    if file.url is None:
        return CORPORA / file.path
    if (data := os.environ.get("STREAMSEG_DATA")) and (Path(data) / file.path).is_file():
        return Path(data) / file.path
    cached = cache_folder() / file.path
    # A damaged copy is as good as none: it is fetched again.
    if cached.is_file() and hashlib.sha256(cached.read_bytes()).hexdigest() == file.sha256:
        return cached
    return None


def status(entry: Listing) -> str:
    if entry.source.url is None:
        return "embedded"
    return "here" if all(map(locate, entry.files.values())) else "to fetch"


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("streamseg") / "corpora"


def fetch(name: str, tell: Tell) -> dict[str, Path]:
    """The files of a named corpus, by the setting that each fills. Missing ones are downloaded."""
    entry = entry_of(name)
    found = {setting: locate(file) for setting, file in entry.files.items()}
    if not all(found.values()):
        tell(f"Fetching {name}. If you use it, cite: {entry.citation}")
        with suppress(StreamsegError):
            fetch_spelling(entry)
    return {setting: found[setting] or download(file) for setting, file in entry.files.items()}


def fetch_spelling(entry: Listing) -> Path | None:
    return (locate(entry.spelling) or download(entry.spelling)) if entry.spelling else None


def download(file: ListedFile) -> Path:
    import pooch

    target = cache_folder() / file.path
    remedy = f"Or put the file at $STREAMSEG_DATA/{file.path}."
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(file.url, f"sha256:{file.sha256}", target.name, target.parent)
    except OSError as error:
        raise StreamsegError(
            f"cannot download {file.url} to {target.parent} ({error}). Check the connection and "
            f"try again. {remedy}"
        ) from None
    except ValueError:
        raise StreamsegError(
            f"{file.url} does not have the sha256 that the catalogue gives, so it was not kept. "
            f"Try again. {remedy}"
        ) from None
    return target
