"""A learner's CPU time: its own thread's, and that of the threads that it starts."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from streamseg.jit import working_seconds


class Stopwatch:
    """For a built-in learner. One that starts threads says what they have `spent`."""

    seconds = 0.0

    def __init__(self, spent: Callable[[], float] = lambda: 0.0) -> None:
        self._spent = spent

    @contextmanager
    def running(self) -> Iterator[None]:
        began = working_seconds() + self._spent()
        yield
        self.seconds += working_seconds() + self._spent() - began


class ThreadsStopwatch(Stopwatch):
    """For someone's own learner, which may start threads, as neural libraries do.

    No system says who started a native thread. So the learner is charged with the process's time
    that other threads do not account for, and those that share a `turn` hear one at a time.
    """

    def __init__(self, turn: threading.Lock) -> None:
        super().__init__()
        self._turn = turn
        self._started: set[threading.Thread] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._turn:
            known = set(threading.enumerate())
            clocks = _clocks(known - self._started)
            began = time.process_time()
            with super().running():
                yield
            spent = time.process_time() - began
            now = set(threading.enumerate())
            new = {thread for thread in now - known if not thread.name.startswith("streamseg")}
            self._started = now & self._started | new
            later = _clocks(now - self._started)
            if later:
                accounted = sum(seconds - clocks.get(t, 0.0) for t, seconds in later.items())
                self.seconds += max(0.0, spent - accounted)


def _clocks(threads: set[threading.Thread]) -> dict[threading.Thread, float]:
    """Each thread's CPU time, where the system tells one thread of another's."""
    clocks = {}
    for thread in threads:
        if thread.native_id:
            with suppress(OSError):
                clocks[thread] = _clock(thread.native_id)
    return clocks


def _clock(thread: int) -> float:
    if sys.platform == "linux":
        # What pthread_getcpuclockid works out; that function crashes on an ended thread.
        return time.clock_gettime(~thread << 3 | 6)
    elif sys.platform == "win32":
        import ctypes

        system, may_query = ctypes.windll.kernel32, 0x0800
        handle = ctypes.c_void_p(system.OpenThread(may_query, False, thread))
        _born, _ended, kernel, user = times = [ctypes.c_uint64() for _ in range(4)]
        found = system.GetThreadTimes(handle, *map(ctypes.byref, times))
        system.CloseHandle(handle)
        if found:
            return (kernel.value + user.value) / 1e7
    raise OSError("this thread has no clock to read")
