"""Diphone-based segmentation (Daland & Pierrehumbert 2011)."""

from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Cuts, Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.errors import InputError
from streamseg.jit import inline, kernel
from streamseg.learners.contract import Briefing, Explanation, Snapshot
from streamseg.learners.shared.compiled import CompiledLearner, Turn
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.gaps import gap_table, mean_inside
from streamseg.learners.shared.lexicon import add_token, snapshot_of, word_end
from streamseg.learners.shared.ngrams import ENDS, STARTS, chart_pairs, new_chart
from streamseg.learners.shared.search import TIE
from streamseg.learners.shared.trie import (
    COUNT,
    FIRST_NODE,
    ROOT,
    Trie,
    enter_key,
    find_key,
    is_in_use,
    key_of,
    last_symbol,
    new_trie,
    nodes_in_use,
    parent,
    total,
)

MODELS = ("phrasal", "lexical", "gold")
PHRASAL, LEXICAL, GOLD = range(3)
GIVEN, COUNTED, ESTIMATED = range(3)
"""Where the prior comes from: the user, the true words, or the stream alone."""
BETA, WAIT = 0, 1
RENEWAL = 0.5
"""The prior is estimated afresh when the pairs heard since amount to this share of those before."""

ACROSS = 3
"""The last column, after COUNT, STARTS and ENDS: a(x, y). `totals` has each column's sum."""
COLUMNS = 4
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Model(NamedTuple):
    table: Trie
    """For a pair, c(x, y) and a(x, y). For a unit, the utterances or types it starts and ends."""
    totals: Floats
    words: Trie
    """Empty but for the lexical model."""
    kind: int
    prior_from: int
    prior: Floats
    """β at BETA. At WAIT, how many more pairs until it is estimated again."""
    threshold: float


class Dibs(CompiledLearner):
    """Cut pairs of units that probably span a boundary: DiBS of Daland & Pierrehumbert (2011).

    It keeps statistics of pairs, and by default no words. The original counts the whole corpus
    first and is told the true prior; counting as it listens and estimating the prior are ours.

    model: where that probability comes from. phrasal takes the edges of utterances for those of
        words, lexical uses the edges of the word types it has found, and gold counts the true
        boundaries, which makes it an oracle learner.
    prior: the share of gaps that are boundaries. By default it is estimated from the pairs
        heard, or if supervised it is the true share so far.
    threshold: cut where the probability is higher.
    supervised: learn the prior and the lexicon from the true words, shown after each answer.
        This makes it an oracle learner. The lexical model in batch is always supervised.
    batch: count the whole corpus before cutting any of it, as wordseg does.
    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    It learns from pauses which units end and begin words, so it fails on a stream without them:

    >>> import streamseg
    >>> words = ["pa bi ku", "ti bu do", "go la tu"]
    >>> for pauses in (True, False):
    ...     language = {"words": words, "tokens": 300, "pauses": pauses}
    ...     dibs = streamseg.run(language=language, learners="dibs").learners[0].trained
    ...     print(pauses, dibs.cut("pabikugolatu") == ["pabiku", "golatu"])
    True True
    False False
    """

    revision = 2

    def __init__(
        self,
        briefing: Briefing,
        model: Literal["phrasal", "lexical", "gold"] = "phrasal",
        prior: Probability | None = None,
        threshold: Probability = 0.5,
        supervised: bool = False,
        batch: bool = False,
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
    ) -> None:
        super().__init__(briefing, half_life, floor, batch)
        kind = MODELS.index(model)
        if kind == GOLD and prior is not None:
            raise InputError("prior has no effect with model=gold. Drop one of them.")
        supervised = supervised or kind == GOLD or (batch and kind == LEXICAL)
        self._untold = briefing.oracle.gold() if supervised else None
        prior_from = GIVEN if prior is not None else COUNTED if supervised else ESTIMATED
        table, totals, beta = new_trie(COLUMNS), np.zeros(COLUMNS), np.array([prior or 0.0, 0.0])
        self.model = Model(table, totals, new_trie(), kind, prior_from, beta, threshold)

    def hear(self, speech: Speech) -> Cuts:
        cuts = super().hear(speech)
        if not self.batch:
            return cuts
        if self.model.prior_from == ESTIMATED:
            _estimate_prior(self.model)
        return self.segment(speech)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, scratch: tuple[Units, Cuts], learn: bool) -> None:
        (chart, gold), units = scratch, turn.units
        chart_pairs(model.table, units, chart, learn)
        for i in range(len(units) - 1):
            turn.evidence[i] = _chance(model, chart[i, 1], chart[i + 1, 1], chart[i, 2])
            turn.cuts[i] = turn.evidence[i] > model.threshold + TIE
        if learn:
            _learn(
                model, units, gold[turn.start :][: len(units)] if len(gold) else turn.cuts, chart
            )
            model.prior[WAIT] -= len(units) - 1
            if model.prior_from == ESTIMATED and model.prior[WAIT] < TIE:
                _estimate_prior(model)

    def scratch(self, speech: Speech, learn: bool) -> tuple[Units, Cuts]:
        """A chart, and the true cuts if it is to learn from them."""
        gold, length = np.zeros(0, np.bool_), len(speech.units)
        if learn and self._untold is not None:
            gold, self._untold = self._untold[:length], self._untold[length:]
            if len(gold) < length or not gold[speech.offsets[1:] - 1].all():
                raise InputError(
                    "supervised dibs knows the true words only of the stream that it was made "
                    "for, so it cannot learn from another. Start a new one."
                )
        return new_chart(speech.longest, 2), gold

    def make_room(self, speech: Speech) -> None:
        length = len(speech.units)
        self.reserve(table=2 * length, words=length * (self.model.kind == LEXICAL))

    def fade(self, fade: Fade) -> None:
        model = self.model
        if model.kind == LEXICAL:
            model.table.values[:, STARTS : ENDS + 1] = 0.0
        fade.table(model.table, COLUMNS)
        if model.kind == LEXICAL:
            fade.table(model.words)
            _count_types(model)
        _fade_totals(model, fade.factor)

    def snapshot(self, top: int) -> Snapshot:
        """Only the lexical model keeps words."""
        figures = {"prior": _prior(self.model)}
        if self.model.kind == LEXICAL:
            return snapshot_of(self.model.words, self.inventory, top, figures)
        return Snapshot(figures=figures)

    def familiarity(self, strings: Speech) -> Floats:
        """Minus the mean probability of a boundary inside each string."""
        return -mean_inside(strings, self.respond(strings).evidence)

    def explain(self, utterance: Speech) -> Explanation:
        cuts, chances, _ = self.twin_before(utterance).respond(utterance)
        return gap_table(
            f"A pair is cut if a boundary's probability is above {self.model.threshold:g}. "
            "It is 1 in a pair never heard.",
            self.inventory,
            utterance.units,
            cuts,
            {"probability": chances.tolist()},
        )


