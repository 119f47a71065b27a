"""Fitting the dashboard's sections to a terminal."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.text import Text

from streamseg.log.records import Entrant
from streamseg.views.terminal.dashboard.news import News
from streamseg.views.text import plain

Piece = str | Text | tuple[str, str]
HEADING = "bold reverse"
TITLE_CELLS = 16


@dataclass
class Section:
    """One panel of the dashboard. Its parts are given room in this order."""

    head: list[Text]
    rows: list[Text]
    """Where they do not all fit, they are shown in turn."""
    folds: list[list[Text]] = field(default_factory=list)
    """Lines that carry on from the rows. Each set is shown whole or not at all."""
    notes: Sequence[str] = ()
    """Sentences of explanation, the most useful first."""


class Margin:
    """The column of names down the left."""

    def __init__(self, entrants: Sequence[Entrant], width: int) -> None:
        marks = max(len(entrant.label) - len(entrant.spec) for entrant in entrants)
        longest = max(TITLE_CELLS, *(len(entrant.label) for entrant in entrants))
        self._cells = min(longest, max(width // 3, marks + 8))
        self.room = width - self._cells - 2
        """The cells that are left to the right of it."""

    def line(self, name: str, style: str, *rest: Piece) -> Text:
        label = Text(plain(name), style)
        label.truncate(self._cells, overflow="ellipsis", pad=True)
        return Text.assemble(label, "  ", *rest)

    def heading(self, title: str, *rest: Piece) -> Text:
        return self.line(title, HEADING, *rest)

    def row(self, news: News, *rest: Piece) -> Text:
        """A learner's line. A long SPEC loses its middle, never its marks or last parameter."""
        name = news.entrant.label
        if len(name) > self._cells:
            kept = max(self._cells * 2 // 3, len(name) - len(news.entrant.spec) + 2)
            name = f"{name[: max(self._cells - kept - 1, 0)]}…{name[-kept:]}"
        return self.line(name, news.colour, *rest)


def laid_out(sections: Sequence[Section], width: int, height: int, turn: int) -> list[Text]:
    """The sections in `height` lines, unless that is too few for a head and a row of each."""
    free = height - sum(len(section.head) + 1 for section in sections)
    bodies = []
    for section in sections:
        rows = section.rows
        share = 1 + min(len(rows) - 1, max(free, 0))
        first = min(turn % math.ceil(len(rows) / share) * share, len(rows) - share)
        bodies.append([*section.head, *rows[first : first + share]])
        free -= share - 1
    for section, body in zip(sections, bodies, strict=True):
        for fold in section.folds:
            if len(fold) > free:
                break
            body += fold
            free -= len(fold)
    notes: list[list[str]] = [[] for _ in sections]
    free = _explain(sections, notes, 1, width, free)
    blanks = len(sections) * (free >= len(sections))
    _explain(sections, notes, None, width, free - blanks)
    return [
        line
        for body, note in zip(bodies, notes, strict=True)
        for line in (*[Text()] * bool(blanks), *body, *(Text(each, "dim") for each in note))
    ]


def _explain(
    sections: Sequence[Section], notes: list[list[str]], count: int | None, width: int, free: int
) -> int:
    """Put `count` sentences of each section in `notes`, where they fit. Return the lines left."""
    for place, section in enumerate(sections):
        lines = textwrap.wrap(" ".join(section.notes[:count]), width)
        if (more := len(lines) - len(notes[place])) <= free:
            notes[place], free = lines, free - more
    return free
