"""An utterance as several learners cut it, in aligned lines."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from rich.text import Text

from streamseg.arrays import Cuts
from streamseg.corpus.identity import word_type
from streamseg.corpus.legible import between, spelling_of
from streamseg.corpus.phonology.syllables import edges_of
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances
from streamseg.views.text import plain


class Gap(NamedTuple):
    """What a learner made of the gap between two units, and how that is shown."""

    name: str
    sign: str
    style: str


# No sign is ASCII, which corpora use for phones, and none needs its colour.
GAPS = {
    (True, True): Gap("boundary found", "│", "bold green"),
    (False, True): Gap("boundary missed", "‿", "bold yellow"),
    (True, False): Gap("false cut", "×", "bold red"),
}
"""By whether the gap was cut, and whether it is a true boundary."""
LEGEND = Text("  ").join(Text.assemble((g.sign, g.style), f" {g.name}") for g in GAPS.values())
MOST_UNITS = 200
"""The rest of a longer utterance is left off."""
SPELLING, GOLD = "spelling", "true (gold)"


def signed(
    inventory: Inventory, utterance: Utterances, answer: Cuts
) -> Iterator[tuple[str, Gap | None]]:
    """Each unit's symbol, and the gap after it unless it was rightly left alone."""
    for i, (symbol, dot) in enumerate(_symbols(inventory, utterance)):
        gap = GAPS.get((answer[i], utterance.gold[i])) if i + 1 < len(answer) else None
        yield symbol + ("" if gap else dot), gap
    if len(answer) > MOST_UNITS:
        yield "…", None


def cut_lines(
    inventory: Inventory, utterance: Utterances, answers: Sequence[Cuts], width: int
) -> list[list[Text]]:
    """Lines for the spelling, gold and each answer, which align at every true boundary.

    There are several such sets if it is folded to fit the `width`. The spelling may be blank.
    """
    folds: list[list[Text]] = []
    for column in _columns(inventory, utterance, answers):
        if not folds or folds[-1][1].cell_len + column[1].cell_len > width:
            folds.append([Text() for _ in column])
        for line, cell in zip(folds[-1], column, strict=True):
            line.append_text(cell)
    for line in chain.from_iterable(folds):
        line.rstrip()
    return folds


def _columns(
    inventory: Inventory, utterance: Utterances, answers: Sequence[Cuts]
) -> Iterator[list[Text]]:
    """For each true word, cells of one width: its spelling, then gold and the answers."""
    symbols, rows = list(_symbols(inventory, utterance)), [utterance.gold, *answers]
    for start, end in pairwise(edges_of(utterance.gold).tolist()):
        row = utterance.words.rows[utterance.words.codes[end - 1]] if utterance.words else ""
        cells = [Text(plain(word_type(row).spelling))]
        cells += (_word(symbols[start:end], cuts[start : end - 1]) for cuts in rows)
        width = max(cell.cell_len for cell in cells)
        for cell in cells:
            cell.pad_right(width - cell.cell_len)
        if end >= len(symbols):
            more = "…" * (len(utterance.units) > MOST_UNITS)
            yield [cells[0], *(cell.append(more) for cell in cells[1:])]
            return
        gaps = [GAPS[bool(cuts[end - 1]), True] for cuts in rows]
        signs = [(" ", ""), *((gap.sign, gap.style) for gap in gaps)]
        yield [cell.append(*sign) for cell, sign in zip(cells, signs, strict=True)]


def _word(symbols: Sequence[tuple[str, str]], inner_cuts: Cuts) -> Text:
    word, false_cut = Text(), GAPS[True, False]
    for (symbol, dot), cut in zip(symbols, [*inner_cuts.tolist(), False], strict=False):
        word.append(plain(symbol) + ("" if cut else dot))
        if cut:
            word.append(false_cut.sign, false_cut.style)
    return word


def _symbols(inventory: Inventory, utterance: Utterances) -> Iterator[tuple[str, str]]:
    """Each unit's symbol, and what keeps it apart from the next one of its word."""
    symbols = [inventory.symbols[unit] for unit in utterance.units[:MOST_UNITS].tolist()]
    for start, end in pairwise(edges_of(utterance.gold).tolist()):
        dot = between(symbols[start:end], inventory)
        yield from ((s, dot * (i + 1 < end)) for i, s in enumerate(symbols[start:end], start))


def spelling(utterance: Utterances) -> str:
    """Empty unless all its words are spelled."""
    return spelling_of(utterance.words[utterance.gold].tolist()) if utterance.words else ""
