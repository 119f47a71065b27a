"""A grammar's machines as arrays, for kernels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Ints
from streamseg.learners.adaptor.grammar import ABSENT_UNIT, unary_order
from streamseg.learners.adaptor.machines import (
    LEAP,
    OPEN,
    RULE,
    SCAN,
    SKIP,
    Machine,
    Stack,
    Unfolding,
)

Records = NDArray[np.void]

SCALE, FINAL = 0, 1
"""A trellis's row has a cell for each state, after one for the factor that it was scaled by."""
NO_UNIT = 0
"""The class of a string's end. Units with the same parents are one class."""
NO_SYMBOL = 2**32 - 1

EDGE = np.dtype(
    [("source", "u4"), ("target", "u4"), ("slot", "u4"), ("kind", "u2"), ("closes", "u2")]
)
"""`source` and `target` count from the start of the row before, which has one unit less to go."""
MACHINE = np.dtype([(name, "i8") for name in ("width", "whole", "body", "programs", "states")])
READING = np.dtype([("rule", "u4"), ("parent", "u4")])
UNIT = np.dtype([("kind", "i4"), ("first", "u4"), ("last", "u4")])


class Automaton(NamedTuple):
    machines: Records
    """By symbol: the width of a row, two starting states, and its places in the tables below."""
    edges: Records
    firsts: NDArray[np.uint32]
    """By machine, class of unit and state: where the edges start that can lead to such a unit."""
    leaps: Records
    """A leap's slot is its symbol."""
    leap_firsts: NDArray[np.uint32]
    """By machine and symbol."""
    state_leaps: Records
    """By machine and state."""
    units: Records
    """Each unit's class, and its `readings`."""
    readings: Records
    charted: Ints
    phrasal: int
    """How many rules say no unit. Weights have a slot for each, then for each symbol's reading
    of a unit, then for each symbol's new table, and last for a certainty."""
    steps_per_unit: int
    """No derivation has more."""


def automaton_of(unfolding: Unfolding, inventory_size: int) -> Automaton:
    grammar, symbols = unfolding.grammar, unfolding.symbols
    phrasal = sum(isinstance(rule.children[0], str) for rule in unfolding.rules)
    units, readings, classes = _units(unfolding, inventory_size)
    bases = {RULE: 0, SCAN: phrasal, OPEN: phrasal + len(symbols)}
    machines = np.zeros(len(symbols), MACHINE)
    leap_firsts = np.zeros((len(symbols), len(symbols) + 1), np.uint32)
    edges: list[tuple[int, ...]] = []
    leaps: list[tuple[int, ...]] = []
    state_leaps: list[tuple[int, ...]] = []
    firsts: list[int] = []
    roots = [grammar.rules[0].parent, *grammar.adapted, *grammar.words, *unfolding.charted]
    for root in dict.fromkeys(roots):
        machine = unfolding.machine(root)
        cells = {state: cell for cell, state in enumerate(machine.arcs, FINAL)}
        width, starts = len(cells) + 1, (cells[machine.whole], cells[machine.body])
        machines[symbols[root]] = width, *starts, len(firsts), len(state_leaps)
        unfolding.spend(len(classes) * sum(map(len, machine.arcs.values())))
        for parents in classes:
            firsts += _add_program(edges, machine, cells, parents, bases)
        own = {
            cells[state]: (cells[state], cells[arc.target], arc.what, LEAP, arc.closes)
            for state, arcs in machine.arcs.items()
            for arc in arcs
            if arc.kind == LEAP
        }
        state_leaps += [own.get(cell, (0, 0, NO_SYMBOL, 0, 0)) for cell in range(width)]
        by_symbol = sorted(own.values(), key=lambda leap: leap[2])
        places = np.searchsorted([leap[2] for leap in by_symbol], np.arange(len(symbols) + 1))
        leap_firsts[symbols[root]] = len(leaps) + places
        leaps += by_symbol
    return Automaton(
        machines,
        np.array(edges, EDGE),
        np.array(firsts, np.uint32),
        np.array(leaps, EDGE),
        leap_firsts,
        np.array(state_leaps, EDGE),
        units,
        readings,
        np.array([symbols[symbol] for symbol in unfolding.charted], np.int64),
        phrasal,
        _steps_per_unit(unfolding),
    )


def _units(unfolding: Unfolding, size: int) -> tuple[Records, Records, list[frozenset[int] | None]]:
    """The table of units, their readings, and the parents of each class."""
    found: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for number, (parent, (child, *_), *_) in enumerate(unfolding.rules):
        if isinstance(child, int) and child != ABSENT_UNIT:
            found[child].append((number, unfolding.symbols[parent]))
    classes: dict[frozenset[int] | None, int] = {None: NO_UNIT}
    units, readings = [], list[tuple[int, int]]()
    for own in found:
        kind = classes.setdefault(frozenset(parent for _, parent in own), len(classes))
        units.append((kind, len(readings), len(readings) + len(own)))
        readings += own
    return np.array(units, UNIT), np.array(readings, READING), list(classes)


def _add_program(
    edges: list[tuple[int, ...]],
    machine: Machine,
    cells: Mapping[Stack, int],
    parents: frozenset[int] | None,
    bases: Mapping[int, int],
) -> list[int]:
    """Add the edges that matter before a unit with these parents. Return each cell's first."""
    width, firsts = len(cells) + 1, [len(edges)]
    certainty = 2 * bases[OPEN] - bases[SCAN]
    live: set[Stack] = {()} if parents is None else set()
    for state, arcs in machine.arcs.items():
        firsts.append(len(edges))
        for kind, what, target, closes in arcs:
            if kind == LEAP:
                if len(arcs) == 1 and parents:  # a charted span may begin with any unit
                    live.add(state)
            elif what in (parents or ()) if kind == SCAN else target in live:
                live.add(state)
                slot = certainty if kind == SKIP else bases[kind] + what
                place = cells[target] + width * (kind != SCAN)
                edges.append((width + cells[state], place, slot, kind, closes))
    return [*firsts, len(edges)]


def _steps_per_unit(unfolding: Unfolding) -> int:
    """A unit has under two chains of unary rules, and at most a table of each adapted symbol."""
    place = {symbol: i for i, symbol in enumerate(unary_order(unfolding.rules))}
    chain = dict.fromkeys(place, 1)
    for parent, (child, *others), *_ in sorted(unfolding.rules, key=lambda r: place[r.parent]):
        if isinstance(child, str) and not others:
            chain[parent] = max(chain[parent], chain[child] + 1)
    adapted = len(unfolding.grammar.adapted)
    return 2 * max(chain.values()) + 2 * adapted + 2
