"""The proposal: with the counts frozen, weigh every derivation of a string.

A trellis has a row for each place in the string, from the end backwards. A state's cell is the
probability that the symbols still to be said yield the rest of the string.
"""

from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamseg import limits
from streamseg.arrays import Floats, Ints, Units
from streamseg.errors import InputError
from streamseg.jit import inline, prefetch, routine
from streamseg.learners.adaptor.automaton import (
    FINAL,
    NO_UNIT,
    SCALE,
    Automaton,
    Records,
)
from streamseg.learners.adaptor.seating import NONE, STEP, Seating, signed
from streamseg.learners.shared.trie import ABSENT, COUNT, ROOT, child

LONGEST = limits.CONSTITUENT_UNITS
SMALL, LARGE, LARGEST = 1e-30, 1e30, 1e250


class Trellis(NamedTuple):
    cells: Floats
    """The whole string's rows, then a block for each end and charted symbol."""
    block: int
    spans: Floats
    """By charted symbol, start and length."""
    dishes: NDArray[np.uint32]
    """By start and length: the first dish of that stretch of the string."""
    reach: Ints
    """By start: the length after which there are no more dishes."""
    walks: Ints
    weights: Floats
    read: Ints
    """The rule by which each symbol reads the present unit."""
    per_rule: Floats
    per_use: Floats
    steps: Records
    """The derivation that was drawn."""
    returns: Ints
    """Where to go on after each charted span that is being drawn."""


def new_trellis(automaton: Automaton, longest: int) -> Trellis:
    symbols, charted = len(automaton.machines), len(automaton.charted)
    width = int(automaton.machines["width"].max())
    block = (min(longest, LONGEST) + 2) * width
    cells = (longest + 2) * width + longest * charted * block
    if longest > np.iinfo(STEP["start"]).max or cells > limits.TRELLIS_CELLS:
        raise InputError(
            f"an utterance of {longest:,} units is too long for this grammar. Split it, or use a "
            "smaller grammar, whose symbols recur only first or last in their rules."
        )
    return Trellis(
        np.empty(cells),
        block,
        np.empty((charted, longest, LONGEST + 1)),
        np.empty((longest, min(longest, LONGEST) + 1), np.uint32),
        np.empty(longest, np.int64),
        np.empty((longest, 2), np.int64),
        np.ones(automaton.phrasal + 2 * symbols + 1),
        np.zeros(symbols, np.int64),
        np.zeros(symbols),
        np.zeros(symbols),
        np.empty(longest * automaton.steps_per_unit, STEP),
        np.empty((longest, 5), np.int64),
    )


@inline
def _freeze(automaton: Automaton, seating: Seating, trellis: Trellis) -> None:
    symbols = seating.symbols
    for x in range(len(symbols)):
        s = symbols[x]
        trellis.per_rule[x] = 1 / (s["count"] + s["prior"])
        if s["a"] < 1:
            trellis.per_use[x] = per_use = 1 / (s["n"] + s["b"])
            trellis.weights[automaton.phrasal + len(symbols) + x] = (
                s["m"] * s["a"] + s["b"]
            ) * per_use
    for r in range(automaton.phrasal):
        rule = seating.rules[r]
        trellis.weights[r] = (rule["count"] + rule["prior"]) * trellis.per_rule[rule["parent"]]


@inline
def _find_dishes(seating: Seating, trellis: Trellis, units: Units) -> None:
    """Walk the trie from every start in step, so that no walk waits for another's memory."""
    walks, walking = trellis.walks, len(units)
    for w in range(walking):
        walks[w, 0], walks[w, 1] = w, ROOT
    length = 0
    while walking and length < LONGEST:
        length, going_on = length + 1, 0
        for w in range(walking):
            at = np.uint32(walks[w, 0])
            node = child(seating.strings, walks[w, 1], units[np.uint32(at + length - 1)])
            d = np.uint32(seating.strings.values[np.uint32(node), COUNT])
            prefetch(seating.dishes, signed(d))
            trellis.dishes[at, length], trellis.reach[at] = d, length - (node == ABSENT)
            walks[going_on, 0], walks[going_on, 1] = at, node
            going_on += int((node != ABSENT) & (at + length < len(units)))
        walking = going_on


@inline
def read_unit(automaton: Automaton, seating: Seating, trellis: Trellis, unit: int) -> int:
    """Set the weights of the rules that say a unit. Return its class."""
    entry = automaton.units[np.uint32(unit)]
    for i in range(entry["first"], entry["last"]):
        reading = automaton.readings[i]
        rule, x = seating.rules[reading["rule"]], reading["parent"]
        weight = (rule["count"] + rule["prior"]) * trellis.per_rule[x]
        trellis.weights[np.uint32(automaton.phrasal + x)], trellis.read[x] = weight, reading["rule"]
    return signed(entry["kind"])


