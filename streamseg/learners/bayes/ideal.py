"""The ideal learner: annealed Gibbs sampling over the whole corpus."""

from math import exp
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Cuts, Ints
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, prefetch
from streamseg.learners.bayes.bounds import tighten, update_ceilings
from streamseg.learners.bayes.gibbs import (
    BLOCK,
    BLOCK_TOKENS,
    GibbsStep,
    Sampler,
    has_room,
    set_temperature,
)
from streamseg.learners.bayes.learner import (
    RESEAT,
    Chance,
    Concentration,
    Ngram,
    Profile,
    Reseat,
    SamplingLearner,
    new_model,
)
from streamseg.learners.bayes.text import Sites, add_utterance, cuts_of, laid_out, sites_of
from streamseg.learners.contract import Briefing

BLOCKS_PER_REPORT = 8000
AHEAD = 48


class Annealing(NamedTuple):
    edges: Ints
    """The places of $ before each new utterance, and after the last."""
    sites: Sites
    blocks: int
    """In each sweep."""
    sweeps: int
    first_temperature: float


class Ideal(SamplingLearner):
    """Revise the whole corpus again and again: Goldwater, Griffiths & Johnson (2009).

    It looks for a small vocabulary of often repeated words, with no limit on memory or time. It
    departs from the authors' program in `reseat`, and in not copying an error in its choice of
    table.

    sweeps: how often each possible boundary is sampled.
    temperature: that of the first sweep. It falls to 1 by the last.
    reseat: the chance that words draw new tables when a sample leaves their boundary as it
        was. The authors' program has 1, which is slower and scores the same.

    It hears everything before it answers, so it can split even the first utterance:

    >>> import streamseg
    >>> result = streamseg.run(corpus="nursery", learners=["dpm", "ideal:sweeps=50"], limit=500)
    >>> [" " in result.segmented(i)[0] for i in (0, 1)]
    [False, True]
    """

    batch = True

    def __init__(
        self,
        briefing: Briefing,
        ngram: Ngram = 1,
        sweeps: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 20_000,
        profile: Profile = "corrected",
        alpha: Concentration = None,
        beta: Concentration = None,
        rho: Concentration = None,
        p_word_end: Chance = None,
        p_utterance_end: Chance = None,
        temperature: Annotated[float, msgspec.Meta(ge=1, le=100)] = 10.0,
        reseat: Reseat = RESEAT,
    ) -> None:
        model = new_model(briefing, ngram, profile, alpha, beta, rho, p_word_end, p_utterance_end)
        super().__init__(briefing, model, reseat)
        self.sweeps, self.temperature = sweeps, float(temperature)
        self.edge = 0

    def hear(self, speech: Speech) -> Cuts:
        edges = self.edge + speech.offsets + np.arange(speech.size + 1)
        self.write(laid_out(speech), self.edge)
        self.edge = int(edges[-1])
        sites = sites_of(self.sampler.text["unit"][: self.edge + 1])
        plan = Annealing(edges, sites, -(-len(sites) // BLOCK), self.sweeps, self.temperature)
        self.move(anneal, plan, -speech.size, 0)
        moves = self.sweeps * plan.blocks
        for first in range(0, moves, BLOCKS_PER_REPORT):
            self.report(first / moves)
            self.move(anneal, plan, first, min(moves, first + BLOCKS_PER_REPORT))
        self.report(1.0)
        self.heard += speech.size
        return cuts_of(self.sampler.text, edges[0], self.edge)


@inline
def _sigma(time: float) -> float:
    return 1 / (1 + exp(10 * (time - 0.2)))


@inline
def temperature_at(time: float, first: float) -> float:
    """From `first` at time 0 to 1 at time 1."""
    return 1 + (first - 1) * (_sigma(time) - _sigma(1.0)) / (_sigma(0.0) - _sigma(1.0))


@inline
def anneal(step: GibbsStep, sampler: Sampler, plan: Annealing, move: int) -> int:
    """Moves before 0 add the new utterances. Each later one takes a block of a sweep's steps."""
    tokens = plan.edges[move] - plan.edges[move - 1] if move < 0 else BLOCK_TOKENS
    if not has_room(sampler, tokens):
        return tokens
    if move < 0:
        add_utterance(sampler.model, sampler.text, plan.edges[move - 1])
        return 0
    sweep, block = divmod(move, plan.blocks)
    if block == 0:
        set_temperature(sampler, temperature_at((sweep + 1) / plan.sweeps, plan.first_temperature))
        tighten(sampler.model)
        update_ceilings(sampler.model, sampler.ceilings)
    for site in plan.sites[block * BLOCK : (block + 1) * BLOCK]:
        prefetch(sampler.text, site + AHEAD)
        step(sampler, np.int64(site))  # type: ignore[arg-type]
    return 0
