"""Reading single keys from a terminal."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


def has_keyboard() -> bool:
    """Whether single keys can be read: on a terminal that this process has to itself."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    if not all(stream and stream.isatty() for stream in streams) or os.getenv("TERM") == "dumb":
        return False
    try:
        return _is_ours()
    except (OSError, ValueError):
        return False


@contextmanager
def listening(press: Callable[[str], None]) -> Iterator[None]:
    """Pass each key on as it is pressed."""
    done = threading.Event()

    def listen() -> None:
        with suppress(EOFError):
            while not done.is_set():
                if _is_pressed() and not done.is_set():
                    press(_key())

    with _single_keys():
        threading.Thread(target=listen, daemon=True).start()
        try:
            yield
        finally:
            done.set()


if sys.platform == "win32":
    import msvcrt
    import time
    from contextlib import nullcontext as _single_keys

    def _is_ours() -> bool:
        return bool(os.get_terminal_size(sys.stdout.fileno()))  # NUL passes `isatty`, but not this

    def _is_pressed() -> bool:
        time.sleep(0.02)
        return msvcrt.kbhit()

    def _key() -> str:
        key = msvcrt.getch()
        if key in b"\x00\xe0" and msvcrt.kbhit():  # an arrow or function key has a second byte
            key += msvcrt.getch()
        return key.decode("latin-1")

else:
    import select
    import termios
    import tty

    def _is_ours() -> bool:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()

    def _is_pressed() -> bool:
        return bool(select.select([sys.stdin], [], [], 0.1)[0])

    def _key() -> str:
        if not (key := os.read(sys.stdin.fileno(), 1)):
            raise EOFError
        return key.decode("latin-1")

    @contextmanager
    def _single_keys() -> Iterator[None]:
        before = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
