"""Reading the files that go with a corpus, and those that are scored."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, compress, count, islice, tee
from operator import itemgetter

import numpy as np

from streamseg.arrays import Ints, Stress
from streamseg.corpus.read.companions.characters import (
    Characters,
    Spellings,
    characters_of,
    check_in_step,
    check_same_text,
    code_points,
    first_difference,
)
from streamseg.corpus.read.files import File, TextFiles, shown
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcriber import transcribe
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.storage import pieces
from streamseg.errors import InputError


def read_text(path: str, files: TextFiles) -> Transcript:
    """The lines of a file that are not blank."""
    text = transcribe(shown(path), files.blocks(path), None)
    if not text.words:
        raise _empty(shown(path))
    return text.without_blanks()


def read_characters(
    source: File | Iterable[str], role: str, files: TextFiles
) -> Iterator[Characters]:
    """As `characters_of` a file, or of a list, which messages then call `role`.

    No word is kept from one passage to the next, as a learner may have made up millions.
    """
    lines: Iterator[str]
    if isinstance(source, str | os.PathLike):
        name, blocks = shown(os.fspath(source)), files.blocks(os.fspath(source))
        lines = chain.from_iterable(block.lines for block in blocks)
    else:
        name = role
        lines = (
            line.lstrip("\ufeff").replace("\n", " ").replace("\0", "\ufffd") for line in source
        )
    lines, tests = tee(lines)
    filled, size = compress(enumerate(lines, 1), map(str.strip, tests)), pieces.PIECE_UTTERANCES
    for before in count(0, size):
        some = list(islice(filled, size))
        if not (some or before):
            raise _empty(name)
        yield Characters(*_between_spaces(some), [name], before)
        if len(some) < size:
            return


def _between_spaces(lines: list[tuple[int, str]]) -> tuple[Passage, Spellings]:
    """Numbered lines, in which each token is a word of its own."""
    points = code_points("\n".join([*map(itemgetter(1), lines), ""]))
    is_space = np.zeros(points.max(initial=0) + 1, bool)
    is_space[points] = True
    is_space[is_space] = [chr(point).isspace() for point in np.flatnonzero(is_space)]
    letters = ~is_space.take(points)
    starts, ends = np.flatnonzero(np.diff(letters, prepend=False)).reshape(-1, 2).T
    counts = np.diff(starts.searchsorted(np.flatnonzero(points == ord("\n"))), prepend=0)
    numbers = np.fromiter(map(itemgetter(0), lines), np.int64)
    columns = {"files": np.zeros_like(numbers), "lines": numbers}
    passage = Passage(np.arange(len(starts), dtype=np.int32), counts, columns)
    return passage, Spellings(points[letters], ends - starts)


def _empty(name: str) -> InputError:
    return InputError(f"{name} is empty. It needs a line for each utterance.")


def read_companion(path: str, files: TextFiles, corpus: Transcript) -> Transcript:
    if corpus.left_out or any((steps <= 0).any() for steps in corpus.line_steps()):
        raise InputError(
            f"{path} cannot be matched line for line with {corpus.names[0]}, whose utterances "
            "were reordered or partly left out. Write them out with `corpus convert` first."
        )
    return read_text(path, files)


def read_gold(path: str, files: TextFiles, corpus: Transcript) -> Transcript:
    gold = read_companion(path, files, corpus)
    for words, units in zip(characters_of(gold), characters_of(corpus), strict=True):
        check_same_text(words, units)
    return gold


def read_stress(path: str, files: TextFiles, corpus: Transcript, sizes: Ints) -> Transcript:
    """A digit for each phone, of which the corpus's words have so many. Spaces do not count."""
    stress = read_companion(path, files, corpus)
    for index, word in enumerate(stress.words):
        if word.strip("012/"):
            raise InputError(
                f"{stress.place_of_word(index)}: {word[:40]!r} is not stress. Write a digit for "
                "each phone: 2 primary, 1 secondary, 0 none."
            )
    stress = replace(stress, words=[word.replace("/", "") for word in stress.words])
    for digits, said in zip(characters_of(stress), characters_of(corpus), strict=True):
        _check_digits(digits, said, said.passage.totals(sizes))
    return stress


def _check_digits(stress: Characters, said: Characters, phones: Ints) -> None:
    digits = np.diff(stress.offsets)
    check_in_step(
        stress,
        said,
        first_difference(digits, phones),
        lambda line: (f"{digits[line]} stress digits", f"{phones[line]} phones"),
    )


def stress_in(digits: Spellings, passage: Passage) -> Stress:
    return (digits.of(passage.tokens) - ord("0")).astype(np.uint8)