@inline
def _prior(model: Model) -> float:
    if model.prior_from != COUNTED:
        return float(model.prior[BETA])
    return float(model.totals[ACROSS] / model.totals[COUNT]) if model.totals[COUNT] > 0 else 0.0


@inline
def _chance(model: Model, x: int, y: int, xy: int) -> float:
    """P(boundary | x, y)"""
    values, totals = model.table.values, model.totals
    if values[xy, COUNT] == 0:
        return 1.0
    if model.kind == GOLD:
        return values[xy, ACROSS] / values[xy, COUNT]
    if values[x, ENDS] == 0 or values[y, STARTS] == 0:
        return 0.0
    final, initial = values[x, ENDS] / totals[ENDS], values[y, STARTS] / totals[STARTS]
    return min(1.0, _prior(model) * final * initial / (values[xy, COUNT] / totals[COUNT]))


@inline
def _count(model: Model, node: int, column: int) -> None:
    model.table.values[node, column] += 1
    model.totals[column] += 1


@inline
def _learn(model: Model, units: Units, cuts: Cuts, chart: Units) -> None:
    for i in range(len(units) - 1):
        _count(model, chart[i, 2], COUNT)
        if cuts[i]:
            _count(model, chart[i, 2], ACROSS)
    start = 0
    while start < len(units):
        end = word_end(cuts, start) if model.kind == LEXICAL else len(units)
        if model.kind != LEXICAL or add_token(model.words, units[start:end]):
            _count(model, chart[start, 1], STARTS)
            _count(model, chart[end - 1, 1], ENDS)
        start = end


@kernel
def _estimate_prior(model: Model) -> None:
    """Were all of a pair's tokens at boundaries, β would be p(x, y) / (final(x) initial(y)).

    Take the mean of that, at most 1, over the pairs heard. Each weighs final(x) initial(y).
    """
    table, values, totals = model.table, model.table.values, model.totals
    shared = weight = 0.0
    xy, unvisited = FIRST_NODE, nodes_in_use(table)
    while unvisited:
        x = parent(table, xy)
        unvisited -= is_in_use(table, xy)
        if x > ROOT and values[xy, COUNT] > 0 and values[x, ENDS] > 0:
            y = find_key(table, key_of(ROOT, last_symbol(table, xy)))
            across = values[x, ENDS] / totals[ENDS] * values[y, STARTS] / totals[STARTS]
            shared += min(across, values[xy, COUNT] / totals[COUNT])
            weight += across
        xy += 1
    model.prior[BETA] = shared / weight if weight > 0 else 0.0
    model.prior[WAIT] = RENEWAL * totals[COUNT]


@kernel
def _fade_totals(model: Model, factor: float) -> None:
    for column in range(COLUMNS):
        model.totals[column] = total(model.table, column)
    model.prior[WAIT] *= factor


@kernel
def _count_types(model: Model) -> None:
    """Count the edges of each remembered word once. Its units had nodes before the fade, so fit."""
    table, words = model.table, model.words
    for word in range(FIRST_NODE, len(words.values)):
        if words.values[word, COUNT] > 0:
            first = word
            while parent(words, first) != ROOT:
                first = parent(words, first)
            table.values[enter_key(table, key_of(ROOT, last_symbol(words, first))), STARTS] += 1
            table.values[enter_key(table, key_of(ROOT, last_symbol(words, word))), ENDS] += 1
