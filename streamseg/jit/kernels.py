"""A kernel's code is loaded, or else compiled, on its first call with each kind of arguments."""

import inspect
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any, cast

import llvmlite
import numpy as np

from streamseg.jit import machine
from streamseg.jit.cache import Entry
from streamseg.jit.helpers import Function, routine
from streamseg.jit.kinds import Tuple, classes_in, described, kind_of, named_in
from streamseg.notices import LEARNER, note_compile


class _Waiting(threading.local):
    seconds = 0.0
    """The CPU time that this thread has spent compiling or loading kernels."""


_WAITING = _Waiting()


def working_seconds() -> float:
    """This thread's CPU time, without compiling and loading kernels."""
    return time.thread_time() - _WAITING.seconds


def kernel(function: Function) -> Function:
    """Compile on first call from Python, cache on disk, and run without the GIL.

    It takes numbers, arrays and tuples of them, by position, and may return numbers.
    """
    variants: list[tuple[Callable[..., Any], tuple[object, ...]]] = []
    gateways: dict[Tuple, Callable[..., Any]] = {}
    lock = threading.Lock()

    @routine
    @wraps(function)
    def call(*arguments: Any) -> Any:
        for gateway, classes in variants:
            answer = gateway(classes, arguments)
            if type(answer) is not bytes:
                return answer
            if answer:
                error, reasons, _ = pickle.loads(answer)
                raise error(*reasons)
        began, kinds = time.thread_time(), cast(Tuple, kind_of(arguments))
        with lock:
            if kinds not in gateways:
                gateways[kinds] = _loaded(_code(function, kinds))
        variants.append((gateways[kinds], tuple(classes_in(arguments))))
        _WAITING.seconds += time.thread_time() - began
        return call(*arguments)

    return cast(Function, call)


def _loaded(code: machine.Code) -> Callable[..., Any]:
    if [name for name in code.needs if not machine.bind(name)]:
        import streamseg.jit.compiler  # noqa: F401  # numba has some C functions of its own
    return machine.load(code)


def _code(function: Callable[..., Any], arguments: Tuple) -> machine.Code:
    entry = _entry(function, arguments)
    if content := entry and entry.read():
        return machine.Code(*pickle.loads(content))
    from streamseg.jit.processes import compile_somewhere

    note_compile(LEARNER.get())
    movable = all(map(_is_ours, [*_with_enclosed(function), *named_in(arguments)]))
    if not entry:
        return compile_somewhere(function, arguments, movable)
    with entry.turn():
        if content := entry.read():  # another process has made it meanwhile
            return machine.Code(*pickle.loads(content))
        code = compile_somewhere(function, arguments, movable)
        entry.write(pickle.dumps(tuple(code)))
    return code


def _entry(function: Callable[..., Any], arguments: Tuple) -> Entry | None:
    """None if it has no source file, as nothing would tell that it has changed."""
    # A kernel may be made around a step from another file, even from a user's.
    parts = [*_with_enclosed(function)]
    files = dict.fromkeys(part.__code__.co_filename for part in parts if inspect.isfunction(part))
    try:
        source = b"".join(Path(file).read_bytes() for file in files)
    except OSError:
        return None
    # Each series of numba has its own llvmlite, which tells its version without a slow import.
    versions = sys.version, llvmlite.__version__, np.__version__
    compiler = versions, machine.cpu(), os.environ.get("NUMBA_BOUNDSCHECK")
    closure = [_name(function), *map(_identity, parts[1:])]
    return Entry(compiler, (closure, described(arguments)), source)


def _with_enclosed(value: Any) -> Iterator[Any]:
    yield value
    if inspect.isfunction(value):
        for cell in inspect.unwrap(value).__closure__ or ():
            yield from _with_enclosed(cell.cell_contents)


def _is_ours(value: Any) -> bool:
    """Whether any process with this package has it, or can be sent it, just as it is here."""
    is_code = inspect.isfunction(value) or inspect.isclass(value)
    return value.__module__.startswith("streamseg.") if is_code else isinstance(value, int | float)


def _name(function: Any) -> object:
    return function.__module__, function.__qualname__, function.__code__.co_firstlineno


def _identity(value: Any) -> object:
    if _is_ours(value):
        return _name(value) if inspect.isfunction(value) else repr(value)
    import cloudpickle

    return cloudpickle.dumps(value)
