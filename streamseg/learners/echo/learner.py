"""The learner: it draws a split from what it remembers, and remembers the split."""

import copy
from math import cos, log, pi, sqrt
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from streamseg.arrays import Cuts, Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, kernel
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.echo.memory import (
    WORD,
    Traces,
    echo_prefixes,
    interfere,
    new_memory,
    store_word,
    strength,
)
from streamseg.learners.shared.compiled import Turn
from streamseg.learners.shared.draws import Draws, new_draws, uniform
from streamseg.learners.shared.lexicon import word_end
from streamseg.learners.shared.search import Path, begin, new_path, offer, settle, trace
from streamseg.learners.shared.syllables import SyllableLearner
from streamseg.learners.shared.trie import ROOT, Trie, child, find_sequence, with_room

STRETCH = 24
"""The most syllables that are split at once."""
SETTLED = 12
"""Where speech goes on past a stretch, only the words that begin within so many are kept, as the
later ones were made to end with the stretch."""
LEEWAY = 2
"""No word is longer than expected by more syllables than this."""


class Model(NamedTuple):
    memory: Traces
    draws: Draws
    length_costs: Floats
    """For a word of one syllable, of two, and so on up to the longest."""
    echo: float
    storage: float
    edge: float


class Echo(SyllableLearner):
    """Forget as adults do in the laboratory: a brief echo of every string, and a store of words.

    It draws a split whose log odds are its words' traces, less a cost for an unexpected length.
    Every short string then leaves an echo, and each word of the split a lasting trace. Later
    syllables wear both away. It is our own, and unpublished. Its form and defaults were chosen to
    fit frank2010 and kurumada2013, whose words have about three syllables, as English words do not.

    echo: the trace that hearing a string leaves, in log odds.
    echo_span: how many syllables halve an echo.
    storage: the lasting trace of each word that it finds, in log odds.
    edge: what is added to that for each pause next to the word.
    span: how many syllables halve a lasting trace.
    noise: the standard deviation of the error in judging how familiar a string is.
    bias: the cost, in log odds, of a word one syllable longer or shorter than expected. Two
        syllables cost four times as much, and no word is longer than that.
    length: how many syllables a word is expected to have.
    group: given phones or letters, group them into syllables. false takes them as they are.

    It expects three syllables of a word, even in a string that it never heard:

    >>> import streamseg
    >>> echo = streamseg.run("saffran1996", learners="echo").learners[0].trained
    >>> echo.cut("papapapapapa")
    ['papapa', 'papapa']
    """

    def __init__(
        self,
        briefing: Briefing,
        echo: Annotated[float, Meta(ge=0, le=4)] = 1.4,
        echo_span: Annotated[float, Meta(ge=2, le=100)] = 17.0,
        storage: Annotated[float, Meta(ge=0, le=1)] = 0.23,
        edge: Annotated[float, Meta(ge=0, le=1.5)] = 0.31,
        span: Annotated[float, Meta(ge=30, le=30_000)] = 210.0,
        noise: Annotated[float, Meta(ge=0, le=8)] = 3.0,
        bias: Annotated[float, Meta(ge=0, le=8)] = 3.3,
        length: Annotated[int, Meta(ge=1, le=8)] = 3,
        group: bool = True,
    ) -> None:
        super().__init__(briefing, group, sweep_rate=0.0)
        self.noise = noise
        costs = bias * (np.arange(1.0, length + LEEWAY + 1) - length) ** 2
        memory = new_memory(span, echo_span)
        self.model = Model(memory, new_draws(briefing.rng), costs, echo, storage, edge)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, path: Path, learn: bool) -> None:
        start = 0
        while start < len(turn.units):
            end = min(start + STRETCH, len(turn.units))
            _split(model, turn.units[start:end], turn.cuts[start:end], path)
            if end < len(turn.units):
                end = word_end(turn.cuts, start + SETTLED - 1)
                for later in range(end, start + STRETCH):
                    turn.cuts[later] = False
            if learn:
                _remember(model, turn, start, end)
            start = end

    def scratch(self, speech: Speech, learn: bool) -> Path:
        """With frozen memory it gives the likeliest split."""
        return new_path(STRETCH, self.model.draws if learn else None)

    def make_room(self, speech: Speech) -> None:
        memory = self.model.memory
        strings = with_room(memory.strings, len(speech.units) * len(self.model.length_costs))
        self.model = self.model._replace(memory=memory._replace(strings=strings))

    def lexicon(self) -> Trie:
        memory: Traces = self.model.memory
        words = memory.strings.values[:, WORD : WORD + 1] / memory.scale[WORD]
        return memory.strings._replace(values=words)

    def familiarity(self, strings: Speech) -> Floats:
        """Each string's strength as a word, with noise that is its own until more is heard."""
        deviates = np.empty(strings.size)
        _draw_for_each(strings, self.model.draws[0], np.empty(1, np.uint64), deviates)
        return super().familiarity(strings) + self.noise * deviates

    def explain_syllables(self, utterance: Speech) -> Explanation:
        before = copy.deepcopy(self.model.memory)
        cuts = self.respond(utterance, learn=True).cuts
        rows: list[list[str | float]] = []
        for word in np.split(utterance.units, np.flatnonzero(cuts[:-1]) + 1):
            traces = before.strings.values[_node(before.strings, word)] / before.scale
            cost = float(self.model.length_costs[len(word) - 1])
            rows.append([self.syllables.spell(word.tolist()), *traces.tolist(), cost])
        return Explanation(
            "The split was drawn. A word's strength and echo, less its cost, add to the log odds. "
            "These are as they stood when the utterance began.",
            ["word", "strength", "echo", "cost of its length"],
            rows,
        )


_node = kernel(find_sequence)


@inline
def _split(model: Model, units: Units, cuts: Cuts, path: Path) -> None:
    begin(path, len(units))
    for start in range(len(units)):
        settle(path, start)
        node = ROOT
        for last in range(start, min(start + len(model.length_costs), len(units))):
            node = child(model.memory.strings, node, units[last])
            score = strength(model.memory, node) - model.length_costs[last - start]
            offer(path, start, last + 1, score)
    trace(path, cuts)


@inline
def _remember(model: Model, turn: Turn, start: int, end: int) -> None:
    memory, units, first = model.memory, turn.units, start
    while first < end:
        after = word_end(turn.cuts, first)
        pauses = (first == 0) + (after == len(units))
        store_word(memory, units[first:after], model.storage + pauses * model.edge)
        first = after
    for first in range(start, end):
        echo_prefixes(memory, units[first : first + len(model.length_costs)], model.echo)
    interfere(memory, end - start)


@kernel
def _draw_for_each(strings: Speech, seed: np.uint64, draws: Draws, deviates: Floats) -> None:
    """A standard normal number that depends only on the seed and the string."""
    for s in range(len(deviates)):
        draws[0] = seed
        for unit in strings.units[strings.offsets[s] : strings.offsets[s + 1]]:
            draws[0] ^= np.uint64(unit)
            draws[0] = np.uint64(uniform(draws) * 2.0**53)
        deviates[s] = sqrt(-2 * log(1 - uniform(draws))) * cos(2 * pi * uniform(draws))
