"""Which word each token is, and who said each utterance to whom. Learners see neither."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Bools, Ints

Codes = NDArray[np.integer[Any]]


class WordType(NamedTuple):
    """A row of the table of words. What is not known is empty."""

    phones: str = ""
    """As it was said, before any noise or syllabification, with spaces between the phones."""
    spelling: str = ""
    morphemes: str = ""
    """With spaces between them, marked as in CHAT: `un# do -PRESP`, `it ~be`, `ice +cream`."""
    pieces: str = ""
    """How many of its phones each morpheme has, where they could be placed: `3 2`."""


class Labels(NamedTuple):
    """What is known of an utterance. What is not known is empty."""

    speaker: str = ""
    child: str = ""
    language: str = ""
    addressee: str = ""


class Coded:
    """A column of texts that repeat, each as its place in a table of the distinct ones.

    A row of the table is one line, with tabs between its fields. Selections share the table.

    >>> column = Coded.of(["up", "no", "up"])
    >>> column.codes.tolist(), column.rows, column[1:].tolist()
    ([0, 1, 0], ['up', 'no'], ['no', 'up'])
    """

    __slots__ = ("codes", "rows")

    def __init__(self, codes: Codes, rows: Sequence[str]) -> None:
        self.codes: Codes = codes.astype(np.min_scalar_type(len(rows)), copy=False)
        self.rows = rows

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Coded":
        places = defaultdict[str, int](count().__next__)
        codes = np.fromiter(map(places.__getitem__, texts), np.int64)
        return cls(codes, list(places))

    @classmethod
    def constant(cls, text: str, size: int) -> "Coded":
        return cls(np.zeros(size, np.uint8), [text])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, chosen: slice | Codes | Bools) -> "Coded":
        return Coded(self.codes[chosen], self.rows)

    def tolist(self) -> list[str]:
        return list(map(self.rows.__getitem__, self.codes.tolist()))

    def repeat(self, counts: Ints) -> "Coded":
        return Coded(self.codes.repeat(counts), self.rows)

    def rewritten(self, rewrite: Callable[[str], str]) -> "Coded":
        return Coded.of(map(rewrite, self.rows))[self.codes]

    def trimmed(self) -> "Coded":
        """The same column, with a table of only the rows that it uses."""
        codes, is_used = self.codes.astype(np.int64), np.zeros(len(self.rows), bool)
        is_used[codes] = True
        [used] = is_used.nonzero()
        places = np.empty(len(self.rows), self.codes.dtype)
        places[used] = np.arange(len(used))
        rows = self.rows
        return Coded(places[codes], [rows[place] for place in used.tolist()])


def as_field(text: str) -> str:
    """Someone's text, without the tabs and line ends that part fields and rows."""
    return " ".join(text.split())


def word_type(row: str) -> WordType:
    return WordType(*row.split("\t", len(WordType._fields) - 1))


def labels_of(row: str) -> Labels:
    return Labels(*row.split("\t", len(Labels._fields) - 1))


def row_of(fields: Iterable[str]) -> str:
    return "\t".join(fields).rstrip("\t")


class Pairs:
    """Numbers the pairs of rows that two columns have side by side, a piece at a time."""

    def __init__(self, left: Sequence[str], right: Sequence[str]) -> None:
        self._left, self._right = left, right
        # Most rows only ever have one partner, so just the exceptions need sorting out.
        self._usual, self._met = np.zeros(len(left), np.int32), np.zeros(len(left), bool)
        self._odd = defaultdict[int, int](count(len(left)).__next__)

    def codes(self, left: Codes, right: Codes) -> Ints:
        codes = left.astype(np.int64)
        new = ~self._met[codes]
        self._usual[codes[new]], self._met[codes[new]] = right[new], True
        odd = np.flatnonzero(self._usual[codes] != right)
        pairs, places = np.unique(codes[odd] * len(self._right) + right[odd], return_inverse=True)
        codes[odd] = np.array([*map(self._odd.__getitem__, pairs.tolist())], np.int64)[places]
        return codes

    def rows(self) -> list[str]:
        odd = (divmod(pair, len(self._right)) for pair in self._odd)
        partners = chain(enumerate(self._usual.tolist()), odd)
        return [f"{self._left[row]}\t{self._right[its]}" for row, its in partners]


def side_by_side(columns: Sequence[Coded]) -> Coded:
    """One column whose fields are these."""
    whole, *others = columns
    for column in others:
        pairs = Pairs(whole.rows, column.rows)
        codes = pairs.codes(whole.codes, column.codes) if len(column.rows) > 1 else whole.codes
        whole = Coded(codes, pairs.rows())
    return Coded(whole.codes, [row.rstrip("\t") for row in whole.rows])


def one_after_another(columns: Sequence[Coded]) -> Coded:
    """One long column. Equal rows of different tables become one."""
    tables = {id(column.rows): column.rows for column in columns}
    if len(tables) == 1:
        return Coded(np.concatenate([column.codes for column in columns]), columns[0].rows)
    merged = Coded.of(chain.from_iterable(tables.values()))
    edges = np.cumsum([len(rows) for rows in tables.values()])
    places = dict(zip(tables, np.split(merged.codes, edges[:-1]), strict=True))
    return Coded(np.concatenate([places[id(c.rows)][c.codes] for c in columns]), merged.rows)
