"""Telling a user who waits for the compiler what is being compiled."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LEARNER: ContextVar[str] = ContextVar("learner", default="")
"""The name of the learner for which this thread works, if any."""
LISTENERS: list[Callable[[str], None]] = []
"""Each is given the LEARNER whenever a kernel cannot be loaded, by the thread that waits."""


def note_compile(learner: str) -> None:
    for listener in LISTENERS:
        listener(learner)


@contextmanager
def announcing_compiles(tell: Callable[[str], None]) -> Iterator[None]:
    """Tell of each learner once, and of kernels that are no learner's only if they come first."""
    told, lock = set[str](), threading.Lock()

    def announce(learner: str) -> None:
        what = f"the learner {learner}" if learner else "part of streamseg"
        with lock:
            if learner not in told:
                told.update((learner, ""))
                tell(f"Compiling {what} for this machine. This happens once.")

    LISTENERS.append(announce)
    try:
        yield
    finally:
        LISTENERS.remove(announce)
