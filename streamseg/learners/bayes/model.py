"""The unigram and bigram models of Goldwater, Griffiths & Johnson (2009), and their counts.

The unigram model is a Dirichlet process over words. The bigram model gives each context a process
of its own, whose tables are the customers of that same top level.
"""

from typing import NamedTuple

import numpy as np

from streamseg.arrays import Floats, Units
from streamseg.jit import inline
from streamseg.learners.bayes.tables import TABLE_COLUMNS, Tables, leave, sit
from streamseg.learners.shared.draws import Draws, uniform
from streamseg.learners.shared.trie import (
    COUNT,
    ROOT,
    Trie,
    enter_key,
    find_key,
    forget_key,
    key_of,
)

EDGE = ROOT
"""The word $, which has no units. It is an utterance's first context and its last word."""
AS_CONTEXT = TABLE_COLUMNS
"""The column of `words` that holds n_v."""
CUSTOMERS, UTTERANCES, SYMBOLS, COMMONEST = range(4)
WORD_END, EDGE_SYMBOL = -2, -1
"""Where # and $ are in `symbols`."""
LEAST_SPELLING = 1e-100
"""Weights that share a spelling's probability keep their ratio if it stops here, short of 0."""


class Model(NamedTuple):
    words: Trie
    """The top level. Its counts are n_w (unigram) or b_w (bigram)."""
    pairs: Trie
    """n_vw, keyed by the nodes of v and w."""
    tables: Tables
    symbols: Floats
    """c_x for each unit, # and $; for the uniform base, their fixed probabilities."""
    totals: Floats
    """n or b at CUSTOMERS, U at UTTERANCES, c at SYMBOLS; no unit's c_x exceeds COMMONEST."""
    draws: Draws
    bigram: bool
    learns_base: bool
    symbol_prior: float
    alpha: float
    beta: float
    rho: float
    overflow_length: int = 0
    """U*, the stream's length, if it is to stand in for U as it does in dpseg's DMCMC."""


@inline
def theta(model: Model, symbol: int) -> float:
    return (model.symbols[symbol] + model.symbol_prior) * (1 / (model.totals[SYMBOLS] + 1))


@inline
def spelling(model: Model, units: Units, start: int, end: int) -> float:
    """Π θ(x) over a word's units."""
    product = 1.0
    for i in range(start, end):
        product *= theta(model, units[np.uint64(i)])
    return max(product, LEAST_SPELLING)


@inline
def p0(model: Model, units: Units, start: int, end: int) -> float:
    last = WORD_END if end > start else EDGE_SYMBOL
    return spelling(model, units, start, end) * theta(model, last)


@inline
def p1(model: Model, w: int, p0_w: float) -> float:
    served = model.words.values[w, COUNT] + model.alpha * p0_w
    return served * (1 / (model.totals[CUSTOMERS] + model.alpha))


@inline
def pair_count(model: Model, v: int, w: int) -> float:
    return model.pairs.values[np.uint32(find_key(model.pairs, key_of(v, w))), COUNT]


@inline
def p2(model: Model, v: int, n_vw: float, p1_w: float) -> float:
    return (n_vw + model.beta * p1_w) / (model.words.values[v, AS_CONTEXT] + model.beta)


@inline
def p_continue(model: Model, tokens: float, continued: float) -> float:
    """The chance that a word does not end its utterance, when so many of the tokens did not."""
    return (continued + model.rho / 2) / (tokens + model.rho)


@inline
def count_symbols(model: Model, units: Units, start: int, end: int, tables: float) -> None:
    """Tell the learned base that a word has gained or lost top-level tables."""
    for i in range(start, end):
        model.symbols[units[i]] += tables
        model.totals[COMMONEST] = max(model.totals[COMMONEST], model.symbols[units[i]])
    model.symbols[WORD_END if end > start else EDGE_SYMBOL] += tables
    model.totals[SYMBOLS] += tables * (end - start + 1)


DRAW, JOIN, OPEN = -1, 0, 1


@inline
def add(
    model: Model, v: int, w: int, p0_w: float, units: Units, start: int, end: int, table: int
) -> int:
    """Count the word w, spelt units[start:end], after v. Return the node of the pair, if any.

    `table` says whether the pair is to JOIN a table or OPEN one, or to DRAW which.
    """
    words, pair = model.words.values, 0
    if model.bigram:
        pair = enter_key(model.pairs, key_of(v, w))
        words[v, AS_CONTEXT] += 1
        n_vw = model.pairs.values[pair, COUNT]
        new = model.beta * p1(model, w, p0_w) if table == DRAW else 0.0
        seat = n_vw if table == OPEN else uniform(model.draws) * (n_vw + new)
        if not sit(model.pairs.values, pair, model.tables, seat):
            return pair
    model.totals[CUSTOMERS] += 1
    if not model.learns_base:
        words[w, COUNT] += 1
    elif sit(words, w, model.tables, uniform(model.draws) * (words[w, COUNT] + model.alpha * p0_w)):
        count_symbols(model, units, start, end, 1.0)
    return pair


@inline
def remove(model: Model, v: int, w: int, pair: int, units: Units, start: int, end: int) -> None:
    """Uncount what `add` counted."""
    words, pairs = model.words.values, model.pairs.values
    if model.bigram:
        words[v, AS_CONTEXT] -= 1
        if not leave(pairs, pair, model.tables, uniform(model.draws) * pairs[pair, COUNT]):
            return
        if pairs[pair, COUNT] == 0:
            forget_key(model.pairs, pair)
    model.totals[CUSTOMERS] -= 1
    if not model.learns_base:
        words[w, COUNT] -= 1
    elif leave(words, w, model.tables, uniform(model.draws) * words[w, COUNT]):
        count_symbols(model, units, start, end, -1.0)
