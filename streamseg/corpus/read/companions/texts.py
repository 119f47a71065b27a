"""Reading the files that go with a corpus, and those that are scored."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, compress, islice

import numpy as np

from streamseg.arrays import Ints, Stress
from streamseg.corpus.read.companions.characters import (
    Characters,
    Spellings,
    characters_of,
    check_in_step,
    check_same_text,
    first_difference,
)
from streamseg.corpus.read.files import File, TextFiles, shown
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcriber import Transcriber, Unsplit, transcribe
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.storage import pieces
from streamseg.errors import InputError

_LINES_AT_ONCE = 1000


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
    if isinstance(source, str | os.PathLike):
        name, blocks = shown(os.fspath(source)), files.blocks(os.fspath(source))
        lines = chain.from_iterable(block.lines for block in blocks)
    else:
        name = role
        lines = chain(line.lstrip("\ufeff").replace("\0", "\ufffd") for line in source)
    read = before = 0
    while True:
        transcriber, room = Transcriber(), pieces.PIECE_UTTERANCES
        transcriber.add(name, (), ())
        while some := list(islice(lines, min(room, _LINES_AT_ONCE))):
            filled = list(map(str.strip, some))
            numbers = list(compress(range(read + 1, (read := read + len(some)) + 1), filled))
            transcriber.add(name, numbers, Unsplit(list(filter(None, filled))))
            room -= len(numbers)
        text = transcriber.finish()
        if not before + len(text):
            raise _empty(name)
        yield Characters(text.passages[0], Spellings(text.words), text.names, before)
        if room:
            return
        before += len(text)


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
