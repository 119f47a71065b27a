"""A sweep on a terminal: its progress, then its means."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby

from rich import progress as bars
from rich.console import Console, RenderableType
from rich.text import Text

from streamseg.corpus.corpus import About
from streamseg.errors import Tell
from streamseg.log.sweeps import Cell, Manifest
from streamseg.metrics.intervals import estimate
from streamseg.results.names import shown_manifest, stream_label, stream_marks
from streamseg.results.tables import MARK_SEPARATOR, Row
from streamseg.views.terminal.progress import LINE_SECONDS
from streamseg.views.terminal.tables import output_console, text_table
from streamseg.views.text import plain
from streamseg.views.wording import PROBES, corpus_notes, marked, percent, significant

_SHOWN = {"boundary_f": "boundary F", "word_f": "word F", "lexicon_f": "lex F"}
_SCOPES = {"": "first answers", "heldout_": "held-out utterances"}
SWEEP_KEY = """
F is 100% if a learner finds all the true boundaries, words or distinct words
(lex), and no others. Each mean over seeds has its 95% interval in brackets."""
MOST_PROBLEMS = 10


@contextmanager
def run_progress(tell: Tell) -> Iterator[Callable[[int, int, int], None]]:
    """A bar on a terminal, and otherwise a line every few seconds."""

    def count(finished: int, failed: int, planned: int) -> str:
        return f"runs {finished:,}/{planned:,}" + f", {failed:,} failed" * bool(failed)

    due = time.monotonic() + LINE_SECONDS

    def as_line(finished: int, failed: int, planned: int) -> None:
        nonlocal due
        if time.monotonic() >= due or finished + failed == planned:
            due = time.monotonic() + LINE_SECONDS
            tell(count(finished, failed, planned))

    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield as_line
        return
    columns = bars.BarColumn(), bars.TimeElapsedColumn(), bars.TimeRemainingColumn()
    console = Console(stderr=True)
    with bars.Progress(
        "{task.description}", *columns, console=console, refresh_per_second=4
    ) as bar:

        def as_bar(finished: int, failed: int, planned: int) -> None:
            if not bar.task_ids:  # runs from before must not count as speed
                bar.add_task("", completed=finished)
            text, done = count(finished, failed, planned), finished + failed
            bar.update(bar.task_ids[0], description=text, completed=done, total=planned)

        yield as_bar


def print_sweep(
    manifest: Manifest, means: Sequence[Row], differences: Sequence[Row], groups: Sequence[Row]
) -> None:
    console = output_console()
    for part in _parts(shown_manifest(manifest), means, differences, groups):
        console.print(part, soft_wrap=isinstance(part, Text))


def failure_lines(failures: Mapping[tuple[Cell, int], str]) -> Iterator[str]:
    """Each problem of each cell once, with its seeds."""
    seeds: dict[tuple[Cell, str], list[int]] = {}
    for (cell, seed), problem in sorted(failures.items()):
        seeds.setdefault((cell, problem), []).append(seed)
    for (cell, problem), its in list(seeds.items())[:MOST_PROBLEMS]:
        which = f"seed {its[0]}" + f" and {len(its) - 1:,} more" * (len(its) > 1)
        yield f"Failed: {cell.learner} on {cell.corpus}, {cell.order} order, {which}: {problem}"


def _parts(
    manifest: Manifest, means: Sequence[Row], differences: Sequence[Row], groups: Sequence[Row]
) -> Iterator[RenderableType]:
    def stream(row: Row) -> tuple[str, str]:
        return row["corpus"], row["order"]

    pairs = {key: list(rows) for key, rows in groupby(differences, stream)}
    for (corpus, order), group in groupby(means, stream):
        about, rows = manifest.corpora[corpus], list(group)
        yield Text(plain(f"{stream_label(about, corpus)}, {order} order"), "bold")
        yield from (Text(plain(note)) for note in corpus_notes(about))
        if any(row["measure"] == "word_f" and row["low"] == row["mean"] for row in rows):
            yield Text("An interval of no width shows only that the seed changed nothing.")
        for prefix, scope in _SCOPES.items():
            yield from _table(
                f"Means and 95% intervals, {scope}{marked(about)} (%)", about, rows, prefix
            )
        yield from _probes(about, rows)
        paired = [r for r in pairs.get((corpus, order), []) if r["baseline"] == rows[0]["learner"]]
        for prefix, scope in _SCOPES.items():
            title = (
                f"Paired differences from {_name(about, rows[0])}, {scope}{marked(about)} (points)"
            )
            yield from _table(title, about, paired, prefix)
        yield from _group_tables(about, [row for row in groups if stream(row) == (corpus, order)])


def _group_tables(about: About, runs: Sequence[Row]) -> Iterator[RenderableType]:
    cells: dict[str, dict[str, list[Row]]] = {}
    for row in sorted(runs, key=lambda row: row["group"]):
        name = f"{row['group']}: {_name(about, row)}"
        cells.setdefault(row["by"], {}).setdefault(name, []).append(row)
    for by, named in cells.items():
        rows = []
        for name, alike in named.items():
            means = (estimate((row[measure] for row in alike), (0, 1)) for measure in _SHOWN)
            rows.append([name, f"{len(alike):,}", *(_estimate(m._asdict()) for m in means)])
        yield Text(plain(f"Means and 95% intervals, by {by}{marked(about)} (%)"))
        yield text_table("", [f"{by}: learner", "runs", *_SHOWN.values()], rows)
        yield ""


def _table(title: str, about: About, rows: Sequence[Row], prefix: str) -> Iterator[RenderableType]:
    cells = []
    for name, group in groupby(rows, partial(_name, about)):
        by_measure = {row["measure"]: row for row in group}
        shown = [by_measure.get(prefix + measure) for measure in _SHOWN]
        if runs := max(row["runs"] if row else 0 for row in shown):
            cells.append([name, f"{runs:,}", *map(_estimate, shown)])
    if cells:
        yield Text(plain(title))
        yield text_table("", ["learner", "runs", *_SHOWN.values()], cells)
        yield ""


def _probes(about: About, rows: Sequence[Row]) -> Iterator[RenderableType]:
    cells = [
        [_name(about, row), row["measure"].removeprefix("probe "), f"{row['after']:,}"]
        + [significant(row[column]) for column in ("mean", "low", "high")]
        for row in rows
        if row["measure"].startswith("probe ")
    ]
    if cells:
        yield Text(plain(f"{PROBES}; > gives the share of pairs in that order{marked(about)}"))
        yield text_table("", ["learner", "probe", "after", "mean", "low", "high"], cells)
        yield ""


def _name(about: About, row: Row) -> str:
    """The learner with its own marks. The stream's are in the table's title."""
    marks = [
        m for m in (row["marks"] or "").split(MARK_SEPARATOR) if m and m not in stream_marks(about)
    ]
    return f"{row['learner']} ({', '.join(marks)})" if marks else row["learner"]


def _estimate(row: Row | None) -> str:
    if not row:
        return "-"
    interval = "" if row["low"] is None else f" [{percent(row['low'])}, {percent(row['high'])}]"
    return percent(row["mean"]) + interval
