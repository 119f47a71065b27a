"""Fractions as bars, one character wide."""

from collections.abc import Sequence

BARS = "▁▂▃▄▅▆▇█"


def bar(value: float) -> str:
    return BARS[int(min(value, 0.999) * len(BARS)) if value > 0 else 0]


def sparkline(values: Sequence[float], cells: int) -> str:
    """Fractions from 0 to 1 as bars, averaged where there are more than cells.

    >>> sparkline([0, 0, 0.5, 0.5, 1, 1], 3)
    '▁▅█'
    """
    count = min(cells, len(values))
    bins = [values[i * len(values) // count : (i + 1) * len(values) // count] for i in range(count)]
    return "".join(bar(sum(each) / len(each)) for each in bins)
