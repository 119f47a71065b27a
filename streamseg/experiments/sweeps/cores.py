"""Jobs on this machine's cores."""

import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from multiprocessing import Pipe
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from streamseg.experiments.sweeps.jobs import Delivery, Job, perform
from streamseg.notices import LISTENERS, note_compile

_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would hand each run's tables back to the system, and the next run fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
}
_last_inputs: list[Any] = []


def on_cores(jobs: Iterator[Job], cores: int) -> Generator[tuple[Job, Delivery], None, None]:
    """Each job with its outcome, as they finish. Closing the generator ends the workers.

    A pool gives up all its jobs when one worker dies, so each worker is a pool of its own.
    """
    compiles, notices = Pipe(duplex=False)
    workers = [_Core(notices) for _ in range(cores)]
    running: dict[Future[Delivery | None], tuple[_Core, Job]] = {}

    def feed(core: _Core, job: Job | None) -> None:
        if job:
            running[core.submit(job)] = core, job

    try:
        for core in workers:
            feed(core, next(jobs, None))
        while running:
            # On Windows, only a timed wait sees Ctrl-C.
            done = wait(running, 0.2, FIRST_COMPLETED).done
            while compiles.poll():
                note_compile(compiles.recv())
            for future in done:
                core, job = running.pop(future)
                try:
                    outcome = future.result()
                except Exception as error:
                    core.inputs, outcome = None, Delivery(problem=_problem(error))
                if outcome is None:
                    core.inputs = None
                    feed(core, job)
                else:
                    feed(core, next(jobs, None))
                    yield job, outcome
    finally:
        for core in workers:
            if core.pool:
                core.pool.shutdown(kill_workers=True)
        compiles.close()
        notices.close()


class _Core:
    """A worker process, which is sent a job's inputs only if they are not those of the last."""

    pool: Any = None
    inputs: Any = None

    def __init__(self, notices: Any) -> None:
        self._notices = notices

    def submit(self, job: Job) -> "Future[Delivery | None]":
        has_them = job.inputs is not None and job.inputs is self.inputs
        self.pool, self.inputs = self.pool or self._new_pool(), job.inputs
        future: Future[Delivery | None]
        try:
            if has_them:
                future = self.pool.submit(_perform_on_last_inputs, replace(job, inputs=None))
            else:
                future = self.pool.submit(_perform_and_keep_inputs, job)
        except BrokenProcessPool:  # it died after its last job, or in it
            self.pool = self._new_pool()
            future = self.pool.submit(_perform_and_keep_inputs, job)
        return future

    def _new_pool(self) -> Any:
        given = os.getpid(), self._notices
        return ProcessPoolExecutor(1, initializer=_settle, initargs=given, env=_ENVIRONMENT)


def _perform_and_keep_inputs(job: Job) -> Delivery:
    _last_inputs[:] = [job.inputs]
    return perform(job)


def _perform_on_last_inputs(job: Job) -> Delivery | None:
    """None if it has none: a pool silently replaces a worker that has grown large."""
    return perform(job, *_last_inputs) if _last_inputs else None


def _settle(parent: int, notices: Any) -> None:
    """Leave Ctrl-C and the telling of compiles to the parent, and do not outlive it."""
    LISTENERS.append(notices.send)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what a learner prints must not spoil --json
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    if sys.platform == "win32":  # where getppid never changes
        import _winapi

        process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(process, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(1)
    os._exit(1)


def _problem(error: Exception) -> str:
    if type(error).__name__ == "TerminatedWorkerError":
        return "its worker process died: it crashed, was killed or ran out of memory."
    cause = str(error.__cause__ or error).strip('"\n').rpartition("\n")[2]  # a traceback's end
    return f"it could not be sent to a worker: {cause}"
