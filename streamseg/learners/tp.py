"""Transitional probabilities, as wordseg defines them (Bernard et al. 2020)."""

from math import log2
from typing import Literal, NamedTuple

import numpy as np

from streamseg.arrays import Cuts, Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, kernel
from streamseg.learners.contract import Briefing, Explanation, Snapshot
from streamseg.learners.shared.compiled import CompiledLearner, Turn
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.gaps import gap_table, least_inside, mean_inside
from streamseg.learners.shared.ngrams import PAD, chart_pairs, new_chart, pad
from streamseg.learners.shared.search import TIE
from streamseg.learners.shared.trie import (
    COUNT,
    FIRST_NODE,
    ROOT,
    Trie,
    find_key,
    key_of,
    last_symbol,
    new_trie,
    parent,
)

MEASURES = ("forward", "backward", "mi")
FORWARD, BACKWARD, MI = range(3)

STAKE = 1
"""A unit's column: the factor of 1/c(x), or for MI of -log2 c(x), in the sum of all strengths.
With it, counting a unit updates that sum without a visit to each of the unit's pairs."""
PAIRS, SUM = 0, 1
BELOW = 1 - 1e-12
"""Faded counts that should give equal ratios differ by rounding."""


class Model(NamedTuple):
    table: Trie
    """c(x) and c(x, y), with the marker between utterances among the units."""
    totals: Floats
    """The number of distinct PAIRS, and the SUM of their strengths."""
    measure: int
    absolute: bool


class TransitionalProbability(CompiledLearner):
    """Cut where one unit predicts the next poorly, as in wordseg (Bernard et al. 2020).

    The strength of a pair xy is its transitional probability, from the counts c. Unlike wordseg, it
    counts as it listens, and takes a pair that it never heard for the weakest possible.

    measure: a pair's strength. forward is c(xy)/c(x), backward c(xy)/c(y), and mi is
        log2 c(xy)/(c(x)c(y)).
    threshold: relative cuts a pair that is weaker than both its neighbours; absolute cuts one
        that is no stronger than the mean of the distinct pairs heard.
    batch: count the whole corpus before cutting any of it, as wordseg does.
    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.
    familiarity: a test string is as familiar as the mean of its pairs, or as the weakest, which
        gives the figures of Frank et al. (2010).

    In the language of Saffran et al. (1996), bi always follows pa, but go only sometimes follows
    ku:

    >>> import streamseg
    >>> tp = streamseg.run("saffran1996", learners="tp").learners[0].trained
    >>> tp.familiar("pabi") > 0.8 > 0.5 > tp.familiar("kugo")
    True
    >>> tp.cut("pabikugolatu")
    ['pabiku', 'golatu']
    """

    def __init__(
        self,
        briefing: Briefing,
        measure: Literal["forward", "backward", "mi"] = "forward",
        threshold: Literal["relative", "absolute"] = "relative",
        batch: bool = False,
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
        familiarity: Literal["mean", "weakest"] = "mean",
    ) -> None:
        super().__init__(briefing, half_life, floor, batch)
        self._over_pairs = mean_inside if familiarity == "mean" else least_inside
        absolute = threshold == "absolute"
        self.model = Model(new_trie(STAKE + 1), np.zeros(2), MEASURES.index(measure), absolute)

    def hear(self, speech: Speech) -> Cuts:
        cuts = super().hear(speech)
        if self.batch and speech.size:
            self._drop_outer_markers(speech.units)
            cuts = self.segment(speech)
            if not self.model.absolute:
                # Without those markers, the first and last pair have only one neighbour.
                cuts[0] = cuts[max(len(cuts) - 2, 0)] = False
        return cuts

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, scratch: tuple[Units, Units], learn: bool) -> None:
        buffer, chart = scratch
        padded = buffer[: pad(turn.units, 1, buffer)]
        chart_pairs(model.table, padded, chart, learn)
        _segment(model, chart, turn.cuts, turn.evidence)
        if learn:
            for i in range(len(padded) - 1):
                _count_unit(model, chart[i, 1])
            for i in range(len(padded) - 1):
                _count_pair(model, chart[i, 1], chart[i + 1, 1], chart[i, 2], 1.0)

    def scratch(self, speech: Speech, learn: bool) -> tuple[Units, Units]:
        length = speech.longest + 2
        return np.empty(length, np.int32), new_chart(length, 2)

    def make_room(self, speech: Speech) -> None:
        self.reserve(table=2 * (len(speech.units) + speech.size) + 1)

    def fade(self, fade: Fade) -> None:
        fade.table(self.model.table)
        _rebuild_sum(self.model)

    def snapshot(self, top: int) -> Snapshot:
        """It keeps no words."""
        pairs, summed = self.model.totals.tolist()
        mean = {"mean strength": summed / max(pairs, 1)} if self.model.absolute else {}
        return Snapshot(figures={"pairs": pairs, **mean})

    def familiarity(self, strings: Speech) -> Floats:
        """The strength of each string's pairs; for MI, before the logarithm is taken."""
        return self._over_pairs(strings, self.respond(strings).evidence)

    def explain(self, utterance: Speech) -> Explanation:
        twin = self.twin_before(utterance)
        cuts, ratios, _ = twin.respond(utterance)
        caption = (
            "A pair is cut if it is weaker than both its neighbours, utterance edges included."
        )
        if self.model.absolute:
            mean = twin.snapshot(0).figures["mean strength"]
            caption = f"A pair is cut if it is no stronger than the mean, {mean:.4g}."
        strengths = {"strength": [_strength(self.model, ratio) for ratio in ratios.tolist()]}
        return gap_table(caption, self.inventory, utterance.units, cuts, strengths)

    def _drop_outer_markers(self, units: Units) -> None:
        """wordseg has markers between utterances only."""
        table = self.model.table
        marker, last = _find(table, ROOT, PAD), _find(table, ROOT, int(units[-1]))
        for node in (marker, _find(table, marker, int(units[0])), _find(table, last, PAD)):
            table.values[node, COUNT] -= 1
        _rebuild_sum(self.model)


