"""PARSER (Perruchet & Vinter 1998)."""

from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Bools, Cuts, Ints, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.shared.compiled import Turn
from streamseg.learners.shared.draws import Draws, new_draws, uniform
from streamseg.learners.shared.search import LONGEST_WORD, TIE
from streamseg.learners.shared.syllables import SyllableLearner
from streamseg.learners.shared.trie import (
    ABSENT,
    COUNT,
    ROOT,
    Trie,
    child,
    enter_sequence,
    last_symbol,
    new_trie,
    parent,
    prune,
)

SPAN = 3
"""The most components in a percept."""
SHAPING = 1.0
"""The weight at which a chunk is perceived as one component."""
FIRST_WEIGHT = 1.0
GAIN = 0.5

WEIGHT = COUNT
GAINED = 1
"""A column: what a chunk has gained in the present step."""


class Model(NamedTuple):
    chunks: Trie
    stored: Ints
    """The nodes of the chunks that have any weight, then room for more."""
    size: Ints
    """One number: how many are stored."""
    draws: Draws
    forgetting: float
    interference: float


class Parser(SyllableLearner):
    """Chunk what is attended together, and forget most of it: PARSER (Perruchet & Vinter 1998).

    Each step perceives one to three components, each the longest strong chunk or else one unit.
    The components are its answer. It was made for syllables in small artificial languages.

    It follows secondary descriptions, and was not checked against the paper or the authors'
    program. We chose to keep a percept inside its utterance, and to apply interference once.

    forgetting: what every chunk loses at each step. It bounds the number of chunks.
    interference: what a chunk loses besides, if it shares a unit with the percept.
    group: given phones or letters, group them into syllables. false takes them as they are.

    It forgets so fast that 1,000 utterances leave only a handful of chunks:

    >>> import streamseg
    >>> parser = streamseg.run(corpus="nursery", learners="parser", limit=1000).learners[0]
    >>> parser.snapshot.lexicon_size < 30
    True
    """

    revision = 2

    def __init__(
        self,
        briefing: Briefing,
        forgetting: Annotated[float, msgspec.Meta(ge=0.0001, le=1)] = 0.05,
        interference: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.005,
        group: bool = True,
    ) -> None:
        super().__init__(briefing, group, sweep_rate=forgetting)
        stored, size, draws = np.zeros(0, np.int64), np.zeros(1, np.int64), new_draws(briefing.rng)
        self.model = Model(new_trie(GAINED + 1), stored, size, draws, forgetting, interference)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, scratch: tuple[Bools, Cuts], learn: bool) -> None:
        """The evidence is the weight that each component had."""
        (in_percept, percept_ends), chunks, units = scratch, model.chunks, turn.units
        end = 0
        while end < len(units):
            # With nothing learnt, it makes no difference how components fall into percepts.
            wanted = 1 + int(SPAN * uniform(model.draws)) if learn else 1
            start, components = end, 0
            while components < wanted and end < len(units):
                chunk, length = _component(chunks, units[end:])
                end, components = end + length, components + 1
                turn.cuts[end - 1], turn.evidence[end - 1] = True, chunks.values[chunk, WEIGHT]
                if learn and chunk != ABSENT:
                    chunks.values[chunk, GAINED] += GAIN
            percept_ends[turn.start + end - 1] = True
            if learn:
                _learn(model, units[start:end], components, in_percept)

    def scratch(self, speech: Speech, learn: bool) -> tuple[Bools, Cuts]:
        """Whether the present percept has each unit of the inventory, and where percepts end."""
        return np.zeros(len(self.syllables.symbols), np.bool_), np.zeros(
            len(speech.units), np.bool_
        )

    def make_room(self, speech: Speech) -> None:
        self.reserve(chunks=len(speech.units))
        if len(self.model.stored) < (nodes := len(self.model.chunks.keys)):
            self.model = self.model._replace(stored=np.resize(self.model.stored, nodes))

    def sweep(self) -> None:
        prune(self.model.chunks, 1)

    def lexicon(self) -> Trie:
        chunks: Trie = self.model.chunks
        return chunks

    def explain_syllables(self, utterance: Speech) -> Explanation:
        cuts, weights, (_, percept_ends) = self.respond(utterance, learn=True)
        percepts = np.cumsum(np.r_[True, percept_ends[:-1]])[cuts].tolist()
        components = self.syllables.words(utterance.units, cuts)
        return Explanation(
            f"Each component is the longest chunk of weight {SHAPING:g} or more, or else one unit.",
            ["percept", "component", "weight"],
            [list(row) for row in zip(percepts, components, weights[cuts].tolist(), strict=True)],
        )


@inline
def _component(chunks: Trie, rest: Units) -> tuple[int, int]:
    """The longest strong chunk that `rest` begins with and its length, or else ABSENT and 1."""
    node, found, length = ROOT, ABSENT, 1
    for i in range(min(len(rest), LONGEST_WORD)):
        node = child(chunks, node, rest[i])
        if node == ABSENT:
            break
        if chunks.values[node, WEIGHT] > SHAPING - TIE:
            found, length = node, i + 1
    return found, length


@inline
def _shares_a_unit(model: Model, chunk: int, in_percept: Bools) -> bool:
    while chunk != ROOT and not in_percept[last_symbol(model.chunks, chunk)]:
        chunk = parent(model.chunks, chunk)
    return chunk != ROOT


@inline
def _forget(model: Model, percept: Units, in_percept: Bools) -> None:
    """Weaken the stored chunks, and keep those that survive."""
    values, stored, kept = model.chunks.values, model.stored[: model.size[0]], 0
    for unit in percept:
        in_percept[unit] = True
    for chunk in stored:
        weight = values[chunk, WEIGHT] + values[chunk, GAINED] - model.forgetting
        if values[chunk, GAINED] == 0 and _shares_a_unit(model, chunk, in_percept):
            weight -= model.interference
        values[chunk, WEIGHT], values[chunk, GAINED] = weight if weight > TIE else 0.0, 0.0
        stored[kept] = chunk
        kept += weight > TIE
    for unit in percept:
        in_percept[unit] = False
    model.size[0] = kept


@inline
def _learn(model: Model, percept: Units, components: int, in_percept: Bools) -> None:
    """A percept of several components gains or, if it is new, becomes a chunk."""
    values = model.chunks.values
    whole = enter_sequence(model.chunks, percept) if components > 1 else ABSENT
    is_new = whole != ABSENT and values[whole, WEIGHT] == 0
    if values[whole, WEIGHT] > 0:
        values[whole, GAINED] += GAIN
    _forget(model, percept, in_percept)
    if is_new:
        values[whole, WEIGHT], model.stored[model.size[0]] = FIRST_WEIGHT, whole
        model.size[0] += 1
