"""The weights of a site's two analyses: one word w, or the words x and y with w = xy.

All counts are those without the tokens of the present analysis.
"""

from typing import NamedTuple

from streamseg.jit import inline, routine
from streamseg.learners.bayes.model import (
    AS_CONTEXT,
    CUSTOMERS,
    DRAW,
    UTTERANCES,
    WORD_END,
    Model,
    p1,
    p2,
    p_continue,
    pair_count,
    spelling,
    theta,
)
from streamseg.learners.bayes.text import (
    Text,
    find_word,
    fingerprint,
    p0_at,
    starts_word,
    word_at,
    word_before,
)
from streamseg.learners.shared.draws import uniform
from streamseg.learners.shared.trie import COUNT


class Choice(NamedTuple):
    """The places where x starts, y starts and y ends; their nodes, and their neighbours'."""

    left: int
    site: int
    right: int
    before: int
    w: int
    x: int
    y: int
    after: int
    twins: bool
    """Whether x is y. Their nodes cannot tell if both are ABSENT."""
    is_cut: bool
    """Whether the present analysis is x and y."""


class Bases(NamedTuple):
    """P0 of each word."""

    w: float
    x: float
    y: float
    after: float


@inline
def choice_at(model: Model, text: Text, left: int, site: int, right: int) -> Choice:
    is_cut = starts_word(text, site)
    if is_cut:
        w, x, y = find_word(model, text, left, right), word_at(text, left), word_at(text, site)
        twins = x == y
    else:
        w, x, y = (
            word_at(text, left),
            find_word(model, text, left, site),
            find_word(model, text, site, right),
        )
        twins = fingerprint(text, left, site) == fingerprint(text, site, right)
    before, after = word_before(text, left), word_at(text, right)
    return Choice(left, site, right, before, w, x, y, after, twins, is_cut)


@inline
def bases_of(model: Model, text: Text, c: Choice) -> Bases:
    spelt_x = spelling(model, text["unit"], c.left, c.site)
    spelt_y = spelling(model, text["unit"], c.site, c.right)
    end = theta(model, WORD_END)
    after = p0_at(model, text, c.right) if model.bigram else 0.0
    return Bases(spelt_x * spelt_y * end, spelt_x * end, spelt_y * end, after)


@inline
def p_on(model: Model, n: float) -> float:
    """The chance that the utterance goes on after x, when n other tokens are counted."""
    continued = n + 1 - (model.overflow_length or model.totals[UTTERANCES])
    if continued < 0:  # only with the whole stream's length, where dpseg's unsigned count wraps
        continued += 2.0**32
    return p_continue(model, n + 1, continued)


@inline
def unigram(model: Model, c: Choice, base: Bases) -> tuple[float, float]:
    cut = p1(model, c.x, base.x) * p1(model, c.y, base.y) * p_on(model, model.totals[CUSTOMERS])
    return p1(model, c.w, base.w), cut


@inline
def exact_unigram(model: Model, c: Choice, base: Bases) -> tuple[float, float]:
    """y is generated after x has been counted."""
    n, n_y = model.totals[CUSTOMERS], model.words.values[c.y, COUNT]
    p_y = (n_y + c.twins + model.alpha * base.y) / (n + 1 + model.alpha)
    return p1(model, c.w, base.w), p1(model, c.x, base.x) * p_y * p_on(model, n)


@inline
def _p2(model: Model, v: int, w: int, p0_w: float) -> float:
    return p2(model, v, pair_count(model, v, w), p1(model, w, p0_w))


@inline
def bigram(model: Model, c: Choice, base: Bases) -> tuple[float, float]:
    whole = _p2(model, c.before, c.w, base.w) * _p2(model, c.w, c.after, base.after)
    cut = _p2(model, c.before, c.x, base.x) * _p2(model, c.x, c.y, base.y)
    return whole, cut * _p2(model, c.y, c.after, base.after)


@inline
def exact_bigram(model: Model, c: Choice, base: Bases) -> tuple[float, float]:
    """Each pair is generated after the earlier ones have been seated, in any way."""
    whole, _ = _sum_seatings(model, c, base, False, -1.0)
    return whole, _sum_seatings(model, c, base, True, -1.0)[0]


@inline
def any_tables(model: Model, c: Choice, base: Bases, cut: bool, weight: float) -> int:
    """Each pair draws its table as it is added."""
    return DRAW


@inline
def exact_tables(model: Model, c: Choice, base: Bases, cut: bool, weight: float) -> int:
    """Draw which pairs of the winner open a table: a bit for each."""
    return _sum_seatings(model, c, base, cut, uniform(model.draws) * weight)[1]


@routine
def _sum_seatings(
    model: Model, c: Choice, base: Bases, cut: bool, target: float
) -> tuple[float, int]:
    """The sum of Π f_i over all z, and the z at which it passes `target`."""
    chain = (c.before, c.x, c.y, c.after) if cut else (c.before, c.w, c.after, c.after)
    y = c.x if c.twins else c.y or -1
    names = (c.before, c.x, y, c.after) if cut else chain
    bases = (base.x, base.y, base.after) if cut else (base.w, base.after, base.after)
    counts = (
        pair_count(model, chain[0], chain[1]),
        pair_count(model, chain[1], chain[2]),
        pair_count(model, chain[2], chain[3]),
    )
    words, pairs = model.words.values, 2 + cut
    total, chosen = 0.0, 0
    for z in range(1 << pairs):
        product = 1.0
        for i in range(pairs):
            v, w = chain[i], chain[i + 1]
            n_v, n_vw = words[v, AS_CONTEXT], counts[i]
            b, b_w = model.totals[CUSTOMERS], words[w, COUNT]
            for j in range(i):
                same_v, same_w = names[j] == names[i], names[j + 1] == names[i + 1]
                opened = z >> j & 1
                n_v += same_v
                n_vw += same_v & same_w
                b += opened
                b_w += opened & same_w
            new = model.beta * (b_w + model.alpha * bases[i]) / (b + model.alpha)
            product *= (new if z >> i & 1 else n_vw) / (n_v + model.beta)
        if total <= target and product > 0:
            chosen = z
        total += product
    return total, chosen
