"""The live dashboard."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from streamseg.corpus.legible import reparted
from streamseg.engine.pacing import Transport
from streamseg.learners.contract import Snapshot
from streamseg.log.records import (
    Answered,
    Entrant,
    Header,
    Heard,
    Progress,
    Record,
    Remembered,
    Scored,
)
from streamseg.metrics.scores import Counts
from streamseg.results.names import shown_header, stream_label
from streamseg.views.terminal import keyboard
from streamseg.views.terminal.cuts import LEGEND, cut_lines
from streamseg.views.terminal.progress import Position
from streamseg.views.text import plain
from streamseg.views.wording import block_size, corpus_line, percent

BARS = "▁▂▃▄▅▆▇█"
COLOURS = ("cyan", "magenta", "blue", "green", "yellow", "red")
HEADING = "bold reverse"
CURVE_POINTS = 256
PAGE_SECONDS = 3.0
"""A section with more learners than lines shows them in turn."""
SCORES = {
    "word F": "word_f",
    "bound F": "boundary_f",
    "lex F": "lexicon_f",
    "over": "oversegmentation",
    "under": "undersegmentation",
}


@dataclass
class News:
    """The latest news of one learner."""

    entrant: Entrant
    colour: str
    counts: Counts | None = None
    answered: Answered | None = None
    snapshot: Snapshot | None = None
    after: int = 0
    """When the snapshot was taken."""
    progress: float = 0.0
    curve: list[float] = field(default_factory=list)
    """Word F at every `stride`-th block, so that it stays short on an endless stream."""
    stride: int = 1
    blocks: int = 0

    def score(self, counts: Counts) -> None:
        self.counts = counts
        if self.blocks % self.stride == 0:
            self.curve.append(counts.word.f or 0.0)
        if len(self.curve) > CURVE_POINTS:
            self.curve, self.stride = self.curve[::2], 2 * self.stride
        self.blocks += 1


class Board:
    """A sink that keeps what the dashboard shows, and draws it."""

    def __init__(
        self, header: Header, end: int | None = None, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._header, self._now = shown_header(header), now
        self._position = Position(header, end, now)
        self._news = [
            News(e, COLOURS[i % len(COLOURS)]) for i, e in enumerate(self._header.learners)
        ]
        self._before: dict[int, Answered | None] = {}

    def __call__(self, records: Sequence[Record]) -> None:
        for record in records:
            match record:
                case Heard():
                    self._position.advance(record)
                case Answered():
                    news = self._news[record.learner]
                    self._before[record.learner], news.answered = news.answered, record
                case Scored():
                    self._news[record.learner].score(record.counts)
                case Remembered():
                    news = self._news[record.learner]
                    news.snapshot, news.after = record.snapshot, record.after
                case Progress():
                    self._news[record.learner].progress = record.share

    def draw(self, width: int, height: int, footer: str = "") -> list[Text]:
        """At most `height` lines of at most `width` cells."""
        entrants = [news.entrant for news in self._news]
        marks = max(len(entrant.label) - len(entrant.spec) for entrant in entrants)
        self._names = min(max(12, *(len(e.label) for e in entrants)), max(width // 3, marks + 8))
        sections = [self._scores(width), self._utterance(), self._words(), self._weights()]
        sections = [section for section in sections if section[1]]
        lines = [self._title(width), self._progress(width)]
        free = height - len(lines) - bool(footer) - sum(len(head) for head, _ in sections)
        shares = _share_out(free, [len(body) for _, body in sections])
        blanks = free - sum(shares)  # spare lines go between the sections
        page = int(self._now() / PAGE_SECONDS)
        for place, ((head, body), share) in enumerate(zip(sections, shares, strict=True)):
            first = min(page % math.ceil(len(body) / share) * share, len(body) - share)
            blank = [Text()] if len(sections) - place <= blanks else []
            lines += [*blank, *head, *body[first : first + share]]
        lines = [*lines[: height - bool(footer)], *[Text(footer, "dim")] * bool(footer)]
        for line in lines:
            line.truncate(width, overflow="ellipsis")
        return lines

    def _title(self, width: int) -> Text:
        """A long name loses its start, so that the marks after it stay in view."""
        line, excess = corpus_line(self._header), len(stream_label(self._header.corpus)) - width
        return Text(plain(f"…{line[excess + 2 :]}" if excess >= 0 else line), "bold")

    def _taken(self) -> str:
        """When the snapshots on view were taken, unless that is now."""
        afters = sorted({news.after for news in self._news if news.snapshot})
        if afters == [self._position.heard]:
            return ""
        return f" (after {' and '.join(f'{after:,}' for after in afters)} utterances)"

    def _progress(self, width: int) -> Text:
        position, facts = self._position, f" {self._position}"
        cells = max(width - max(len(facts), 58), 4) if position.total else 0
        done = min(cells, cells * position.heard // (position.total or 1))
        return Text.assemble(("━" * done, "green"), ("╌" * (cells - done), "dim"), facts)

    def _named(self, name: str, style: str, *rest: str | Text | tuple[str, str]) -> Text:
        label = Text(plain(name), style)
        label.truncate(self._names, overflow="ellipsis", pad=True)
        return Text.assemble(label, " ", *rest)

    def _line(self, news: News, *rest: str | Text | tuple[str, str]) -> Text:
        """A learner's line. A long SPEC loses its middle, never its marks or last parameter."""
        name = news.entrant.label
        if len(name) > self._names:
            kept = max(self._names * 2 // 3, len(name) - len(news.entrant.spec) + 2)
            name = f"{name[: max(self._names - kept - 1, 0)]}…{name[-kept:]}"
        return self._named(name, news.colour, *rest)

    def _scores(self, width: int) -> tuple[list[Text], list[Text]]:
        headings = "".join(f"{heading:>{len(heading) + 1}}" for heading in SCORES)
        cells = max(width - self._names - len(headings) - 3, 1)
        title = f"Block of {block_size(self._header.block)}"
        lines = []
        for news in self._news:
            if news.counts:
                scores = news.counts.columns()
                shown = "".join(f"{percent(scores[k]):>{len(h) + 1}}" for h, k in SCORES.items())
                lines.append(
                    self._line(news, shown, "  ", (sparkline(news.curve, cells), news.colour))
                )
            elif news.entrant.batch:
                lines.append(self._line(news, f" studying the whole corpus: {news.progress:.0%}"))
            else:
                lines.append(self._line(news, (" no block is finished yet", "dim")))
        return [self._named(title, HEADING, (f"{headings}  word F over time", "bold"))], lines

    def _utterance(self) -> tuple[list[Text], list[Text]]:
        online = [
            (news, place, news.answered)
            for place, news in enumerate(self._news)
            if news.answered and not news.entrant.batch
        ]
        if not online:
            return [], []
        end = min(answered.end for _, _, answered in online)  # some may be a record ahead
        shown = [
            (news, answer.part(end - 1, end))
            for news, place, latest in online
            for answer in (latest, self._before[place])
            if answer and answer.start < end <= answer.end
        ]
        inventory, utterance = self._header.corpus.inventory, shown[0][1].utterances
        gold, *lines = cut_lines(inventory, utterance, [answer.cuts for _, answer in shown])
        head = [self._named(f"Utterance {end - 1:,}", HEADING, " ", LEGEND)]
        head.append(self._named("gold", "", " ", gold))
        return head, [
            self._line(news, " ", line) for (news, _), line in zip(shown, lines, strict=True)
        ]

    def _words(self) -> tuple[list[Text], list[Text]]:
        inventory = self._header.corpus.inventory
        lines = []
        for news in self._news:
            if (snapshot := news.snapshot) and snapshot.words:
                size = "" if snapshot.lexicon_size is None else snapshot.lexicon_size
                words = plain(" ".join(reparted(word, inventory) for word, _ in snapshot.words))
                lines.append(self._line(news, (f"{size:>6}", "dim"), f"  {words}"))
        return [
            self._named("Lexicon", HEADING, (" words  strongest", "bold"), self._taken())
        ], lines

    def _weights(self) -> tuple[list[Text], list[Text]]:
        lines = []
        for news in self._news:
            figures = news.snapshot.figures if news.snapshot else {}
            weights = [
                Text.assemble(f" {plain(name[7:])} ", (_bar(value), news.colour), f" {value:.2f} ")
                for name, value in figures.items()
                if name.startswith("weight ")
            ]
            lines += [self._line(news, *weights)] if weights else []
        return [self._named("Cue weights", HEADING, self._taken())], lines


def _share_out(lines: int, wanted: list[int]) -> list[int]:
    """A line for each section, then the rest to the first sections, which matter most."""
    shares, left = [], lines - len(wanted)
    for want in wanted:
        shares.append(1 + min(want - 1, max(left, 0)))
        left -= shares[-1] - 1
    return shares


def _bar(value: float) -> str:
    return BARS[int(min(value, 0.999) * len(BARS)) if value > 0 else 0]


def sparkline(values: Sequence[float], cells: int) -> str:
    """Fractions from 0 to 1 as bars, averaged where there are more than cells."""
    count = min(cells, len(values))
    bins = [values[i * len(values) // count : (i + 1) * len(values) // count] for i in range(count)]
    return "".join(_bar(sum(each) / len(each)) for each in bins)


class Dashboard(ExitStack):
    """A sink that shows a Board on the terminal, redrawn on a timer, and gone at the end."""

    def __init__(self, transport: Transport | None = None, end: int | None = None) -> None:
        super().__init__()
        self._transport, self._end = transport, end
        self._console = Console(stderr=True, highlight=False)
        self._lock = threading.Lock()

    def __call__(self, records: Sequence[Record]) -> None:
        if records and isinstance(header := records[0], Header):
            self._board = Board(header, self._end)
            if self._transport:
                self.enter_context(keyboard.steering(self._transport))
            live = Live(
                console=self._console,
                get_renderable=self._frame,
                refresh_per_second=10 if self._transport else 4,
                transient=True,
                redirect_stdout=False,
            )
            self.enter_context(live)
        with self._lock:
            self._board(records)

    def _frame(self) -> Group:
        footer, transport = "", self._transport
        if transport:
            speed = f"{transport.speed:g}x" if transport.speed else "flat out"
            footer = f"{'paused' if transport.paused else speed}  {keyboard.HELP}"
        width, height = self._console.size
        with self._lock:
            # The last line is left for the cursor, or the screen would scroll.
            return Group(*self._board.draw(width, height - 1, footer))
