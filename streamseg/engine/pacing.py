"""Pacing a stream to the wall clock, and pausing and stepping it. It decides when, never what."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Literal

import numpy as np

from streamseg.arrays import Floats
from streamseg.corpus.utterances import Utterances
from streamseg.durations import Span
from streamseg.engine.blocks import fills_block, split_by_block

Command = Literal["pause", "step", "block", "faster", "slower"]
LOOK_SECONDS = 0.03
"""How often a waiting stream looks for commands."""
SLOWEST, FASTEST = 1 / 16, 2.0**20
FIRST_SLOWER = 128.0
"""The speed that lies one step below flat out, for a stream that was given none."""
MOST_LAG = 0.25
"""In wall seconds. After a longer hold-up, such as compiling, the stream goes on without a rush."""


class Pacer:
    def __init__(self, speed: float, now: Callable[[], float] = time.monotonic) -> None:
        """`speed` is in simulated seconds per wall second."""
        self.speed = speed
        self._now = now
        self._origin = -np.inf
        """The wall time of simulated time 0."""

    def delay(self, onset: float) -> float:
        """The wall seconds to wait for the next utterance."""
        delay = self._origin + onset / self.speed - self._now()
        if delay < -MOST_LAG:
            self._origin = self._now() - onset / self.speed
        return max(delay, 0.0)

    def due(self, onsets: Floats) -> int:
        """Once that wait is over, how many utterances to send: one, unless more have come due."""
        return max(1, int(onsets.searchsorted((self._now() - self._origin) * self.speed, "right")))


class Transport:
    """Decides when a stream moves on, live or replayed. Any thread may `send` it commands."""

    def __init__(
        self,
        speed: float | None = None,
        paused: bool = False,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.speed, self.paused = speed, paused
        self.held = False
        """Stops the stream whatever else is asked, as while the dashboard is covered."""
        self.patience = LOOK_SECONDS
        """When nothing is released, the wall seconds to wait before asking again."""
        self._now, self._lock = now, threading.Lock()
        self._pacer: Pacer | None = None
        self._fastest = FASTEST if speed else FIRST_SLOWER
        self._steps: deque[Command] = deque()
        self._stepped_block: float | None = None
        """The number of the block that a step is going through."""

    @property
    def flat_out(self) -> bool:
        return not (self.speed or self.paused or self.held)

    def begin(self, block: Span, speed: float | None = None, unpaced: int = 0) -> None:
        """Get ready for a stream, whose first `unpaced` utterances come at once at any speed."""
        self._block, self._unpaced = block, unpaced
        if speed:
            self.speed, self._fastest = speed, FASTEST

    def send(self, command: Command) -> None:
        with self._lock:
            if command in ("step", "block"):
                self.paused = True
                self._steps.append(command)
            elif command == "pause" and self._stepped_block is not None:
                self._steps.clear()
                self._stepped_block = None
            elif command == "pause":
                self.paused = not self.paused
            else:
                self.speed = self._slower() if command == "slower" else self._faster()
            self._pacer = None  # the clock starts afresh, with no rush to catch up

    def release(self, start: int, coming: Utterances) -> int:
        """How many of the utterances that begin at place `start` may go now. It never waits."""
        with self._lock:
            self.patience = LOOK_SECONDS
            if self.held:
                return 0
            if count := self._stepped(start, coming):
                return count
            return 0 if self.paused else self._due(start, coming)

    def may_end(self) -> bool:
        """A paused stream waits at its end too, so that its last utterance can be seen."""
        with self._lock:
            self.patience = LOOK_SECONDS
            if self._stepped_block is not None:
                self._finish_step()
            return not self.held and (bool(self._steps) or not self.paused)

    def _slower(self) -> float:
        if not self.speed:
            return self._fastest
        return self.speed / 2 if self.speed > SLOWEST else self.speed

    def _faster(self) -> float | None:
        return 2 * self.speed if self.speed and self.speed < self._fastest else None

    def _stepped(self, start: int, coming: Utterances) -> int:
        """How many a step that was asked for lets through."""
        while self._steps:
            if self._steps[0] == "step":
                self._finish_step()
                return 1
            _, end, number = next(split_by_block(self._block, start, coming))
            if self._stepped_block in (None, number):
                self._stepped_block = number
                if end < start + len(coming) or fills_block(self._block, end):
                    self._finish_step()
                return end - start
            self._finish_step()
        return 0

    def _finish_step(self) -> None:
        self._steps.popleft()
        self._stepped_block = None

    def _due(self, start: int, coming: Utterances) -> int:
        if not self.speed:
            return len(coming)
        if start < self._unpaced:
            return min(len(coming), self._unpaced - start)
        assert coming.onsets is not None
        self._pacer = self._pacer or Pacer(self.speed, self._now)
        if delay := self._pacer.delay(coming.onsets[0]):
            self.patience = min(delay, LOOK_SECONDS)
            return 0
        return self._pacer.due(coming.onsets)
