"""The files that a scenario names: placed beside it, shortened for sharing, and found again."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from streamseg.corpus import catalogue
from streamseg.corpus.corpus import About
from streamseg.corpus.settings import STANDARD_INPUT
from streamseg.errors import InputError
from streamseg.learners.spec_text import SpecText
from streamseg.paths import places, portable, without_folders

Settings = dict[str, Any]
"""A scenario as plain data."""
Move = Callable[[str], str]
Corpora = str | Path | Sequence[str | Path]
"""Where the user says that a sweep's corpora are: each under any name, or a folder with them."""

CORPUS_PATHS = ("source", "stress", "gold", "morphemes", "pronunciations")
"""The settings of a corpus that name files."""
_NO_FILES = (None, "none", "first", "last")
"""Values of an axis of a sweep: none, and the `stress` of a vocabulary."""


def beside(settings: Settings, folder: Path) -> Settings:
    """With the paths of what it reads taken to start at `folder`."""

    def move(path: str) -> str:
        return str(folder.absolute() / os.path.expanduser(path))  # noqa: PTH111 (it never raises)

    return _with_learners(_with_inputs(settings, move), lambda text: text.beside(folder))


def shareable(settings: Settings, home: Path | None) -> Settings:
    """As a log or a sweep's folder in `home` records them, without anyone's folders."""

    def move(path: str) -> str:
        name = portable(path, home)
        return f"./{name}" if _is_name(name) else name

    outputs = {key: move(settings[key]) for key in ("log", "segmented") if settings.get(key)}
    return _with_learners(_with_inputs(settings, move), SpecText.shareable) | outputs


def found_again(settings: Settings, homes: list[Path], remedy: str) -> Settings:
    """Recorded settings, with each file that they read looked for around these folders."""

    def move(name: str) -> str:
        for path in places(name, homes):
            with suppress(OSError):
                if path.exists():
                    return str(path.absolute())
        raise InputError(f"cannot find {without_folders(name)}, which the run read. {remedy}")

    return _with_inputs(settings, move)


def check_needs_corpora(source: Path, corpora: Corpora | None) -> None:
    if corpora and source.is_file():
        raise InputError("--corpus is for a sweep's folder. A log holds its own speech.")


def can_find_again(settings: Settings, home: Path | None) -> bool:
    """Whether what a folder records of these settings leads back to the same files."""
    try:
        found = found_again(shareable(settings, home), [home] if home else [], "")
    except InputError:
        return False
    given = map(os.path.expanduser, inputs_of(settings))
    return [*map(os.path.realpath, given)] == [*map(os.path.realpath, inputs_of(found))]


def inputs_of(settings: Settings) -> list[str]:
    """The files and folders that a scenario reads, learners aside."""
    paths: list[str] = []
    _with_inputs(settings, lambda path: paths.append(path) or path)  # type: ignore[func-returns-value]
    return paths


def shareable_about(about: About, paths: Iterable[str]) -> About:
    """A corpus's facts, with the folders taken off the `paths` that it was read from."""
    whole = {str(Path(path)) for path in paths if Path(path).is_absolute()}
    names = {path: portable(path) for path in sorted(whole, key=len, reverse=True)}

    def shortened(text: str) -> str:
        for path, name in names.items():
            text = text.replace(path, name)
        return without_folders(text)

    texts = {key: tuple(map(shortened, getattr(about, key))) for key in ("files", "notes")}
    return msgspec.structs.replace(about, name=shortened(about.name), **texts)


def _with_inputs(settings: Settings, move: Move) -> Settings:
    def corpus(table: Any) -> Any:
        table = {"source": table} if isinstance(table, str) else table
        paths = {key: table[key] for key in CORPUS_PATHS if isinstance(table.get(key), str)}
        return table | {k: move(p) for k, p in paths.items() if k != "source" or not _is_name(p)}

    def transform(step: Settings) -> Settings:
        return _changed(step, corpus=corpus) if isinstance(step, dict) else step

    def axes(table: Settings) -> Settings:
        return {key: axes(v) if isinstance(v, dict) else axis(key, v) for key, v in table.items()}

    def axis(name: str, values: Any) -> Any:
        key = name.rpartition(".")[2]
        if key not in ("after", "corpus", "transforms", *CORPUS_PATHS):
            return values
        changed = corpus if key in CORPUS_PATHS else partial(_with_inputs, move=move)
        return _each(lambda v: v if v in _NO_FILES else changed({key: v})[key])(values)

    return _changed(
        settings,
        corpus=corpus,
        after=move,
        transforms=_each(transform),
        sweep=lambda grid: _changed(grid, corpora=_each(corpus), settings=axes),
    )


def _with_learners(settings: Settings, change: Callable[[SpecText], SpecText]) -> Settings:
    def learner(named: Any) -> Any:
        if isinstance(named, dict):
            rest = {key: value for key, value in named.items() if key != "name"}
            return str(change(SpecText.of(str(named.get("name", "")), rest)))
        return str(change(SpecText.parse(named)))

    learners = _each(learner)
    return _changed(
        settings, learners=learners, sweep=lambda grid: _changed(grid, learners=learners)
    )


def _changed(table: Settings, **changes: Callable[[Any], Any]) -> Settings:
    return table | {key: change(table[key]) for key, change in changes.items() if table.get(key)}


def _each(change: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    return lambda items: [*map(change, items if isinstance(items, list | tuple) else [items])]


def _is_name(source: str) -> bool:
    return source == STANDARD_INPUT or bool(catalogue.find(source))
