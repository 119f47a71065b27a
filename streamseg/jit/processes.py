"""Compiling on several cores. numba compiles one function at a time, so it takes processes.

This process is the first choice, and the last resort: another is started only for a kernel that
would have to wait, and whatever goes wrong with that one costs nothing but time.
"""

import atexit
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from streamseg.jit.cache import IMPORTED_SOURCE, PACKAGE, is_as_imported
from streamseg.jit.kinds import Tuple
from streamseg.jit.machine import Code

MOST_COMPILERS = 4
"""Each takes about 200 MB."""
IDLE_SECONDS = 10
"""A process ends when it has had nothing to do for so long, or as soon as its parent ends."""
# It imports nothing of the user's, as multiprocessing's workers would.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; import streamseg.jit.processes as p; p.serve()"
_Compiler = Callable[[Callable[..., Any], Tuple], Code | None]


def compile_somewhere(function: Callable[..., Any], arguments: Tuple, movable: bool) -> Code:
    """Only a `movable` kernel, made of the package's own code, may go to another process."""
    if not movable:
        return _compile_here(function, arguments)
    with _STARTING:
        idle = _compilers(os.getpid())
    compiler = idle.get()
    try:
        return compiler(function, arguments) or _compile_here(function, arguments)
    finally:
        idle.put(compiler)


_STARTING = threading.Lock()


@cache
def _compilers(_process: int) -> queue.LifoQueue[_Compiler]:
    """The one that was used last is taken first: it has the helpers of a learner's last kernel."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # not a host program
    idle = queue.LifoQueue[_Compiler]()
    for _ in range(min(cores or 1, MOST_COMPILERS) - 1 if is_python else 0):
        idle.put(_Process())
    idle.put(_compile_here)
    return idle


def _compile_here(function: Callable[..., Any], arguments: Tuple) -> Code:
    from streamseg.jit.compiler import compile_kernel

    return compile_kernel(function, arguments)


class _Process:
    _child: Any = None

    def __init__(self) -> None:
        atexit.register(self._end)

    def __call__(self, function: Callable[..., Any], arguments: Tuple) -> Code | None:
        import cloudpickle

        try:
            if self._child is None or self._child.poll() is not None:
                self._start()
            self._child.stdin.write(cloudpickle.dumps((IMPORTED_SOURCE, function, arguments)))
            self._child.stdin.flush()
            code: Code = pickle.load(self._child.stdout)
        except BaseException as error:
            self._end()  # or its answer could be taken for that to the next question
            if isinstance(error, Exception):
                return None
            raise
        return code

    def _start(self) -> None:
        self._end()
        command = [
            sys.executable,
            "-c",
            _PROGRAM,
            *(str(Path(entry).absolute()) for entry in sys.path),
        ]
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._child = subprocess.Popen(
            command, stderr=subprocess.DEVNULL, cwd=PACKAGE.parent, **pipes
        )

    def _end(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            child.wait()


def serve() -> None:
    """Compile what the parent sends. On any failure it ends, and the parent finds the cause."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(1_000_000)
    while True:
        idle = threading.Timer(IDLE_SECONDS, os._exit, [0])
        idle.daemon = True
        idle.start()
        source, function, arguments = pickle.load(sys.stdin.buffer)
        idle.cancel()
        code = _compile_here(function, arguments)
        if not is_as_imported(source):
            return
        pickle.dump(code, answers)
        answers.flush()
