"""A chain's state: the counts of rules, and the Pitman-Yor tables with their labels.

A label lists the rules and the tables that a table, or an utterance, is directly made of. A dish
gathers the tables of one symbol and string. Nothing is freed until `tidied` is called.
"""

from math import log
from typing import NamedTuple, SupportsInt

import numpy as np

from streamseg.arrays import Ints, Units
from streamseg.jit import inline, kernel
from streamseg.learners.adaptor.automaton import Records
from streamseg.learners.adaptor.machines import CLOSE, OPEN, RULE, USE, Unfolding
from streamseg.learners.shared.draws import Draws
from streamseg.learners.shared.trie import (
    COUNT,
    Trie,
    enter_sequence,
    new_trie,
    nodes_in_use,
    read_sequence,
    with_room,
)


def _record(**types: str) -> np.dtype[np.void]:
    return np.dtype([(name, kind) for kind in types for name in types[kind].split()], align=True)


STEP = _record(u4="what", i2="kind start")
"""A rule, a table, or the symbol of a new one, with its first unit's place."""
LABEL = _record(i4="first last")
TABLE = _record(i4="first last uses retired", u4="symbol dish older newer")
"""`retired` counts the uses by utterances that are no longer remembered."""
DISH = _record(i4="uses tables", u4="symbol node oldest newest next")
"""Its tables in use are linked by age. The oldest tend to be the fullest, so draws end early."""
COUNTED_RULE = _record(f8="prior count", u4="parent marks", i8="retired")
SYMBOL = _record(f8="prior count n m a b", i8="marks retired")
"""The sums over its rules; its uses and tables; its discount and concentration. `retired` counts
the tables that were used once and then let go, which are still part of n and m."""
NONE = 0
ITEMS, DISHES, TABLES = range(3)
TINY = 1e-200


class Seating(NamedTuple):
    rules: Records
    symbols: Records
    strings: Trie
    """A string's count is the number of its first dish."""
    dishes: Records
    tables: Records
    items: Records
    """All labels, end to end."""
    trees: Records
    """The label of each remembered utterance."""
    tops: Ints
    """How many ITEMS, DISHES and TABLES are taken."""
    draws: Draws


def new_seating(unfolding: Unfolding, draws: Draws) -> Seating:
    grammar, numbers = unfolding.grammar, unfolding.symbols
    rules, symbols = np.zeros(len(unfolding.rules), COUNTED_RULE), np.zeros(len(numbers), SYMBOL)
    rules["parent"] = [numbers[rule.parent] for rule in unfolding.rules]
    rules["prior"] = [rule.weight for rule in unfolding.rules]
    symbols["prior"] = np.bincount(rules["parent"], rules["prior"])
    symbols["a"], symbols["b"] = zip(
        *(grammar.adapted.get(s, (1, 1)) for s in numbers), strict=True
    )
    symbols["marks"] = [symbol in grammar.words for symbol in numbers]
    rules["marks"] = (symbols["marks"] * (symbols["a"] == 1))[rules["parent"]]
    rules["marks"][sorted(unfolding.looping)] = False
    dishes, tables, items, trees = (np.zeros(0, kind) for kind in (DISH, TABLE, STEP, LABEL))
    tops = np.zeros(3, np.int64)
    return Seating(rules, symbols, new_trie(), dishes, tables, items, trees, tops, draws)


@inline
def signed(number: SupportsInt) -> int:
    """Fields are unsigned so that indexing by them is quick, but mixed sums would be floats."""
    return np.int64(number)  # type: ignore[return-value]


@inline
def has_room(seating: Seating, steps: int) -> bool:
    """There are never more dishes than tables."""
    tops = seating.tops
    spare = min(len(seating.items) - tops[ITEMS], len(seating.tables) - tops[TABLES])
    return bool(min(spare, seating.strings.room[0]) >= steps)


