"""A sweep's folder, and reading it. This runs no code that the folder names.

Every later release must open format 1: a field may be added only with a default.
"""

import gzip
import zlib
from collections.abc import Iterator
from itertools import product, starmap
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from streamseg.corpus.corpus import About
from streamseg.durations import Span
from streamseg.errors import InputError
from streamseg.log.outcome import Outcome
from streamseg.outputs import patiently

FORMAT = 1
MANIFEST = "sweep.json"
RUNS = "runs"
Stored = TypeVar("Stored", bound=msgspec.Struct)


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """The grid. It has a run for every corpus, order, learner and seed."""

    format: int
    version: str
    scenario: dict[str, Any]
    block: Span
    corpora: dict[str, About]
    """By the label that the tables use."""
    orders: list[str]
    learners: list[str]
    """Their SPECs."""
    seeds: list[int]
    identity: dict[str, Any]
    """What must be the same for a sweep to go on in this folder."""
    varied: list[dict[str, Any]] = []
    streams: list[dict[str, Any]] = []
    """If settings are varied, for each of `corpora`: their values, and its whole scenario."""

    def scenario_of(self, place: int) -> dict[str, Any]:
        """The scenario, with only the stream at this place among `corpora` in its grid."""
        if self.streams:
            return self.streams[place]
        grid = self.scenario.get("sweep") or {}
        if not isinstance(grid.get("corpora"), list | tuple):
            return self.scenario
        return self.scenario | {"sweep": grid | {"corpora": [grid["corpora"][place]]}}


class Cell(NamedTuple):
    """The runs that differ only by seed."""

    corpus: str
    order: str
    learner: str


def packed(run: msgspec.Struct) -> bytes:
    """A run's file. gzip is there for its checksum."""
    return gzip.compress(msgspec.msgpack.encode(run), compresslevel=1, mtime=0)


def unpacked(path: Path, kind: type[Stored]) -> Stored | None:
    """None if there is no such file."""
    try:
        return msgspec.msgpack.decode(gzip.decompress(patiently(path.read_bytes)), type=kind)
    except FileNotFoundError:
        return None
    except (OSError, EOFError, ValueError, zlib.error, msgspec.DecodeError) as error:
        raise _damaged(path, error) from None


def _damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is damaged: {cause}. Run the sweep again, which replaces it.")


class SweepFolder:
    """A sweep on disk, finished or not. Runs are read when they are asked for."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self.manifest = manifest = _read_manifest(self.path)
        axes = (manifest.corpora, manifest.orders, manifest.learners)
        self._places = [{name: place for place, name in enumerate(axis, 1)} for axis in axes]

    @property
    def cells(self) -> list[Cell]:
        return [Cell(*names) for names in product(*self._places)]

    @property
    def planned(self) -> int:
        """How many runs the whole grid has."""
        return len(self.cells) * len(self.manifest.seeds)

    def runs(self, cell: Cell | None = None) -> Iterator[Outcome]:
        """The finished runs of one cell, or of all, in the grid's order."""
        for each, seed in product([cell] if cell else self.cells, self.manifest.seeds):
            if run := self.run(each, seed):
                yield run

    def run(self, cell: Cell, seed: int) -> Outcome | None:
        """None if it has not finished."""
        path = self.file(cell, seed)
        run = unpacked(path, Outcome)
        if run and (run.corpus, run.order, run.seed) != (cell.corpus, cell.order, seed):
            raise _damaged(path, "it holds another run")
        return run

    def files(self) -> Iterator[Path]:
        """All that reading the sweep may open."""
        yield self.path / MANIFEST
        yield from starmap(self.file, product(self.cells, self.manifest.seeds))

    def file(self, cell: Cell, seed: int) -> Path:
        corpus, order, learner = (at[name] for at, name in zip(self._places, cell, strict=True))
        return self.path / RUNS / str(learner) / f"{corpus}-{order}-{seed}.msgpack.gz"


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        plain = msgspec.json.decode(patiently(path.read_bytes))
        if isinstance(plain, dict) and plain.get("format", FORMAT) != FORMAT:
            raise InputError(
                f"{folder} has sweep format {plain['format']}, and this streamseg reads format "
                f"{FORMAT}. Upgrade streamseg."
            )
        return msgspec.convert(plain, Manifest)
    except OSError as error:
        raise InputError(
            f"{folder} is not a sweep's folder: cannot read its {MANIFEST}: {error.strerror}."
        ) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged: {error}. Restore it, or sweep anew.") from None
