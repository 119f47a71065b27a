"""DPM and DPS: one pass, in which each utterance is segmented once and never revised."""

import numpy as np

from streamseg.arrays import Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, kernel
from streamseg.learners.bayes.learner import (
    BayesianLearner,
    Chance,
    Concentration,
    Ngram,
    Profile,
    new_model,
)
from streamseg.learners.bayes.model import (
    AS_CONTEXT,
    CUSTOMERS,
    EDGE,
    SYMBOLS,
    UTTERANCES,
    Model,
    count_symbols,
)
from streamseg.learners.bayes.parse import new_search
from streamseg.learners.bayes.tables import UNLISTED
from streamseg.learners.contract import Briefing
from streamseg.learners.shared.bigram_search import Lattice
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.search import LONGEST_WORD
from streamseg.learners.shared.trie import (
    COUNT,
    drop_keys,
    last_symbol,
    parent,
    prune,
    read_sequence,
)

_LEAST_TABLES = 1e-100
"""A word lasts as long as any pair that serves it, so the pair's tables never reach zero."""


class DPM(BayesianLearner):
    """Keep each utterance's likeliest split: DPM of Pearl, Goldwater & Steyvers (2009).

    It prefers a small vocabulary of often repeated words, and never revises an answer. Forgetting
    is our addition.

    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    It leaves nothing to chance, so every seed gives the same answers:

    >>> import streamseg
    >>> one, two = (streamseg.run(learners="dpm", limit=200, seed=seed) for seed in (1, 2))
    >>> one.segmented() == two.segmented()
    True
    """

    draws_its_split = False

    def __init__(
        self,
        briefing: Briefing,
        ngram: Ngram = 1,
        profile: Profile = "corrected",
        alpha: Concentration = None,
        beta: Concentration = None,
        rho: Concentration = None,
        p_word_end: Chance = None,
        p_utterance_end: Chance = None,
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
    ) -> None:
        super().__init__(briefing, half_life, floor)
        self.model = new_model(
            briefing, ngram, profile, alpha, beta, rho, p_word_end, p_utterance_end
        )

    def scratch(self, speech: Speech, learn: bool) -> tuple[Lattice, Floats]:
        return new_search(speech.longest, self.model.draws if self.draws_its_split else None)

    def make_room(self, speech: Speech) -> None:
        units = len(speech.units)
        self.reserve(words=units, pairs=(units + speech.size) * self.model.bigram)

    def fade(self, fade: Fade) -> None:
        model = self.model
        _fade(model, fade.factor, fade.floor, np.empty(LONGEST_WORD, np.int32))
        drop_keys(model.pairs, model.pairs.values[:, COUNT] == 0)
        prune(model.words, AS_CONTEXT + 1)


class DPS(DPM):
    """Draw each utterance's split by its probability: DPS of Pearl, Goldwater & Steyvers (2009).

    It has the model of `dpm`, but sometimes keeps a less likely split. It never revises an answer.
    Forgetting is our addition.

    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    Each seed gives other answers, as if from another child:

    >>> import streamseg
    >>> one, two = (streamseg.run(learners="dps", limit=200, seed=seed) for seed in (1, 2))
    >>> one.segmented() == two.segmented()
    False
    """

    draws_its_split = True


@inline
def _fade_row(rows: Floats, row: int, factor: float, floor: float) -> None:
    """Tokens and tables fade alike, and are forgotten together when the tokens are."""
    kept = rows[row, COUNT] * factor >= floor
    rows[row, COUNT] = rows[row, COUNT] * factor if kept else 0.0
    rows[row, UNLISTED] = max(rows[row, UNLISTED] * factor, _LEAST_TABLES) if kept else 0.0


@kernel
def _fade(model: Model, factor: float, floor: float, buffer: Units) -> None:
    words, pairs, totals = model.words.values, model.pairs.values, model.totals
    if model.bigram:
        for w in range(len(words)):
            words[w, COUNT] = words[w, AS_CONTEXT] = 0.0
        for pair in range(len(pairs)):
            _fade_row(pairs, pair, factor, floor)
            if pairs[pair, COUNT] > 0:
                words[parent(model.pairs, pair), AS_CONTEXT] += pairs[pair, COUNT]
                words[last_symbol(model.pairs, pair), COUNT] += pairs[pair, UNLISTED]
    if model.learns_base:
        for symbol in range(len(model.symbols)):
            model.symbols[symbol] = 0.0
    totals[CUSTOMERS] = totals[SYMBOLS] = 0.0
    for w in range(EDGE, len(words)):
        if model.bigram:
            words[w, UNLISTED] = min(words[w, UNLISTED] * factor, words[w, COUNT])
        else:
            _fade_row(words, w, factor, floor)
        totals[CUSTOMERS] += words[w, COUNT]
        if model.learns_base and words[w, UNLISTED] > 0:
            start = read_sequence(model.words, w, buffer)
            count_symbols(model, buffer, start, len(buffer), words[w, UNLISTED])
    # Each utterance has a last word, so they are forgotten no later than the words.
    totals[UTTERANCES] = min(totals[UTTERANCES] * factor, totals[CUSTOMERS])
