"""What `inspect` finds, as plain data, and how a terminal shows it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

import msgspec
from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.text import Text

from streamseg.corpus.legible import reparted
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances
from streamseg.durations import format_age, format_clock
from streamseg.log.records import Answered, Header
from streamseg.results.words.history import RELIABLE, Token, WordHistory
from streamseg.views.terminal.bars import sparkline
from streamseg.views.terminal.cuts import GOLD, LEGEND, SPELLING, cut_lines
from streamseg.views.terminal.tables import output_console, text_table
from streamseg.views.text import plain

_OF_SPEECH = {"parse", "gap", "word", "chunk", "component"}
"""The columns of an explanation that hold units."""
_MOST_LAID_OUT = 500
"""Rows. Rich takes 0.1 ms a cell to fit a table to the terminal."""
_WIDEST_PADDED = 60


class StoredWord(msgspec.Struct, frozen=True, gc=False):
    word: str
    strength: float
    """On the learner's own scale; for most, a count."""
    heard: int
    """How often it had occurred as a true word. 0 marks a string that is none."""


class Lexicon(msgspec.Struct, frozen=True):
    learner: str
    after: int
    size: int | None
    """How many words it has in all; None if it does not say."""
    words: list[StoredWord]
    figures: dict[str, float]

    def records(self) -> list[dict[str, Any]]:
        return msgspec.to_builtins(self.words)


class Reasoning(msgspec.Struct, frozen=True):
    learner: str
    utterance: int
    gold: str
    answer: str
    caption: str
    columns: list[str]
    rows: list[list[str | float]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=False)) for row in self.rows]


def print_parts(parts: Iterable[RenderableType]) -> None:
    console = output_console()
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, Text))


def line(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def lexicon_parts(lexicon: Lexicon, inventory: Inventory) -> Iterator[RenderableType]:
    size = "" if lexicon.size is None else f": {lexicon.size:,} words"
    yield line(f"{lexicon.learner}, after {lexicon.after:,} utterances{size}", "bold")
    if lexicon.figures:
        yield line(", ".join(f"{name} {_number(x)}" for name, x in lexicon.figures.items()))
    if lexicon.words:
        rows = [
            [
                reparted(entry.word, inventory),
                _number(entry.strength),
                f"{entry.heard:,}" if entry.heard else "never",
            ]
            for entry in lexicon.words
        ]
        yield _table(["word", "strength", "heard as a word"], rows)
    elif lexicon.size is None:
        yield line("It keeps no words.")


def history_parts(history: WordHistory) -> Iterator[RenderableType]:
    if history.first_heard is None:
        yield line(f"{history.word} is never a true word in this log.", "bold")
        if history.similar:
            yield line(f"True words like it: {'  '.join(history.similar)}")
        if not any(each.false_finds for each in history.learners):
            return
    else:
        first = _when(history.first_heard)
        yield line(f"{history.title}: {history.tokens:,} tokens, first heard in {first}", "bold")
    rows = [
        [
            each.learner,
            f"{sum(each.found):,}/{len(each.found):,}",
            _token(each.first_found),
            _token(each.reliable),
            f"{each.false_finds:,}",
            sparkline(each.found, 12),
        ]
        for each in history.learners
    ]
    headings = ["learner", "found", "first found\nin utterance", "reliable from\nutterance"]
    yield _table([*headings, "false\nfinds", "share found,\nover time"], rows)
    yield line("#n is the word's nth token. " + RELIABLE, "dim")
    lost = [each for each in history.learners if each.mistakes]
    if lost:
        yield ""
        yield line("How it was most often lost", "bold")
    for each in lost:
        ways = [
            f"“{way.spelling}” " * bool(way.spelling)
            + f"{way.gold_parted} → {way.answer_parted} ({way.count:,})"
            for way in each.mistakes
        ]
        yield line(f"{each.learner}:  {';  '.join(ways)}")


def utterance_parts(
    header: Header, number: int, utterance: Utterances, answers: Sequence[Answered]
) -> Iterator[RenderableType]:
    names = [SPELLING, GOLD, *(plain(header.learners[each.learner].label) for each in answers)]
    indent = max(map(cell_len, names)) + 2
    when = _when(Token(1, number, utterance.last_onset, utterance.last_age))
    yield line(when[0].upper() + when[1:], "bold")
    yield LEGEND
    cuts, width = [answer.cuts for answer in answers], output_console().width - indent
    for place, lines in enumerate(cut_lines(header.corpus.inventory, utterance, cuts, width)):
        yield from [""] * bool(place)
        for name, cut in zip(names, lines, strict=True):
            yield from [Text.assemble(set_cell_size(name, indent), cut)] * bool(cut)


def reasoning_parts(reasoning: Reasoning, inventory: Inventory) -> Iterator[RenderableType]:
    @cache
    def legible(word: str) -> str:
        return reparted(word, inventory)

    def cell(value: str | float, is_speech: bool) -> str:
        if not isinstance(value, str):
            return _number(value)
        return " ".join(map(legible, value.split(" "))) if is_speech else value

    yield line(f"{reasoning.learner} answered: {cell(reasoning.answer, True)}", "bold")
    yield line(reasoning.caption)
    speech = {place for place, name in enumerate(reasoning.columns) if name in _OF_SPEECH}
    rows = [[cell(c, place in speech) for place, c in enumerate(row)] for row in reasoning.rows]
    yield _table(reasoning.columns, rows) if rows else line("There was nothing to decide.")


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> RenderableType:
    if len(rows) > _MOST_LAID_OUT:
        return _aligned([headings, *rows])
    table = text_table("", headings, rows)
    table.padding = (0, 1, 0, 0)
    return table


def _aligned(rows: Sequence[Sequence[str]]) -> Text:
    """A column of names, then columns aligned right, whatever the terminal's width."""
    columns: list[list[str]] = []
    for cells in zip_longest(*rows, fillvalue=""):
        widths = {plain(cell): cell_len(plain(cell)) for cell in set(cells)}
        most = min(max(widths.values()), _WIDEST_PADDED)
        padded = [(cell, " " * (most - widths[cell])) for cell in map(plain, cells)]
        columns.append([pad + cell if columns else cell + pad for cell, pad in padded])
    return Text("\n".join(map("  ".join, zip(*columns, strict=True))))


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _token(token: Token | None) -> str:
    if token is None:
        return "never"
    age = "" if token.age_days is None else f", age {format_age(token.age_days)}"
    return f"{token.utterance} (#{token.number}{age})"


def _when(token: Token) -> str:
    age = "" if token.age_days is None else f", age {format_age(token.age_days)}"
    return f"utterance {token.utterance} (clock {format_clock(token.time)}{age})"
