"""The unigram search of an ordinary utterance, whose probability is large enough for a float.

It multiplies where the general search adds logarithms, which takes half the time. The words are
offered in the same order and by the same rule as in `shared.search`, so the answers are the same.
"""

from math import exp, log
from typing import cast

import numpy as np

from streamseg.arrays import Cuts, Floats, Units
from streamseg.jit import inline
from streamseg.learners.bayes.model import CUSTOMERS, WORD_END, Model, theta
from streamseg.learners.shared.draws import uniform
from streamseg.learners.shared.search import LONGEST_WORD, NEGLIGIBLE, TIE, Path, trace
from streamseg.learners.shared.trie import ABSENT, COUNT, ROOT, child

_LEAST_SPELLING = 1e-200
_ONE = cast("int", np.uint64(1))
"""Unsigned places spare the check for counting from the end."""
_TIE, _NEGLIGIBLE = exp(TIE), exp(NEGLIGIBLE)


@inline
def is_short(model: Model, units: Units, thetas: Floats) -> bool:
    """Whether `segment_short` can take the utterance. It fills in each unit's θ."""
    spelling = 1.0
    for i in range(len(units)):
        thetas[i] = theta(model, units[i])
        spelling *= thetas[i]
    return len(units) <= LONGEST_WORD and spelling > _LEAST_SPELLING


@inline
def segment_short(
    model: Model, units: Units, cuts: Cuts, path: Path, thetas: Floats, kappa: float
) -> float:
    """Mark the chosen split. Return its log probability or, if it was drawn, that of all splits."""
    length: int = np.uint64(len(units))  # type: ignore[assignment]
    for place in range(length + _ONE):
        path.score[place], path.end[place] = 0.0, place
    path.terms[0] = 1.0
    share = kappa / (model.totals[CUSTOMERS] + model.alpha)
    alpha_end = model.alpha * theta(model, WORD_END)
    for start in range(length):
        reached, w, alpha_p0, end = path.terms[start] * share, ROOT, alpha_end, start
        while end < length and w != ABSENT:
            w, alpha_p0 = child(model.words, w, units[end]), alpha_p0 * thetas[end]
            end += _ONE
            _offer(path, start, end, reached * (model.words.values[np.uint64(w), COUNT] + alpha_p0))
        as_new = reached * alpha_p0
        for last in range(end, length):  # no known word is so long
            as_new *= thetas[last]
            _offer(path, start, last + _ONE, as_new)
    trace(path, cuts)
    return log(path.terms[length])


@inline
def _offer(path: Path, start: int, end: int, p: float) -> None:
    """`terms` holds the best way's probability or the sum of all, and `score` its first term."""
    if len(path.draws) == 0:
        chosen = p > path.score[end] * _TIE
        path.score[end] = path.terms[end] = p if chosen else path.score[end]
    elif p * _NEGLIGIBLE > path.score[end]:
        chosen = True
        path.score[end] = path.terms[end] = p
    elif p > path.score[end] * _NEGLIGIBLE:
        path.terms[end] += p
        chosen = uniform(path.draws) * path.terms[end] < p
    else:
        chosen = False
    path.previous[end] = np.int64(start) if chosen else path.previous[end]
