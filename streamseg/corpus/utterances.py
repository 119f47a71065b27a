"""Utterances with their gold segmentation and all else that is known of them."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from streamseg.arrays import Bools, Cuts, Floats, Ints, Stress, Units
from streamseg.corpus.identity import Coded, WordType, labels_of, one_after_another, word_type
from streamseg.corpus.speech import Speech

# The optional fields, each with the value that means "not known".
_PER_UNIT: dict[str, Any] = {"stress": np.uint8(0), "syllables": np.False_, "words": ""}
_PER_UTTERANCE: dict[str, Any] = {
    "time_marks": np.float64("nan"),
    "durations": np.float64("nan"),
    "labels": "",
    "onsets": np.float64("nan"),
    "ages": np.float64("nan"),
    "clipped": np.False_,
    "repeated": np.False_,
    "files": np.int64(-1),
    "lines": np.int64(0),
}


class Utterances(msgspec.Struct, frozen=True, eq=False, omit_defaults=True):
    """A run of utterances, none of them empty, as arrays."""

    units: Units
    """All utterances, end to end."""
    offsets: Ints
    """Where each utterance starts in `units`, then where the last one ends."""
    gold: Cuts
    stress: Stress | None = None
    """For each unit, its syllable's stress: 2 primary, 1 secondary, 0 none."""
    syllables: Cuts | None = None
    """True where a syllable ends with the unit."""
    onsets: Floats | None = None
    """When each starts, in simulated seconds, never decreasing."""
    ages: Floats | None = None
    """The child's age in days, or NaN."""
    clipped: Bools | None = None
    """True for a window on pauseless speech, whose first and last words are not scored."""
    files: Ints | None = None
    """Which of the corpus's files (recordings) each utterance comes from, or -1."""
    lines: Ints | None = None
    """Its line in that file, from 1."""
    time_marks: Floats | None = None
    """When each starts within its recording, in seconds, or NaN."""
    durations: Floats | None = None
    """The time from its start to the next one's, in whole microseconds."""
    words: Coded | None = None
    """For each unit, the `WordType` of the word that it belongs to. See `tokens`."""
    labels: Coded | None = None
    """Each utterance's `Labels`. See `grouped_by`."""
    repeated: Bools | None = None
    """Where days are filled: true for an utterance that has been heard before."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def last_onset(self) -> float:
        return 0.0 if self.onsets is None else float(self.onsets[-1])

    @property
    def last_age(self) -> float | None:
        return None if self.ages is None or np.isnan(self.ages[-1]) else float(self.ages[-1])

    @property
    def speech(self) -> Speech:
        """What a learner may hear of these utterances: a copy, which leads back to nothing."""
        return Speech(
            self.units.copy(),
            self.offsets.copy(),
            np.zeros(len(self)) if self.onsets is None else self.onsets.copy(),
            np.zeros(len(self.units), np.uint8) if self.stress is None else self.stress.copy(),
        )

    def tokens(self) -> tuple[Ints, list[WordType]]:
        """Each gold word as its place in a table, and the table of the words that occur."""
        words = self.words or Coded.constant("", len(self.units))
        said = words[self.gold].trimmed()
        return said.codes.astype(np.int64), list(map(word_type, said.rows))

    def grouped_by(self, label: str) -> Coded:
        """Each utterance's speaker, child, language or addressee, or which hearing it is."""
        if label == "hearing":
            repeated = np.zeros(len(self), bool) if self.repeated is None else self.repeated
            return Coded(repeated.view(np.uint8), ["first", "repeated"]).trimmed()
        labels = self.labels or Coded.constant("", len(self))
        return labels.rewritten(lambda row: getattr(labels_of(row), label)).trimmed()

    def replace(self, **fields: Any) -> "Utterances":
        return msgspec.structs.replace(self, **fields)

    def renumbered(self, units: Units) -> "Utterances":
        """With each unit replaced by the one at its place in `units`."""
        return self.replace(units=units[self.units])

    def part(self, start: int, end: int) -> "Utterances":
        """Utterances `start` to `end - 1`."""
        offsets = self.offsets[start : end + 1]
        return self._select(slice(start, end), slice(offsets[0], offsets[-1]), offsets - offsets[0])

    def take(self, chosen: Ints) -> "Utterances":
        """The utterances with these indices, in this order."""
        lengths = self.offsets[chosen + 1] - self.offsets[chosen]
        return self._select(chosen, ranges(self.offsets[chosen], lengths), offsets_of(lengths))

    def _select(self, chosen: slice | Ints, positions: slice | Ints, offsets: Ints) -> "Utterances":
        optional = {
            name: values[positions if name in _PER_UNIT else chosen]
            for name in (*_PER_UNIT, *_PER_UTTERANCE)
            if (values := getattr(self, name)) is not None
        }
        return Utterances(self.units[positions], offsets, self.gold[positions], **optional)


def offsets_of(lengths: Ints | Bools | Sequence[int]) -> Ints:
    """Where pieces of these lengths start when laid end to end, then where the last ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The indices of these stretches, one stretch after another."""
    if not lengths.all():
        starts, lengths = starts[lengths > 0], lengths[lengths > 0]
    offsets = offsets_of(lengths)
    if offsets[-1] == len(starts):
        return starts.astype(np.int64)
    # A running sum of ones and jumps is several times as fast as `repeat`.
    steps = np.ones(offsets[-1], np.int64)
    steps[0], steps[offsets[1:-1]] = starts[0], np.diff(starts) - lengths[:-1] + 1
    return np.cumsum(steps, out=steps)


def concatenate(parts: Sequence[Utterances]) -> Utterances:
    """One run after another. They must share an inventory."""
    if len(parts) == 1:
        return parts[0]

    def column(name: str, absent: Any) -> Any:
        coded = isinstance(absent, str)
        pieces = []
        for part in parts:
            if (values := getattr(part, name)) is None:
                size = len(part.units) if name in _PER_UNIT else len(part)
                values = Coded.constant(absent, size) if coded else np.full(size, absent)
            pieces.append(values)
        return one_after_another(pieces) if coded else np.concatenate(pieces)

    optional = {
        name: column(name, absent)
        for name, absent in (_PER_UNIT | _PER_UTTERANCE).items()
        if any(getattr(part, name) is not None for part in parts)
    }
    return Utterances(
        np.concatenate([part.units for part in parts]),
        offsets_of(np.concatenate([part.lengths for part in parts])),
        np.concatenate([part.gold for part in parts]),
        **optional,
    )
