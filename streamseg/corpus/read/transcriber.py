"""Taking down a transcript, some utterances at a time."""

import struct
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from streamseg.corpus.identity import Coded, as_field
from streamseg.corpus.read.files import Block
from streamseg.corpus.read.passage import Passage, joined
from streamseg.corpus.read.transcript import Label, Transcript, numbering
from streamseg.corpus.storage import pieces
from streamseg.corpus.storage.spool import Spool

_END = "\0"
"""Follows each utterance while a transcript is collected. No file may have it."""
_MEASURES = ("ages", "time_marks", "places")
"""The columns of fractions. The others hold whole numbers."""


class Unsplit(NamedTuple):
    """Utterances that are yet to be cut into words."""

    texts: Sequence[str]
    separator: str | None = None


class Transcriber:
    def __init__(self) -> None:
        self._ids = numbering()
        self._ids[_END] = -1
        self._tokens = array("i")
        self._columns: dict[str, array[Any]] = {"files": array("q"), "lines": array("q")}
        self._labels: defaultdict[str, defaultdict[str, int]] = defaultdict(numbering)
        self._names: dict[str, int] = {}
        self._passages, self._length = Spool[Passage](), 0
        self._rest: list[Passage] = []
        """What is too short for a passage as yet."""
        self._unknown = {"ages", "time_marks"}
        """The columns that have held only NaN so far."""
        self.left_out: Counter[str] = Counter()

    def add(
        self,
        name: str,
        lines: Iterable[int],
        utterances: Sequence[Sequence[str]] | Unsplit,
        labels: Mapping[str, Iterable[str]] = {},
        **columns: Iterable[float],
    ) -> None:
        """Each kind of label, and each column such as `ages`, is given every time or never."""
        file = self._names.setdefault(name, len(self._names))
        words = _in_one_run(utterances)
        # itemgetter is the faster, but gives a tuple only for several keys.
        few = len(words) < 2
        _extend(
            self._tokens,
            map(self._ids.__getitem__, words) if few else itemgetter(*words)(self._ids),
        )
        for label, texts in labels.items():
            columns[label] = map(self._labels[label].__getitem__, texts)
        for kind, values in {"lines": lines, **columns}.items():
            if kind not in self._columns:
                self._columns[kind] = array("d" if kind in _MEASURES else "q")
            _extend(self._columns[kind], values)
        files, waiting = self._columns["files"], len(self._columns["lines"])
        files.extend(array("q", [file]) * (waiting - len(files)))
        if waiting >= pieces.PIECE_UTTERANCES:
            self._set_down()

    def finish(self) -> Transcript:
        self._set_down()
        passages, self._passages = self._passages, Spool()
        if len(rest := self._rest[0]) or not passages:
            passages.append(rest)
        if not self._unknown.isdisjoint(rest.columns):
            passages = Spool(map(self._known, passages))
        labels = {n: Label(n, Coded.of(map(as_field, texts))) for n, texts in self._labels.items()}
        words, names = list(self._ids)[1:], tuple(self._names)
        return Transcript(words, passages, self._length, names, labels, left_out=self.left_out)

    def _set_down(self) -> None:
        tokens, self._tokens = np.asarray(self._tokens, np.int32), array("i")
        columns = {name: np.asarray(values) for name, values in self._columns.items()}
        self._columns = {name: array(values.typecode) for name, values in self._columns.items()}
        counts = np.diff(np.flatnonzero(tokens < 0), prepend=-1) - 1
        self._length += len(counts)
        self._unknown = {name for name in self._unknown if np.isnan(columns.get(name, ())).all()}
        waiting = joined([*self._rest, Passage(tokens[tokens >= 0], counts, columns)])
        full = len(waiting) - len(waiting) % pieces.PIECE_UTTERANCES
        for start, end in pieces.spans(full) if full else ():
            self._passages.append(waiting.part(start, end))
        self._rest = [waiting.part(full, len(waiting))]

    def _known(self, passage: Passage) -> Passage:
        known = {name: each for name, each in passage.columns.items() if name not in self._unknown}
        return passage.replace(columns=known)


def _extend(column: "array[Any]", values: Iterable[float]) -> None:
    """Several times as fast as the array's own method."""
    if isinstance(values, range) and values.step == 1:
        column.frombytes(np.arange(values.start, values.stop, dtype=np.int64).tobytes())
        return
    items = tuple(values)
    column.frombytes(struct.Struct(f"{len(items)}{column.typecode}").pack(*items))


def _in_one_run(utterances: Sequence[Sequence[str]] | Unsplit) -> list[str]:
    """All the words, and the end of each utterance."""
    if isinstance(utterances, Unsplit):
        texts, separator = utterances
        # One split for all is faster, but a separator such as `||` could run into its neighbour.
        if texts and not (separator and separator[0] in separator[1:]):
            between = separator or " "
            words = f"{between}{_END}{between}".join(texts).split(separator)
            words.append(_END)
            return words
        utterances = [text.split(separator) for text in texts]
    words = []
    for utterance in utterances:
        words += utterance
        words.append(_END)
    return words


def transcribe(name: str, blocks: Iterable[Block], word_separator: str | None) -> Transcript:
    """The transcript of a file with an utterance on each line."""
    transcriber = Transcriber()
    for block in blocks:
        lines = block.lines
        transcriber.add(
            name, range(block.first, block.first + len(lines)), Unsplit(lines, word_separator)
        )
    return transcriber.finish()
