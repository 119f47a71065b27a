"""Runs of utterances that are handled a piece at a time, to keep temporary arrays small."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from streamseg.arrays import Ints

PIECE_UTTERANCES = 10_000

# glibc keeps freed memory for reuse only up to twice the largest block that it has been given back.
# Without this one, every piece's arrays would be fetched from the system anew, page by page.
np.empty(2**23, np.uint8)


class Run(Protocol):
    """Some utterances, in any terms."""

    def __len__(self) -> int: ...
    def part(self, start: int, end: int) -> Self: ...
    def take(self, chosen: Ints) -> Self: ...


Piece = TypeVar("Piece", bound=Run)
Made = TypeVar("Made")
Join = Callable[[Sequence[Piece]], Piece]
"""Lays pieces end to end."""


class Stage(Generic[Made]):
    """Like `map`, but it can be gone through any number of times, and pickled."""

    def __init__(self, make: Callable[..., Made], *sources: Iterable[Any]) -> None:
        self._make, self._sources = make, sources

    def __iter__(self) -> Iterator[Made]:
        return map(self._make, *self._sources)


def spans(utterances: int) -> Iterator[tuple[int, int]]:
    """The starts and ends of the pieces in which so many utterances are handled; at least one."""
    for start in range(0, max(utterances, 1), PIECE_UTTERANCES):
        yield start, min(start + PIECE_UTTERANCES, utterances)


def parts(whole: Piece) -> Iterator[Piece]:
    return (whole.part(start, end) for start, end in spans(len(whole)))


def placed(pieces: Iterable[Piece]) -> Iterator[tuple[slice, Piece]]:
    """Each piece, after the places of its utterances in the whole."""
    end = 0
    for piece in pieces:
        yield slice(end, end := end + len(piece)), piece


def regrouped(pieces: Iterable[Piece], join: Join[Piece], size: int = 0) -> Iterator[Piece]:
    """The same utterances in pieces of one size, but for the last. No piece is empty."""
    size = size or PIECE_UTTERANCES
    waiting, room = list[Piece](), size
    for piece in pieces:
        start = 0
        while start < len(piece):
            end = min(start + room, len(piece))
            waiting.append(piece if end - start == len(piece) else piece.part(start, end))
            start, room = end, room - (end - start)
            if not room:
                full, waiting, room = join(waiting), [], size
                yield full
    if waiting:
        yield join(waiting)
