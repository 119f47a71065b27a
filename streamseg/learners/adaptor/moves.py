"""The sampler's moves. Each proposes a derivation, and accepts it by Metropolis-Hastings."""

from math import inf, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Cuts, Floats, Ints, Units
from streamseg.jit import inline, kernel, routine
from streamseg.learners.adaptor.automaton import Automaton, Records
from streamseg.learners.adaptor.derivations import draw
from streamseg.learners.adaptor.machines import OPEN, RULE, USE
from streamseg.learners.adaptor.seating import (
    ITEMS,
    TABLES,
    Seating,
    copy_steps,
    count_step,
    deposit,
    frozen_chance,
    has_room,
    lay_tables,
    set_step,
    signed,
    withdraw,
)
from streamseg.learners.adaptor.trellis import Trellis, weigh
from streamseg.learners.shared.draws import Draws, uniform
from streamseg.learners.shared.trie import read_sequence

PARSE, REPARSE, RESEAT, RELABEL, RELABEL_ANY, ANSWER, RETIRE, REST = range(8)
"""The kinds of job. RELABEL is given a table, and the others that need anything an utterance."""
START = 0
UNPARSED = -1


class Desk(NamedTuple):
    """What a list of jobs works on, and with."""

    units: Units
    offsets: Ints
    trail: Records
    string: Units
    root: int
    """The symbol that ANSWER starts from."""
    draws: Draws
    samples: NDArray[np.bool_]
    """ANSWER draws a row of cuts for each that this has. They end where `units` does."""
    scores: Floats
    """The log probability of the last few utterances, from ANSWER."""


@kernel
def work(
    automaton: Automaton, seating: Seating, trellis: Trellis, desk: Desk, jobs: Ints, first: int
) -> tuple[int, int]:
    """Do the jobs from `first`. Return where it stopped, and the room it lacked or UNPARSED."""
    for j in range(first, len(jobs)):
        kind, i = jobs[j, 0], jobs[j, 1]
        before = seating.draws[0]
        if kind == ANSWER:
            _answer(automaton, seating, trellis, desk, i)
        elif kind == RETIRE:
            _retire(seating, seating.trees[i])
        elif kind != REST:
            problem = _move(automaton, seating, trellis, desk, kind, i)
            if problem:
                seating.draws[0] = before
                return j, problem
    return len(jobs), 0


@inline
def _move(
    automaton: Automaton, seating: Seating, trellis: Trellis, desk: Desk, kind: int, i: int
) -> int:
    if kind == RELABEL_ANY:
        kind, i = RELABEL, _any_table(seating)
    elif kind == RESEAT:
        i = _any_use(seating, i)
    if i < 0:
        return 0
    if kind <= REPARSE:
        root, units = START, desk.units[desk.offsets[i] : desk.offsets[i + 1]]
        first, last = seating.trees[i]["first"], seating.trees[i]["last"]
    else:
        table = seating.tables[i if kind == RELABEL else signed(seating.items[i]["what"])]
        node = signed(seating.dishes[table["dish"]]["node"])
        start = read_sequence(seating.strings, node, desk.string)
        root, units = signed(table["symbol"]), desk.string[start:]
        first, last = (table["first"], table["last"]) if kind == RELABEL else (i, i + 1)
    room = len(units) * automaton.steps_per_unit
    if not has_room(seating, room):
        return room
    machine = automaton.machines[root]
    state = machine["body"] if kind == RELABEL else machine["whole"]
    count = copy_steps(seating.items, first, last, desk.trail, 0, 0)
    first, last = _resample(
        automaton, seating, trellis, desk, root, state, units, count, kind == PARSE
    )
    if first < 0:
        return UNPARSED if kind == PARSE else 0
    if kind == RESEAT:
        seating.items[i]["what"] = seating.items[first]["what"]
    elif kind == RELABEL:
        seating.tables[i]["first"], seating.tables[i]["last"] = first, last
    else:
        seating.trees[i]["first"], seating.trees[i]["last"] = first, last
    return 0


@inline
def _resample(
    automaton: Automaton,
    seating: Seating,
    trellis: Trellis,
    desk: Desk,
    root: int,
    state: int,
    units: Units,
    count: int,
    is_new: bool,
) -> tuple[int, int]:
    """Try to replace the steps on the trail. Return the label of what replaced them, or -1."""
    count, emptied, p_old = withdraw(seating, desk.trail, count)
    q_old, at_empty = frozen_chance(seating, desk.trail, 0, count)
    # No proposal uses a new table twice, so a derivation that does could never be proposed back.
    if at_empty == emptied and -inf < weigh(automaton, seating, trellis, root, state, units) < inf:
        top = seating.tops[ITEMS]
        steps = draw(automaton, seating, trellis, root, state, units, seating.draws)
        first, last = lay_tables(seating, trellis.steps, steps, units)
        q_new, _ = frozen_chance(seating, seating.items, top, last)
        p_new = deposit(seating, seating.items, top, last, 1)
        gain = (p_new - q_new) - (p_old - q_old)
        # It draws even if sure to accept, or rounding would decide which numbers come next.
        if is_new or log(uniform(seating.draws)) < gain:
            return first, last
        deposit(seating, seating.items, top, last, -1)
    deposit(seating, desk.trail, 0, count, 1)
    return -1, -1


