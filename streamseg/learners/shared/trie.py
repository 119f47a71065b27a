"""The one counting table: sequences of symbols, each with a row of numbers.

Words, n-grams and pairs of words are all paths from ROOT. A node keeps its number for as long as
it is remembered, whatever the table's capacity, so other structures can refer to it.

A new sequence's nodes are mostly numbered in a row. A node that comes straight after its parent is
found there, and is left out of the hash, where each look-up may have to wait for main memory.

A table may instead hold plain keys, such as fingerprints, all of which are in the hash.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Bools, Floats, Ints, Units
from streamseg.jit import inline, kernel, prefetch

ABSENT = 0
"""What a failed look-up returns. Its row is all zeros and it has no children."""
ROOT = 1
FIRST_NODE = 2
COUNT = 0
"""The first column is always the sequence's count."""
_UNUSED = -1
_PLAIN = -(2**63)
"""The bit that marks a plain key."""


class Trie(NamedTuple):
    values: Floats
    """A row per node. Unused rows are zero."""
    keys: Ints
    """Each node's parent in the high half and its last symbol in the low half."""
    slots: NDArray[np.int32]
    """An open-addressed hash from key to node, at most half full."""
    free: NDArray[np.int32]
    """A stack of unused nodes, the lowest on top. Just above the top lies the newest node."""
    room: Ints
    """One number: the height of that stack."""


def new_trie(columns: int = 1, capacity: int = 256) -> Trie:
    """An empty table. `capacity` is a power of two."""
    return Trie(
        np.zeros((capacity, columns)),
        np.full(capacity, _UNUSED),
        np.zeros(2 * capacity, np.int32),
        np.arange(capacity - 1, -1, -1, dtype=np.int32),
        np.array([capacity - FIRST_NODE]),
    )


def with_room(trie: Trie, nodes: int) -> Trie:
    """This table, or a larger copy, with room for so many more nodes. Kernels cannot grow one."""
    if trie.room[0] >= nodes:
        return trie
    capacity, columns = trie.values.shape
    grown = new_trie(columns, 1 << int(capacity - trie.room[0] + nodes - 1).bit_length())
    grown.values[:capacity] = trie.values
    grown.keys[:capacity] = trie.keys
    _reindex(grown)
    return grown


@inline
def nodes_in_use(trie: Trie) -> int:
    return len(trie.keys) - FIRST_NODE - int(trie.room[0])


@inline
def is_in_use(trie: Trie, node: int) -> bool:
    return trie.keys[node] != _UNUSED


@kernel
def total(trie: Trie, column: int) -> float:
    """A column's sum. Taken in order, it does not depend on the capacity, as numpy's would."""
    summed = 0.0
    for node in range(FIRST_NODE, len(trie.values)):
        summed += trie.values[node, column]
    return summed


@inline
def key_of(node: int, symbol: int) -> int:
    """Also a plain key for any two numbers, which `parent` and `last_symbol` give back."""
    return int(np.int64(node) << 32 | symbol)


