"""Measuring whole processes. Import nothing heavy here: a child's peak memory starts at ours."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

STREAMSEG = [sys.executable, "-m", "streamseg"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str


def measure(command: Sequence[object], terminal: bool = False, **options: Any) -> Cost:
    """Run a command to its end, on a pseudo-terminal if asked. A failure raises."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
        if terminal:
            screen, tty = os.openpty()
            streams |= {"stdout": tty, "stderr": tty}
            options["env"] = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
            threading.Thread(target=_discard, args=[screen], daemon=True).start()
        began = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], **streams | options)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        if terminal:
            os.close(tty)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes, output.read().decode())


def fastest(command: Sequence[object], repeats: int, **options: Any) -> Cost:
    """The quickest of several runs, which is the one least disturbed by the machine."""
    return min(measure(command, **options) for _ in range(repeats))


def learner_flags(*specs: str) -> list[str]:
    return [part for spec in specs for part in ("--learner", spec)]


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, under the heading that it has in docs/benchmarks.md, each row as it comes."""
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def _discard(screen: int) -> None:
    with suppress(OSError), open(screen, "rb", buffering=0) as file:
        while file.read(65536):
            pass
