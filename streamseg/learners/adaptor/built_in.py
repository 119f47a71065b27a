"""The built-in grammars, made for a corpus's own units."""

from collections.abc import Callable, Iterable

import numpy as np

from streamseg.corpus.phonology.alphabets import is_syllabic_consonant
from streamseg.learners.adaptor.grammar import ABSENT_UNIT, CONCENTRATION, DISCOUNT, Rule, RuleSet
from streamseg.learners.contract import Briefing

FUNCTION_WORDS = ("FuncWord1", "FuncWord2", "FuncWord3")
_ADAPTED = (
    *("Colloc", "Colloc1", "Colloc2", "Colloc3", "Word", "Vowelless"),
    *("FuncWords1", "FuncWords2", "FuncWords3", *FUNCTION_WORDS),
    *("OnsetI", "Onset", "Nucleus", "Coda", "CodaF"),
)


def _rules(parent: str, *options: str) -> list[Rule]:
    return [Rule(parent, tuple(option.split())) for option in options]


def _some(symbol: str) -> list[Rule]:
    """The rules of `symbol+`, which is one or more of it."""
    return _rules(f"{symbol}+", symbol, f"{symbol} {symbol}+")


def _any_of(parent: str, units: Iterable[int]) -> list[Rule]:
    return [Rule(parent, (unit,)) for unit in units]


def _units(briefing: Briefing) -> list[Rule]:
    return _any_of("Unit", range(len(briefing.inventory.symbols)))


def _unigram(briefing: Briefing) -> list[Rule]:
    return [*_some("Word"), *_rules("Word", "Unit+"), *_some("Unit"), *_units(briefing)]


def _colloc(briefing: Briefing) -> list[Rule]:
    return [*_some("Colloc"), *_rules("Colloc", "Word+"), *_unigram(briefing)]


def _syllable(briefing: Briefing) -> list[Rule]:
    rules, syllables = _syllables(briefing)
    for level, part in ((3, "Colloc2"), (2, "Colloc1"), (1, "Word")):
        rules += [*_some(f"Colloc{level}"), *_rules(f"Colloc{level}", f"{part}+")]
    middles = ("", "Syllable", "Syllable Syllable", "Syllable Syllable Syllable+")
    words = _rules("Word", "SyllableIF", *(f"SyllableI {m} SyllableF" for m in middles))
    return [*rules, *_some("Word"), *words, *_some("Syllable"), *syllables]


def _function(briefing: Briefing) -> list[Rule]:
    rules = _syllable(briefing)
    for level, part in ((3, "Colloc2"), (2, "Colloc1"), (1, "Word")):
        rules += _rules(f"Colloc{level}", f"FuncWords{level} {part}+")
        rules += _rules(f"FuncWords{level}", f"FuncWord{level}+") + _some(f"FuncWord{level}")
        rules += _rules(f"FuncWord{level}", "SyllableIF")
    return rules


def _syllables(briefing: Briefing) -> tuple[list[Rule], list[Rule]]:
    """The rules of a sentence, and of syllables. I marks a word's first, and F its last."""
    places = [(i, f) for i in ("", "I") for f in ("", "F")]
    sentence = _rules("Sentence", "Colloc3+")
    inventory = briefing.inventory
    if inventory.unit == "syllable":
        return sentence, [Rule(f"Syllable{i}{f}", ("Unit",)) for i, f in places] + _units(briefing)
    vowels, rules = briefing.vowels(), []
    for i, f in places:
        rules += _rules(f"Syllable{i}{f}", f"Onset{i} Rhyme{f}", f"Rhyme{f}")
    for f in ("", "F"):
        rules += _rules(f"Rhyme{f}", f"Nucleus Coda{f}", "Nucleus")
    for cluster in ("OnsetI", "Onset", "Coda", "CodaF", "Vowelless"):
        rules += _rules(cluster, "Consonant+")
    rules += [*_rules("Nucleus", "Vowel+"), *_some("Consonant"), *_some("Vowel")]
    either = [is_syllabic_consonant(unit, inventory.alphabet) for unit in inventory.symbols]
    for kind, flags in (("Vowel", vowels), ("Consonant", ~vowels | either)):
        rules += _any_of(kind, np.flatnonzero(flags).tolist() or [ABSENT_UNIT])
    return sentence + _rules("Sentence", "Vowelless"), rules


GRAMMARS: dict[str, Callable[[Briefing], list[Rule]]] = {
    "unigram": _unigram,
    "colloc": _colloc,
    "syllable": _syllable,
    "function": _function,
}


def built_in_grammar(name: str, briefing: Briefing) -> RuleSet:
    rules = GRAMMARS[name](briefing)
    parents = {rule.parent for rule in rules}
    adapted = {symbol: (DISCOUNT, CONCENTRATION) for symbol in _ADAPTED if symbol in parents}
    words = [word for word in ("Word", "Vowelless", *FUNCTION_WORDS) if word in parents]
    return RuleSet(rules, adapted, words)
