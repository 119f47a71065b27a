"""Writes a corpus in another format, so that reading it gives the same utterances."""

import csv
import io
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from streamseg.arrays import Floats, Ints, Stress
from streamseg.corpus.ages import MONTH
from streamseg.corpus.corpus import About, Corpus
from streamseg.corpus.lines import PREPARED, SEGMENTED, Followers, lines_of
from streamseg.corpus.phonology.notation import CHARACTERS, DOTTED, TAGGED, Notation
from streamseg.corpus.phonology.syllables import (
    Onsets,
    edges_of,
    initial_onsets,
    maximal_onset,
    spread,
)
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.pieces import parts
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError, unknown
from streamseg.outputs import check_outputs, whole_file

STANDARD_OUTPUT = "-"

_TABLE = Notation("WORD_BOUNDARY", "SYLLABLE_BOUNDARY", " ")
_NOTATIONS = {"characters": CHARACTERS, "tagged": TAGGED, "dotted": DOTTED}
_NOTATIONS |= {"csv": _TABLE, "tsv": _TABLE}
_PLAIN = {"prepared": PREPARED, "gold": SEGMENTED}
_CONTROL = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
FORMATS = (*_NOTATIONS, *_PLAIN)

Lines = Iterable[list[str]]
Marks = Callable[[Utterances], Stress]
"""Gives the stress to write on each unit."""


def convert(
    corpus: Corpus, target: str, format: str | None, *, stress: bool = True, force: bool = False
) -> list[str]:
    """Write the corpus to `target`, or `-` for standard output. Returns notes for the user.

    Stress that the format cannot carry goes to a stress file, `target` + `.stress`.
    """
    format = format or {".csv": "csv", ".tsv": "tsv"}.get(Path(target).suffix.lower(), "tagged")
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    corpus.counted("converting")
    inventory, first = corpus.about.inventory, next(corpus.chunks())
    notes = _reading_notes(corpus.about)
    if format in _PLAIN:
        _write({target: _lines(corpus, _PLAIN[format])}, corpus.paths, force)
        return notes
    notation = _NOTATIONS[format]
    if inventory.unit == "syllable":
        raise InputError(
            f"{format} files hold phones. Leave out --unit syllable; --syllabify word adds marks."
        )
    _check_symbols(corpus, notation, format)
    stress = stress and first.stress is not None
    marks = _stress_marks(corpus, first) if stress else None
    followers = _followers(notation, first)
    lines = _lines(corpus, followers, marks)
    if notation is _TABLE:
        lines = _table(corpus, followers, marks, "," if format == "csv" else "\t")
    elif first.ages is not None:
        notes.append("The ages are not written. To keep them, convert to csv or tsv.")
    if first.time_marks is not None:
        notes.append("The time marks are not written.")
    outputs: dict[str, Lines] = {target: lines}
    if stress and marks is None and target == STANDARD_OUTPUT:
        notes.append("The stress is not written. To keep it, convert to a file.")
    elif stress and marks is None:
        outputs[f"{target}.stress"] = _stress_lines(corpus)
        notes.append(f"The stress is in {target}.stress. Read it with --stress.")
    _write(outputs, corpus.paths, force)
    return notes


def _reading_notes(about: About) -> list[str]:
    notes = [f"This is {about.title}."] * about.synthetic + list(about.notes)
    return notes + [f"Left out ({reason}): {count:,}." for reason, count in about.left_out.items()]


def _followers(notation: Notation, utterances: Utterances) -> Followers:
    word, syllable, phone, _ = notation
    if word is None:
        return Followers(phone or "", syllable or "", " ", "")
    end = f" {word}" if utterances.syllables is None else f" {syllable} {word}"
    return Followers(" ", f" {syllable} ", f"{end} ", end)


def _parts(corpus: Corpus) -> Iterator[Utterances]:
    return chain.from_iterable(map(parts, corpus.chunks()))


def _lines(corpus: Corpus, followers: Followers, marks: Marks | None = None) -> Lines:
    for part in _parts(corpus):
        yield from lines_of(part, corpus.about.inventory, followers, marks(part) if marks else None)


