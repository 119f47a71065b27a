"""Which utterances of each source a stream ever reaches, found without making the stream.

Speech that is never heard must not set the inventory, the legal onsets or a baseline.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from streamseg.arrays import Bools, Ints
from streamseg.stimuli.derived import Seeds
from streamseg.stimuli.merges import Join, Mix
from streamseg.stimuli.transforms import Limit, Repeat, Shuffle, Simple

Places = int | Ints
"""The first so many utterances of a stream, or these."""
ALL = 2**63


class Reach(NamedTuple):
    """A stream, reduced to where its utterances come from."""

    length: int | None
    origins: Callable[[Places], list[Places]]
    """For some of its utterances, their places in each of its sources."""

    @classmethod
    def of_source(cls, length: int | None) -> "Reach":
        return cls(length, lambda places: [_within(places, length)])

    def after(self, step: Simple, seeds: Seeds, longest_held: int) -> "Reach":
        length, origins = self
        if isinstance(step, Limit):
            most = step.utterances
            return Reach(length and min(length, most), lambda at: origins(_within(at, most)))
        if isinstance(step, Repeat) and length:
            return Reach(length * step.times, lambda at: origins(_wrapped(at, length)))
        if isinstance(step, Shuffle):
            seed = seeds.next("shuffle")
            if not length or length > longest_held:  # the shuffle itself will refuse
                return self
            return self._reordered(length, lambda: step.order(length, seed), whole=True)
        return self

    def merged(self, step: Join | Mix, second: "Reach", seeds: Seeds, longest_held: int) -> "Reach":
        first = self.length

        def origins(places: Places) -> list[Places]:
            if first is None:
                return self.origins(ALL) + second.origins(ALL)
            if isinstance(places, int):
                return self.origins(min(places, first)) + second.origins(max(places - first, 0))
            later = places >= first
            return self.origins(places[~later]) + second.origins(places[later] - first)

        joined = Reach(first and second.length and first + second.length, origins)
        if isinstance(step, Join) or not first or not second.length:
            return joined
        if max(first, second.length) > longest_held:  # the mix itself will refuse
            return joined
        order = partial(step.order, first, second.length, seeds.next("mix"))
        length = int(step.counts(first, second.length).sum())
        return joined._reordered(length, order, whole=length == joined.length)

    def _reordered(self, length: int, order: Callable[[], Ints], whole: bool) -> "Reach":
        def origins(places: Places) -> list[Places]:
            if isinstance(places, int) and places >= length and whole:
                return self.origins(length)
            return self.origins(order()[slice(places) if isinstance(places, int) else places])

        return Reach(length, origins)


def _within(places: Places, length: int | None) -> Places:
    return min(places, length) if isinstance(places, int) and length else places


def _wrapped(places: Places, length: int) -> Places:
    return min(places, length) if isinstance(places, int) else places % length


def flags_of(places: Places, length: int) -> Bools:
    flags = np.zeros(length, bool)
    flags[slice(places) if isinstance(places, int) else places] = True
    return flags
