"""Texts as bare characters, and the checks that two of them are in step."""

import operator
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np

from streamseg.arrays import Bools, Ints, Units
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.storage.pieces import placed
from streamseg.corpus.utterances import offsets_of, ranges
from streamseg.errors import InputError

EXCERPT = 20
"""Characters shown on each side of a difference."""


def code_points(text: str) -> Units:
    """Decomposed, so that the same text has the same characters however it is cut."""
    decomposed = unicodedata.normalize("NFD", text)
    return np.frombuffer(decomposed.encode("utf-32-le", "surrogatepass"), np.int32)


class Spellings:
    """Words of these sizes, whose code points are laid end to end."""

    def __init__(self, points: Units, sizes: Ints) -> None:
        self._points, self.sizes, self._starts = points, sizes, offsets_of(sizes)

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "Spellings":
        # No word has a NUL, so one after each keeps its accents from those of the next.
        points = code_points("\0".join([*words, ""]))
        return cls(points[points != 0], np.diff(np.flatnonzero(points == 0), prepend=-1) - 1)

    def of(self, tokens: Units) -> Units:
        return self._points[ranges(self._starts[tokens], self.sizes[tokens])]


class Characters:
    """A passage without its spaces."""

    def __init__(
        self, passage: Passage, spellings: Spellings, names: Sequence[str], before: int = 0
    ) -> None:
        """`before` is how many utterances of the text come before it."""
        self.passage, self._spellings, self.names, self.before = passage, spellings, names, before

    def __len__(self) -> int:
        return len(self.passage)

    @cached_property
    def points(self) -> Units:
        return self._spellings.of(self.passage.tokens)

    @cached_property
    def _edges(self) -> Ints:
        return offsets_of(self._spellings.sizes[self.passage.tokens])

    @cached_property
    def offsets(self) -> Ints:
        """Where each utterance starts in `points`, then where the last one ends."""
        return self._edges[self.passage.offsets]

    @cached_property
    def ends(self) -> Bools:
        """For each character, whether a word (in a prepared text, a unit) ends with it."""
        starts = np.zeros(self._edges[-1] + 1, bool)
        starts[self._edges] = True
        return starts[1:]

    def line(self, utterance: int) -> str:
        start, end = self.offsets[utterance : utterance + 2]
        return "".join(map(chr, self.points[start:end].tolist()))

    def line_of(self, character: int) -> int:
        return int(self.offsets[1:].searchsorted(character, side="right"))

    def place(self, utterance: int) -> str:
        return self.passage.place(self.names, utterance)


def characters_of(text: Transcript) -> Iterator[Characters]:
    """Each passage, and then an empty one, by which a longer text is seen to go on."""
    spellings = Spellings.of_words(text.words)
    for span, passage in placed(text.passages):
        yield Characters(passage, spellings, text.names, span.start)
    yield Characters(text.passages[0].part(0, 0), spellings, text.names, len(text))


def check_same_text(one: Characters, other: Characters) -> None:
    """Refuse at the first line that differs in more than spaces."""
    line = first_difference(one.offsets[1:], other.offsets[1:])
    if (at := first_difference(one.points, other.points)) is not None:
        line = one.line_of(at) if line is None else min(line, one.line_of(at))

    def excerpts(line: int) -> Iterator[str]:
        texts = one.line(line), other.line(line)
        at = sum(takewhile(bool, map(operator.eq, *texts)))
        for text in texts:
            yield repr(unicodedata.normalize("NFC", text[max(at - EXCERPT, 0) : at + EXCERPT]))

    check_in_step(one, other, line, excerpts)


def check_whole_units(words: Characters, prepared: Characters) -> None:
    if (strays := words.ends & ~prepared.ends).any():
        line = words.line_of(int(strays.argmax()))
        raise InputError(
            f"{words.place(line)}: a word ends inside a unit of "
            f"{prepared.place(line)}. Make both files from the same corpus."
        )


def first_difference(one: Ints | Units, other: Ints | Units) -> int | None:
    """As far as both go."""
    shared = min(len(one), len(other))
    differ = one[:shared] != other[:shared]
    return int(differ.argmax()) if differ.any() else None


def check_in_step(
    one: Characters, other: Characters, line: int | None, describe: Callable[[int], Iterable[str]]
) -> None:
    """Refuse if they differ at some `line`, or else in how many lines they have."""
    if line is not None:
        mine, theirs = describe(line)
        raise InputError(
            f"{one.place(line)} has {mine}, but {other.place(line)} has {theirs}. "
            "The files are out of step: correct either line."
        )
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < len(longer):
        raise InputError(
            f"{longer.place(len(shorter))} has no match, as {shorter.names[0]} ends after "
            f"{shorter.before + len(shorter):,} lines of text. The files are out of step: each "
            "needs a line for every utterance."
        )
