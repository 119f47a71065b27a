"""Slice sampling of each adapted symbol's discount a and concentration b."""

from math import exp, lgamma, log

import numpy as np

from streamseg.arrays import Ints
from streamseg.jit import kernel, routine
from streamseg.learners.adaptor.grammar import LEAST, MOST
from streamseg.learners.adaptor.seating import Seating
from streamseg.learners.shared.draws import Draws, uniform

SHAPE, SCALE = 0.01, 100.0
"""Of the Gamma prior on b. That on a is uniform."""
LEAST_B = 1e-20
ROUNDS, STEPS = 6, 11
"""A round is one step of a, and many of b, whose steps are cheap but may miss a narrow peak."""


def resample_parameters(seating: Seating) -> None:
    """A discount of 0 stays 0, as in wordseg."""
    live = np.flatnonzero(seating.tables["uses"])
    keys = seating.tables["symbol"][live].astype(np.int64) << 32 | seating.tables["uses"][live]
    keys, counts = np.unique(keys, return_counts=True)
    firsts = np.searchsorted(keys >> 32, np.arange(len(seating.symbols) + 1))
    for symbol, first, last in zip(seating.symbols, firsts, firsts[1:], strict=False):
        if symbol["n"]:
            sizes = np.append(keys[first:last] & 0xFFFFFFFF, 1)
            tables = np.append(counts[first:last], symbol["retired"])
            symbol["a"], symbol["b"] = sample(
                symbol["a"], symbol["b"], sizes, tables, seating.draws
            )


@routine
def _log_posterior(a: float, log_b: float, n: int, m: int, sizes: Ints, counts: Ints) -> float:
    """The density of a and log b, for n uses of m tables, of which `counts[i]` have `sizes[i]`."""
    b, seated = exp(log_b), 0.0
    for i in range(len(sizes)):
        seated += counts[i] * lgamma(sizes[i] - a)
    opened = m * log(a) + lgamma(m + b / a) - lgamma(b / a) if a else m * log_b
    prior = SHAPE * log_b - b / SCALE
    return prior + opened + seated - m * lgamma(1 - a) + lgamma(b) - lgamma(n + b)


@kernel
def sample(a: float, b: float, sizes: Ints, counts: Ints, draws: Draws) -> tuple[float, float]:
    """Each step shrinks the whole range towards the present value (Neal 2003)."""
    log_b, n, m = log(b), 0, 0
    for i in range(len(sizes)):
        n, m = n + counts[i] * sizes[i], m + counts[i]
    for step in range(ROUNDS * STEPS):
        of_a = step % STEPS == STEPS // 2 and a > 0
        telling = sizes[: len(sizes) * of_a]
        level = _log_posterior(a, log_b, n, m, telling, counts) + log(uniform(draws))
        now, low, high = (a, LEAST, 1 - LEAST) if of_a else (log_b, log(LEAST_B), log(MOST))
        for _ in range(100):
            x = low + uniform(draws) * (high - low)
            new_a, new_log_b = (x, log_b) if of_a else (a, x)
            if _log_posterior(new_a, new_log_b, n, m, telling, counts) >= level:
                a, log_b = new_a, new_log_b
                break
            low, high = (x, high) if x < now else (low, x)
    return a, exp(log_b)
