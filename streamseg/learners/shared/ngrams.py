"""N-grams of a string as nodes of a trie, and how often they start and end such strings.

A chart holds one string's n-grams: `chart[i, n]` is the node of `symbols[i : i + n]`.
"""

import numpy as np

from streamseg.arrays import Units
from streamseg.jit import inline, routine
from streamseg.learners.shared.trie import (
    ABSENT,
    COUNT,
    ROOT,
    Trie,
    child,
    enter,
    expect,
    new_trie,
    plain_child,
)

STARTS = 1
ENDS = 2
EDGE_COUNTS = 3
"""The columns of an edge table, all of them counts: COUNT, STARTS and ENDS."""

PAD = 2**31 - 1
"""The edge of a string, outside any inventory."""


def new_edge_table() -> Trie:
    return new_trie(EDGE_COUNTS)


def new_chart(length: int, order: int) -> Units:
    """Scratch for the n-grams, up to `order` long, of a string up to `length` long."""
    return np.empty((length, order + 1), np.int32)


@inline
def pad(symbols: Units, width: int, buffer: Units) -> int:
    """Write the string in `buffer` with `width` PADs on each side, and return its new length."""
    for i in range(width):
        buffer[i] = buffer[width + len(symbols) + i] = PAD
    for i in range(len(symbols)):
        buffer[width + i] = symbols[i]
    return len(symbols) + 2 * width


@routine
def find_ngrams(table: Trie, symbols: Units, chart: Units) -> bool:
    """Fill the chart, with ABSENT for n-grams never seen. Return whether there are any.

    N-grams of one length do not depend on each other, so their waits for memory overlap.
    """
    unseen = False
    for i in range(len(symbols)):
        chart[i, 0] = ROOT
    for n in range(chart.shape[1] - 1):
        following = symbols[n:]
        shorter, longer = chart[:, n], chart[:, n + 1]
        for i in range(len(following)):
            node = longer[i] = child(table, shorter[i], following[i])
            unseen |= node == ABSENT
            expect(table, node, following[np.uint64(min(i + 1, len(following) - 1))])
    return unseen


@routine
def enter_ngrams(table: Trie, symbols: Units, chart: Units) -> None:
    """Fill the chart, making nodes for new n-grams: at most the order for each symbol."""
    if find_ngrams(table, symbols, chart):
        for i in range(len(symbols)):
            for n in range(1, min(chart.shape[1] - 1, len(symbols) - i) + 1):
                if chart[i, n] == ABSENT:
                    chart[i, n] = enter(table, chart[i, n - 1], symbols[i + n - 1])


@inline
def chart_pairs(table: Trie, symbols: Units, chart: Units, learn: bool) -> None:
    """Fill a chart of order 2. The table has plain keys."""
    for i in range(len(symbols)):
        first = chart[i, 1] = plain_child(table, ROOT, symbols[i], learn)
        if i + 1 < len(symbols):
            chart[i, 2] = plain_child(table, first, symbols[i + 1], learn)


@routine
def count_edges(table: Trie, symbols: Units, chart: Units, weight: float) -> None:
    """Add a string to an edge table, or with weight -1 take it out again. Fills the chart."""
    enter_ngrams(table, symbols, chart)
    length = len(symbols)
    for n in range(1, min(chart.shape[1] - 1, length) + 1):
        for i in range(length - n + 1):
            table.values[chart[i, n], COUNT] += weight
        table.values[chart[0, n], STARTS] += weight
        table.values[chart[length - n, n], ENDS] += weight
