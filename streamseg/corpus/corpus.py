"""A corpus: utterances, held in memory or had in pieces, and what is known of the whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from streamseg import limits
from streamseg.arrays import Bools
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances, concatenate
from streamseg.errors import InputError

UNSPOOLED_UNITS = 2**20
"""Up to this size a corpus that was read is simply held in memory."""
GOLD_SYLLABLES_NOTE = "Syllables cut inside gold words give boundaries away"


class About(msgspec.Struct, frozen=True):
    """The facts of a corpus, as plain data for a run's header."""

    name: str
    inventory: Inventory
    length: int | None
    """The number of utterances; None if it is not known in advance."""
    sha256: str | None = None
    """A digest of the files that were read."""
    citation: str = ""
    synthetic: bool = False
    """True for made-up speech, which is labelled so wherever it is named."""
    files: tuple[str, ...] = ()
    """What `Utterances.files` refers to."""
    left_out: dict[str, int] = {}
    """How many utterances were left out, by reason."""
    unknown_words: dict[str, int] = {}
    """The commonest words without a pronunciation."""
    notes: tuple[str, ...] = ()
    """What every run on this corpus should tell the user, a sentence each."""
    label: str = "synthetic"
    """How it is labelled, if it is synthetic."""
    gold_syllables: bool = False
    """True if its units are syllables that were cut inside the gold words."""
    repeats: bool = False
    """True if its days are filled with utterances that were heard before."""
    after_sha256: str | None = None
    """A digest of the speech that the learners heard first, in a run that came after a log."""

    @property
    def marks(self) -> list[str]:
        """What makes scores on it easier than they look, to be shown wherever they are."""
        # The first release recorded this in a note alone.
        noted = any(note.startswith(GOLD_SYLLABLES_NOTE) for note in self.notes)
        return ["gold syllables"] * (self.gold_syllables or noted) + ["repeats"] * self.repeats

    @property
    def title(self) -> str:
        return f"{self.name} ({self.label})" if self.synthetic else self.name


Chunks = Callable[[], Iterator[Utterances]]


@dataclass(frozen=True)
class Spooled:
    """Pieces that come out of a temporary file, so there are no more than were once read."""

    chunks: Chunks

    def __call__(self) -> Iterator[Utterances]:
        return self.chunks()


@dataclass(frozen=True)
class Corpus:
    about: About
    content: Utterances | Chunks
    """All of it, or a function that yields it piece by piece, the same on every call.
    Standard input can be read only once; its length is None."""
    paths: tuple[Path, ...] = ()
    """The files that were read for it, which no command may overwrite."""
    only: Callable[[Bools], "Corpus"] | None = None
    """Makes it anew from the flagged utterances alone, as if its files held no others."""

    def chunks(self) -> Iterator[Utterances]:
        return iter([self.content]) if isinstance(self.content, Utterances) else self.content()

    @property
    def is_stored(self) -> bool:
        """Whether it is in memory or spooled, and not made up or awaited as it goes."""
        return isinstance(self.content, Utterances | Spooled)

    def has(self, column: str) -> bool:
        """Whether its utterances have `ages`, say. Only a stored corpus can tell in advance."""
        return self.is_stored and getattr(next(self.chunks()), column) is not None

    def changed(self, chunks: Chunks, about: About | None = None) -> "Corpus":
        """The same utterances as `chunks` gives them, kept in the same way."""
        if isinstance(self.content, Utterances):
            return Corpus(about or self.about, concatenate(list(chunks())), self.paths)
        return Corpus(
            about or self.about, Spooled(chunks) if self.is_stored else chunks, self.paths
        )

    def counted(self, needed_by: str) -> int:
        """Its length, if all of it can be had in advance. `needed_by` is named in the refusal."""
        if self.about.length is None:
            raise InputError(
                f"{needed_by} needs the whole corpus in advance, but {self.about.name} is read "
                "as it arrives. Save it to a file first."
            )
        self._check_size(needed_by, 0)
        return self.about.length

    def in_advance(self, needed_by: str) -> Iterator[Utterances]:
        """The chunks, for one who keeps them all."""
        self.counted(needed_by)
        units = 0
        for chunk in self.chunks():
            self._check_size(needed_by, units := units + len(chunk.units))
            yield chunk

    def whole(self, needed_by: str) -> Utterances:
        """Everything at once, in memory."""
        return concatenate(list(self.in_advance(needed_by)))

    def _check_size(self, needed_by: str, units: int) -> None:
        too_long = (self.about.length or 0) > limits.HELD_UTTERANCES or units > limits.HELD_UNITS
        if too_long and not self.is_stored:
            raise InputError(
                f"{needed_by} needs the whole stream in memory, and {self.about.name} is past "
                f"the limit of {limits.HELD_UTTERANCES:,} utterances or "
                f"{limits.HELD_UNITS:,} units. Shorten the stream first."
            )


def stored(about: About, pieces: Iterable[Utterances], units: int) -> Corpus:
    """A corpus of so many units, from pieces that can be gone through any number of times."""
    if units <= UNSPOOLED_UNITS:
        return Corpus(about, concatenate(list(pieces)))
    return Corpus(about, Spooled(partial(iter, pieces)))