@kernel
def _find(table: Trie, node: int, symbol: int) -> int:
    return find_key(table, key_of(node, symbol))


@inline
def _ratio(model: Model, x: int, y: int, xy: int) -> float:
    """A pair's strength, but for MI's logarithm. It is 0 for a pair never heard."""
    c = model.table.values[:, COUNT]
    if c[xy] == 0:
        return 0.0
    if model.measure == MI:
        return c[xy] / (c[x] * c[y])
    return c[xy] / c[x if model.measure == FORWARD else y]


@inline
def _strength(model: Model, ratio: float) -> float:
    if model.measure != MI:
        return ratio
    return log2(ratio) if ratio > 0 else -np.inf


@inline
def _count_unit(model: Model, x: int) -> None:
    row = model.table.values[x]
    if model.absolute and row[STAKE] > 0:
        c = row[COUNT]
        change = log2(c / (c + 1)) if model.measure == MI else 1 / (c + 1) - 1 / c
        model.totals[SUM] += row[STAKE] * change
    row[COUNT] += 1


@inline
def _count_pair(model: Model, x: int, y: int, xy: int, amount: float) -> None:
    values = model.table.values
    before = values[xy, COUNT]
    values[xy, COUNT] += amount
    model.totals[PAIRS] += before == 0
    if not model.absolute:
        return
    if model.measure != MI:
        given = x if model.measure == FORWARD else y
        values[given, STAKE] += amount
        model.totals[SUM] += amount / values[given, COUNT]
    elif before > 0:
        model.totals[SUM] += log2(values[xy, COUNT] / before)
    else:
        values[x, STAKE] += 1
        values[y, STAKE] += 1
        model.totals[SUM] += log2(_ratio(model, x, y, xy))


@kernel
def _rebuild_sum(model: Model) -> None:
    """Count each remembered pair afresh."""
    table = model.table
    model.totals[PAIRS] = model.totals[SUM] = 0.0
    for node in range(FIRST_NODE, len(table.values)):
        table.values[node, STAKE] = 0.0
    for xy in range(FIRST_NODE, len(table.values)):
        count = table.values[xy, COUNT]
        if count > 0 and parent(table, xy) != ROOT:
            table.values[xy, COUNT] = 0.0
            y = find_key(table, key_of(ROOT, last_symbol(table, xy)))
            _count_pair(model, parent(table, xy), y, xy, count)


@inline
def _ratio_at(model: Model, chart: Units, i: int) -> float:
    return _ratio(model, chart[i, 1], chart[i + 1, 1], chart[i, 2])


@inline
def _segment(model: Model, chart: Units, cuts: Cuts, ratios: Floats) -> None:
    if model.totals[PAIRS] == 0:
        return
    mean = model.totals[SUM] / model.totals[PAIRS] + TIE
    weak = 2.0**mean if model.measure == MI else mean
    before, here = _ratio_at(model, chart, 0), _ratio_at(model, chart, 1)
    for gap in range(len(cuts) - 1):
        after = _ratio_at(model, chart, gap + 2)
        cuts[gap] = here <= weak if model.absolute else here < BELOW * min(before, after)
        ratios[gap] = here
        before, here = here, after
