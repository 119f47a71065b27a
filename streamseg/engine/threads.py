"""Work on threads that never keep a stopped run waiting."""

import queue
import threading
import weakref
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

Value = TypeVar("Value")
NAME = "streamseg worker"
GRACE_SECONDS = 0.7
_Queue = queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]


class Worker:
    """One thread, which works in order until it is closed or no longer referred to.

    Unlike an executor's, it is not joined at exit: it may be compiling, or waiting for standard
    input, and Ctrl-C must not wait for either.
    """

    def __init__(self) -> None:
        self._queue: _Queue = queue.SimpleQueue()
        self.close = weakref.finalize(self, self._queue.put, None)
        threading.Thread(target=_serve, args=[self._queue], name=NAME, daemon=True).start()

    def submit(self, work: Callable[[], Value]) -> Future[Value]:
        future: Future[Value] = Future()
        self._queue.put((work, future))
        return future

    def call(self, work: Callable[[], Value]) -> Value:
        return result_of(self.submit(work))

    async def awaited(self, work: Callable[[], Value]) -> Value:
        import asyncio  # slow, and `segment` does without it

        return await asyncio.wrap_future(self.submit(work))


class ThisThread(Worker):
    """For a caller that is a worker already, and has thousands of short-lived learners."""

    def __init__(self) -> None:
        self._queue = queue.SimpleQueue()
        self.close = weakref.finalize(self, self._queue.put, None)

    def call(self, work: Callable[[], Value]) -> Value:
        return work()


def _serve(jobs: _Queue) -> None:
    while job := jobs.get():
        work, future = job
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
        del job, work, future  # they would keep the Worker alive


def result_of(future: Future[Value]) -> Value:
    while not wait([future], 0.2).done:  # on Windows, only a timed wait sees Ctrl-C
        pass
    return future.result()


class LoopThread:
    """A coroutine on an event loop of its own, which works in a notebook too. Leaving the `with`
    block cancels it, so Ctrl-C never lands in the middle of writing a record."""

    def __init__(self, coroutine: Coroutine[Any, Any, None]) -> None:
        import asyncio

        self._loop = asyncio.new_event_loop()
        self._runner = asyncio.Runner(loop_factory=lambda: self._loop)
        self._task = self._loop.create_task(coroutine)
        self.future = Worker().submit(self._run)

    def __enter__(self) -> "LoopThread":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._task.cancel)
        wait([self.future], GRACE_SECONDS)

    def join(self) -> None:
        result_of(self.future)

    def _run(self) -> None:
        with self._runner:
            self._loop.run_until_complete(self._task)