def tidied(seating: Seating, steps: int, longest: int) -> tuple[Seating, Ints]:
    """A copy without what is unused, and with ample room for `steps`; and each table's number."""
    is_live = seating.tables["uses"] > 0
    live, numbers = seating.tables[is_live], np.cumsum(is_live, dtype=np.int64)
    items = sum(int((labels["last"] - labels["first"]).sum()) for labels in (live, seating.trees))
    ample = 4 if steps else 1
    tables = np.zeros(1 + ample * len(live) + 2 * steps, TABLE)
    tables[1 : 1 + len(live)] = live
    fresh = seating._replace(
        strings=with_room(new_trie(), nodes_in_use(seating.strings)),
        dishes=np.zeros(len(tables), DISH),
        tables=tables,
        items=np.zeros(ample * items + 2 * steps, STEP),
        tops=np.array([0, 1, 1 + len(live)]),
    )
    _move_in(fresh, seating, numbers, np.empty(longest, np.int32))
    spare = nodes_in_use(fresh.strings) // 4 + 2 * steps if steps else 0
    return fresh._replace(strings=with_room(fresh.strings, spare)), numbers


@kernel
def _move_in(seating: Seating, old: Seating, numbers: Ints, string: Units) -> None:
    for u in range(len(seating.trees)):
        tree = seating.trees[u]
        tree["first"], tree["last"] = _store(seating, old.items, tree["first"], tree["last"], 0)
    for t in range(1, seating.tops[TABLES]):
        table = seating.tables[t]
        table["first"], table["last"] = _store(seating, old.items, table["first"], table["last"], 0)
        start = read_sequence(old.strings, signed(old.dishes[table["dish"]]["node"]), string)
        table["dish"] = _enter_dish(seating, string[start:], table["symbol"])
        _link(seating, t)
        dish = seating.dishes[table["dish"]]
        dish["uses"] += table["uses"]
        dish["tables"] += 1
    for i in range(seating.tops[ITEMS]):
        if seating.items[i]["kind"] == USE:
            seating.items[i]["what"] = numbers[seating.items[i]["what"]]


@inline
def set_step(step: np.void, kind: int, what: int, start: int) -> None:
    step["kind"], step["what"], step["start"] = kind, what, start


@inline
def copy_steps(source: Records, first: int, last: int, target: Records, at: int, shift: int) -> int:
    """Return where the copies end."""
    for i in range(first, last):
        step = source[np.uint32(i)]
        set_step(
            target[np.uint32(at + i - first)], step["kind"], step["what"], step["start"] + shift
        )
    return at + last - first


@inline
def _store(seating: Seating, steps: Records, first: int, last: int, start: int) -> tuple[int, int]:
    """Keep steps as the label of something that begins at `start`."""
    top = seating.tops[ITEMS]
    seating.tops[ITEMS] = copy_steps(steps, first, last, seating.items, top, -start)
    return top, seating.tops[ITEMS]


@inline
def find_dish(seating: Seating, first: int, symbol: int) -> int:
    """Among the dishes of one string, that of a symbol."""
    d = signed(first)
    while d != NONE and seating.dishes[d]["symbol"] != symbol:
        d = signed(seating.dishes[d]["next"])
    return d


@inline
def _enter_dish(seating: Seating, units: Units, symbol: int) -> int:
    """The dish of a string and a symbol, made if new."""
    node, heads = enter_sequence(seating.strings, units), seating.strings.values
    d = find_dish(seating, heads[node, COUNT], symbol)
    if d == NONE:
        d = seating.tops[DISHES]
        seating.tops[DISHES] += 1
        dish = seating.dishes[d]
        dish["symbol"], dish["node"], dish["next"] = symbol, node, signed(heads[node, COUNT])
        heads[node, COUNT] = d
    return d


@inline
def _link(seating: Seating, t: int) -> None:
    table = seating.tables[t]
    dish = seating.dishes[table["dish"]]
    table["older"], table["newer"], dish["newest"] = dish["newest"], NONE, t
    if table["older"] == NONE:
        dish["oldest"] = t
    else:
        seating.tables[table["older"]]["newer"] = t


@inline
def _unlink(seating: Seating, table: np.void) -> None:
    dish, older, newer = seating.dishes[table["dish"]], table["older"], table["newer"]
    if older == NONE:
        dish["oldest"] = newer
    else:
        seating.tables[older]["newer"] = newer
    if newer == NONE:
        dish["newest"] = older
    else:
        seating.tables[newer]["older"] = older


