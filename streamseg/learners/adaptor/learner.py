"""The adaptor grammar as a learner: over the whole corpus, or an utterance at a time."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Bools, Cuts, Floats, Ints, Units
from streamseg.corpus.speech import Speech
from streamseg.errors import InputError
from streamseg.jit import inline, working_seconds
from streamseg.learners.adaptor.automaton import automaton_of
from streamseg.learners.adaptor.built_in import GRAMMARS, built_in_grammar
from streamseg.learners.adaptor.chain import Chain
from streamseg.learners.adaptor.grammar import RuleSet, read_grammar, with_words
from streamseg.learners.adaptor.machines import Unfolding
from streamseg.learners.adaptor.pitman_yor import resample_parameters
from streamseg.learners.adaptor.votes import commonest, commonest_packed
from streamseg.learners.contract import Briefing, Revision
from streamseg.learners.shared.compiled import CompiledLearner, Turn, in_turns, runs
from streamseg.learners.shared.decay import Fade, HalfLife
from streamseg.learners.shared.lexicon import add_words
from streamseg.learners.shared.trie import Trie, new_trie, with_room
from streamseg.notices import LEARNER

SWEEPS, CHAINS, BUDGET, MEMORY = 50, 8, 10, 10_000
SAMPLES_PER_CHAIN = 100
SWEEPS_BEFORE_INFERENCE, HEARD_BEFORE_INFERENCE = 3, 1000
"""Inferred at once, the parameters would hold a chain to its first guesses. The 3 is wordseg's."""
DRAWS = 32
"""How many draws vote on an utterance that is not in the chains."""


