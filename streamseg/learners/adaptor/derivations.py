"""Drawing a derivation from a filled trellis, from the start of the string to its end."""

import numpy as np

from streamseg.arrays import Units
from streamseg.jit import inline, routine
from streamseg.learners.adaptor.automaton import FINAL, NO_SYMBOL, NO_UNIT, SCALE, Automaton
from streamseg.learners.adaptor.machines import CLOSE, OPEN, RULE, SCAN, SKIP, USE
from streamseg.learners.adaptor.seating import NONE, Seating, find_dish, set_step, signed
from streamseg.learners.adaptor.trellis import (
    LARGEST,
    LONGEST,
    Trellis,
    dish_weight,
    last_row,
    read_unit,
)
from streamseg.learners.shared.draws import Draws, uniform

CACHED = -1
"""In place of a charted symbol's number."""


@routine
def draw(
    automaton: Automaton,
    seating: Seating,
    trellis: Trellis,
    root: int,
    state: int,
    units: Units,
    draws: Draws,
) -> int:
    """Write a derivation to the trellis's `steps`. Return how many there are."""
    steps, n = trellis.steps, len(units)
    at, end, count, depth = 0, n, 0, 0
    row = automaton.machines[root]["width"] * (n + 1)
    while state != FINAL or depth:
        machine, length, c, d = automaton.machines[root], 0, CACHED, NONE
        width, leap = machine["width"], automaton.state_leaps[machine["states"] + state]
        kind = read_unit(automaton, seating, trellis, units[at]) if at < end else NO_UNIT
        left = uniform(draws) * trellis.cells[row + state]
        e, left = _pick_edge(automaton, trellis, machine, kind, state, row, left)
        if left >= 0 and leap["slot"] != NO_SYMBOL:
            c = _chart_of(automaton, leap)
            length, d = _pick_leap(seating, trellis, leap, c, units[:end], at, row, width, left)
        if length:
            state, closes, row = (
                signed(leap["target"]),
                signed(leap["closes"]),
                row - length * width,
            )
            if c != CACHED:
                back = trellis.returns[depth]
                back[0], back[1], back[2], back[3], back[4] = root, state, row, end, closes
                root, end, depth = automaton.charted[c], at + length, depth + 1
                machine, state = automaton.machines[root], automaton.machines[root]["body"]
                row = last_row(automaton, trellis, n, end, c, root) + length * machine["width"]
                continue
            set_step(steps[count], USE, _draw_table(seating, seating.dishes[d], draws), at)
            at, count = at + length, count + 1
        elif state == FINAL:
            depth -= 1
            back = trellis.returns[depth]
            root, state, row, end, closes = back[0], back[1], back[2], back[3], back[4]
        else:
            edge = automaton.edges[e]
            count += _record(automaton, trellis, edge, steps[count], at)
            state, closes = edge["target"] - width, signed(edge["closes"])
            if edge["kind"] == SCAN:
                state, at, row = state + width, at + 1, row - width
        for _ in range(closes):
            set_step(steps[count], CLOSE, 0, at)
            count += 1
    return count


@inline
def _pick_edge(
    automaton: Automaton,
    trellis: Trellis,
    machine: np.void,
    kind: int,
    state: int,
    row: int,
    left: float,
) -> tuple[int, float]:
    """The edge at which `left` runs out, or else the last possible one, and what is left."""
    cells, width, chosen = trellis.cells, machine["width"], -1
    place = machine["programs"] + kind * (width + 1) + state
    for e in range(signed(automaton.firsts[place]), automaton.firsts[place + 1]):
        edge = automaton.edges[e]
        share = trellis.weights[edge["slot"]] * cells[row - width + edge["target"]]
        if share > 0 and left >= 0:
            left -= share * (cells[row + SCALE] if edge["kind"] == SCAN else 1.0)
            chosen = e
    return chosen, left


@inline
def _chart_of(automaton: Automaton, leap: np.void) -> int:
    for c in range(len(automaton.charted)):
        if automaton.charted[c] == leap["slot"]:
            return c
    return CACHED


@inline
def _pick_leap(
    seating: Seating,
    trellis: Trellis,
    leap: np.void,
    c: int,
    units: Units,
    at: int,
    row: int,
    width: int,
    left: float,
) -> tuple[int, int]:
    """Likewise, the length and the dish of a leap. The length is 0 if none is possible."""
    scale, length, chosen = trellis.cells[row + SCALE], 0, NONE
    for k in range(at, min(len(units) - (c != CACHED), at + LONGEST)):
        row, d = row - width, NONE
        if c != CACHED:
            weight = trellis.spans[c, at, k + 1 - at]
        elif k - at == trellis.reach[at]:
            break
        else:
            d = find_dish(seating, trellis.dishes[at, k + 1 - at], leap["slot"])
            weight = dish_weight(seating, trellis, seating.dishes[d])
        share = scale * weight * trellis.cells[row + leap["target"]]
        if share > 0:
            left, length, chosen = left - share, k + 1 - at, d
            if left < 0:
                break
        scale = min(scale * trellis.cells[row + SCALE], LARGEST)
    return length, chosen


@inline
def _draw_table(seating: Seating, dish: np.void, draws: Draws) -> int:
    a = seating.symbols[dish["symbol"]]["a"]
    left = uniform(draws) * (dish["uses"] - dish["tables"] * a) if dish["tables"] > 1 else 0.0
    t = dish["oldest"]
    while t != dish["newest"]:
        left -= seating.tables[t]["uses"] - a
        if left < 0:
            break
        t = seating.tables[t]["newer"]
    return signed(t)


@inline
def _record(automaton: Automaton, trellis: Trellis, edge: np.void, step: np.void, at: int) -> bool:
    """Write the step that an edge takes, if it takes one."""
    kind, x = edge["kind"], edge["slot"] - automaton.phrasal
    if kind == OPEN:
        set_step(step, OPEN, x - len(trellis.read), at)
    elif kind != SKIP:
        set_step(step, RULE, trellis.read[x] if kind == SCAN else x + automaton.phrasal, at)
    return bool(kind != SKIP)
