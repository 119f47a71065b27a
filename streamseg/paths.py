"""Paths in what people share. They must not show the author's folders, yet lead back to a file."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path

# The folders of an absolute path, whichever system wrote it. Their names may hold spaces.
_FOLDERS = re.compile(
    r"""(?<![\w.:/\\)\]-])(?:(?:[A-Za-z]:|~[\w.-]*|\\)[/\\]+|/+)"""
    r"""(?:[^/\\\n:"]*[^/\\\s:",='][/\\]+)+(?=[^\s,;:)'"]|$)"""
)
# What Windows allows in no file's name, and the start of a name that it keeps for a device.
_RESERVED = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))', re.I
)


def without_folders(text: str) -> str:
    """The text, with each absolute path in it cut to its last name.

    >>> without_folders("/home/kim/My Data/a.txt, then C:\\\\Users\\\\kim\\\\b.txt, line 3")
    'a.txt, then b.txt, line 3'
    """
    return _FOLDERS.sub("", text)


def portable(path: str | Path, home: Path | None = None) -> str:
    """How a file that is kept in the folder `home` names `path`. `places` leads back.

    It is the way from `home` or from the working folder, or else the last name alone.
    """
    given = Path(os.path.expanduser(path))  # noqa: PTH111 (it never raises)
    for folder in filter(None, (home, Path())):
        for whole in (os.path.abspath, os.path.realpath):
            start, end = Path(whole(folder)), Path(whole(given))
            if start in end.parents and start not in _above_users():
                return end.relative_to(start).as_posix()
    return given.name if given.is_absolute() else given.as_posix()


def places(name: str, homes: Iterable[Path]) -> Iterator[Path]:
    """Where a file with this `portable` name may be, the likeliest first."""
    homes = [home.absolute() for home in homes]
    above = [folder for home in homes for folder in home.parents]
    for relative in dict.fromkeys([name, re.split(r"[/\\]", name.rstrip("/\\"))[-1]]):
        for folder in (*homes, Path(), *above):
            yield folder / relative


def file_names(names: Iterable[str], suffix: str) -> list[str]:
    """Names that every system takes, and that differ even where letter case does not count.

    >>> file_names(["adults: day 1?", "Aux", "tones", "Tones"], ".svg")
    ['adults_ day 1_.svg', '_Aux.svg', 'tones.svg', 'Tones-2.svg']
    """
    files: dict[str, str] = {}
    for name in names:
        stem = _RESERVED.sub("_", name)
        numbered = (f"{stem}-{number}" for number in count(2))
        free = next(each for each in chain([stem], numbered) if each.casefold() not in files)
        files[free.casefold()] = free + suffix
    return list(files.values())


def _above_users() -> list[Path]:
    """The way from one of these folders would spell out a whole path."""
    return list(Path(os.path.expanduser("~")).parents)  # noqa: PTH111
