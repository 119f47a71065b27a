"""Counting a learner's hits against gold, per block and overall."""

import numpy as np

from streamseg.arrays import Bools, Cuts, Ints, Units
from streamseg.corpus.utterances import Utterances
from streamseg.jit import inline, kernel
from streamseg.metrics.scores import Counts, Tally
from streamseg.metrics.sightings import (
    EVER,
    FOUND_HERE,
    TRUE_HERE,
    Sightings,
    close_block,
    new_sightings,
    sight,
    with_room,
)

# Counts are kept as a matrix, with rows in the order of the fields of Counts and of Tally.
BOUNDARY, WORD, LEXICON, FIRST_WORD, LAST_WORD, GAPS = range(6)
HITS, FOUND, TRUE = range(3)
PART = 4096
"""Utterances counted at a time, as room is reserved for every word of theirs to be new."""


class Scorer:
    """Scores one learner's answers as they come, all together or in numbered groups."""

    def __init__(self) -> None:
        self._block, self._overall = np.zeros((2, 1, GAPS + 1, 3), np.int64)
        self._types = new_sightings()

    def add(self, utterances: Utterances, cuts: Cuts, groups: Ints | None = None) -> None:
        """Count some utterances into the open block. `cuts` is true at each utterance's end."""
        most_new = np.count_nonzero(cuts) + np.count_nonzero(utterances.gold)
        self._types = with_room(self._types, int(most_new))
        if groups is not None and (more := int(groups.max()) + 1 - len(self._block)) > 0:
            room = (0, more), (0, 0), (0, 0)
            self._block, self._overall = np.pad(self._block, room), np.pad(self._overall, room)
        clipped = utterances.clipped
        _count(
            utterances.units,
            utterances.offsets,
            np.zeros(len(utterances), np.bool_) if clipped is None else clipped,
            np.zeros(len(utterances), np.int64) if groups is None else groups,
            utterances.gold,
            cuts,
            self._types,
            self._block,
            self._overall,
        )

    def add_all(self, utterances: Utterances, cuts: Cuts) -> None:
        """`add`, for any number of utterances."""
        for start in range(0, len(utterances), PART):
            part, first = utterances.part(start, start + PART), utterances.offsets[start]
            self.add(part, cuts[first : first + len(part.units)])

    def groups(self) -> list[Counts]:
        """Each group's counts in the open block."""
        return [*map(_as_counts, self._block)]

    def close_block(self) -> tuple[Counts, Counts]:
        """Without groups, the block's counts and those of everything so far. A new block opens."""
        block, overall = self._block[0], self._overall[0]
        # Types do not add up across blocks, so the kernel has counted the overall ones itself.
        overall[:LEXICON] += block[:LEXICON]
        overall[LEXICON + 1 :] += block[LEXICON + 1 :]
        closed = _as_counts(block), _as_counts(overall)
        block.fill(0)
        close_block(self._types)
        return closed


def score(utterances: Utterances, cuts: Cuts) -> Counts:
    """The counts of one segmentation. `cuts` is true at each utterance's end."""
    scorer = Scorer()
    scorer.add_all(utterances, cuts)
    return scorer.close_block()[0]


def _as_counts(matrix: Ints) -> Counts:
    rows = matrix.tolist()
    boundary, word, lexicon, first_word, last_word = (Tally(*row) for row in rows[:GAPS])
    return Counts(boundary, word, lexicon, first_word, last_word, rows[GAPS][0])


@inline
def _extend(fingerprint: np.uint64, unit: int) -> np.uint64:
    mixed = (fingerprint + np.uint64(unit + 1)) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ mixed >> np.uint64(32)


@inline
def _count_word(
    types: Sightings, fingerprint: np.uint64, side: int, block: Ints, overall: Ints
) -> None:
    """Count a token that was FOUND or is TRUE, and its type if the block lacked it so far."""
    block[WORD, side] += 1
    own, other = (FOUND_HERE, TRUE_HERE) if side == FOUND else (TRUE_HERE, FOUND_HERE)
    before = sight(types, np.int64(fingerprint), own)  # type: ignore[arg-type]
    if not before & own:
        block[LEXICON, side] += 1
        block[LEXICON, HITS] += before & other != 0
        is_new = not before >> EVER & own
        overall[LEXICON, side] += is_new
        overall[LEXICON, HITS] += is_new and before >> EVER & other != 0


@kernel
def _count(
    units: Units,
    offsets: Ints,
    clipped: Bools,
    groups: Ints,
    gold: Cuts,
    cuts: Cuts,
    types: Sightings,
    blocks: Ints,
    overalls: Ints,
) -> None:
    for u in range(len(clipped)):
        block, overall = blocks[groups[u]], overalls[groups[u]]
        empty = np.uint64(groups[u]) << np.uint64(32)  # so each group has types of its own
        start, end, whole = offsets[u], offsets[u + 1], not clipped[u]
        block[GAPS, 0] += end - start - 1
        for row in (FIRST_WORD, LAST_WORD):
            block[row, FOUND] += whole
            block[row, TRUE] += whole
        found_start = true_start = start
        found_word = true_word = empty
        for i in range(start, end):
            found_word, true_word = _extend(found_word, units[i]), _extend(true_word, units[i])
            if not (cuts[i] or gold[i]):
                continue
            inside = i + 1 < end
            block[BOUNDARY, FOUND] += inside and cuts[i]
            block[BOUNDARY, TRUE] += inside and gold[i]
            block[BOUNDARY, HITS] += inside and cuts[i] and gold[i]
            # A word that touches the edge of a window is a fragment, and is not scored.
            found = cuts[i] and (whole or (inside and found_start > start))
            true = gold[i] and (whole or (inside and true_start > start))
            if found and true and found_start == true_start:
                block[WORD, HITS] += 1
                block[FIRST_WORD, HITS] += found_start == start
                block[LAST_WORD, HITS] += not inside
            if found:
                _count_word(types, found_word, FOUND, block, overall)
            if true:
                _count_word(types, true_word, TRUE, block, overall)
            if cuts[i]:
                found_start, found_word = i + 1, empty
            if gold[i]:
                true_start, true_word = i + 1, empty
