"""A grammar unfolded into finite-state machines, whose states are the symbols still to be said.

A symbol that recurs only first or last in its own rules is a loop, so the usual grammars have few
states, and are parsed in linear time. Any other recursive symbol is *charted*: where something
must follow it, the machine leaps over it, with a weight from a chart of all spans.
"""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import NamedTuple

from streamseg import limits
from streamseg.errors import InputError
from streamseg.learners.adaptor.grammar import Rule, RuleSet

RULE, USE, OPEN, CLOSE, SCAN, SKIP, LEAP = range(7)
"""The kinds of step: apply a rule; join a table; open one; finish it; read a unit; do nothing;
and pass over a cached string or a charted span."""
WHOLE, BODY, LOOP, END = range(4)
"""What is left of a symbol: all of it; its rules; its left-recursive rules; closing its table."""


class Left(NamedTuple):
    part: int
    symbol: str
    said: tuple[str, ...] = ()
    """Children that several rules begin with are said first, and the rule is chosen after."""


Stack = tuple[Left, ...]


class Arc(NamedTuple):
    kind: int
    what: int
    """A rule's number for RULE, and otherwise a symbol's."""
    target: Stack
    closes: int
    """How many tables are finished after it."""


class Machine(NamedTuple):
    arcs: dict[Stack, list[Arc]]
    """Each state comes after those that it reaches without a unit. The first is the final one."""
    whole: Stack
    body: Stack


class Unfolding:
    """The numbered symbols and rules of a grammar, and a machine for any symbol."""

    def __init__(self, grammar: RuleSet) -> None:
        self.grammar = grammar
        self.rules = _normal_rules(grammar)
        """Those that say a unit come last."""
        parents = dict.fromkeys(rule.parent for rule in (*grammar.rules, *self.rules))
        self.symbols = {symbol: number for number, symbol in enumerate(parents)}
        self._lexical = {rule.parent for rule in self.rules if isinstance(rule.children[0], int)}
        self._options: dict[str, dict[int, tuple[str, ...]]] = {symbol: {} for symbol in parents}
        for number, rule in enumerate(self.rules):
            if isinstance(rule.children[0], str):
                self._options[rule.parent][number] = tuple(map(str, rule.children))
        below = grammar.below()
        self.charted = self._embedded(below, loops=True) and self._embedded(below, loops=False)
        self.looping = {
            number
            for symbol, options in self._options.items()
            for number, children in options.items()
            if children[0] == symbol and not self.charted
        }
        self._loops = {self.rules[number].parent for number in self.looping}
        # These choose a rule before they say anything: a word's first rule marks where it starts.
        marking = set(grammar.words).difference(grammar.adapted)
        self._eager = set(parents) if self.charted else self._loops | marking
        self._work = 0

    def machine(self, symbol: str) -> Machine:
        whole, body = (self._settled((Left(part, symbol),))[0] for part in (WHOLE, BODY))
        arcs: dict[Stack, list[Arc]] = {(): []}
        waiting = [whole, body]
        while waiting:
            if (state := waiting.pop()) not in arcs:
                arcs[state] = list(self._arcs(state))
                waiting += [arc.target for arc in arcs[state]]
        needs = {
            state: [arc.target for arc in out if arc.kind not in (SCAN, LEAP)]
            for state, out in arcs.items()
        }
        order = dict.fromkeys([(), *TopologicalSorter(needs).static_order()])
        return Machine({state: arcs[state] for state in order}, whole, body)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > limits.GRAMMAR_WORK:
            raise InputError(
                "the grammar is too large to run: its symbols can be nested in too many ways. "
                "Use fewer levels, or fewer and shorter rules."
            )

    def _embedded(self, below: dict[str, set[str]], loops: bool) -> list[str]:
        """The symbols that can contain themselves with something still to follow."""
        found = set()
        for parent, options in self._options.items():
            starts = [children[0] == parent for children in options.values()]
            looped = loops and any(starts)
            for children, skipped in zip(options.values(), starts, strict=True):
                followed = children[skipped:] if looped else children[:-1]
                found |= {child for child in followed if parent in below.get(child, ())}
        return sorted(found)

    def _arcs(self, state: Stack) -> Iterator[Arc]:
        (part, symbol, said), rest = state[0], state[1:]
        number = self.symbols[symbol]
        if part == WHOLE:
            yield Arc(LEAP, number, *self._settled(rest))
            opened = (Left(BODY, symbol), Left(END, symbol), *rest)
            yield Arc(OPEN, number, *self._settled(opened))
            return
        if symbol in self.charted and any(left.part != END for left in rest):
            yield Arc(LEAP, number, *self._settled(rest))
            return
        if part == LOOP:
            yield Arc(SKIP, number, *self._settled(rest))
        if symbol in self._loops:
            rest = (Left(LOOP, symbol), *rest)
        if symbol in self._lexical and part != LOOP and not said:
            yield Arc(SCAN, number, *self._settled(rest))
        for kind, what, first in self._choices(state[0]):
            yield Arc(kind, what, *self._settled(first + rest))

    def _choices(self, left: Left) -> list[tuple[int, int, Stack]]:
        """Each rule that may apply, or group of rules that go on alike, with what it must say."""
        part, symbol, said = left
        groups: dict[object, list[tuple[int, tuple[str, ...]]]] = {}
        self.spend(len(self._options[symbol]))
        for rule, children in self._options[symbol].items():
            if children[: len(said)] == said and (rule in self.looping) == (part == LOOP):
                unsaid = children[len(said) + (part == LOOP) :]
                key = rule if symbol in self._eager else unsaid[:1]
                groups.setdefault(key, []).append((rule, unsaid))
        return [
            (SKIP, 0, (Left(WHOLE, unsaid[0]), Left(BODY, symbol, (*said, unsaid[0]))))
            if others
            else (RULE, rule, tuple(Left(WHOLE, child) for child in unsaid))
            for (rule, unsaid), *others in groups.values()
        ]

    def _settled(self, stack: Stack) -> tuple[Stack, int]:
        """The state after all steps that leave no choice, and the tables that they finish."""
        closes = 0
        while stack:
            self.spend(len(stack))
            left, rest = stack[0], stack[1:]
            if left.part == END:
                stack, closes = rest, closes + 1
            elif left.part == WHOLE and left.symbol not in self.grammar.adapted:
                stack = (Left(BODY, left.symbol), *rest)
            elif left.part == BODY and (certain := self._certain(left)):
                stack = certain + rest
            else:
                break
        return stack, closes

    def _certain(self, left: Left) -> Stack:
        """What must be said next, if that takes no step. A symbol's only rule is not counted."""
        if left.symbol in self._eager or left.symbol in self._lexical:
            return ()
        (kind, _, first), *others = self._choices(left)
        return first if not others and (kind == SKIP or not left.said) else ()


def _normal_rules(grammar: RuleSet) -> list[Rule]:
    """Repeated rules are merged, and a unit with siblings gets a parent of its own."""
    weights: dict[tuple[str, tuple[str | int, ...]], float] = {}
    for parent, children, weight, _ in grammar.rules:
        if len(children) > 1:
            weights |= {(f"unit {c}", (c,)): 1.0 for c in children if isinstance(c, int)}
            children = tuple(f"unit {c}" if isinstance(c, int) else c for c in children)
        weights[parent, children] = weights.get((parent, children), 0.0) + weight
    rules = [Rule(*rule, weight) for rule, weight in weights.items()]
    return sorted(rules, key=lambda rule: isinstance(rule.children[0], int))
