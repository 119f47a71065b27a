"""Which words have been found, and which were true: ever, and in the open block.

This list is the one thing that no decay bounds, and a poor learner makes up a word for nearly every
utterance. So a word takes one slot of 8 bytes, where the learners' counting table would take 36: a
60-bit fingerprint, and four flags.
"""

from typing import NamedTuple

import numpy as np

from streamseg.arrays import Ints
from streamseg.jit import inline, kernel

FOUND_HERE, TRUE_HERE = 1, 2
EVER = 2
"""A flag for the open block, shifted by so much, is the flag for all blocks."""
_HERE, _KEY = FOUND_HERE | TRUE_HERE, -16
_WORDS, _TOUCHED = range(2)


class Sightings(NamedTuple):
    slots: Ints
    """An empty one is 0. A word is in the first free one from where its fingerprint points."""
    touched: Ints
    """The slots that have flags of the open block, as far as they fit."""
    counts: Ints


def new_sightings(slots: int = 256) -> Sightings:
    table = np.zeros(slots, np.int64)
    return Sightings(table, np.empty(len(table) // 16, np.int64), np.zeros(2, np.int64))


def with_room(seen: Sightings, words: int) -> Sightings:
    """These sightings, or a larger copy, with room for so many more words."""
    needed = (int(seen.counts[_WORDS]) + words) * 4 // 3
    if needed < len(seen.slots):
        return seen
    grown = new_sightings(1 << needed.bit_length())
    _move(seen.slots, grown.slots)
    grown.counts[:] = seen.counts[_WORDS], len(grown.touched) + 1  # the slots are others now
    return grown


def close_block(seen: Sightings) -> None:
    touched = seen.counts[_TOUCHED]
    seen.slots[seen.touched[:touched] if touched <= len(seen.touched) else slice(None)] &= ~_HERE
    seen.counts[_TOUCHED] = 0


@inline
def sight(seen: Sightings, fingerprint: int, flag: int) -> int:
    """Give a word FOUND_HERE or TRUE_HERE. It returns the flags that the word had before."""
    slot = _slot_of(seen.slots, fingerprint)
    before: int = seen.slots[slot] & ~_KEY
    seen.slots[slot] = fingerprint & _KEY | before | flag | flag << EVER
    seen.counts[_WORDS] += before == 0
    if not before & _HERE:
        if seen.counts[_TOUCHED] < len(seen.touched):
            seen.touched[seen.counts[_TOUCHED]] = slot
        seen.counts[_TOUCHED] += 1
    return before


@inline
def _slot_of(slots: Ints, fingerprint: int) -> int:
    last = len(slots) - 1
    slot = fingerprint >> 4 & last
    while slots[slot] and (slots[slot] ^ fingerprint) & _KEY:
        slot = slot + 1 & last
    return slot


@kernel
def _move(old: Ints, new: Ints) -> None:
    for word in old:
        if word:
            new[_slot_of(new, word)] = word