@inline
def lay_tables(seating: Seating, steps: Records, count: int, units: Units) -> tuple[int, int]:
    """Give each OPEN of a derivation an empty table. Return the label of the whole."""
    kept = 0
    for i in range(count):
        step = steps[i]
        if step["kind"] != CLOSE:
            set_step(steps[kept], step["kind"], step["what"], step["start"])
            kept += 1
            continue
        opening = kept - 1
        while steps[opening]["kind"] != OPEN:
            opening -= 1
        start = steps[opening]["start"]
        t = seating.tops[TABLES]
        seating.tops[TABLES] += 1
        table = seating.tables[t]
        table["symbol"] = steps[opening]["what"]
        table["dish"] = _enter_dish(seating, units[start : step["start"]], table["symbol"])
        table["first"], table["last"] = _store(seating, steps, opening + 1, kept, start)
        set_step(steps[opening], USE, t, start)
        kept = opening + 1
    return _store(seating, steps, 0, kept, 0)


@inline
def chance(seating: Seating, step: np.void) -> float:
    """The probability of a step, given all that is counted now."""
    if step["kind"] == RULE:
        rule = seating.rules[step["what"]]
        parent = seating.symbols[rule["parent"]]
        return float((rule["count"] + rule["prior"]) / (parent["count"] + parent["prior"]))
    table = seating.tables[step["what"]]
    s = seating.symbols[table["symbol"]]
    n_k, n, m, a, b = table["uses"], s["n"], s["m"], s["a"], s["b"]
    return float((n_k - a if n_k else m * a + b) / (n + b))


@inline
def count_step(seating: Seating, step: np.void, change: int) -> bool:
    """Add or take one. True if that opens or empties a table."""
    if step["kind"] == RULE:
        rule = seating.rules[step["what"]]
        rule["count"] += change
        seating.symbols[rule["parent"]]["count"] += change
        return False
    table = seating.tables[step["what"]]
    symbol, dish = seating.symbols[table["symbol"]], seating.dishes[table["dish"]]
    turns = table["uses"] == (change < 0)
    table["uses"] += change
    dish["uses"] += change
    symbol["n"] += change
    dish["tables"] += change * turns
    symbol["m"] += change * turns
    if turns and change > 0:
        _link(seating, step["what"])
    elif turns:
        _unlink(seating, table)
    return bool(turns)


@inline
def _times(product: float, logs: float, factor: float) -> tuple[float, float]:
    """A running product, part of which is moved into a sum of logs before it can underflow."""
    if product < TINY:
        return factor, logs + log(product)
    return product * factor, logs


@inline
def withdraw(seating: Seating, trail: Records, count: int) -> tuple[int, int, float]:
    """Uncount the trail's steps, and append and uncount the label of each table that empties.

    Return the trail's new length, the tables emptied, and the log probability of it all.
    """
    product, logs, i, emptied = 1.0, 0.0, 0, 0
    while i < count:
        step = trail[np.uint32(i)]
        if count_step(seating, step, -1):
            table = seating.tables[step["what"]]
            count = copy_steps(seating.items, table["first"], table["last"], trail, count, 0)
            emptied += 1
        product, logs = _times(product, logs, chance(seating, step))
        i += 1
    return count, emptied, logs + log(product)


@inline
def deposit(seating: Seating, steps: Records, first: int, last: int, change: int) -> float:
    """Count steps in or out, with no look inside their tables. Coming in, their log probability."""
    product, logs = 1.0, 0.0
    for i in range(first, last):
        product, logs = _times(product, logs, chance(seating, steps[np.uint32(i)]))
        count_step(seating, steps[np.uint32(i)], change)
    return logs + log(product)


@inline
def frozen_chance(seating: Seating, steps: Records, first: int, last: int) -> tuple[float, int]:
    """The log probability of steps if none affects the next, and how many are at empty tables."""
    product, logs, empty = 1.0, 0.0, 0
    for i in range(first, last):
        step = steps[np.uint32(i)]
        product, logs = _times(product, logs, chance(seating, step))
        empty += step["kind"] == USE and seating.tables[step["what"]]["uses"] == 0
    return logs + log(product), empty