@inline
def _first_slot(trie: Trie, key: int) -> np.uint64:
    mixed = np.uint64(np.int64(key)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed >> np.uint64(36) & np.uint64(len(trie.slots) - 1)


@inline
def _slot(trie: Trie, key: int) -> np.uint64:
    """Where `key` is, or would go."""
    mask = np.uint64(len(trie.slots) - 1)
    slot = _first_slot(trie, key)
    while trie.slots[slot] != ABSENT and trie.keys[np.uint32(trie.slots[slot])] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inline
def _is_hashed(trie: Trie, node: int) -> bool:
    return trie.keys[node] >> 32 != node - 1


@inline
def _new_node(trie: Trie, key: int) -> int:
    trie.room[0] -= 1
    node = trie.free[np.uint64(trie.room[0])]
    trie.keys[np.uint32(node)] = key
    return node


@inline
def enter_key(trie: Trie, key: int) -> int:
    """The node of a plain key that is not negative, made if new. The caller has made room."""
    slot = _slot(trie, key | _PLAIN)
    if trie.slots[slot] == ABSENT:
        trie.slots[slot] = _new_node(trie, key | _PLAIN)
    return trie.slots[slot]


@inline
def find_key(trie: Trie, key: int) -> int:
    """The node of a plain key, or ABSENT."""
    node = np.uint32(trie.slots[_first_slot(trie, key | _PLAIN)])
    # One test for "absent or found", which the processor can predict, as it cannot either half.
    if min(np.uint64(node), np.uint64(trie.keys[node] ^ (key | _PLAIN))) == 0:
        return int(node)
    return int(np.uint32(trie.slots[_slot(trie, key | _PLAIN)]))


@inline
def _unlink(trie: Trie, node: int) -> None:
    mask = np.uint64(len(trie.slots) - 1)
    gap = slot = _slot(trie, trie.keys[node])
    while True:
        slot = (slot + np.uint64(1)) & mask
        if trie.slots[slot] == ABSENT:
            break
        # A key that was pushed past the gap moves back into it.
        home = _first_slot(trie, trie.keys[np.uint32(trie.slots[slot])])
        if (slot - home) & mask >= (slot - gap) & mask:
            trie.slots[gap], gap = trie.slots[slot], slot
    trie.slots[gap] = ABSENT


@inline
def forget_key(trie: Trie, node: int) -> None:
    """Drop the node of a plain key, whose row is zero. It is the next to be reused."""
    _unlink(trie, node)
    trie.keys[node] = _UNUSED
    trie.free[trie.room[0]] = node
    trie.room[0] += 1


@inline
def child(trie: Trie, node: int, symbol: int) -> int:
    """The sequence `node` followed by `symbol`, or ABSENT."""
    key, after = key_of(node, symbol), np.int64(node) + 1
    if trie.keys[np.uint64(after & len(trie.keys) - 1)] == key:
        return int(after)
    return trie.slots[_slot(trie, key)]


@inline
def expect(trie: Trie, node: int, symbol: int) -> None:
    """Start fetching a node's row, and what `child` will need for this symbol."""
    prefetch(trie.values, node * trie.values.shape[1])
    prefetch(trie.slots, int(np.int64(_first_slot(trie, key_of(node, symbol)))))


@inline
def enter(trie: Trie, node: int, symbol: int) -> int:
    """The sequence `node` followed by `symbol`, made if new. The caller has made room."""
    childless = node == trie.free[np.uint64(trie.room[0])]  # as the newest node is
    entered = ABSENT if childless else child(trie, node, symbol)
    if entered == ABSENT:
        entered = _new_node(trie, key_of(node, symbol))
        if entered != node + 1:
            trie.slots[_slot(trie, key_of(node, symbol))] = entered
    return entered


@inline
def plain_child(trie: Trie, node: int, symbol: int, learn: bool) -> int:
    """`child`, or to learn `enter`, in a table of plain keys, which suit short, common paths."""
    found = trie.slots[_slot(trie, key_of(node, symbol) | _PLAIN)]
    return enter_key(trie, key_of(node, symbol)) if found == ABSENT and learn else found


@inline
def parent(trie: Trie, node: int) -> int:
    return trie.keys[node] >> 32 & 0x7FFFFFFF


@inline
def last_symbol(trie: Trie, node: int) -> int:
    return trie.keys[node] & 0xFFFFFFFF


@inline
def find_sequence(trie: Trie, symbols: Units) -> int:
    node = ROOT
    for symbol in symbols:
        node = child(trie, node, symbol)
    return node


@inline
def enter_sequence(trie: Trie, symbols: Units) -> int:
    node = ROOT
    for symbol in symbols:
        node = enter(trie, node, symbol)
    return node


@inline
def read_sequence(trie: Trie, node: int, buffer: Units) -> int:
    """Write a node's symbols at the end of `buffer`, and return where they start."""
    start = len(buffer)
    while node > ROOT:
        start -= 1
        buffer[start] = last_symbol(trie, node)
        node = parent(trie, node)
    return start


@inline
def _restack(trie: Trie) -> None:
    room = 0
    for node in range(len(trie.keys) - 1, ROOT, -1):
        trie.free[room] = node
        room += trie.keys[node] == _UNUSED
    trie.room[0], trie.free[room] = room, ABSENT


@kernel
def _reindex(trie: Trie) -> None:
    """Rebuild the free stack and fill an empty hash, from the keys."""
    _restack(trie)
    # Early nodes tend to be the frequent ones, so they get the first choice of slots.
    for node in range(FIRST_NODE, len(trie.keys)):
        if trie.keys[node] != _UNUSED and _is_hashed(trie, node):
            trie.slots[_slot(trie, trie.keys[node])] = node


@kernel
def prune(trie: Trie, counts: int) -> None:
    """Drop every node whose first `counts` columns are zero, unless it leads to one that stays."""
    stays = trie.free  # borrowed: it is rebuilt below
    for node in range(len(stays)):
        stays[node] = node <= ROOT
    for node in range(FIRST_NODE, len(stays)):
        for column in range(counts):
            if trie.values[node, column] > 0:
                ancestor = node
                while not stays[ancestor]:
                    stays[ancestor] = True
                    ancestor = parent(trie, ancestor)
    # A fade drops few nodes, so taking those out costs less than hashing the rest again.
    for node in range(FIRST_NODE, len(stays)):
        if not stays[node] and trie.keys[node] != _UNUSED:
            if _is_hashed(trie, node):
                _unlink(trie, node)
            trie.keys[node] = _UNUSED
            for column in range(trie.values.shape[1]):
                trie.values[node, column] = 0.0
    _restack(trie)


def drop_keys(trie: Trie, dropped: Bools) -> None:
    """Drop the flagged nodes of a table of plain keys."""
    trie.keys[dropped] = _UNUSED
    trie.values[dropped] = 0.0
    trie.slots.fill(ABSENT)
    _reindex(trie)
