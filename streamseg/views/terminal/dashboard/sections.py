"""The dashboard's four panels: scores, the utterance, words and cue weights."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from streamseg.corpus.legible import BETWEEN_UNITS
from streamseg.corpus.speech import Inventory
from streamseg.metrics.scores import Counts
from streamseg.views.terminal.bars import bar, sparkline
from streamseg.views.terminal.cuts import GOLD, LEGEND, SPELLING, cut_lines
from streamseg.views.terminal.dashboard.glosses import Gloss
from streamseg.views.terminal.dashboard.layout import Margin, Section
from streamseg.views.terminal.dashboard.news import Lately, News
from streamseg.views.text import plain
from streamseg.views.wording import percent

SCORES = {
    "word F": "word_f",
    "boundary F": "boundary_f",
    "lexicon F": "lexicon_f",
    "false cuts": "oversegmentation",
    "misses": "undersegmentation",
}
CURVE, SHORT_CURVE = "word F, block by block", "F by block"
MULTICUE_CUES = {
    "P": "predictability",
    "U": "utterance edges",
    "W": "known words",
    "S": "stress",
    "T": "word edges",
}


def score_section(
    margin: Margin, learners: Sequence[News], title: str, counts: Mapping[News, Counts]
) -> Section:
    headings = list(SCORES)
    while len(headings) > 1 and len("  ".join([*headings, SHORT_CURVE])) > margin.room:
        headings.pop()
    cells = max(margin.room - len("  ".join(headings)) - 2, 1)

    def row(news: News) -> Text:
        if news in counts:
            scores = counts[news].columns()
            shown = "".join(f"{_percent(scores[SCORES[h]]):>{len(h)}}  " for h in headings)
            return margin.row(news, shown, (sparkline(news.curve, cells), news.colour))
        if news.entrant.batch:
            ready = ", and scored at the end" * (news.progress == 1)
            return margin.row(news, f"studying the whole corpus: {news.progress:.0%} done{ready}")
        waiting = "its first block is not finished" if news.answers else "nothing heard yet"
        return margin.row(news, (waiting, "dim"))

    curve = [CURVE if cells >= len(CURVE) else SHORT_CURVE] * any(news.curve for news in learners)
    notes = (
        "F is 100% if a learner finds all the true words or boundaries, and no others.",
        "Lexicon F counts each distinct word once. False cuts are a share of the gaps inside "
        "words, and misses are a share of the true boundaries.",
    )
    head = margin.heading(title, ("  ".join([*headings, *curve]), "bold"))
    return Section([head], list(map(row, learners)), notes=notes)


def _percent(score: float | None) -> str:
    return percent(score) + "%" * (score is not None)


def utterance_section(margin: Margin, lately: Lately, inventory: Inventory, fold: bool) -> Section:
    """A long one is folded only if it stands still, as the lines below it would jump."""
    utterance = lately.utterances.part(len(lately.utterances) - 1, len(lately.utterances))
    answers = [cuts[-len(utterance.units) :] for cuts in lately.cuts.values()]
    folds = cut_lines(inventory, utterance, answers, margin.room - 1)
    more = ("…" * (len(folds) > 1), "")

    def named(lines: list[Text], last: bool) -> tuple[list[Text], list[Text]]:
        spelling, gold, *cut = lines
        end = [] if last else [more]
        truth = [margin.line(SPELLING, "", (spelling.plain, "bold"))] * bool(spelling)
        truth.append(margin.line(GOLD, "", gold, *end))
        pairs = zip(lately.cuts, cut, strict=True)
        return truth, [margin.row(news, line, *end) for news, line in pairs]

    shown = folds if fold else folds[:1]
    (truth, rows), *rest = (named(lines, lines is folds[-1]) for lines in shown)
    notes = ["Learners hear only the sounds, with no spaces, and guess where each word ends."]
    if any(BETWEEN_UNITS in lines[1].plain for lines in folds):
        notes.append(f"A dot ({BETWEEN_UNITS}) is no cut: it only keeps the sounds apart.")
    head = margin.heading(f"Utterance {lately.end - 1:,}", LEGEND)
    return Section([head, *truth], rows, [[*truth, *rows] for truth, rows in rest], notes)


def word_section(
    margin: Margin, words: Mapping[News, Sequence[Gloss]], remembered: bool, when: str
) -> Section:
    """The words that are `remembered`, or else those that were found most often."""

    def row(news: News) -> Text:
        size = news.snapshot.lexicon_size if news.snapshot else None
        line = Text(f"{'' if size is None else format(size, ','):>6}  " * remembered)
        for place, (sounds, spelling) in enumerate(words[news]):
            word = Text.assemble(plain(sounds), (f" “{plain(spelling)}”" * bool(spelling), "dim"))
            if place and line.cell_len + word.cell_len > margin.room:
                break
            line.append_text(word).append("  ")
        line.rstrip()
        return margin.row(news, line)

    notes = ["Each learner takes these for words. Some are only parts of words, or several."]
    if any(gloss.spelling for glosses in words.values() for gloss in glosses):
        notes.append("Spelling follows those that match what was said lately.")
    title, heading = ("Words in memory", "in all  strongest first")
    if not remembered:
        title, heading = ("Words found", "commonest first")
    head = margin.heading(title, (heading, "bold"), when)
    return Section([head], list(map(row, words)), notes=notes)


def weight_section(margin: Margin, learners: Sequence[News], when: str) -> Section:
    rows = []
    for news in learners:
        lines: list[Text] = []
        for cue, weight in cue_weights(news):
            item = Text.assemble(f"{plain(cue)} ", (bar(weight), news.colour), f" {weight:.2f}")
            if lines and lines[-1].cell_len + 2 + item.cell_len <= margin.room:
                lines[-1].append("  ").append_text(item)
            else:
                lines.append(item)
        rows += [margin.row(news, line) for line in lines]
    head = margin.heading("Cue weights", ("trust in each cue", "bold"), when)
    note = "Each cue votes on where to cut. The higher its weight, the more its vote counts."
    return Section([head], rows, notes=[note])


def cue_weights(news: News) -> Iterator[tuple[str, float]]:
    names = MULTICUE_CUES if news.entrant.name == "multicue" else {}
    for figure, weight in (news.snapshot.figures if news.snapshot else {}).items():
        if (cue := figure.removeprefix("weight ")) != figure:
            yield names.get(cue, cue), weight
