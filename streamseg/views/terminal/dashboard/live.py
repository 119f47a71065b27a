"""The dashboard on a real terminal: drawn on a timer, and gone at the end."""

import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from streamseg.engine.pacing import Transport
from streamseg.log.records import Header, Record
from streamseg.views.terminal import keyboard
from streamseg.views.terminal.dashboard.board import Board
from streamseg.views.terminal.dashboard.controls import Controls

TICK_SECONDS = 0.1
FLAT_OUT_TICKS = 5
"""Between the frames of a run that is neither paced nor paused."""


class Dashboard:
    """A sink, and a context that leaves the terminal as it found it."""

    def __init__(self, transport: Transport, has_keys: bool, end: int | None = None) -> None:
        self._transport, self._has_keys, self._end = transport, has_keys, end
        self._console = Console(stderr=True, highlight=False)
        self._live = Live(Group(), console=self._console, auto_refresh=False, transient=True)
        self._state = threading.Lock()
        self._changes = 0
        self._terminal = threading.Lock()
        """Drawing may have to wait for the compiler, and leaving must not, so it has its own."""
        self._taken = ExitStack()
        self._closed = threading.Event()

    def __enter__(self) -> "Dashboard":
        return self

    def __exit__(self, *_: object) -> None:
        with self._taken, self._terminal:
            self._closed.set()
            self._live.update(Group())

    def __call__(self, records: Sequence[Record]) -> None:
        if records and isinstance(records[0], Header):
            self._open(records[0])
        with self._state:
            self._board(records)
            self._changes += 1

    def _open(self, header: Header) -> None:
        self._board = Board(header, self._end, self._transport)
        self._controls = Controls(self._board, self._transport, self._has_keys)
        with self._terminal:
            if self._closed.is_set():  # Ctrl-C came first, and nobody would restore the terminal
                return
            if self._has_keys:
                self._taken.enter_context(keyboard.listening(self._press))
            self._taken.enter_context(self._live)
        threading.Thread(target=self._keep_drawing, daemon=True).start()

    def _press(self, key: str) -> None:
        with self._state:
            self._controls.press(key)
            self._changes += 1

    def _keep_drawing(self) -> None:
        """It draws when something has changed, so that a paused screen can be copied from."""
        seen, size = None, self._console.size
        lines: list[Text] = []
        for tick in count(1):
            if self._closed.wait(TICK_SECONDS):
                return
            if self._transport.flat_out and tick % FLAT_OUT_TICKS:
                continue
            before, size = size, self._console.size
            if (state := (self._changes, size, int(time.monotonic()))) == seen:
                continue
            seen = state
            with self._state:
                drawn, lines = lines, self._controls.draw(*size)
            with self._terminal:
                if self._closed.is_set():
                    return
                if shrunk := size.width < before.width or size.height < before.height:
                    self._live.update(Group(), refresh=True)
                    self._console.clear()  # the terminal has folded the last frame, or moved it
                self._live.update(Group(*lines), refresh=shrunk or lines != drawn)
