"""Segmenting one utterance with frozen counts: the best split (DPM) or a random one (DPS)."""

from math import log

import numpy as np

from streamseg.arrays import Cuts, Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, kernel
from streamseg.learners.bayes.model import (
    AS_CONTEXT,
    CUSTOMERS,
    DRAW,
    EDGE,
    EDGE_SYMBOL,
    UTTERANCES,
    WORD_END,
    Model,
    add,
    p0,
    p1,
    p2,
    p_continue,
    pair_count,
    theta,
)
from streamseg.learners.bayes.short_parse import is_short, segment_short
from streamseg.learners.shared.bigram_search import (
    Lattice,
    begin_after,
    new_lattice,
    offer_known,
    trace_to,
)
from streamseg.learners.shared.compiled import Turn
from streamseg.learners.shared.draws import Draws
from streamseg.learners.shared.lexicon import word_end
from streamseg.learners.shared.search import LONGEST_WORD, NO_WORD, TIE, offer, settle
from streamseg.learners.shared.trie import ABSENT, COUNT, ROOT, child, enter_sequence, find_sequence


def new_search(
    longest: int, draws: Draws | None = None, banned: tuple[int, int] = NO_WORD
) -> tuple[Lattice, Floats]:
    """A search for the best split or, given `draws`, for a random one, and room for each θ."""
    return new_lattice(longest, draws, banned), np.empty(longest)


@inline
def _kappa(model: Model) -> float:
    """The unigram model's chance that the utterance goes on after a word."""
    n, ended = model.totals[CUSTOMERS], model.totals[UTTERANCES]
    return 1.0 if model.bigram else p_continue(model, n, n - ended)


@inline
def _log_new_word(model: Model) -> float:
    """ln P1 of an unknown word, before its units."""
    return log(p1(model, ABSENT, theta(model, WORD_END)))


@inline
def _log_back_off(model: Model, v: int) -> float:
    return log(p2(model, v, 0.0, 1.0))


@inline
def _log_p2(given: tuple[Model, float], v: int, w: int) -> float:
    model, p1_w = given
    n_vw = pair_count(model, v, w)
    return log(p2(model, v, n_vw, p1_w)) if n_vw > 0 else -np.inf


@inline
def _segment(model: Model, units: Units, cuts: Cuts, lattice: Lattice, log_theta: Floats) -> float:
    words, length, banned = model.words.values, len(units), lattice.path.banned
    for i in range(length):
        log_theta[i] = log(theta(model, units[i]))
    log_kappa = log(_kappa(model))
    log_new = _log_new_word(model) + log_kappa
    # A sum gets the term of P2 that holds P1 by backing off, so a pair must not add it again.
    p1_share = 0.0 if len(lattice.path.draws) else 1.0
    # Pruning needs every word to be worth at least a new one, which backing off from it can undo.
    prunes = not model.bigram and len(lattice.path.draws) == 0 and banned == NO_WORD
    best = lattice.path.score
    begin_after(lattice, length, EDGE, _log_back_off(model, EDGE))
    for start in range(length):
        settle(lattice.path, start)
        w, p0_w, as_new = ROOT, theta(model, WORD_END), log_new
        end, last = start, min(length, start + LONGEST_WORD)
        while end < last:
            w = child(model.words, w, units[end])
            if w == ABSENT:
                break
            p0_w *= theta(model, units[end])
            as_new += log_theta[end]
            end += 1
            if (start, end) == banned:
                continue
            if words[w, COUNT] + words[w, AS_CONTEXT] == 0:
                offer(lattice.path, start, end, as_new)
                continue
            p1_w = p1(model, w, p0_w)
            score = log(p1_w) + log_kappa if words[w, COUNT] > 0 else as_new
            if model.bigram:
                back_off, given = _log_back_off(model, w), (model, p1_share * p1_w)
                offer_known(lattice, start, end, w, score, back_off, _log_p2, given)
            else:
                offer(lattice.path, start, end, score)
        # No known word is as long as the rest.
        for place in range(end, last):
            # Once a new word would do better to begin here, it does better wherever it ends.
            if prunes and best[place] + log_new > best[start] + as_new + TIE:
                break
            as_new += log_theta[place]
            offer(lattice.path, start, place + 1, as_new)
    settle(lattice.path, length)
    p1_edge = p1(model, EDGE, theta(model, EDGE_SYMBOL)) if model.bigram else 1.0
    return trace_to(lattice, cuts, EDGE, log(p1_edge), _log_p2, (model, p1_share * p1_edge))


@inline
def _learn(model: Model, units: Units, cuts: Cuts) -> None:
    v, start = EDGE, 0
    while start < len(units) + model.bigram:
        end = word_end(cuts, start)
        w = enter_sequence(model.words, units[start:end])  # EDGE, once past the last unit
        last = min(end, len(units))
        add(model, v, w, p0(model, units, start, last), units, start, last, DRAW)
        v, start = w, end
    model.totals[UTTERANCES] += 1


@inline
def parse(model: Model, turn: Turn, search: tuple[Lattice, Floats], learn: bool) -> None:
    """The evidence at the utterance's end is its log probability."""
    (lattice, by_unit), units = search, turn.units
    if not model.bigram and lattice.path.banned == NO_WORD and is_short(model, units, by_unit):
        log_p = segment_short(model, units, turn.cuts, lattice.path, by_unit, _kappa(model))
    else:
        log_p = _segment(model, units, turn.cuts, lattice, by_unit)
    turn.evidence[-1] = log_p
    if learn:
        _learn(model, units, turn.cuts)


@kernel
def score_words(model: Model, strings: Speech, scores: Floats) -> None:
    """ln P1 of each string."""
    for i in range(len(scores)):
        units = strings.units[strings.offsets[i] : strings.offsets[i + 1]]
        w = find_sequence(model.words, units)
        if model.words.values[w, COUNT] > 0:
            scores[i] = log(p1(model, w, p0(model, units, 0, len(units))))
        else:
            scores[i] = _log_new_word(model)
            for unit in units:
                scores[i] += log(theta(model, unit))
