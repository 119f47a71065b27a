"""What a kernel is compiled for: the kind of each argument."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np


class Array(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int
    contiguous: bool
    writable: bool


class Tuple(NamedTuple):
    named: type[Any] | None
    parts: tuple["Kind", ...]


Kind = Array | Tuple | np.dtype[Any] | None
"""That of a number is its dtype."""


def kind_of(value: Any) -> Kind:
    if isinstance(value, np.ndarray):
        return Array(value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable)
    if isinstance(value, tuple):
        named = type(value) if hasattr(value, "_fields") else None
        return Tuple(named, tuple(map(kind_of, value)))
    if isinstance(value, np.bool_ | np.integer | np.float32):
        return value.dtype
    for number in (bool, int, float):
        if isinstance(value, number):
            return np.dtype(number)
    if value is not None:
        raise TypeError(f"a kernel takes numbers, arrays and tuples, and no {type(value).__name__}")
    return None


def described(kind: Kind) -> object:
    """As plain data, with the fields that tell apart two named tuples called `Model`."""
    if not isinstance(kind, Tuple):
        return repr(kind)
    return kind.named and (kind.named, kind.named._fields), [*map(described, kind.parts)]


def named_in(kind: Kind) -> Iterator[type]:
    """The classes of its named tuples."""
    if isinstance(kind, Tuple):
        yield from [kind.named] if kind.named else []
        for part in kind.parts:
            yield from named_in(part)


def classes_in(value: Any) -> Iterator[object]:
    """Its class, then an array's dtype or those of a tuple's parts, as the gateway checks them."""
    yield type(value)
    if isinstance(value, np.ndarray):
        yield value.dtype
    elif isinstance(value, tuple):
        for part in value:
            yield from classes_in(part)
