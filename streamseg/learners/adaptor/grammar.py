"""A grammar as rules, and the reader of `.lt` files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from streamseg import limits
from streamseg.corpus.read.files import TextFiles
from streamseg.errors import InputError, unknown

DISCOUNT, CONCENTRATION = 1e-4, 1e4
"""Where wordseg starts them."""
LEAST, MOST = 1e-6, 1e6
ABSENT_UNIT = -1
_FORM = "[weight [a [b]]] Parent --> Child ..."
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_FUNCTION_WORD = re.compile(r"(WordFun|FuncWord)\d*")


class Rule(NamedTuple):
    parent: str
    children: tuple[str | int, ...]
    """A number is a unit of the corpus, or ABSENT_UNIT."""
    weight: float = 1.0
    line: int = 0


class RuleSet(NamedTuple):
    rules: Sequence[Rule]
    """The first one's parent is the start symbol."""
    adapted: Mapping[str, tuple[float, float]]
    """Each adapted symbol's first discount and concentration."""
    words: Sequence[str]
    """A word begins wherever one of these symbols does."""

    def below(self) -> dict[str, set[str]]:
        """For each symbol, all that it can contain."""
        children = _children(self.rules)
        return {parent: _reached(children, children[parent]) for parent in children}


def read_grammar(path: str, units: Sequence[str]) -> RuleSet:
    """Its `words` are those that go by the usual names, if any."""
    return parse_grammar(TextFiles().numbered(Path(path).expanduser()), path, units)


def parse_grammar(lines: Iterable[tuple[int, str]], name: str, units: Sequence[str]) -> RuleSet:
    rules: list[Rule] = []
    settings: dict[str, list[float]] = {}
    size = 0
    for number, line in lines:
        if not line.strip() or (line.lstrip().startswith("#") and "-->" not in line):
            continue
        try:
            rules.append(_rule(line, number, settings))
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
        size += len(rules[-1].children)
        if size > limits.GRAMMAR_CHILDREN or len(settings) > limits.GRAMMAR_SYMBOLS:
            raise InputError(
                f"{name}, line {number}: the grammar is too large. It may have "
                f"{limits.GRAMMAR_SYMBOLS} parents and {limits.GRAMMAR_CHILDREN:,} children."
            )
    if not rules:
        raise InputError(f"{name} has no rules. Write one a line, as {_FORM}")
    adapted = {
        parent: (given[0] if given else DISCOUNT, given[1] if given[1:] else CONCENTRATION)
        for parent, given in settings.items()
        if given[:1] != [1]
    }
    numbers = {unit: number for number, unit in enumerate(units) if unit not in settings}
    _check_spelling(rules, name, {*units, *settings})
    rules = [
        rule._replace(
            children=tuple(
                child if child in settings else numbers.get(str(child), ABSENT_UNIT)
                for child in rule.children
            )
        )
        for rule in rules
    ]
    words = [word for word in ("Word", "Colloc0") if word in settings][:1]
    grammar = RuleSet(rules, adapted, [*words, *filter(_FUNCTION_WORD.fullmatch, settings)])
    _check_recursion(grammar, name)
    _check_units(grammar, name, units)
    return grammar


def with_words(grammar: RuleSet, words: str | None) -> RuleSet:
    """The grammar with the symbols that count as words, which must cover all that it says."""
    children = _children(grammar.rules)
    chosen = list(dict.fromkeys(words.replace("+", " ").split() if words else grammar.words))
    if not chosen:
        raise InputError("name the grammar's symbols that count as words, as in words=Stem+Suffix.")
    for word in chosen:
        if word not in children:
            raise unknown("symbol of the grammar,", word, children)
    above = {parent: set() if parent in chosen else below for parent, below in children.items()}
    outside = _reached(above, [grammar.rules[0].parent]).difference(chosen)
    for rule in grammar.rules:
        if rule.parent in outside and any(isinstance(child, int) for child in rule.children):
            raise InputError(
                f"the units of {rule.parent} can be outside any {' or '.join(chosen)}. Name "
                "every symbol that counts as a word, as in words=Word+FunctionWord."
            )
    return grammar._replace(words=chosen)


