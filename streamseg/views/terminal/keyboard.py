"""The keys that steer a replay."""

import os
import select
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from streamseg.engine.pacing import Command, Transport

KEYS: dict[str, Command] = {
    " ": "pause",
    "n": "step",
    "b": "block",
    "+": "faster",
    "=": "faster",
    "-": "slower",
}
HELP = "space pause  n step  b block  +/- speed  ctrl-c quit"


def has_keyboard() -> bool:
    """Whether single keys can be read: on a POSIX terminal that this process has to itself."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    if sys.platform == "win32" or not all(stream and stream.isatty() for stream in streams):
        return False
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp() and os.getenv("TERM") != "dumb"
    except OSError:
        return False


@contextmanager
def steering(transport: Transport) -> Iterator[None]:
    """Send keys to the transport as they are pressed."""
    import termios
    import tty

    terminal, done = sys.stdin.fileno(), threading.Event()
    before = termios.tcgetattr(terminal)

    def listen() -> None:
        while not done.is_set():
            if select.select([terminal], [], [], 0.1)[0] and not done.is_set():
                if not (key := os.read(terminal, 1)):
                    return
                if command := KEYS.get(chr(key[0])):
                    transport.send(command)

    tty.setcbreak(terminal)
    threading.Thread(target=listen, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        termios.tcsetattr(terminal, termios.TCSADRAIN, before)
