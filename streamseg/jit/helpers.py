"""The functions that kernels may call."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def inline(function: Function) -> Function:
    """A small step that is compiled into each kernel that uses it. From Python it is plain code."""
    vars(function)["is_inline"] = True
    return function


def routine(function: Function) -> Function:
    """Like `inline`, but large enough to stay a call."""
    vars(function)["is_inline"] = False
    return function


def prefetch(array: Any, index: int) -> None:
    """Have the processor start loading `array[index]`, which may be out of range."""
