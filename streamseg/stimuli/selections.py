"""Some of a corpus's utterances: those that a run reaches, and those that are held out."""

from collections.abc import Iterator
from itertools import chain, compress

import msgspec
import numpy as np

from streamseg.arrays import Bools, Floats, Ints
from streamseg.corpus.corpus import Corpus, Spooled
from streamseg.corpus.storage.pieces import placed, spans
from streamseg.corpus.utterances import Utterances, concatenate
from streamseg.errors import InputError


def spread_out(heard: Corpus, places: Ints, length: int, durations: Floats | None) -> Corpus:
    """A stream of this length that has the utterances at these places, which ascend.

    Draws depend on the length, so the places that are never reached get a stand-in.
    """
    shortest = (chunk.take(chunk.lengths.argmin(0, keepdims=True)) for chunk in heard.chunks())
    stand_in = min(shortest, key=lambda one: len(one.units))

    def chunks() -> Iterator[Utterances]:
        first = 0
        for span, chunk in placed(heard.chunks()):
            timed = chunk if durations is None else chunk.replace(durations=durations[span])
            own, choice = places[span] - first, concatenate([timed, stand_in])
            size = length - first if span.stop == len(places) else int(own[-1]) + 1
            for start, end in spans(size):
                chosen = np.full(end - start, len(chunk))
                low, high = own.searchsorted([start, end])
                chosen[own[low:high] - start] = np.arange(low, high)
                yield choice.take(chosen)
            first += size

    return Corpus(msgspec.structs.replace(heard.about, length=length), Spooled(chunks))


def durations_of(corpus: Corpus, wanted: Bools) -> Floats:
    timed = ((chunk.durations, wanted[span]) for span, chunk in placed(corpus.chunks()))
    return np.concatenate([durations[own] for durations, own in timed if durations is not None])


def split(corpus: Corpus, share: float, seed: int) -> tuple[Corpus, Utterances]:
    """Hold out a random share. Both parts keep their order and their times."""
    held = _held_origins(corpus, share, seed)
    training, unmet = np.ones(corpus.counted("holdout"), bool), np.ones(len(held), bool)
    tests = []
    for span, chunk in placed(corpus.chunks()):
        origins = _origins(span, chunk)
        nearest = np.minimum(held.searchsorted(origins), len(held) - 1)
        training[span] = held[nearest] != origins
        [copies] = (~training[span] & unmet[nearest]).nonzero()
        met, firsts = np.unique(nearest[copies], return_index=True)
        unmet[met] = False
        tests.append(chunk.take(np.sort(copies[firsts])))
    return only(corpus, training), concatenate(tests)


def only(corpus: Corpus, wanted: Bools) -> Corpus:
    def chunks() -> Iterator[Utterances]:
        for span, chunk in placed(corpus.chunks()):
            if len(chosen := np.flatnonzero(wanted[span])):
                yield chunk.take(chosen)

    return corpus.changed(chunks, msgspec.structs.replace(corpus.about, length=int(wanted.sum())))


def in_own_units(
    corpus: Corpus, heldout: Utterances | None, declared: set[str]
) -> tuple[Corpus, Utterances | None]:
    """Both parts, in an inventory without the units that neither has, unless they are declared."""
    inventory = corpus.about.inventory
    used = np.array([symbol in declared for symbol in inventory.symbols])
    for chunk in chain([heldout] if heldout else [], corpus.chunks()):
        used[chunk.units] = True
        if used.all():
            return corpus, heldout
    symbols = tuple(compress(inventory.symbols, used))
    vowels = inventory.vowels and tuple(compress(inventory.vowels, used))
    narrow = msgspec.structs.replace(inventory, symbols=symbols, vowels=vowels)
    numbers = (np.cumsum(used) - 1).astype(np.int32)
    renumbered = corpus.changed(
        lambda: (chunk.renumbered(numbers) for chunk in corpus.chunks()),
        msgspec.structs.replace(corpus.about, inventory=narrow),
    )
    return renumbered, heldout and heldout.renumbered(numbers)


def _held_origins(corpus: Corpus, share: float, seed: int) -> Ints:
    origins = np.empty(corpus.counted("holdout"), np.int64)
    for span, chunk in placed(corpus.in_advance("holdout")):
        origins[span] = _origins(span, chunk)
    origins.sort()
    origins = origins[np.append(True, origins[1:] != origins[:-1])]
    count = round(share * len(origins))
    if not 0 < count < len(origins):
        raise InputError(
            f"holdout={share} of {len(origins):,} utterances leaves nothing to "
            f"{'learn from' if count else 'test on'}. Change the share, or use more utterances."
        )
    chosen = np.random.default_rng([seed, *b"holdout"]).choice(len(origins), count, replace=False)
    return origins[np.sort(chosen)]


def _origins(span: slice, chunk: Utterances) -> Ints:
    """Copies of one source line have one origin, or a repeated corpus would teach its own test."""
    places = np.arange(span.start, span.stop)
    if chunk.files is None or chunk.lines is None:
        return places
    return np.where(chunk.lines > 0, (chunk.files + 1 << 40) + chunk.lines, -1 - places)
