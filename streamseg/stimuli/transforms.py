"""The transforms of one stream: shuffle, repeat, limit and noise."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np

from streamseg import limits
from streamseg.arrays import Cuts, Floats, Ints
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.order import places_of
from streamseg.corpus.utterances import Utterances, concatenate, offsets_of
from streamseg.errors import InputError
from streamseg.stimuli.derived import (
    CHUNK_UNITS,
    SMALL_UNITS,
    Seed,
    Seeds,
    derived,
    pieces,
    reordered,
)

Amount = Annotated[int, msgspec.Meta(ge=1, le=2**53)]
Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]


class BaseTransform(
    msgspec.Struct,
    frozen=True,
    kw_only=True,
    forbid_unknown_fields=True,
    tag_field="kind",
    tag=str.lower,
):
    """A `[[transforms]]` table of a scenario."""


class Shuffle(BaseTransform, frozen=True):
    def apply(self, corpus: Corpus, seeds: Seeds) -> Corpus:
        length = corpus.counted("shuffle")
        places = places_of(self.order(length, seeds.next("shuffle")), length)
        return reordered(corpus.about, corpus.in_advance("shuffle"), places)

    def order(self, length: int, seed: Seed) -> Ints:
        return np.random.default_rng(seed).permutation(length)


class Repeat(BaseTransform, frozen=True):
    times: Amount
    """How often the stream is heard in all."""

    def apply(self, corpus: Corpus, seeds: Seeds) -> Corpus:
        about = corpus.about
        if self.times == 1:
            return corpus

        def chunks() -> Iterator[Utterances]:
            # A short stream is kept from its first pass. So is one that can be read only once.
            room, kept, units = limits.HELD_UNITS if about.length is None else SMALL_UNITS, [], 0
            for chunk in corpus.chunks():
                yield chunk
                if (units := units + len(chunk.units)) <= room:
                    kept.append(chunk)
                elif about.length is None:
                    raise InputError(
                        f"repeat cannot keep over {room:,} units of {about.name}. "
                        "Save it to a file first."
                    )
            if units > room:
                for _ in range(self.times - 1):
                    yield from corpus.chunks()
            elif kept:
                yield from _copies(concatenate(kept), self.times - 1)

        length = about.length and about.length * self.times
        return derived(msgspec.structs.replace(about, length=length), chunks, corpus)


def _copies(once: Utterances, times: int) -> Iterator[Utterances]:
    together = max(1, min(times, CHUNK_UNITS // len(once.units)))
    several = once.take(np.tile(np.arange(len(once)), together)) if together > 1 else once
    for done in range(0, times, together):
        yield several.part(0, min(together, times - done) * len(once))


class Limit(BaseTransform, frozen=True):
    utterances: Amount

    def apply(self, corpus: Corpus, seeds: Seeds) -> Corpus:
        def chunks() -> Iterator[Utterances]:
            wanted = self.utterances
            for chunk in corpus.chunks():
                yield chunk.part(0, min(wanted, len(chunk)))
                if (wanted := wanted - len(chunk)) <= 0:
                    return

        length = corpus.about.length and min(self.utterances, corpus.about.length)
        return derived(msgspec.structs.replace(corpus.about, length=length), chunks, corpus)


class Noise(BaseTransform, frozen=True):
    """Each setting is the chance that it befalls a unit."""

    substitute: Chance = 0.0
    drop: Chance = 0.0
    insert: Chance = 0.0

    def __post_init__(self) -> None:
        if self.substitute + self.drop > 1:
            raise InputError("substitute and drop add up to more than 1. Lower one of them.")

    def apply(self, corpus: Corpus, seeds: Seeds) -> Corpus:
        seed, inventory = seeds.next("noise"), corpus.about.inventory
        if self.substitute and len(inventory.symbols) == 1:
            raise InputError(f"noise cannot substitute: {corpus.about.name} has only one unit.")

        def chunks() -> Iterator[Utterances]:
            rng = np.random.default_rng(seed)
            for chunk in pieces(corpus):
                # Every unit takes the same number of draws, so chunks may end anywhere.
                yield self._misheard(chunk, inventory, rng.random((len(chunk.units), 4)))

        return derived(corpus.about, chunks, corpus)

    def _misheard(self, said: Utterances, inventory: Inventory, draws: Floats) -> Utterances:
        fate, substitute, insertion, intruder = draws.T
        symbols, starts = len(inventory.symbols), said.offsets[:-1]
        kept = fate < 1 - self.drop
        kept[starts] |= ~np.logical_or.reduceat(kept, starts)  # no utterance vanishes
        followed = insertion < self.insert
        copies = kept.astype(np.int64) + followed
        too_long = np.add.reduceat(copies, starts) > limits.UTTERANCE_UNITS
        copies[np.repeat(too_long, said.lengths)] = kept[np.repeat(too_long, said.lengths)]
        # An inserted unit belongs to the word and the syllable of the unit that it follows.
        origins = np.repeat(np.arange(len(copies)), copies)
        places = offsets_of(copies)
        another = (said.units + 1 + (substitute * (symbols - 1)).astype(np.int32)) % symbols
        units = np.where(fate < self.substitute, another, said.units)[origins]
        hosts = np.flatnonzero(copies > kept)
        units[places[hosts + 1] - 1] = intruder[hosts] * symbols

        def in_step(cuts: Cuts) -> Cuts:
            ended = np.zeros(len(units) + 1, np.bool_)
            ended[places[1:][cuts]] = True
            return ended[1:]

        syllables = None if said.syllables is None else in_step(said.syllables)
        return said.replace(
            units=units,
            offsets=places[said.offsets],
            gold=in_step(said.gold),
            stress=None if said.stress is None else said.stress[origins],
            words=said.words and said.words[origins],
            syllables=np.ones(len(units), np.bool_) if inventory.unit == "syllable" else syllables,
        )


Simple = Shuffle | Repeat | Limit | Noise
