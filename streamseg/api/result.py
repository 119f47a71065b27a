"""What `run` and `replay` return."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import msgspec

from streamseg.errors import InputError, unknown
from streamseg.log.outcome import Outcome
from streamseg.log.records import Answered
from streamseg.metrics.mistakes import MistakeTally
from streamseg.results import tables as rows
from streamseg.results.names import stream_marks
from streamseg.results.summary import Keeper
from streamseg.results.words.tables import WORD_TABLES, names_row
from streamseg.views.text import plain
from streamseg.views.wording import corpus_line, extent, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KEPT_UNITS = 100_000_000
"""Past so many units a Result lets go of the answers, to keep its temporary file small."""
LISTED_ERRORS = 100
"""Of each kind, for each learner."""


class Result(Keeper):
    """A run's scores: `learners[i].overall.word.f`, or everything at once from `as_dict()`."""

    def __init__(self, history: bool = True, answers: bool = True) -> None:
        super().__init__(history, KEPT_UNITS * answers)

    def segmented(self, learner: int = 0) -> list[str]:
        """A learner's first answers, a string per utterance, with spaces between the words."""
        inventory, learner = self.header.corpus.inventory, range(len(self.learners))[learner]
        texts = [
            inventory.text(answered.utterances.units, answered.utterances.offsets, answered.cuts)
            for answered in self._answers_of(learner)
        ]
        return "".join(texts).split("\n")[:-1]

    def table(self, name: str = "overall") -> list[rows.Row]:
        """Plain records, which `pandas.DataFrame` reads: `overall`, `blocks`, `groups`, `probes`,
        `words` (the strongest at each block), `figures` (such as cue weights), `errors`,
        `vocabulary`, `morphemes` or `reasonable_errors`."""
        marks = stream_marks(self.header.corpus) + ["incomplete"] * (not self.complete)
        if name in WORD_TABLES:
            self.count_words()
            if not self.learners[0].vocabulary:
                raise InputError("this result kept no answers. Run it with words=True.")
            named = [(names_row(each, marks), each) for each in self.learners]
            return [names | row for names, each in named for row in WORD_TABLES[name](each)]
        makers: dict[str, Callable[[Outcome], Iterable[rows.Row]]] = {
            "overall": lambda each: [rows.overall_row(each) | {"seconds": each.seconds}],
            "blocks": rows.block_rows,
            "groups": rows.group_rows,
            "probes": rows.probe_rows,
            "words": rows.word_rows,
            "figures": rows.figure_rows,
            "errors": self._error_rows,
        }
        if name not in makers:
            raise unknown("table", name, makers | WORD_TABLES)
        table = []
        for each in self.learners:
            names = {"corpus": self.header.corpus.name, "learner": each.entrant.spec}
            names |= rows.learner_row(each.entrant, marks)
            table += [{**names, "seed": self.header.seed, **row} for row in makers[name](each)]
        # Learners differ in their parameters and tests, but every record has the same keys.
        keys = dict.fromkeys(key for row in table for key in row)
        blank = dict.fromkeys(sorted(keys, key=lambda key: key.startswith("param_")))
        return [blank | row for row in table]

    def plot(self, *curves: str, by: str = "utterances") -> "Figure":
        """A panel for each curve, `by` utterances, time or age: a score such as `word_f` (the
        default) or `heldout_word_f`, `lexicon_size`, or `weights`. `savefig` saves it."""
        from streamseg.results.curves import contenders_of
        from streamseg.views.panels import check_axis, curve_panel, stamp
        from streamseg.views.plots import draw
        from streamseg.views.report.exhibits import weight_panels

        contenders, panels = contenders_of(self.learners), []
        check_axis(by, contenders)
        for name in curves or ["word_f"]:
            if name == "weights":
                wanted = weight_panels(contenders, by)
            else:
                wanted = [curve_panel(contenders, name, by)]
            if not (drawn := [panel for panel in wanted if panel.series]):
                raise InputError(f"no learner of this run has {name}.")
            panels += drawn
        return draw(panels, title=stamp(self.header.corpus, self.complete))

    def __repr__(self) -> str:
        if not self.learners:
            return "<Result: nothing yet>"
        width = max(len(each.entrant.label) for each in self.learners)
        lines = [f"<Result: {corpus_line(self.header)}"]
        lines.append(f" {extent(self)}{'' if self.complete else ' (incomplete)'}")
        lines.append(f" {'F (%)':{width}}  boundary      word   lexicon")
        for each in self.learners:
            tallies = each.overall.boundary, each.overall.word, each.overall.lexicon
            scores = "".join(f"{percent(tally.f):>10}" for tally in tallies)
            lines.append(f" {each.entrant.label:{width}}{scores}")
        return "\n".join(map(plain, lines)) + ">"

    def _repr_html_(self) -> str | None:
        from streamseg.views.report.environment import summary_html

        return summary_html(self) if self.learners else None

    def _answers_of(self, learner: int) -> Iterable[Answered]:
        if self._answers is None:
            raise InputError("this run was too long to keep its answers. Use segmented=FOLDER.")
        return (answered for answered in self._answers if answered.learner == learner)

    def _error_rows(self, outcome: Outcome) -> list[rows.Row]:
        tally, place = MistakeTally(), [each is outcome for each in self.learners].index(True)
        for answered in self._answers_of(place):
            tally.add(answered.utterances, answered.cuts)
        found = tally.mistakes(self.header.corpus.inventory, LISTED_ERRORS)
        return msgspec.to_builtins(found.commonest)
