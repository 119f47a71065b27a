"""The summary tables that end a run."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from streamseg.log.outcome import Outcome
from streamseg.metrics.scores import Counts
from streamseg.results.groups import UNKNOWN
from streamseg.results.summary import Summary, counts_words
from streamseg.views.text import plain
from streamseg.views.wording import (
    PROBES,
    SCOPES,
    corpus_line,
    corpus_notes,
    extent,
    grouped,
    marked,
    marks_explained,
    percent,
)

if TYPE_CHECKING:
    from streamseg.views.sheets import Sheet

_HEADINGS = {
    "boundary_precision": "boundary\nP",
    "boundary_recall": "boundary\nR",
    "boundary_f": "boundary\nF",
    "word_precision": "word\nP",
    "word_recall": "word\nR",
    "word_f": "word\nF",
    "lexicon_precision": "lexicon\nP",
    "lexicon_recall": "lexicon\nR",
    "lexicon_f": "lexicon\nF",
    "oversegmentation": "over\nseg",
    "undersegmentation": "under\nseg",
}
_IF_WIDE = {"first_word": "first\nword", "last_word": "last\nword"}
_WIDE = 130
_COLUMNS = """\
P (precision) is the share of what was found that is right, R (recall) is the
share of the truth that was found, and F combines the two. They count boundaries
(bnd), words, and distinct words (lexicon, lex). Over seg is the share of gaps
inside words that were cut, and under seg the share of boundaries missed. CPU s
is the learner's computing time in seconds."""
_EDGE_COLUMNS = "First and last word are the shares of utterances in which that word was found."


def output_console() -> Console:
    """Standard output. Off a terminal it is wide, so that no row is folded."""
    return Console(highlight=False) if sys.stdout.isatty() else Console(highlight=False, width=300)


def text_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """A table of users' text: a column of names, then columns aligned right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, title_justify="left")
    table.title = Text(plain(title), "bold", no_wrap=False) if title else None
    for place, heading in enumerate(headings):
        lines = Text("\n".join(map(plain, heading.split("\n"))))
        table.add_column(lines, justify="right" if place else "left", overflow="fold")
        table.columns[-1].no_wrap = place > 0
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    return table


def sheet_parts(sheets: Iterable["Sheet"]) -> Iterator[RenderableType]:
    for sheet in sheets:
        table = text_table("", sheet.headings, sheet.rows)
        table.padding = (0, 1, 0, 0)
        yield from ("", Text(plain(sheet.title), "bold"), table, Text(plain(sheet.note), "dim"))


def print_summary(summary: Summary) -> None:
    console = output_console()
    for part in summary_parts(summary, wide=console.width >= _WIDE):
        console.print(part, soft_wrap=isinstance(part, Text))


def summary_key(summary: Summary) -> str:
    """What the summary's columns and marks mean."""
    wide = output_console().width >= _WIDE
    return "\n".join(["", _COLUMNS, *[_EDGE_COLUMNS] * wide, *marks_explained(summary.header)])


def summary_parts(summary: Summary, wide: bool) -> Iterator[RenderableType]:
    header, learners = summary.header, summary.learners
    headings = _HEADINGS | _IF_WIDE
    if not wide:
        headings = {
            key: heading.replace("boundary", "bnd").replace("lexicon", "lex")
            for key, heading in _HEADINGS.items()
        }

    def cells(counts: Counts) -> list[str]:
        return [percent(score) for score in map(counts.columns().get, headings)]

    yield Text(plain(corpus_line(header)), "bold")
    yield Text(extent(summary) + ("" if summary.complete else " (incomplete)"))
    yield from (Text(plain(note)) for note in corpus_notes(header.corpus))
    # In a part of a log, the last test may have come before the end.
    early = any(each.tests[-1].after != each.end for each in learners if each.tests)
    extras: dict[str, dict[str, Callable[[Outcome], str]]] = {
        "overall": {"CPU\ns": lambda each: f"{each.seconds:.2f}"},
        "heldout": {"after\nutterances": lambda each: f"{each.tests[-1].after:,}"} if early else {},
        "revised": {},
    }
    for scope, extra in extras.items():
        rows = [
            [each.entrant.label, *cells(counts), *(cell(each) for cell in extra.values())]
            for each in learners
            if (counts := getattr(each, scope))
        ]
        if rows:
            title = f"{SCOPES[scope]}{marked(header.corpus)} (%)"
            yield ""
            yield text_table(title, ["learner", *headings.values(), *extra], rows)
    for by in dict.fromkeys(by for each in learners for by in each.groupings):
        rows = [
            [f"{label}: {each.entrant.label}", *cells(group.counts), f"{group.utterances:,}"]
            for label in dict.fromkeys(label for e in learners for label in e.groupings[by])
            for each in learners
            if (group := each.groupings[by].get(label))
        ]
        title = f"{grouped(by)}{marked(header.corpus)} (%)"
        yield ""
        yield text_table(title, [f"{by}: learner", *headings.values(), "utter-\nances"], rows)
        if all(set(each.groupings[by]) <= {UNKNOWN} for each in learners):
            yield Text(f"This stream names no {by}.")
    if counts_words(header.scenario):
        from streamseg.results.words.collection import StreamWords
        from streamseg.views.sheets import error_sheets

        runs = [[each] for each in learners]
        yield from sheet_parts(error_sheets(StreamWords("", header.corpus, runs)))
    yield from _probe_table(summary)


def _probe_table(summary: Summary) -> Iterator[RenderableType]:
    probes = [(each, probe) for each in summary.learners for probe in each.probes]
    if not probes:
        return
    groups = list(dict.fromkeys(probe.group for _, probe in probes))
    means: dict[tuple[int, str, int], dict[str, str]] = {}
    for each, probe in probes:
        row = means.setdefault((id(each), each.entrant.label, probe.after), {})
        row[probe.group] = f"{fmean(probe.familiarity.values()):.4g}"
    yield ""
    yield text_table(
        PROBES + marked(summary.header.corpus),
        ["learner", *(f" {name}" for name in ("after", *groups))],
        (
            [label, f" {after:,}", *(f" {row.get(group, '-')}" for group in groups)]
            for (_, label, after), row in means.items()
        ),
    )
    for each in summary.learners:
        if "familiarity" not in each.entrant.operations:
            yield Text(plain(f"{each.entrant.spec} has no `familiarity`, so it was not probed."))
