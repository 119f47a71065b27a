"""Tables with a row for each word, whose rows are joined into utterances."""

import marshal
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from math import isnan

import numpy as np

from streamseg.corpus.read.formats.table.columns import Columns, filled, numbers_in
from streamseg.corpus.read.formats.table.shape import ROWS_AT_ONCE, Rows, TableShape, is_blank
from streamseg.corpus.storage.spool import Spool
from streamseg.errors import InputError

Words = dict[float, tuple[int, str, str]]
"""By its place in the utterance, each word's line, text and gloss."""
Batch = dict[object, tuple[int, list[str], Words]]
"""By what identifies it, each utterance's first line, first row and words."""


def has_tokens(shape: TableShape, columns: Columns, separator: str | None) -> bool:
    if "token_order" in columns:
        return True
    cells = (cell.strip().removesuffix(separator or "") for cell in shape.cells)
    return "utterance_id" in columns and all(len(cell.split(separator)) < 2 for cell in cells)


def joined(
    name: str, pieces: Iterable[Rows], columns: Columns, separator: str | None
) -> Iterator[Rows]:
    """A row for each utterance: that of its first word in the file, with all of its words.

    Only the utterances whose words are far apart are held in memory.
    """
    texts = [columns[kind] for kind in ("utterance", "gloss") if kind in columns]
    batches, hashes = Spool[bytes](), array("q")
    for batch in _batches(name, _placed(name, pieces, columns), texts[0], texts[-1]):
        batches.append(zlib.compress(marshal.dumps(batch), 1))
        hashes.extend(map(hash, batch))

    def again() -> Iterator[Batch]:
        return (marshal.loads(zlib.decompress(batch)) for batch in batches)

    def whole(row: list[str], words: Words) -> list[str]:
        _, said, glosses = zip(*map(words.__getitem__, sorted(words)), strict=True)
        row[texts[-1]] = " ".join(filter(_is_word, glosses))
        row[texts[0]] = _utterance(said, separator)
        return row

    scattered = _gathered(name, again(), _repeated(hashes))
    del hashes
    for batch in again():
        found = [scattered.get(key, own) for key, own in batch.items()]
        # A scattered utterance stands where its first word does.
        found = [each for each, own in zip(found, batch.values(), strict=True) if each[0] == own[0]]
        yield Rows([line for line, _, _ in found], [whole(row, words) for _, row, words in found])


def _batches(
    name: str, rows: Iterable[tuple[int, list[str], object, float]], said: int, gloss: int
) -> Iterator[Batch]:
    batch: Batch = {}
    for line, row, key, place in rows:
        if (own := batch.get(key)) is None:
            if len(batch) == ROWS_AT_ONCE:
                yield batch
                batch = {}
            own = batch[key] = line, row, {}
        if place in own[2] or isnan(place):
            raise _misplaced(name, line)
        own[2][place] = line, row[said], row[gloss]
    yield batch


def _repeated(hashes: "array[int]") -> set[int]:
    ordered = np.asarray(hashes)
    ordered.sort()
    return set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())


def _gathered(name: str, batches: Iterable[Batch], hashes: set[int]) -> Batch:
    """The utterances whose keys have these hashes, each with its words from all the batches."""
    whole: Batch = {}
    for batch in batches if hashes else ():
        for key, (line, row, words) in batch.items():
            if hash(key) in hashes:
                earlier = whole.setdefault(key, (line, row, {}))[2]
                if twice := words.keys() & earlier.keys():
                    raise _misplaced(name, min(words[place][0] for place in twice))
                earlier |= words
    return whole


def _misplaced(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: the word has no place of its own in its utterance. Remove "
        "repeated rows, and keep the columns transcript_id, utterance_id and token_order."
    )


def _placed(
    name: str, pieces: Iterable[Rows], columns: Columns
) -> Iterator[tuple[int, list[str], object, float]]:
    """Each row with its line, what identifies its utterance, and its place in that."""
    kinds = ["recording", "corpus", "child_id", "utterance_id"]
    if "utterance_id" not in columns:
        kinds += ["order", "child", "age"]
    context = [columns[kind] for kind in kinds if kind in columns]
    ordered = columns.get("token_order")
    scattered = ordered is not None and not columns.keys().isdisjoint(["utterance_id", "order"])
    run, before, last = 0, None, 0.0
    at = columns["utterance"]
    for piece in pieces:
        kept = [bool(row[at].strip()) or not is_blank(row) for row in piece.cells]
        lines, rows = list(compress(piece.lines, kept)), list(compress(piece.cells, kept))
        parts = ([row[at].strip().lower() for row in rows] for at in context)
        keys = zip(*parts, strict=True) if context else [()] * len(rows)
        places: Sequence[float] = lines
        if ordered is not None:
            places = numbers_in([row[ordered] for row in rows], name, lines)
        if scattered:
            yield from zip(lines, rows, keys, places, strict=True)
            continue
        # Without both numbers, only neighbouring rows can belong together.
        for line, row, key, place in zip(lines, rows, keys, places, strict=True):
            run += key != before or place <= last
            before, last = key, place
            yield line, row, run, place


def _utterance(words: Iterable[str], separator: str | None) -> str:
    said = filter(_is_word, words)
    if separator is None:
        return " ".join(said)
    return " ".join(word.strip().removesuffix(separator) + separator for word in said)


def _is_word(cell: str) -> bool:
    """`na` is a word in many languages; `NA` is none."""
    return not cell.isupper() or bool(filled(cell))
