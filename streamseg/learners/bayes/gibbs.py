"""The Gibbs step: decide afresh whether one site is a boundary, given all the others."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from streamseg.arrays import Floats
from streamseg.jit import inline, kernel
from streamseg.learners.bayes import bounds, weights
from streamseg.learners.bayes.model import DRAW, SYMBOLS, Model
from streamseg.learners.bayes.text import (
    Text,
    add_token,
    forget_if_unused,
    next_token,
    p0_at,
    remove_token,
    starts_word,
    word_start,
    write_word,
)
from streamseg.learners.bayes.weights import Bases, Choice, bases_of, choice_at
from streamseg.learners.shared.draws import uniform
from streamseg.learners.shared.search import LONGEST_WORD
from streamseg.learners.shared.trie import ABSENT

BLOCK = 64
"""Steps are taken this many at a time, between checks that the tables have room."""
BLOCK_TOKENS = 3 * BLOCK
"""The most tokens that a block of steps can add."""
QUANTILES = 128


class Sampler(NamedTuple):
    model: Model
    text: Text
    reseat: float
    """The chance that a step is taken in full, even if `bounds` shows that its boundary stays."""
    temperature: Floats
    """One number, T."""
    odds: Floats
    """(u / (1 - u))^T at evenly spaced u. It settles nearly every step without a power."""
    ceilings: Floats
    """For `bounds`. They are updated after any change to the counts."""


GibbsStep = Callable[[Sampler, int], None]
Mover = Callable[[GibbsStep, Sampler, Any, int], int]
"""An `inline` function of (step, sampler, plan, n) that makes the n-th move of a search, such as
a block of steps, and returns 0. If the tables lack room, it returns the tokens that it needs."""


def new_sampler(model: Model, text: Text, reseat: float) -> Sampler:
    odds, ceilings = np.empty(QUANTILES + 1), np.empty(bounds.CEILINGS)
    sampler = Sampler(model, text, reseat, np.ones(1), odds, ceilings)
    set_temperature(sampler, 1.0)
    return sampler


@inline
def set_temperature(sampler: Sampler, temperature: float) -> None:
    sampler.temperature[0] = temperature
    for k in range(QUANTILES):
        sampler.odds[k] = (k / (QUANTILES - k)) ** temperature
    sampler.odds[QUANTILES] = np.inf


@inline
def _changes(sampler: Sampler, u: float, present: float, other: float) -> bool:
    """True with probability other^(1/T) / (present^(1/T) + other^(1/T)), for a uniform u."""
    k = np.uint32(u * QUANTILES)
    if other <= present * sampler.odds[k]:
        return False
    if other > present * sampler.odds[k + 1]:
        return True
    return other > present * (u / (1 - u)) ** sampler.temperature[0]


@inline
def _stays(sampler: Sampler, u: float, bounded: tuple[float, float]) -> bool:
    """Whether `_changes` is false for all weights within these bounds."""
    least_present, most_other = bounded
    return most_other < least_present * sampler.odds[np.uint32(u * QUANTILES)]


@inline
def _reseats(sampler: Sampler, u: float) -> bool:
    """A second draw, from the digits of u that its quantile leaves over."""
    return u * QUANTILES - int(u * QUANTILES) < sampler.reseat


@inline
def _uncount(model: Model, text: Text, c: Choice) -> None:
    """The bigram model also gives up the token that follows, whose context is in question."""
    start = c.left
    for _ in range(1 + c.is_cut + model.bigram):
        remove_token(model, text, start)
        start = next_token(text, start)


@inline
def _count(model: Model, text: Text, c: Choice, base: Bases, is_cut: bool, tables: int) -> None:
    """Count the analysis that was drawn, and forget any word that the other leaves unused."""
    if is_cut != c.is_cut:
        write_word(model, text, c.left, c.site if is_cut else c.right, c.x if is_cut else c.w)
        if is_cut:
            write_word(model, text, c.site, c.right, c.y)
    start, symbols = c.left, model.totals[SYMBOLS]
    p0_w, p0_next = (base.x, base.y) if is_cut else (base.w, base.after)
    for k in range(1 + is_cut + model.bigram):
        if model.totals[SYMBOLS] != symbols:  # a new table has changed the base
            p0_w = p0_at(model, text, start)
        add_token(model, text, start, p0_w, DRAW if tables == DRAW else tables >> k & 1)
        start, p0_w, p0_next = next_token(text, start), p0_next, base.after
    if is_cut != c.is_cut:
        for abandoned in (c.w, ABSENT) if is_cut else (c.x, c.y):
            forget_if_unused(model, abandoned)


def _step_with(
    weigh: Callable[..., tuple[float, float]],
    bound: Callable[..., tuple[float, float]],
    draw_tables: Callable[..., int],
) -> GibbsStep:
    @inline
    def resample(sampler: Sampler, c: Choice, u: float) -> None:
        """Uncount the site's words, weigh w against x y, draw one of the two, and count it."""
        model, text = sampler.model, sampler.text
        _uncount(model, text, c)
        bases = bases_of(model, text, c)
        whole, cut = weigh(model, c, bases)
        present, other = (cut, whole) if c.is_cut else (whole, cut)
        is_cut = c.is_cut != _changes(sampler, u, present, other)
        tables = draw_tables(model, c, bases, is_cut, cut if is_cut else whole)
        _count(model, text, c, bases, is_cut, tables)

    @inline
    def step(sampler: Sampler, site: int) -> None:
        """`resample`, unless bounds on the weights already show that nothing would change."""
        model, text, ceilings = sampler.model, sampler.text, sampler.ceilings
        u = uniform(model.draws)
        left = word_start(text, site - 1)
        right = next_token(text, site if starts_word(text, site) else left)
        if right - left > LONGEST_WORD:
            return
        c = choice_at(model, text, left, site, right)
        if _reseats(sampler, u) or not _stays(sampler, u, bound(model, text, ceilings, c)):
            resample(sampler, c, u)
            bounds.update_ceilings(model, ceilings)

    return step


_STEPS = {
    (False, False): (weights.unigram, bounds.unigram, weights.any_tables),
    (True, False): (weights.bigram, bounds.bigram, weights.any_tables),
    (False, True): (weights.exact_unigram, bounds.unigram, weights.any_tables),
    (True, True): (weights.exact_bigram, bounds.none, weights.exact_tables),
}


@inline
def has_room(sampler: Sampler, tokens: int) -> bool:
    return min(sampler.model.words.room[0], sampler.model.pairs.room[0]) >= tokens


@cache
def compiled(mover: Mover, bigram: bool, exact: bool) -> Callable[..., tuple[int, int]]:
    """A kernel that makes moves with one model's step. It returns where it stopped, and why."""
    step = _step_with(*_STEPS[bigram, exact])

    def run(sampler: Sampler, plan: Any, first: int, last: int) -> tuple[int, int]:
        # This also tells the compiler, which drops the code of the other models.
        assert sampler.model.bigram == bigram and sampler.model.learns_base != exact
        for move in range(first, last):
            tokens = mover(step, sampler, plan, move)
            if tokens:
                return move, tokens
        return last, 0

    run.__qualname__ = f"{mover.__name__}_{bigram}_{exact}"  # names its file in the cache
    return kernel(run)
