"""Decayed MCMC: after each utterance, a fixed number of Gibbs steps that favour recent sites."""

from collections import deque
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Cuts, Ints
from streamseg.corpus.speech import Speech
from streamseg.corpus.utterances import offsets_of
from streamseg.errors import InputError
from streamseg.jit import inline, prefetch
from streamseg.learners.bayes.bounds import update_ceilings
from streamseg.learners.bayes.gibbs import BLOCK, BLOCK_TOKENS, GibbsStep, Mover, Sampler, has_room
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
from streamseg.learners.bayes.model import UTTERANCES
from streamseg.learners.bayes.recency import Recency, draw_ages, new_recency
from streamseg.learners.bayes.text import (
    Sites,
    add_utterance,
    cuts_of,
    laid_out,
    remove_utterance,
    sites_of,
    starts_word,
)
from streamseg.learners.contract import Briefing, Revision

OLDEST, NEWEST, FIRST_SITE, LAST_SITE = range(4)


class Arrivals(NamedTuple):
    """A run of utterances, and how to sample after each."""

    offsets: Ints
    cuts: Cuts
    samples: int
    blocks: int
    """How many the samples fill."""
    window: int
    recency: Recency
    sites: Sites
    drawn: Ints
    """Scratch for a block's sites."""
    extent: Ints
    """The places of $ before the OLDEST and after the NEWEST remembered utterance, and the range
    of their `sites`, from FIRST_SITE to before LAST_SITE."""


