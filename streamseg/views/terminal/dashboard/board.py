"""The dashboard's picture of a run: records in, lines out."""

import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial

from rich.text import Text

from streamseg.engine.pacing import Transport
from streamseg.log.records import Answered, Header, Heard, Progress, Record, Remembered, Scored
from streamseg.metrics.scores import Counts
from streamseg.results.names import shown_header, stream_label
from streamseg.views.terminal.dashboard import sections
from streamseg.views.terminal.dashboard.glosses import Gloss, Glosses
from streamseg.views.terminal.dashboard.layout import Margin, Section, laid_out
from streamseg.views.terminal.dashboard.news import Lately, News
from streamseg.views.terminal.progress import Position
from streamseg.views.text import plain
from streamseg.views.wording import amount, corpus_line

COLOURS = ("cyan", "magenta", "blue", "green", "yellow", "red")
TURN_SECONDS = 3.0
"""A section with more learners than lines shows them in turn."""
MOST_LATELY = 500
"""Utterances, or a block if that is fewer."""
FOUND_WORDS = 10


class Board:
    """A sink that keeps what the dashboard shows. All the work is left until it is drawn."""

    def __init__(
        self,
        header: Header,
        end: int | None = None,
        transport: Transport | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.header, self._now = shown_header(header), now
        self._transport = transport or Transport()
        self.position = Position(header, end, now)
        self._news = [
            News(entrant, COLOURS[place % len(COLOURS)])
            for place, entrant in enumerate(self.header.learners)
        ]
        self._online = [news for news in self._news if not news.entrant.batch]
        self._kept = (
            MOST_LATELY if header.block.timed else int(min(header.block.amount, MOST_LATELY))
        )
        self._lately: Lately | None = None
        self._legible: dict[str, Gloss] = {}
        """The words on view. One keeps its spelling even when it has not been heard lately."""

    def __call__(self, records: Sequence[Record]) -> None:
        for record in records:
            match record:
                case Answered():
                    self._news[record.learner].answer(record, self._kept)
                case Scored():
                    self._news[record.learner].score(record)
                case Remembered():
                    news = self._news[record.learner]
                    news.snapshot, news.after = record.snapshot, record.after
                case Heard():
                    self.position.advance(record)
                case Progress():
                    self._news[record.learner].progress = record.share

    def draw(self, width: int, height: int) -> list[Text]:
        """At most `height` lines of at most `width` cells."""
        margin, inventory = Margin(self.header.learners, width), self.header.corpus.inventory
        lately, paused = self._catch_up(), self._transport.paused
        parts = [sections.score_section(margin, self._news, *self._scores(lately))]
        if lately:
            parts.append(sections.utterance_section(margin, lately, inventory, fold=paused))
            parts.append(self._words(margin, lately))
        parts.append(sections.weight_section(margin, self._news, self._taken()))
        lines = [self._title(width), self._progress(width)]
        turn = int(self._now() / TURN_SECONDS)
        lines += laid_out([part for part in parts if part.rows], width, height - len(lines), turn)
        for line in lines:
            line.truncate(width, overflow="ellipsis")
        return lines[:height]

    def _catch_up(self) -> Lately | None:
        if self._online and all(news.answers for news in self._online):
            end = min(news.answers[-1].end for news in self._online)
            shared = all(news.answers[0].start < end for news in self._online)
            if shared and not (self._lately and self._lately.end == end):
                self._lately = Lately.of(self._online, end, self._kept)
        return self._lately

    def _scores(self, lately: Lately | None) -> tuple[str, dict[News, Counts]]:
        """A title and the counts: of a block that has just ended, or of the latest utterances."""
        blocks = {news: news.scored for news in self._news if news.scored}
        counts = {news: scored.counts for news, scored in blocks.items()}
        if not lately:
            return "Last block" if blocks else "Scores", counts
        ended = [s for news in self._online if (s := news.scored) and s.end == lately.end]
        if len(ended) == len(self._online):
            return f"Scores, last {ended[0].end - ended[0].start:,}", counts
        # Flat out, the next block is about to end anyway, and loading the scorer would slow it.
        loaded = "streamseg.metrics.scorer" in sys.modules
        if not self._transport.flat_out or (loaded and not blocks):
            return f"Scores, last {len(lately.utterances):,}", lately.counts
        return "Last block", counts

    def _words(self, margin: Margin, lately: Lately) -> Section:
        glosses = cache(partial(Glosses, lately.utterances, self.header.corpus.inventory))
        remembered = {
            news: [word for word, _ in news.snapshot.words]
            for news in self._news
            if news.snapshot and news.snapshot.words
        }
        listed = remembered or {
            news: glosses().commonest(cuts, FOUND_WORDS) for news, cuts in lately.cuts.items()
        }
        distinct = {word for words in listed.values() for word in words}
        known = self._legible
        if not self._transport.flat_out:  # there is time to look again for the missing spellings
            known = {word: gloss for word, gloss in known.items() if gloss.spelling}
        self._legible = {word: known.get(word) or glosses().of(word) for word in distinct}
        shown = {news: [self._legible[word] for word in words] for news, words in listed.items()}
        span = amount(len(lately.utterances), "utterance")
        when = self._taken() if remembered else f" (last {span})"
        return sections.word_section(margin, shown, bool(remembered), when)

    def _taken(self) -> str:
        """When the snapshots on view were taken, unless that is now."""
        afters = sorted({news.after for news in self._news if news.snapshot})
        if afters in ([], [self.position.heard]):
            return ""
        earlier = "".join(f"{after:,} and " for after in afters[:-1])
        return f" (after {earlier}{amount(afters[-1], 'utterance')})"

    def _title(self, width: int) -> Text:
        """A long name loses its start, so that the marks after it stay in view."""
        line, excess = corpus_line(self.header), len(stream_label(self.header.corpus)) - width
        return Text(plain(f"…{line[excess + 2 :]}" if excess >= 0 else line), "bold")

    def _progress(self, width: int) -> Text:
        position = self.position
        if self._transport.paused:
            position.forget_pace()
        if not position.total:
            return Text(str(position))
        cells = max(width - max(len(str(position)) + 1, 60), 4)
        done = min(cells, cells * position.heard // position.total)
        return Text.assemble(("━" * done, "green"), ("╌" * (cells - done), "dim"), f" {position}")
