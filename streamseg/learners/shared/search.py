"""The best-path search: the split of an utterance whose words' scores have the largest sum.

A learner calls `begin`, then `offer` for each candidate word in order of its start, then `trace`.
To draw a split in proportion to its probability, not take the best, it gives the path `draws` and
calls `settle` on each position before the words that start there.
"""

from collections.abc import Callable
from math import exp, log
from typing import NamedTuple

import numpy as np

from streamseg.arrays import Cuts, Floats, Ints, Units
from streamseg.corpus.speech import Inventory
from streamseg.jit import inline
from streamseg.learners.contract import Explanation
from streamseg.learners.shared.draws import Draws, uniform

LONGEST_WORD = 256
"""In units. It keeps a search linear in the utterance's length, and exceeds any real utterance."""
TIE = 1e-9
"""Scores closer than this are equal, so that rounding decides nothing."""
NO_WORD = (0, 0)
NEGLIGIBLE = -37.0
"""A term this far below a sum, in logs, is lost in its rounding."""


class Path(NamedTuple):
    """The best way to reach each state. The first states are the utterance's positions."""

    score: Floats
    previous: Ints
    end: Ints
    """The position of each state."""
    terms: Floats
    """When a split is drawn, and while a state's sum is open, it is exp(score) times this."""
    draws: Draws
    """Empty if the best split is wanted."""
    banned: tuple[int, int]
    """The start and end of a word that the best split must avoid, when its rivals are wanted."""


def new_path(
    length: int, draws: Draws | None = None, banned: tuple[int, int] = NO_WORD, more_states: int = 0
) -> Path:
    score, terms = np.empty((2, length + 1 + more_states))
    previous, end = np.empty((2, len(score)), np.int64)
    draws = np.empty(0, np.uint64) if draws is None else draws
    return Path(score, previous, end, terms, draws, banned)


@inline
def clear(path: Path, state: int, end: int) -> None:
    path.score[state], path.terms[state] = -np.inf, 1.0
    path.previous[state], path.end[state] = 0, end


@inline
def begin(path: Path, length: int) -> None:
    for position in range(length + 1):
        clear(path, position, position)
    path.score[0] = 0.0


@inline
def offer(path: Path, source: int, state: int, score: float) -> None:
    """Consider a word as the way from one state to another. The best way is kept, or one is drawn.
    Earlier offers win ties, which favours the longest last word."""
    total = path.score[source] + score
    lead = total - path.score[state]
    if len(path.draws) == 0:
        if lead > TIE and (source, state) != path.banned:
            path.score[state], path.previous[state] = total, source
    elif lead > -NEGLIGIBLE:
        path.score[state], path.previous[state], path.terms[state] = total, source, 1.0
    elif lead > NEGLIGIBLE:
        # Keeping each newcomer with its share of the sum so far draws in proportion to the terms.
        term = exp(lead)
        path.terms[state] += term
        chosen = uniform(path.draws) * path.terms[state] < term
        path.previous[state] = source if chosen else path.previous[state]


@inline
def settle(path: Path, state: int) -> None:
    """Close a state's sum, once every way to reach it has been offered."""
    if path.terms[state] != 1.0:
        path.score[state] += log(path.terms[state])
        path.terms[state] = 1.0


@inline
def trace_from(path: Path, state: int, cuts: Cuts) -> None:
    """Mark the ends of the words that lead to a state in one utterance's cuts, all false so far."""
    while path.end[state] > 0:
        cuts[path.end[state] - 1] = True
        state = path.previous[state]


@inline
def trace(path: Path, cuts: Cuts) -> None:
    trace_from(path, len(cuts), cuts)


def rival_parses(
    inventory: Inventory,
    units: Units,
    best: Callable[[tuple[int, int]], tuple[float, Cuts]],
    measure: str,
) -> Explanation:
    """The best parse, then for each of its first words the best parse without it.

    `best(banned)` searches, and `measure` names what the words' scores add up to.
    """
    parses = [best(NO_WORD)]
    ends = (np.flatnonzero(parses[0][1]) + 1).tolist()
    rivals = [best(word) for word in list(zip([0, *ends], ends, strict=False))[:20]]
    parses += sorted((rival for rival in rivals if rival[0] > -np.inf), key=lambda p: -p[0])
    spelt = {" ".join(inventory.words(units, cuts)): total for total, cuts in parses}
    return Explanation(
        "The best parse, then the best that lack one of its words.",
        ["parse", measure],
        [[parse, total] for parse, total in spelt.items()],
    )
