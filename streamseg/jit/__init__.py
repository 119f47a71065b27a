"""Kernels: Python functions that numba compiles, and that are then loaded and called without it.

Compiled code runs without reference counting, which makes passing tuples of arrays free. The
price is that it cannot allocate: Python hands it every array it needs, scratch included.
"""

from streamseg.jit.helpers import inline, prefetch, routine
from streamseg.jit.kernels import kernel, working_seconds

__all__ = ["inline", "kernel", "prefetch", "routine", "working_seconds"]
