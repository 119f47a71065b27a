"""Bounds on a site's weights: the least for its present analysis, and the most for the other.

They hold whichever tables the present tokens sit at, and are found without removing those tokens
or spelling a word out. For most samples they already show that the boundary stays as it is.
"""

import numpy as np

from streamseg.arrays import Floats
from streamseg.jit import inline
from streamseg.learners.bayes.model import (
    AS_CONTEXT,
    COMMONEST,
    CUSTOMERS,
    EDGE_SYMBOL,
    SYMBOLS,
    WORD_END,
    Model,
    pair_count,
)
from streamseg.learners.bayes.text import Text, at, next_token
from streamseg.learners.bayes.weights import Choice, p_on
from streamseg.learners.shared.search import LONGEST_WORD
from streamseg.learners.shared.trie import COUNT

LENGTHS = 8
GOES_ON = LENGTHS
CEILINGS = GOES_ON + 2
_MOST_SYMBOLS_LOST = 2 * LONGEST_WORD + 3


@inline
def update_ceilings(model: Model, ceilings: Floats) -> None:
    """By length, the most that α P0 can be during the next step. Longer words take the last.

    Then, for a site that is whole and one that is cut, the factor by which x y GOES_ON.
    """
    if not model.bigram:
        n = model.totals[CUSTOMERS]
        ceilings[GOES_ON] = p_on(model, n - 1) / (n - 1 + model.alpha)
        ceilings[GOES_ON + 1] = p_on(model, n - 2) / (n - 1 + model.alpha)
    share = 1 / (max(model.totals[SYMBOLS] - _MOST_SYMBOLS_LOST, 0.0) + 1)
    unit = min((model.totals[COMMONEST] + model.symbol_prior) * share, 1.0)
    ceilings[0] = model.alpha * (model.symbols[EDGE_SYMBOL] + model.symbol_prior) * share
    most = model.alpha * (model.symbols[WORD_END] + model.symbol_prior) * share
    for length in range(1, LENGTHS):
        most *= unit
        ceilings[length] = most


@inline
def _most_served(model: Model, ceilings: Floats, w: int, length: int) -> float:
    """At least count(w) + α P0(w)."""
    return model.words.values[w, COUNT] + ceilings[np.uint64(min(length, LENGTHS - 1))]


@inline
def unigram(model: Model, text: Text, ceilings: Floats, c: Choice) -> tuple[float, float]:
    """Both are multiplied by n + α. They hold for the exact weights too."""
    words = model.words.values
    if c.is_cut:
        cut = (words[c.x, COUNT] - 1 - c.twins) * (words[c.y, COUNT] - 1 - c.twins)
        whole = _most_served(model, ceilings, c.w, c.right - c.left)
        return cut * ceilings[GOES_ON + 1], whole
    cut = _most_served(model, ceilings, c.x, c.site - c.left)
    cut *= _most_served(model, ceilings, c.y, c.right - c.site) + c.twins
    return words[c.w, COUNT] - 1, cut * ceilings[GOES_ON]


@inline
def _least_p2(model: Model, v: int, w: int, pair: int, lost: int) -> float:
    """For a present pair, if w loses no more than so many tokens."""
    words = model.words.values
    p1 = max(words[w, COUNT] - lost, 0.0) * (1 / (model.totals[CUSTOMERS] + model.alpha))
    n_vw = max(model.pairs.values[pair, COUNT] - lost, 0.0)
    return (n_vw + model.beta * p1) / (words[v, AS_CONTEXT] + model.beta)


@inline
def _most_p2(model: Model, ceilings: Floats, v: int, w: int, length: int) -> float:
    """Up to three pairs are removed first."""
    b = max(model.totals[CUSTOMERS] - 3, 0.0)
    p1 = _most_served(model, ceilings, w, length) * (1 / (b + model.alpha))
    n_v = max(model.words.values[v, AS_CONTEXT] - 3, 0.0)
    return (pair_count(model, v, w) + model.beta * p1) / (n_v + model.beta)


@inline
def bigram(model: Model, text: Text, ceilings: Floats, c: Choice) -> tuple[float, float]:
    end = next_token(text, c.right)
    if c.is_cut:
        lost = 1 + c.twins + ((c.x == c.after) | (c.y == c.after))
        cut = _least_p2(model, c.before, c.x, at(text, c.left)["pair"], lost)
        cut *= _least_p2(model, c.x, c.y, at(text, c.site)["pair"], lost)
        cut *= _least_p2(model, c.y, c.after, at(text, c.right)["pair"], lost)
        whole = _most_p2(model, ceilings, c.before, c.w, c.right - c.left)
        return cut, whole * _most_p2(model, ceilings, c.w, c.after, end - c.right)
    lost = 1 + (c.w == c.after)
    whole = _least_p2(model, c.before, c.w, at(text, c.left)["pair"], lost)
    whole *= _least_p2(model, c.w, c.after, at(text, c.right)["pair"], lost)
    cut = _most_p2(model, ceilings, c.before, c.x, c.site - c.left)
    cut *= _most_p2(model, ceilings, c.x, c.y, c.right - c.site)
    return whole, cut * _most_p2(model, ceilings, c.y, c.after, end - c.right)


@inline
def none(model: Model, text: Text, ceilings: Floats, c: Choice) -> tuple[float, float]:
    """The exact bigram sampler skips nothing: when it reseats must not depend on the seating."""
    return 0.0, 1.0


@inline
def tighten(model: Model) -> None:
    """COMMONEST only ever rises with the counts. Bring it back down to them."""
    model.totals[COMMONEST] = 0.0
    for unit in range(len(model.symbols) - 2):
        model.totals[COMMONEST] = max(model.totals[COMMONEST], model.symbols[unit])