class AdaptorGrammar(CompiledLearner):
    """Learn which pieces of a grammar's trees recur: Johnson & Goldwater (2009).

    Its answer is the commonest segmentation among its samples. The published protocol is
    sweeps=2000,start=prior; the default is much shorter.

    grammar: unigram, colloc, syllable, function (Johnson et al. 2014), or a .lt file.
    words: the symbols that count as words, as in Word+FunctionWord. For a file it is by default
        Word, or else Colloc0, with any called WordFun or FuncWord and a number.
    sweeps: how often each utterance is resampled. By default 50. The later half vote.
    chains: how many independent samplers vote. By default 8, or 1 with batch=false.
    start: how the first trees are drawn: from the `counts` so far, as in wordseg, or from the
        `prior` alone. By default counts, but prior for the function grammar.
    batch: if false, it answers each utterance on arrival, then resamples earlier ones. That
        form is streamseg's own.
    budget: how many utterances, and how many tables, it resamples after each arrival
        (batch=false). By default 10.
    memory: how many of the latest utterances it can resample (batch=false). By default 10,000.
        What older ones taught stays, but for strings that were never used again.
    half_life: the time in which each utterance has an even chance to be forgotten, with all that
        it taught (batch=false).
    relabel: whether the tree on each table is resampled too.
    infer: whether each adapted symbol's discount and concentration are inferred.

    A word of the syllable grammar needs a vowel, so it never cuts off a lone s, as colloc does:

    >>> import streamseg
    >>> for spec in ("ag:sweeps=5", "ag:sweeps=5,grammar=colloc"):
    ...     lines = streamseg.run(corpus="nursery", learners=spec, limit=200).segmented()
    ...     print(any("s" in line.split() for line in lines))
    False
    True
    """

    revision = 2

    def __init__(
        self,
        briefing: Briefing,
        grammar: str = "syllable",
        words: str | None = None,
        sweeps: Annotated[int, msgspec.Meta(ge=0, le=10**9)] | None = None,
        chains: Annotated[int, msgspec.Meta(ge=1, le=64)] | None = None,
        start: Literal["counts", "prior"] | None = None,
        batch: bool = True,
        budget: Annotated[int, msgspec.Meta(ge=0, le=1000)] | None = None,
        memory: Annotated[int, msgspec.Meta(ge=1, le=100_000)] | None = None,
        half_life: HalfLife = None,
        relabel: bool = True,
        infer: bool = True,
    ) -> None:
        given = {"budget": budget, "memory": memory, "half_life": half_life}
        for name, value in (given if batch else {"sweeps": sweeps, "start": start}).items():
            if value is not None:
                needs = f"batch={str(not batch).lower()}"
                raise InputError(f"{name} has no effect without {needs}. Set that, or drop {name}.")
        super().__init__(briefing, half_life, batch=batch)
        self._period = 8
        self.sweeps = SWEEPS if sweeps is None else sweeps
        self.start = start or ("prior" if grammar.lower() == "function" else "counts")
        self.budget = BUDGET if budget is None else budget
        self.memory, self.relabel, self.infer = memory or MEMORY, relabel, infer
        unfolding = Unfolding(with_words(_grammar(grammar, briefing), words))
        automaton = automaton_of(unfolding, len(self.inventory.symbols))
        self.rng, *rngs = briefing.rng.spawn(1 + (chains or (CHAINS if batch else 1)))
        self.chains = [Chain(unfolding, automaton, self.inventory, rng) for rng in rngs]
        self.words = [unfolding.symbols[word] for word in unfolding.grammar.words]
        self.text = _speech(np.zeros(0, np.int32), np.zeros(0, np.int64))
        """The utterances that it remembers."""
        self.places = np.zeros(0, np.int64)
        self.voted = np.zeros(0, np.bool_)
        self.inferred_at = min(HEARD_BEFORE_INFERENCE, self.memory)
        self.thread_seconds = [0.0] * len(self.chains)
        """The CPU time that each chain has taken on another thread."""

    def resolved(self) -> dict[str, Any]:
        names = ("sweeps", "start") if self.batch else ("budget", "memory")
        return {"chains": len(self.chains)} | {name: getattr(self, name) for name in names}

    def hear(self, speech: Speech) -> Cuts:
        if not self.batch:
            return super().hear(speech)
        start = len(self.text.units)
        self._remember(speech)
        self.heard += speech.size
        self.voted = commonest_packed(self._sample_chains(), self.text)
        return self.voted[start:].copy()

    def hear_run(self, speech: Speech) -> Cuts:
        self._remember(speech)
        samples = [
            chain.follow(self.text, self._draws(), self.budget, self.memory, self.relabel)
            for chain in self.chains
        ]
        if self.text.size > self.memory:
            self.text = self.text.part(self.text.size - self.memory, self.text.size)
            self.places = self.places[-self.memory :]
            for chain in self.chains:
                chain.keep(slice(-self.memory, None))
        return commonest(np.concatenate(samples), speech.offsets)

    def sweep(self) -> None:
        """Tidy and infer, ever less often, as both look at every table."""
        if self.heard - self.inferred_at >= min(self.heard, self.memory) / 50:
            self.inferred_at = self.heard
            for chain in self.chains:
                chain.retire_lone_tables()
                if self.infer:
                    resample_parameters(chain.seating)

    def fade(self, fade: Fade) -> None:
        kept: Bools = self.rng.random(self.text.size) < fade.factor
        for chain in self.chains:
            chain.fade(fade.factor, kept)
        lengths = np.diff(self.text.offsets)
        self.text = _speech(self.text.units[np.repeat(kept, lengths)], lengths[kept])
        self.places = self.places[kept]

    def segment(self, speech: Speech) -> Cuts:
        parts = [np.zeros(0, np.bool_)]
        for run, _ in runs(speech):
            samples = [chain.segment(run, self._draws()) for chain in self.chains]
            parts.append(commonest(np.concatenate(samples), run.offsets))
        return np.concatenate(parts)

    def familiarity(self, strings: Speech) -> Floats:
        """The log of each string's probability as one word, out of context."""
        scores = []
        for chain in self.chains:
            symbols = chain.seating.symbols[self.words]
            uses = 1 + np.where(symbols["a"] < 1, symbols["n"], symbols["count"])
            for word, share in zip(self.words, uses / uses.sum() / len(self.chains), strict=True):
                scores.append(np.log(share) + chain.scores(strings, word))
        total: Floats = np.logaddexp.reduce(scores)
        return total

    def revised(self) -> Revision:
        cuts = self.voted.copy() if self.batch else self.chains[0].cuts(self.text)
        return Revision(self.places.copy(), cuts)

    def lexicon(self) -> Trie:
        """The words of the utterances that it remembers."""
        words, cuts = new_trie(), self.revised().cuts
        for run, first in runs(self.text):
            words = with_room(words, len(run.units))
            _count_words(words, run, cuts[self.text.offsets[first] :], True)
        return words

    def _draws(self) -> int:
        return -(-DRAWS // len(self.chains))

    def _remember(self, speech: Speech) -> None:
        lengths = np.concatenate([np.diff(self.text.offsets), np.diff(speech.offsets)])
        self.text = _speech(np.concatenate([self.text.units, speech.units]), lengths)
        self.places = np.concatenate([self.places, self.heard + np.arange(speech.size)])

    def _sample_chains(self) -> list[NDArray[np.uint8]]:
        """Each chain has its own generator, so the number of cores changes nothing."""
        from joblib import cpu_count

        swept = [0] * len(self.chains)
        threads = min(cpu_count(), len(swept))
        with ThreadPoolExecutor(threads, "streamseg chain", LEARNER.set, (LEARNER.get(),)) as pool:
            try:
                futures = [pool.submit(self._sample, place, swept) for place in range(len(swept))]
                while wait(futures, 0.2).not_done:
                    self.report(sum(swept) / len(swept) / (self.sweeps + 1))
            except BaseException:
                for chain in self.chains:
                    chain.stopped = True
                raise
        self.report(1.0)
        return [sample for future in futures for sample in future.result()]

    def _sample(self, place: int, swept: list[int]) -> list[NDArray[np.uint8]]:
        chain, samples, began = self.chains[place], [], working_seconds()
        every = max(1, self.sweeps // (2 * SAMPLES_PER_CHAIN))
        voting = range(self.sweeps, self.sweeps // 2, -every) or range(1)
        chain.add(self.text, blind=self.start == "prior")
        for sweep in range(self.sweeps + 1):
            if sweep:
                chain.reparse(self.text)
            if sweep and self.relabel:
                chain.relabel(self.text)
            if self.infer and sweep >= SWEEPS_BEFORE_INFERENCE:
                resample_parameters(chain.seating)
            if sweep in voting:
                samples.append(np.packbits(chain.cuts(self.text)))
            swept[place] += 1
        chain.shrink()
        self.thread_seconds[place] += working_seconds() - began
        return samples


def _grammar(name: str, briefing: Briefing) -> RuleSet:
    if name.lower() in GRAMMARS:
        return built_in_grammar(name.lower(), briefing)
    if not Path(name).expanduser().is_file():
        raise InputError(f"grammar={name} is no file, nor one of {', '.join(GRAMMARS)}.")
    return read_grammar(name, briefing.inventory.symbols)


def _speech(units: Units, lengths: Ints) -> Speech:
    """Times and stress mean nothing to a grammar."""
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    return Speech(units, offsets, np.zeros(len(lengths)), np.zeros(len(units), np.uint8))


@inline
def _add_words(words: Trie, turn: Turn, cuts: Cuts, _: bool) -> None:
    add_words(words, turn.units, cuts[turn.start : turn.start + len(turn.units)])


_count_words = in_turns(_add_words)
