"""Syllables: finding them by maximal onset, and making them the units."""

from functools import cache

import numpy as np

from streamseg.arrays import Bools, Cuts, Ints, Stress, Units
from streamseg.corpus.read.transcript import numbering
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.pieces import parts
from streamseg.corpus.utterances import Utterances

Onsets = set[bytes]
"""The runs of consonants that may start a syllable, as the bytes of their units."""

_UNIT_BYTES = np.dtype(np.int32).itemsize


def runs(units: Units, starts: Ints, ends: Ints) -> list[bytes]:
    """These stretches of units, in a form that can be counted and looked up."""
    data = units.tobytes()
    edges = zip((starts * _UNIT_BYTES).tolist(), (ends * _UNIT_BYTES).tolist(), strict=True)
    return [data[start:end] for start, end in edges]


def initial_onsets(stretches: Utterances, vowels: Bools) -> Onsets:
    """What comes before the first vowel of these words or utterances."""
    onsets: Onsets = set()
    for part in parts(stretches):
        nuclei = np.append(np.flatnonzero(vowels[part.units]), len(part.units))
        starts = part.offsets[:-1]
        first = nuclei[np.searchsorted(nuclei, starts)]
        has_vowel = first < part.offsets[1:]
        starts, first = starts[has_vowel], first[has_vowel]
        # Most onsets have one consonant or none, and need not be looked at one by one.
        sizes = first - starts
        onsets.update(unit.tobytes() for unit in np.unique(part.units[starts[sizes == 1]]))
        onsets.update([b""] * bool((sizes == 0).any()))
        onsets.update(runs(part.units, starts[sizes > 1], first[sizes > 1]))
    return onsets


def maximal_onset(stretches: Utterances, inventory: Inventory, onsets: Onsets) -> Cuts:
    """Syllables within each word or utterance, each starting with the longest legal onset.

    A stretch without a vowel is one syllable. In spelling, adjacent vowels are one nucleus.
    """
    vowels = np.array(inventory.vowels, bool)
    longest = max(map(len, onsets), default=0)

    @cache
    def onset_length(cluster: bytes) -> int:
        sizes = range(min(len(cluster), longest), 0, -_UNIT_BYTES)
        return next((size for size in sizes if cluster[-size:] in onsets), 0) // _UNIT_BYTES

    def syllabify(part: Utterances) -> Cuts:
        nuclei = np.flatnonzero(vowels[part.units])
        stretch = np.searchsorted(part.offsets, nuclei, side="right")
        parted = stretch[1:] == stretch[:-1]
        if inventory.alphabet == "letters":
            parted &= np.diff(nuclei) > 1
        before, after = nuclei[:-1][parted], nuclei[1:][parted]
        lengths = np.array(list(map(onset_length, runs(part.units, before + 1, after))), np.int64)
        ends = np.zeros(len(part.units), bool)
        ends[after - lengths - 1] = ends[part.offsets[1:] - 1] = True
        return ends

    return np.concatenate([syllabify(part) for part in parts(stretches)])


def could_span_words(words: Utterances, inventory: Inventory) -> bool:
    """Whether maximal onset could move the end of one of these words to the start of another."""
    if inventory.vowels is None:
        return False
    onsets = initial_onsets(words, np.array(inventory.vowels, bool))
    movable = {
        onset[:size]
        for onset in onsets
        for size in range(_UNIT_BYTES, len(onset) + 1, _UNIT_BYTES)
        if onset[size:] in onsets
    }
    endings = tuple(movable)
    return any(
        w.endswith(endings) for w in runs(words.units, words.offsets[:-1], words.offsets[1:])
    )


def edges_of(ends: Cuts) -> Ints:
    """Where each syllable or word starts, then where the last one ends."""
    return np.append(0, np.flatnonzero(ends) + 1)


def spread(marks: Stress, syllables: Cuts) -> Stress:
    """Each syllable's strongest mark, on all its phones."""
    edges = edges_of(syllables)
    return np.repeat(np.maximum.reduceat(marks, edges[:-1]), np.diff(edges))


class Syllabary:
    """Makes syllables the units, a piece at a time. Syllables that are spelt alike are one unit."""

    def __init__(self, phones: Inventory) -> None:
        self._phones, self._ids = phones, numbering()
        self._vowels = np.array(phones.vowels or [False] * len(phones.symbols), bool)

    def grouped(self, part: Utterances) -> Utterances:
        """In syllables, numbered as they are met. One that spans words goes with its nucleus."""
        assert part.syllables is not None
        edges = edges_of(part.syllables)
        starts = edges[:-1]
        units = [*map(self._ids.__getitem__, runs(part.units, starts, edges[1:]))]
        nuclei = np.append(np.flatnonzero(self._vowels[part.units]), len(part.units))
        nucleus = nuclei[np.searchsorted(nuclei, starts)]
        nucleus = np.where(nucleus < edges[1:], nucleus, starts)
        word: Ints = (np.cumsum(part.gold) - part.gold)[nucleus]
        return part.replace(
            units=np.array(units, np.int32),
            offsets=np.searchsorted(edges, part.offsets),
            gold=np.append(word[1:] != word[:-1], True),
            stress=None if part.stress is None else part.stress[nucleus],
            syllables=np.ones(len(units), bool),
            words=part.words and part.words[nucleus],
        )

    def finish(self) -> tuple[Units, Inventory]:
        """The unit that each number stands for, and the inventory."""
        phones, made_of = self._phones, [np.frombuffer(each, np.int32) for each in self._ids]
        spellings = [phones.spell(units.tolist()) for units in made_of]
        voiced = (bool(self._vowels[units].any()) for units in made_of)
        has_vowel = dict(zip(spellings, voiced, strict=True))
        symbols = tuple(sorted(has_vowel))
        rank = {symbol: unit for unit, symbol in enumerate(symbols)}
        flags = None if phones.vowels is None else tuple(map(has_vowel.__getitem__, symbols))
        inventory = Inventory(symbols, flags, phones.stressed, "syllable", phones.alphabet)
        return np.array([rank[text] for text in spellings], np.int32), inventory


def as_syllables(phones: Utterances, inventory: Inventory) -> tuple[Utterances, Inventory]:
    """The same speech with its syllables as units."""
    syllabary = Syllabary(inventory)
    grouped = syllabary.grouped(phones)
    units, inventory = syllabary.finish()
    return grouped.renumbered(units), inventory


def words_matched(cuts: Cuts, gold: Cuts) -> tuple[int, int]:
    """Twice the words that two segmentations share, and the words of both: F is their ratio.

    Both have a cut at the end of every utterance.
    """
    shared = np.append(True, (cuts & gold)[cuts | gold])
    hits = np.count_nonzero(shared[1:] & shared[:-1])
    return int(2 * hits), int(np.count_nonzero(cuts) + np.count_nonzero(gold))


def word_f(cuts: Cuts, gold: Cuts) -> float:
    matched, words = words_matched(cuts, gold)
    return matched / words