def unary_order(rules: Iterable[Rule]) -> list[str]:
    """The symbols, each after those that it can become without gaining a unit."""
    graph: dict[str, list[str]] = {}
    for parent, children, *_ in rules:
        only = [child for child in children if isinstance(child, str) and len(children) == 1]
        graph.setdefault(parent, []).extend(only)
    return list(TopologicalSorter(graph).static_order())


def _rule(line: str, number: int, settings: dict[str, list[float]]) -> Rule:
    """`settings` gathers the a and b that each parent's lines give."""
    left, _, right = line.partition("-->")
    if not left.split() or not right.split() or "-->" in right:
        raise InputError(f"this is not one rule. Write it as {_FORM}")
    *figures, parent = left.split()
    if len(figures) > 3 or not all(map(_NUMBER.fullmatch, figures)) or _NUMBER.fullmatch(parent):
        raise InputError(f"expected up to three numbers, then one parent. Write it as {_FORM}")
    weight, *given = [float(figure) for figure in figures] or [1.0]
    weight = weight or 1.0  # as in wordseg, 0 asks for the default
    if not all(LEAST <= value <= MOST for value in (weight, *given[1:])):
        raise InputError(f"a weight, and b, must be from {LEAST:f} to {MOST:,.0f}.")
    if given and given[0] != 0 and not LEAST <= given[0] <= 1:
        raise InputError(f"a must be 0, or from {LEAST:f} to 1.")
    earlier = settings.setdefault(parent, [])
    if any(old != new for old, new in zip(earlier, given, strict=False)):
        raise InputError(f"an earlier line gives {parent} another a or b. Make them agree.")
    settings[parent] = max(earlier, given, key=len)
    return Rule(parent, tuple(right.split()), weight, number)


def _children(rules: Iterable[Rule]) -> dict[str, set[str]]:
    children: dict[str, set[str]] = {}
    for rule in rules:
        children.setdefault(rule.parent, set()).update(
            child for child in rule.children if isinstance(child, str)
        )
    return children


def _reached(children: Mapping[str, set[str]], roots: Iterable[str]) -> set[str]:
    reached, newest = set(roots), set(roots)
    while newest:
        newest = set().union(*(children[symbol] for symbol in newest)) - reached
        reached |= newest
    return reached


def _check_spelling(rules: Sequence[Rule], name: str, known: set[str]) -> None:
    """A grammar may name units that a corpus lacks, but one that looks like a parent is a slip."""
    parents = {rule.parent.lower(): rule.parent for rule in rules}
    strange = {
        child: rule.line
        for rule in rules
        for child in map(str, rule.children)
        if child not in known and len(child) > 3
    }
    for child, line in islice(strange.items(), 1000):
        if near := get_close_matches(child.lower(), parents, n=1, cutoff=0.8):
            raise InputError(
                f"{name}, line {line}: {child} is neither a parent nor a unit of the corpus. "
                f"Did you mean {parents[near[0]]}?"
            )


def _check_recursion(grammar: RuleSet, name: str) -> None:
    below = grammar.below()
    for parent, children, _, line in grammar.rules:
        inner = (child for child in children if isinstance(child, str))
        if parent in grammar.adapted and any(parent in below[child] for child in inner):
            raise InputError(
                f"{name}, line {line}: {parent} is adapted, and can contain itself. Begin its "
                "rules with `1 1`, so that it is not adapted."
            )
    try:
        unary_order(grammar.rules)
    except CycleError as error:
        cycle = error.args[1][::-1]
        line = next(r.line for r in grammar.rules if r[:2] == (cycle[0], (cycle[1],)))
        raise InputError(
            f"{name}, line {line}: the rules {' --> '.join(cycle)} form a cycle. Remove one."
        ) from None


def _check_units(grammar: RuleSet, name: str, units: Sequence[str]) -> None:
    used = {child for rule in grammar.rules for child in rule.children}
    if missing := [unit for number, unit in enumerate(units) if number not in used]:
        raise InputError(
            f"{name} has no rule for {len(missing):,} of the corpus's units, such as "
            f"{', '.join(map(repr, missing[:8]))}. Add rules for them; a unit cannot share its "
            "name with a parent."
        )
