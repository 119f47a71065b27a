"""Corpora made from other corpora: held in memory if they are small, streamed if not."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
import numpy as np

from streamseg.corpus.corpus import About, Chunks, Corpus, Spooled, stored
from streamseg.corpus.identity import Codes
from streamseg.corpus.storage.order import Reordered
from streamseg.corpus.utterances import Utterances, concatenate

CHUNK_UNITS = 2**17
SMALL_UNITS = 2**22
"""Up to this size a stream that is made or repeated is simply kept."""

Seed = tuple[int, ...]


class Seeds:
    """A seed for each use of chance, by its name, so that adding one use changes no other kind."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._uses: Counter[str] = Counter()

    def next(self, name: str) -> Seed:
        self._uses[name] += 1
        return self._seed, *name.encode(), self._uses[name]


def derived(about: About, chunks: Chunks, *sources: Corpus) -> Corpus:
    """It is kept as its sources are, unless it is large and has outgrown them."""
    contents = [s.content for s in sources if isinstance(s.content, Utterances)]
    if len(contents) == len(sources) and about.length:
        units = sum(len(content.units) for content in contents)
        if units * about.length // sum(map(len, contents)) <= max(units, SMALL_UNITS):
            return Corpus(about, concatenate(list(chunks())))
    within = (about.length or 0) <= sum(source.about.length or 0 for source in sources)
    is_stored = within and all(source.is_stored for source in sources)
    return Corpus(about, Spooled(chunks) if is_stored else chunks)


def reordered(about: About, chunks: Iterable[Utterances], places: Codes) -> Corpus:
    """`places` has each utterance's new place, or -1. An age would no longer say where in the
    stream an utterance is, so there are none."""
    units = 0

    def ageless() -> Iterator[Utterances]:
        nonlocal units
        for chunk in chunks:
            units += len(chunk.units)
            yield chunk.replace(ages=None)

    dealt = Reordered(ageless(), places, concatenate)
    return stored(msgspec.structs.replace(about, length=int(places.max()) + 1), dealt, units)


def holding(about: About, utterances: Utterances) -> Corpus:
    return Corpus(msgspec.structs.replace(about, length=len(utterances)), utterances)


def with_notes(about: About, *notes: str) -> About:
    return msgspec.structs.replace(about, notes=(*about.notes, *notes))


def pieces(corpus: Corpus) -> Iterator[Utterances]:
    """The corpus in chunks that are small enough for a transform's scratch arrays."""
    for chunk in corpus.chunks():
        start = 0
        while start < len(chunk):
            end = int(np.searchsorted(chunk.offsets, chunk.offsets[start] + CHUNK_UNITS))
            yield chunk.part(start, min(end, len(chunk)))
            start = end
