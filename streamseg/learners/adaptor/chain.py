"""One Markov chain over the trees of the remembered utterances."""

from typing import Any, cast

import numpy as np

from streamseg.arrays import Bools, Cuts, Floats, Ints
from streamseg.corpus.speech import Inventory, Speech
from streamseg.errors import InputError
from streamseg.learners.adaptor import moves
from streamseg.learners.adaptor.automaton import Automaton, Records
from streamseg.learners.adaptor.machines import RULE, USE, Unfolding
from streamseg.learners.adaptor.seating import (
    DISHES,
    ITEMS,
    LABEL,
    STEP,
    TABLES,
    new_seating,
    tidied,
)
from streamseg.learners.adaptor.trellis import new_trellis
from streamseg.learners.adaptor.votes import Samples
from streamseg.learners.shared.draws import new_draws

JOBS_PER_CALL = 20_000
UTTERANCES_PER_RESEAT = 4
OVERWHELMING = 1e100
POOLS = {"items": ITEMS, "dishes": DISHES, "tables": TABLES}


def jobs_of(kind: int, subjects: Ints) -> Ints:
    return np.stack([np.full_like(subjects, kind), subjects], axis=-1)


class Chain:
    def __init__(
        self,
        unfolding: Unfolding,
        automaton: Automaton,
        inventory: Inventory,
        rng: np.random.Generator,
    ) -> None:
        self.automaton, self.inventory, self.rng = automaton, inventory, rng
        self.seating = new_seating(unfolding, new_draws(rng))
        below = unfolding.grammar.below()
        adapted = sorted(unfolding.grammar.adapted, key=lambda symbol: -len(below[symbol]))
        self.adapted = [unfolding.symbols[symbol] for symbol in adapted]
        """Each comes before those that it contains."""
        self.longest = 1
        """No table's string is longer."""
        self.stopped = False
        """Another thread sets this to end the work."""

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, int]]:
        """A pickle leaves out the empty ends of the pools."""
        pools = {name: getattr(self.seating, name) for name in POOLS}
        taken = {name: pools[name][: self.seating.tops[top]] for name, top in POOLS.items()}
        sizes = {name: len(pool) for name, pool in pools.items()}
        return vars(self) | {"seating": self.seating._replace(**taken)}, sizes

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, int]]) -> None:
        vars(self).update(state[0])
        for name, size in state[1].items():
            taken = getattr(self.seating, name)
            pool = np.zeros(size, taken.dtype)
            pool[: len(taken)] = taken
            self.seating = self.seating._replace(**{name: cast("Any", pool)})

    def add(self, text: Speech, blind: bool) -> None:
        """Parse the utterances that have no tree yet, in the order heard. If `blind`, each is
        drawn from the prior alone, which is made so strong that no count tells."""
        rules, symbols = self.seating.rules, self.seating.symbols
        priors = [rules["prior"], symbols["prior"], symbols["b"]]
        usual = [prior.copy() for prior in priors]
        for prior in priors if blind else ():
            prior *= OVERWHELMING
        self.work(text, jobs_of(moves.PARSE, self._extend(text)))
        for prior, values in zip(priors, usual, strict=True):
            prior[:] = values

    def reparse(self, text: Speech) -> None:
        order = self.rng.permutation(text.size)
        reseats = jobs_of(moves.RESEAT, order[::UTTERANCES_PER_RESEAT])
        self.work(text, np.concatenate([jobs_of(moves.REPARSE, order), reseats]))

    def relabel(self, text: Speech) -> None:
        for symbol in self.adapted:
            tables = self.seating.tables[: self.seating.tops[TABLES]]
            own = np.flatnonzero((tables["symbol"] == symbol) & (tables["uses"] > 0))
            self.work(text, jobs_of(moves.RELABEL, self.rng.permutation(own)))

    def follow(self, text: Speech, draws: int, budget: int, memory: int, relabel: bool) -> Samples:
        """Take each utterance that has no tree yet: answer it, parse it, then look back."""
        new = self._extend(text)[:, None]
        ages = self.rng.random((len(new), budget)) * np.minimum(new + 1, memory)
        leaving = jobs_of(moves.RETIRE, new - memory)
        leaving[new < memory] = moves.REST
        earlier = new - ages.astype(np.int64)
        jobs = [jobs_of(moves.ANSWER, new), jobs_of(moves.PARSE, new), leaving]
        jobs += [jobs_of(moves.REPARSE, earlier)] + [jobs_of(moves.RELABEL_ANY, earlier)] * relabel
        return self.work(text, np.hstack(jobs).reshape(-1, 2), len(new), draws)[0]

    def segment(self, speech: Speech, draws: int) -> Samples:
        jobs = jobs_of(moves.ANSWER, np.arange(speech.size))
        samples, scores = self.work(speech, jobs, speech.size, draws)
        if not np.isfinite(scores).all():
            raise self._unparsed(speech, int(np.isfinite(scores).argmin()))
        return samples

    def scores(self, strings: Speech, symbol: int) -> Floats:
        """Each string's log probability as that symbol."""
        jobs = jobs_of(moves.ANSWER, np.arange(strings.size))
        return self.work(strings, jobs, strings.size, root=symbol)[1]

    def cuts(self, text: Speech) -> Cuts:
        cuts = np.zeros(len(text.units), np.bool_)
        moves.mark_trees(self.seating, self._trail(self.longest), text.offsets, cuts)
        return cuts

    def shrink(self) -> None:
        self.seating, _ = tidied(self.seating, 0, self.longest)

    def retire_lone_tables(self) -> None:
        moves.retire_lone_tables(self.seating, np.empty(1, STEP))

    def keep(self, kept: Bools | slice) -> None:
        self.seating = self.seating._replace(trees=self.seating.trees[kept].copy())

    def fade(self, factor: float, kept: Bools) -> None:
        """Uncount the utterances that are not kept, and each retired count by chance."""
        seating = self.seating
        lost = [seating.items[first:last] for first, last in seating.trees[~kept].tolist()]
        for kind, counted in ((RULE, seating.rules), (USE, seating.tables)):
            losses = self.rng.binomial(counted["retired"], 1 - factor)
            counted["retired"] -= losses
            lost.append(np.zeros(losses.sum(), STEP))
            lost[-1]["kind"], lost[-1]["what"] = kind, np.repeat(np.arange(len(losses)), losses)
        losses = self.rng.binomial(seating.symbols["retired"], 1 - factor)
        for field in ("retired", "n", "m"):
            seating.symbols[field] -= losses
        moves.forget(seating, self._trail(self.longest), np.concatenate(lost))
        self.keep(kept)

    def _trail(self, longest: int) -> Records:
        return np.empty(longest * self.automaton.steps_per_unit, STEP)

    def _extend(self, text: Speech) -> Ints:
        trees = self.seating.trees
        self.longest = max(self.longest, text.part(len(trees), text.size).longest)
        blank = np.zeros(text.size - len(trees), LABEL)
        self.seating = self.seating._replace(trees=np.concatenate([trees, blank]))
        return np.arange(len(trees), text.size)

    def work(
        self,
        text: Speech,
        jobs: Ints,
        answers: int = 0,
        draws: int = 0,
        root: int = moves.START,
    ) -> tuple[Samples, Floats]:
        """The last `answers` utterances of the text may be answered."""
        answered = text.part(text.size - answers, text.size)
        longest = max(self.longest, answered.longest)
        trellis = new_trellis(self.automaton, longest)
        desk = moves.Desk(
            text.units,
            text.offsets,
            self._trail(longest),
            np.empty(longest, np.int32),
            root,
            np.zeros(1, np.uint64),
            np.zeros((draws, len(answered.units)), np.bool_),
            np.zeros(answers),
        )
        done = 0
        while done < len(jobs):
            if self.stopped:
                raise InterruptedError
            some = jobs[: done + JOBS_PER_CALL]
            done, lacking = moves.work(self.automaton, self.seating, trellis, desk, some, done)
            if lacking == moves.UNPARSED:
                raise self._unparsed(text, int(jobs[done, 1]))
            if lacking:
                self.seating, numbers = tidied(self.seating, lacking, self.longest)
                of_tables = jobs[:, 0] == moves.RELABEL
                jobs[of_tables, 1] = numbers[jobs[of_tables, 1]]
        return desk.samples, desk.scores

    def _unparsed(self, text: Speech, utterance: int) -> InputError:
        said = self.inventory.spell(text.part(utterance, utterance + 1).units[:60].tolist())
        return InputError(f"the grammar cannot parse the utterance {said!r}. Add rules for it.")