@inline
def dish_weight(seating: Seating, trellis: Trellis, dish: np.void) -> float:
    x = dish["symbol"]
    return float((dish["uses"] - dish["tables"] * seating.symbols[x]["a"]) * trellis.per_use[x])


@inline
def _leap(
    automaton: Automaton, cells: Floats, root: int, symbol: int, row: int, to: int, weight: float
) -> None:
    firsts, x, y = automaton.leap_firsts, np.uint32(root), np.uint32(symbol)
    for e in range(firsts[x, y], firsts[x, y + np.uint32(1)]):
        leap = automaton.leaps[e]
        after = cells[np.uint64(to) + leap["target"]]
        cells[np.uint64(row) + leap["source"]] += weight * after


@inline
def _add_leaps(
    automaton: Automaton,
    seating: Seating,
    trellis: Trellis,
    root: int,
    units: Units,
    at: int,
    row: int,
) -> None:
    """Pass over each cached string and charted span that starts at `at`. `units` ends the rows."""
    cells, width = trellis.cells, automaton.machines[root]["width"]
    to, scale, reach = row, 1.0, trellis.reach[at]
    for length in range(1, min(len(units) - at, LONGEST if len(automaton.charted) else reach) + 1):
        to -= width
        d = trellis.dishes[np.uint32(at), np.uint32(length)] if length <= reach else np.uint32(NONE)
        while d != NONE:
            dish = seating.dishes[d]
            if dish["uses"]:
                weight = scale * dish_weight(seating, trellis, dish)
                _leap(automaton, cells, root, dish["symbol"], row, to, weight)
            d = dish["next"]
        for c in range(len(automaton.charted) if at + length < len(units) else 0):
            weight = scale * trellis.spans[c, at, length]
            _leap(automaton, cells, root, automaton.charted[c], row, to, weight)
        scale = min(scale * cells[np.uint64(to + SCALE)], LARGEST)


@inline
def _rescale(cells: Floats, row: int, width: int) -> float:
    """Bring a row near 1 if it has strayed far. Return the log of the factor."""
    total = 0.0
    for cell in range(row + FINAL, row + width):
        total += cells[np.uint64(cell)]
    if SMALL < total < LARGE or total < 1 / LARGEST:
        return 0.0
    for cell in range(row, row + width):
        cells[cell] /= total
    return -log(total)


@inline
def last_row(automaton: Automaton, trellis: Trellis, n: int, end: int, c: int, root: int) -> int:
    """Where the row for `end` is: that of the whole string, or of a charted symbol's block."""
    width: int = automaton.machines[root]["width"]
    if end == n:
        return width
    return len(trellis.cells) - (end * len(automaton.charted) - c) * trellis.block + width


@inline
def _fill_row(
    automaton: Automaton,
    seating: Seating,
    trellis: Trellis,
    root: int,
    units: Units,
    at: int,
    row: int,
) -> None:
    cells, machine = trellis.cells, automaton.machines[root]
    width, kind = machine["width"], NO_UNIT
    for cell in range(row, row + width):
        cells[np.uint64(cell)] = 0.0
    cells[row + SCALE], cells[row + FINAL] = 1.0, at == len(units)
    if at < len(units):
        kind = read_unit(automaton, seating, trellis, units[at])
        _add_leaps(automaton, seating, trellis, root, units, at, row)
    program, before = machine["programs"] + kind * (width + 1), np.uint64(row - width)
    for e in range(automaton.firsts[program], automaton.firsts[program + width]):
        edge = automaton.edges[e]
        after = cells[before + edge["target"]]
        cells[before + edge["source"]] += trellis.weights[edge["slot"]] * after


@routine
def weigh(
    automaton: Automaton,
    seating: Seating,
    trellis: Trellis,
    symbol: int,
    state: int,
    units: Units,
) -> float:
    """Fill the trellis. Return the log probability of the string, from a state of `symbol`.

    Each charted symbol is weighed first, as far as each earlier end.
    """
    _freeze(automaton, seating, trellis)
    _find_dishes(seating, trellis, units)
    cells, n, charted = trellis.cells, len(units), len(automaton.charted)
    row, lift = 0, 0.0
    for turn in range((n - 1) * charted + 1):
        end, c = (turn // charted + 1, turn % charted) if charted else (n, 0)
        root = symbol if end == n else automaton.charted[c]
        machine, said = automaton.machines[root], units[:end]
        width, lift = machine["width"], 0.0
        row = last_row(automaton, trellis, n, end, c, root) - width
        for length in range((n if end == n else min(end, LONGEST)) + 1):
            row += width
            _fill_row(automaton, seating, trellis, root, said, end - length, row)
            if length % 4 == 3 and length > 8:
                lift += _rescale(cells, row, width)
            if end < n:
                trellis.spans[c, end - length, length] = cells[row + machine["body"]] * exp(-lift)
    return log(cells[row + state]) - lift
