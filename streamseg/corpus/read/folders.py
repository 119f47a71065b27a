"""The transcripts of a folder or a zip."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from streamseg import limits
from streamseg.corpus.read.files import OpenFile, TextFiles
from streamseg.errors import InputError


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def suffixes_in(path: Path) -> set[str]:
    """Those of its files at any depth, in lower case."""
    if path.is_dir():
        return set(map(_suffix, _paths_in(path)))
    with _unpacking(path) as archive:
        return set(map(_suffix, archive.namelist()))


def files_in(path: Path, suffix: str, files: TextFiles) -> Iterator[OpenFile]:
    """Every file with this suffix at any depth, in order of name."""
    return _in_folder(path, suffix, files) if path.is_dir() else _in_zip(path, suffix, files)


def _paths_in(folder: Path) -> Iterator[str]:
    for inner, _, names in os.walk(folder):
        yield from (f"{inner}{os.sep}{name}" for name in names)


def _in_folder(folder: Path, suffix: str, files: TextFiles) -> Iterator[OpenFile]:
    paths = [Path(path) for path in _paths_in(folder) if _suffix(path) == suffix]
    for path in sorted(paths, key=lambda path: path.parts):
        yield OpenFile(str(path), files.blocks(path))


def _in_zip(path: Path, suffix: str, files: TextFiles) -> Iterator[OpenFile]:
    files.paths.append(path)
    with _unpacking(path) as archive:
        members = [member for member in archive.infolist() if _suffix(member.filename) == suffix]
        # zipfile reads no more of a member than the size it declares.
        if sum(member.file_size for member in members) > limits.UNPACKED_ZIP_BYTES:
            raise InputError(
                f"{path} unpacks to over {limits.UNPACKED_ZIP_BYTES // 2**20:,} MB of text. "
                "Unpack it yourself and name the folder."
            )
        for member in sorted(members, key=lambda member: PurePath(member.filename).parts):
            name = f"{path}/{member.filename}"
            with archive.open(member) as stream:
                blocks = list(files.arriving(stream, name))
            yield OpenFile(name, iter(blocks))


@contextmanager
def _unpacking(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each method of compression has errors of its own
        raise InputError(
            f"cannot unpack {path}: {error}. Fetch it again, or unpack it and name the folder."
        ) from None


def _suffix(path: str) -> str:
    name = os.path.basename(path)  # noqa: PTH119 (a Path for each of many files is slow)
    # macOS leaves a binary `._NAME` beside each file.
    return "" if name.startswith("._") else name[name.rfind(".") :].lower()
