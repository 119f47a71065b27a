"""Compiling on several cores. numba compiles one function at a time, so it takes processes.

This process is the first choice, and the last resort: another is started only for a kernel that
would have to wait, and whatever goes wrong with that one costs nothing but time.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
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
    with _POOL.compiler_for(size=len(repr(arguments))) as compiler:
        return compiler(function, arguments) or _compile_here(function, arguments)


class _Pool:
    """A compiler for each core. The one used last goes first, as it has the learner's helpers."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        is_python = Path(sys.executable or "").name.lower().startswith("python")  # or its host
        others = min(cores or 1, MOST_COMPILERS) - 1 if is_python else 0
        self.idle: list[_Compiler] = [*(_Process() for _ in range(others)), _compile_here]
        self._waiting: list[int] = []
        self._change = threading.Condition()

    @contextmanager
    def compiler_for(self, size: int) -> Iterator[_Compiler]:
        """Kernels with the most to their arguments go first, so that no core ends alone."""
        with self._change:
            self._waiting.append(size)
            for compiler in self.idle[-len(self._waiting) :]:
                if isinstance(compiler, _Process):
                    compiler.start()
        try:
            import streamseg.jit.compiler  # noqa: F401  # meanwhile, the other learners join in

            with self._change:
                self._change.wait_for(lambda: self.idle and size == max(self._waiting))
                compiler = self.idle.pop()
        finally:
            with self._change:
                self._waiting.remove(size)
                self._change.notify_all()
        try:
            yield compiler
        finally:
            with self._change:
                self.idle.append(compiler)
                self._change.notify_all()


def _compile_here(function: Callable[..., Any], arguments: Tuple) -> Code:
    from streamseg.jit.compiler import compile_kernel

    return compile_kernel(function, arguments)


class _Process:
    _child: Any = None

    def __init__(self) -> None:
        atexit.register(self._end)

    def __call__(self, function: Callable[..., Any], arguments: Tuple) -> Code | None:
        import cloudpickle

        self.start()
        try:
            self._child.stdin.write(cloudpickle.dumps((IMPORTED_SOURCE, function, arguments)))
            self._child.stdin.flush()
            code: Code = pickle.load(self._child.stdout)
        except BaseException as error:
            self._end()  # or its answer could be taken for that to the next question
            if isinstance(error, Exception):
                return None
            raise
        return code

    def start(self) -> None:
        if self._child and self._child.poll() is None:
            return
        self._end()
        folders = [str(Path(entry).absolute()) for entry in sys.path]
        with suppress(OSError):
            self._child = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *folders],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=PACKAGE.parent,  # Windows cannot delete a folder that a process is in
            )

    def _end(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError), child:  # it closes the pipes, and waits
                pass


_POOL = _Pool()
if sys.platform != "win32":  # a fork must not talk through its parent's pipes
    os.register_at_fork(after_in_child=partial(_Pool.__init__, _POOL))


def serve() -> None:
    """Compile what the parent sends. On any failure it ends, and the parent finds the cause."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(1_000_000)
    import streamseg.jit.compiler  # noqa: F401  # while the parent imports its own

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
