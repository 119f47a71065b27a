"""How far a run has come, and the plain lines that say so off a terminal."""

import time
from collections.abc import Callable, Sequence

from streamseg.corpus.utterances import Utterances
from streamseg.durations import format_age, format_clock
from streamseg.errors import Tell
from streamseg.log.records import Header, Heard, Progress, Record, Trailer
from streamseg.results.names import shown_header
from streamseg.views.wording import corpus_line, corpus_notes

LINE_SECONDS = 2.0


class Position:
    """Where the stream is, and how long the rest should take."""

    def __init__(self, header: Header, end: int | None, now: Callable[[], float]) -> None:
        self.total = min(filter(None, (header.corpus.length, end)), default=None)
        self.heard = 0
        self._latest: Utterances | None = None
        self._now = now
        self._first: tuple[float, int] | None = None

    def advance(self, heard: Heard) -> None:
        self.heard, self._latest = heard.end, heard.utterances
        self._first = self._first or (self._now(), self.heard)

    def forget_pace(self) -> None:
        """The pace so far says nothing of the rest, after a pause or at another speed."""
        self._first = None

    def __str__(self) -> str:
        facts = [f"utterances {self.heard:,}" + (f"/{self.total:,}" if self.total else "")]
        facts.append(f"clock {format_clock(self._latest.last_onset if self._latest else 0.0)}")
        if self._latest and (age := self._latest.last_age) is not None:
            facts.append(f"age {format_age(age)}")
        if self._first and self.total and self._first[1] < self.heard < self.total:
            began, first = self._first
            left = (self._now() - began) / (self.heard - first) * (self.total - self.heard)
            facts.append(f"{format_clock(left)} left")
        return "  ".join(facts)


class ProgressLines:
    """A sink that tells of progress every few seconds.

    Unless it is `brief`, it also tells of the corpus and of the end, as the summary does.
    """

    _header: Header
    _position: Position

    def __init__(self, tell: Tell, end: int | None = None, brief: bool = False) -> None:
        self._tell, self._end, self._brief = tell, end, brief
        self._next_line = time.monotonic() + LINE_SECONDS
        self._working: dict[int, float] = {}

    def __call__(self, records: Sequence[Record]) -> None:
        for record in records:
            if isinstance(record, Heard):
                self._position.advance(record)
            elif isinstance(record, Progress):
                self._working[record.learner] = record.share
            elif isinstance(record, Header):
                self._header = header = shown_header(record)
                self._position = Position(header, self._end, time.monotonic)
                if not self._brief:
                    for line in (corpus_line(header), *corpus_notes(header.corpus)):
                        self._tell(line)
            elif isinstance(record, Trailer) and not self._brief:
                self._next_line = 0.0
        if time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + LINE_SECONDS
            learners = self._header.learners
            lanes = [f"{learners[i].label} {share:.0%}" for i, share in self._working.items()]
            self._tell("  ".join([str(self._position), *lanes]))
