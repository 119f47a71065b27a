"""A piece of a transcript, as arrays."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Bools, Ints, Units
from streamseg.corpus.utterances import offsets_of, ranges


class Passage(msgspec.Struct, frozen=True, eq=False):
    tokens: Units
    """Every word said, as its index in the transcript's words."""
    counts: Ints
    """How many tokens each utterance has. It may have none."""
    columns: dict[str, NDArray[Any]]
    """A figure for each utterance: `files`, `lines`, where known `ages` and `time_marks`, and
    whatever else the reader needs for labels and for sorting."""

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def offsets(self) -> Ints:
        """Where each utterance starts in `tokens`, then where the last one ends."""
        return offsets_of(self.counts)

    def totals(self, per_word: Ints | Bools) -> Ints:
        """For each utterance, the sum of a figure over its words."""
        return np.diff(offsets_of(per_word[self.tokens])[self.offsets])

    def utterance_of(self, token: int) -> int:
        return int(self.offsets.searchsorted(token, side="right")) - 1

    def place(self, names: Sequence[str], utterance: int) -> str:
        return f"{names[self.columns['files'][utterance]]}, line {self.columns['lines'][utterance]}"

    def replace(self, **fields: Any) -> "Passage":
        return msgspec.structs.replace(self, **fields)

    def part(self, start: int, end: int) -> "Passage":
        first, last = self.counts[:start].sum(), self.counts[:end].sum()
        return self._select(slice(start, end), slice(first, last))

    def take(self, chosen: Ints) -> "Passage":
        return self._select(chosen, ranges(self.offsets[chosen], self.counts[chosen]))

    def keep(self, wanted: Bools) -> "Passage":
        return self if wanted.all() else self._select(wanted, wanted.repeat(self.counts))

    def _select(self, chosen: slice | Ints | Bools, tokens: slice | Ints | Bools) -> "Passage":
        columns = {name: column[chosen] for name, column in self.columns.items()}
        return Passage(self.tokens[tokens], self.counts[chosen], columns)


def joined(passages: Sequence[Passage]) -> Passage:
    if len(passages) == 1:
        return passages[0]
    return Passage(
        np.concatenate([each.tokens for each in passages]),
        np.concatenate([each.counts for each in passages]),
        {n: np.concatenate([each.columns[n] for each in passages]) for n in passages[0].columns},
    )