def _check_symbols(corpus: Corpus, notation: Notation, format: str) -> None:
    for unit, symbol in enumerate(corpus.about.inventory.symbols):
        # Doubled, a diacritic that stood alone would join its neighbour.
        alone = notation.parse(symbol + (notation.phone or "") + symbol).phones == (symbol, symbol)
        unfit = not alone or (notation.word and notation.word in symbol)
        if unfit and any(unit in chunk.units for chunk in corpus.chunks()):
            raise InputError(
                f"the phone {symbol!r} would not be read back as one from a {format} file. "
                "Convert to another format, such as tagged, or to gold."
            )


def _stress_marks(corpus: Corpus, first: Utterances) -> Marks | None:
    """The stress on the vowels alone, if a reader would spread it back as it is."""
    inventory = corpus.about.inventory
    if inventory.vowels is None or inventory.alphabet not in ("ipa", "arpabet"):
        return None
    vowels = np.array(inventory.vowels, bool)

    def marks(part: Utterances) -> Stress:
        assert part.stress is not None
        return part.stress * vowels[part.units]

    def words(part: Utterances) -> Utterances:
        return Utterances(part.units, edges_of(part.gold), part.gold)

    onsets: Onsets = set()
    for part in _parts(corpus) if first.syllables is None else ():
        onsets |= initial_onsets(words(part), vowels)
    for part in _parts(corpus):
        if (syllables := part.syllables) is None:
            syllables = maximal_onset(words(part), inventory, onsets)
        if (spread(marks(part), syllables) != part.stress).any():
            return None
    return marks


def _stress_lines(corpus: Corpus) -> Lines:
    for part in _parts(corpus):
        yield from lines_of(part.replace(units=part.stress), Inventory(("0", "1", "2")), SEGMENTED)


def _table(corpus: Corpus, followers: Followers, marks: Marks | None, delimiter: str) -> Lines:
    headers = ["age_months"] * corpus.has("ages")
    if headers and any(children[-1] > 1 for _, children in _with_children(corpus)):
        headers.append("child")
    yield [delimiter.join(["phonemized_utterance", *headers])]
    for part, children in _with_children(corpus):
        [lines] = lines_of(part, corpus.about.inventory, followers, marks(part) if marks else None)
        # A spreadsheet takes a cell that starts with one of these for a formula.
        cells = [f" {line}" if line[0] in "=+-@" else line for line in lines]
        columns = [_ages(part) / MONTH, children][: len(headers)]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        writer.writerows(zip(cells, *(map(_figure, c.tolist()) for c in columns), strict=True))
        yield text.getvalue().split("\n")[:-1]


def _with_children(corpus: Corpus) -> Iterator[tuple[Utterances, Ints]]:
    """Rows are read child by child in order of age, so a fall in age starts the next child."""
    child, age = 1, 0.0
    for part in _parts(corpus):
        ages = np.nan_to_num(_ages(part), nan=np.finfo(float).max)
        children = child + np.cumsum(np.diff(ages, prepend=age) < 0)
        yield part, children
        child, age = children[-1], ages[-1]


def _ages(part: Utterances) -> Floats:
    return np.zeros(len(part)) if part.ages is None else part.ages


@lru_cache(256)  # a recording's rows share theirs
def _figure(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.12g}"


def _write(outputs: dict[str, Lines], reads: Iterable[Path], force: bool) -> None:
    """Write all of the files or none. A file appears only when it is complete."""
    if STANDARD_OUTPUT in outputs:
        for lines in outputs[STANDARD_OUTPUT]:
            text = "\n".join([*lines, ""])
            if sys.stdout.isatty():
                text = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
            sys.stdout.buffer.write(text.encode())
        return
    check_outputs(map(Path, outputs), reads, force)
    with ExitStack() as drafts:
        for name, pieces in outputs.items():
            file = drafts.enter_context(whole_file(Path(name)))
            file.writelines("\n".join([*lines, ""]).encode() for lines in pieces)
            file.flush()  # a full disk must show before any of the files appears
