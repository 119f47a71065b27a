"""Putting utterances in another order, with only a few bytes of memory for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Ints
from streamseg.corpus.identity import Codes
from streamseg.corpus.storage.pieces import Join, Piece, placed, regrouped, spans
from streamseg.corpus.storage.spool import Spool, narrowed
from streamseg.corpus.utterances import offsets_of

BUCKETS = 64
Keys = Sequence[NDArray[Any]]
"""Columns to sort a piece by. As for `numpy.lexsort`, the last one counts most."""


class Reordered(Generic[Piece]):
    """The utterances are dealt into buckets of neighbouring places, which are read back in turn."""

    def __init__(self, pieces: Iterable[Piece], places: Codes, join: Join[Piece]) -> None:
        """`places` has each utterance's new place, or -1 for one that is dropped."""
        length = int(places.max()) + 1
        size = max(next(spans(length))[1], -(-length // BUCKETS))
        self._join, self._hands = join, Spool[tuple[Piece, Ints]]()
        self._buckets: list[list[int]] = [[] for _ in range(0, length, size)]
        for span, piece in placed(regrouped(pieces, join, size)):
            own = places[span].astype(np.int64)
            buckets = (own // size).astype(np.int8)
            order = np.argsort(buckets, kind="stable")
            edges = buckets[order].searchsorted(np.arange(len(self._buckets) + 1)).tolist()
            for bucket, (start, end) in zip(self._buckets, pairwise(edges), strict=True):
                if start < end:
                    bucket.append(len(self._hands))
                    self._hands.append((piece.take(order[start:end]), own[order[start:end]] % size))

    def __iter__(self) -> Iterator[Piece]:
        for bucket in self._buckets:
            whole, order = self._gathered(bucket)
            yield from (whole.take(order[start:end]) for start, end in spans(len(order)))

    def _gathered(self, bucket: list[int]) -> tuple[Piece, Ints]:
        pieces, places = zip(*map(self._hands.__getitem__, bucket), strict=True)
        whole = self._join(pieces)
        return whole, places_of(np.concatenate(places), len(whole)).astype(np.int64)


def places_of(order: Ints, length: int) -> Codes:
    """Where each of so many utterances comes in `order`, or -1."""
    places = np.full(length, -1, _place_type(length))
    for start, end in spans(len(order)):
        places[order[start:end]] = np.arange(start, end)
    return places


def is_sorted(keys: Iterable[Keys]) -> bool:
    last: Keys = ()
    for own in keys:
        joined = [*map(np.append, last, own)] or own
        if not np.array_equal(np.lexsort(joined), np.arange(len(joined[0]))):
            return False
        last = [column[-1:] for column in own]
    return True


def sorted_places(keys: Iterable[Keys]) -> Codes:
    """Each utterance's place in order of the keys. Ties keep their order, and NaN comes last."""
    columns, lengths = _runs(keys)
    order = np.lexsort(columns)
    del columns
    length = int(lengths.sum())
    firsts, end = np.empty(len(order), _place_type(length)), 0
    for span in spans(len(order)):
        runs = order[slice(*span)]
        ends = end + np.cumsum(lengths[runs], dtype=np.int64)
        firsts[runs], end = ends - lengths[runs], ends[-1]
    del order, runs
    # Within a run the places rise by one, so they are the running sum of these steps.
    places: Codes = np.ones(length, _place_type(length))
    start = last = 0
    for span in spans(len(firsts)):
        own, sizes = firsts[slice(*span)], lengths[slice(*span)].astype(np.int64)
        edges, lasts = start + offsets_of(sizes), own + sizes - 1
        places[edges[:-1]] = own - np.append(last, lasts[:-1])
        start, last = edges[-1], lasts[-1]
    np.add.accumulate(places, out=places, dtype=places.dtype)
    return places


def have_ties(keys: Iterable[Keys]) -> bool:
    """NaN ties with nothing."""
    columns, lengths = _runs(keys)
    order = np.lexsort(columns)
    pairs = (order[start : end + 1] for start, end in spans(len(order)))
    ties = (len(_changes([column[some] for column in columns])) < len(some) for some in pairs)
    return bool((lengths > 1).any()) or any(ties)


def _runs(keys: Iterable[Keys]) -> tuple[list[NDArray[Any]], Codes]:
    """The keys of each run of utterances that share theirs, as a recording's do, and its length."""
    found = []
    for own in keys:
        starts = _changes(own)
        lengths = np.diff(starts, append=len(own[0]))
        found.append([*(narrowed(column[starts]) for column in own), narrowed(lengths)])
    *columns, all_lengths = map(np.concatenate, zip(*found, strict=True))
    return columns, all_lengths


def _changes(keys: Keys) -> Ints:
    changed = np.logical_or.reduce([column[1:] != column[:-1] for column in keys])
    return np.flatnonzero(np.append(True, changed))


def _place_type(length: int) -> type[np.integer[Any]]:
    return np.int32 if length < 2**31 else np.int64