@inline
def _any_use(seating: Seating, utterance: int) -> int:
    """The item of some use of a table in an utterance's tree, at any depth, or -1.

    Reseating one use at a time is how two parts of a tree come to share a table, or stop.
    """
    first, last = seating.trees[utterance]["first"], seating.trees[utterance]["last"]
    while first < last:
        item = first + int(uniform(seating.draws) * (last - first))
        if seating.items[item]["kind"] != USE:
            break
        if uniform(seating.draws) < 0.5:
            return int(item)
        table = seating.tables[seating.items[item]["what"]]
        first, last = table["first"], table["last"]
    return -1


@inline
def _any_table(seating: Seating) -> int:
    for _ in range(64 if len(seating.tables) else 0):
        t = int(uniform(seating.draws) * seating.tops[TABLES])
        if seating.tables[t]["uses"]:
            return t
    return -1


@inline
def _retire(seating: Seating, label: np.void) -> None:
    """Let go of an utterance's tree, or a table's. What it taught stays counted."""
    for i in range(label["first"], label["last"]):
        item = seating.items[i]
        if item["kind"] == USE:
            seating.tables[item["what"]]["retired"] += 1
        else:
            seating.rules[item["what"]]["retired"] += 1
    label["first"] = label["last"] = 0


@kernel
def retire_lone_tables(seating: Seating, step: Records) -> None:
    """Let go of each table whose only use is retired, or every new utterance would leave some."""
    for t in range(seating.tops[TABLES] - 1, 0, -1):
        table = seating.tables[t]
        if table["uses"] == 1 and table["retired"] == 1:
            _retire(seating, table)
            table["retired"] = 0
            set_step(step[0], USE, t, 0)
            count_step(seating, step[0], -1)
            symbol = seating.symbols[table["symbol"]]
            symbol["n"] += 1
            symbol["m"] += 1
            symbol["retired"] += 1


@kernel
def forget(seating: Seating, trail: Records, steps: Records) -> None:
    for i in range(len(steps)):
        set_step(trail[0], steps[i]["kind"], steps[i]["what"], 0)
        withdraw(seating, trail, 1)


@inline
def _answer(automaton: Automaton, seating: Seating, trellis: Trellis, desk: Desk, u: int) -> None:
    """Weigh an utterance and draw cuts for it, leaving the chain as it is."""
    start, end = desk.offsets[u], desk.offsets[u + 1]
    root, units = desk.root, desk.units[start:end]
    state = automaton.machines[root]["whole"]
    score = weigh(automaton, seating, trellis, root, state, units)
    desk.scores[u + 1 - len(desk.offsets)] = score
    desk.draws[0] = ~seating.draws[0]
    start += desk.samples.shape[1] - len(desk.units)
    for row in range(len(desk.samples) if -inf < score < inf else 0):
        count = draw(automaton, seating, trellis, root, state, units, desk.draws)
        _mark(seating, trellis.steps, count, desk.samples[row][start : start + len(units)])


@routine
def _mark(seating: Seating, steps: Records, count: int, cuts: Cuts) -> None:
    """Cut before each word of a derivation, which is extended by its tables' labels."""
    cuts[-1], i = True, 0
    while i < count:
        kind, what, start = steps[i]["kind"], steps[i]["what"], steps[i]["start"]
        if kind == USE:
            table = seating.tables[what]
            count = copy_steps(seating.items, table["first"], table["last"], steps, count, start)
            kind, what = OPEN, table["symbol"]
        if (kind == RULE and seating.rules[what]["marks"]) or (
            kind == OPEN and seating.symbols[what]["marks"]
        ):
            cuts[start - 1] = True
        i += 1


@kernel
def mark_trees(seating: Seating, steps: Records, offsets: Ints, cuts: Cuts) -> None:
    for u in range(len(offsets) - 1):
        tree = seating.trees[u]
        count = copy_steps(seating.items, tree["first"], tree["last"], steps, 0, 0)
        _mark(seating, steps, count, cuts[offsets[u] : offsets[u + 1]])