class DMCMC(SamplingLearner):
    """Keep revising boundaries, recent ones most: DMCMC of Pearl, Goldwater & Steyvers (2009).

    It answers with the utterance's state after the samples that follow its arrival. The authors'
    program has an overflow that makes it cut too often at first; only profile=published keeps it.

    decay: d; the a-th most recent possible boundary is sampled in proportion to a^-d. By
        default 1, or 0.25 with ngram=2.
    samples: how many boundaries are sampled after each utterance.
    window: how many utterances are remembered. Older ones leave the counts too. By default all.
    reseat: the chance that words draw new tables when a sample leaves their boundary as it
        was. The authors' program has 1, which is slower and scores the same.
    sleep: the share of each utterance's samples that is put off until the night, when the day's
        utterances are gone through again in order. This is our addition.

    It goes back over earlier utterances, so its final analysis is better than its first answers:

    >>> import streamseg
    >>> dmcmc = streamseg.run(learners="dmcmc:samples=200", limit=1000).learners[0]
    >>> dmcmc.revised.word.f > dmcmc.overall.word.f
    True
    """

    def __init__(
        self,
        briefing: Briefing,
        ngram: Ngram = 1,
        decay: Annotated[float, msgspec.Meta(ge=0, le=100)] | None = None,
        samples: Annotated[int, msgspec.Meta(ge=0, le=10**7)] = 20_000,
        window: Annotated[int, msgspec.Meta(ge=1)] | None = None,
        profile: Profile = "corrected",
        alpha: Concentration = None,
        beta: Concentration = None,
        rho: Concentration = None,
        p_word_end: Chance = None,
        p_utterance_end: Chance = None,
        reseat: Reseat = RESEAT,
        sleep: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0,
    ) -> None:
        model = new_model(briefing, ngram, profile, alpha, beta, rho, p_word_end, p_utterance_end)
        if profile == "published" and ngram == 1:
            if window:
                raise InputError(
                    "a window cannot go with profile=published, whose overflow term counts the "
                    "whole stream. Drop one of them."
                )
            model = model._replace(overflow_length=briefing.oracle.length())
        super().__init__(briefing, model, reseat)
        self.put_off, self.sleeps = round(sleep * samples), sleep > 0
        self.samples, self.window = samples - self.put_off, window or 2**62
        self.today: deque[int] = deque(maxlen=self.window)
        """The lengths of the utterances that it has heard since it slept, and still remembers."""
        self.recency = new_recency(float({1: 1, 2: 0.25}[ngram] if decay is None else decay))
        self.sites = np.empty(0, np.uint32)
        self.extent = np.zeros(4, np.int64)

    def resolved(self) -> dict[str, float]:
        return super().resolved() | {"decay": self.recency.decay}

    def hear_run(self, speech: Speech) -> Cuts:
        if 0 < self.model.overflow_length < self.heard + speech.size:
            raise InputError(
                "dmcmc with profile=published counts on the length of the stream that it was made "
                "for, so it cannot hear more. Use profile=corrected."
            )
        self._store(speech)
        if self.sleeps:
            self.today.extend(np.diff(speech.offsets).tolist())
        return self._sample(sample_recent, speech.offsets, self.samples, self.extent)

    def sleep(self) -> None:
        offsets, extent = offsets_of(list(self.today)), self.extent.copy()
        extent[LAST_SITE] -= offsets[-1] - len(self.today)
        self._sample(sample_again, offsets, self.put_off, extent)
        self.today.clear()

    def _sample(self, mover: Mover, offsets: Ints, samples: int, extent: Ints) -> Cuts:
        cuts, drawn = np.zeros(offsets[-1], np.bool_), np.empty(BLOCK, np.int64)
        blocks = -(-samples // BLOCK)
        plan = Arrivals(
            offsets, cuts, samples, blocks, self.window, self.recency, self.sites, drawn, extent
        )
        self.move(mover, plan, 0, (len(offsets) - 1) * (1 + blocks))
        return cuts

    def revised(self) -> Revision:
        cuts = cuts_of(self.sampler.text, self.extent[OLDEST], self.extent[NEWEST])
        return Revision(np.arange(max(0, self.heard - self.window), self.heard), cuts)

    def _store(self, speech: Speech) -> None:
        """Write utterances into the text, and make room for their sites."""
        extent = self.extent
        moved = self.write(laid_out(speech), extent[NEWEST], extent[OLDEST])
        places = len(self.sampler.text)
        if moved or places > len(self.sites):
            extent[[OLDEST, NEWEST]] -= moved
            kept = sites_of(self.sampler.text["unit"][: extent[NEWEST] + 1])
            self.sites = np.pad(kept, (0, places - len(kept)))
            extent[[FIRST_SITE, LAST_SITE]] = 0, len(kept)


@inline
def _arrive(sampler: Sampler, plan: Arrivals) -> None:
    model, text, extent = sampler.model, sampler.text, plan.extent
    if model.totals[UTTERANCES] >= plan.window:
        edge = remove_utterance(model, text, extent[OLDEST])
        extent[FIRST_SITE] += edge - extent[OLDEST] - 2
        extent[OLDEST] = edge
    edge = add_utterance(model, text, extent[NEWEST])
    for site in range(extent[NEWEST] + 2, edge):
        plan.sites[extent[LAST_SITE]] = site
        extent[LAST_SITE] += 1
    extent[NEWEST] = edge
    update_ceilings(model, sampler.ceilings)


@inline
def _draw_sites(sampler: Sampler, plan: Arrivals, drawn: Ints) -> None:
    """Drawn ahead of their steps, the sites' look-ups overlap."""
    last, sites = plan.extent[LAST_SITE], plan.extent[LAST_SITE] - plan.extent[FIRST_SITE]
    draw_ages(plan.recency, sites, sampler.model.draws, drawn)
    for i in range(len(drawn)):
        drawn[i] = plan.sites[last - drawn[i]]
        for place in (drawn[i] - 3, drawn[i] - 1, drawn[i] + 1, drawn[i] + 4):
            prefetch(sampler.text, place)


@inline
def _sample_block(step: GibbsStep, sampler: Sampler, plan: Arrivals, block: int) -> None:
    if plan.extent[LAST_SITE] > plan.extent[FIRST_SITE]:
        drawn = plan.drawn[: plan.samples - (block - 1) * BLOCK]
        _draw_sites(sampler, plan, drawn)
        for site in drawn:
            step(sampler, site)


@inline
def sample_again(step: GibbsStep, sampler: Sampler, plan: Arrivals, move: int) -> int:
    """As `sample_recent`, but each utterance is there already, and only counts as the newest."""
    u, block = divmod(move, 1 + plan.blocks)
    if not has_room(sampler, BLOCK_TOKENS):
        return BLOCK_TOKENS
    if block == 0:
        plan.extent[LAST_SITE] += plan.offsets[u + 1] - plan.offsets[u] - 1
    else:
        _sample_block(step, sampler, plan, block)
    return 0


@inline
def sample_recent(step: GibbsStep, sampler: Sampler, plan: Arrivals, move: int) -> int:
    """An utterance arrives in one move. Each of the next takes a block of steps at recent sites."""
    u, block = divmod(move, 1 + plan.blocks)
    start, end = plan.offsets[u], plan.offsets[u + 1]
    tokens = BLOCK_TOKENS if block else end - start + 1
    if not has_room(sampler, tokens):
        return tokens
    if block == 0:
        _arrive(sampler, plan)
    else:
        _sample_block(step, sampler, plan, block)
    if block == plan.blocks:
        for i in range(start, end):
            plan.cuts[i] = starts_word(sampler.text, plan.extent[NEWEST] - (end - 1 - i))
    return 0
