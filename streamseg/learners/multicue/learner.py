"""The multiple-cue learner's parameters and operations."""

import copy
import re
from typing import Literal

import numpy as np

from streamseg.arrays import Cuts, Floats
from streamseg.corpus.speech import Speech
from streamseg.errors import InputError
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.multicue import predictability
from streamseg.learners.multicue.curves import EDGE_CURVES, WORD_CURVES
from streamseg.learners.multicue.model import (
    UNUSED,
    FirstCurves,
    Measures,
    Model,
    count_types,
    new_measures,
    vote,
)
from streamseg.learners.multicue.voters import DECISIONS, new_voters, rates, tally_ayes
from streamseg.learners.shared.compiled import CompiledLearner, runs
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.gaps import gap_table, mean_inside
from streamseg.learners.shared.ngrams import EDGE_COUNTS, new_chart, new_edge_table
from streamseg.learners.shared.search import TIE
from streamseg.learners.shared.trie import Trie, new_trie, prune, with_room
from streamseg.limits import UTTERANCE_UNITS


class Multicue(CompiledLearner):
    """Let many simple cues vote on each gap: the learner of Çöltekin & Nerbonne (2014).

    A voter's weight grows as it agrees with the majority.

    Where the paper's prose and its figures disagree, we follow the authors' program, which made the
    figures. combine=bayes and forgetting are our additions.

    cues: any of P (predictability), U (utterance edges), W (known words), S (stress) and
        T (edges of known word types). The paper's PUW is PUWT in Table 3 and PUW in Table 4.
    contexts: the context lengths, a digit each: 13 means one and three units.
    stress_from: learn stress from whole utterances, as behind the paper's figures, or from the
        lexicon, as in its prose.
    combine: the paper's weighted vote, or Bayes's rule on each voter's hit and false-alarm rates.
    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    The cues do better together than apart:

    >>> import streamseg
    >>> learners = ["multicue:cues=P", "multicue:cues=U", "multicue:cues=PUWT"]
    >>> result = streamseg.run(corpus="nursery", learners=learners, limit=1000)
    >>> p, u, together = (each.overall.word.f for each in result.learners)
    >>> together > max(p, u)
    True
    """

    def __init__(
        self,
        briefing: Briefing,
        cues: str = "PUWT",
        contexts: str = "123",
        stress_from: Literal["utterances", "lexicon"] = "utterances",
        combine: Literal["vote", "bayes"] = "vote",
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
    ) -> None:
        super().__init__(briefing, half_life, floor)
        cues = cues.upper()
        if not re.fullmatch("[PUWST]+", cues) or len(set(cues)) < len(cues):
            raise InputError("cues takes the letters P, U, W, S and T, each at most once.")
        if not re.fullmatch("[1-9]+", contexts) or len(set(contexts)) < len(contexts):
            raise InputError("contexts takes different digits from 1 to 9, such as 13 or 123.")
        if "S" in cues:
            briefing.require_stress()
        elif stress_from == "lexicon":
            raise InputError("stress_from has no effect without S. Add S to cues.")
        lengths = sorted(map(int, contexts))
        curves = {
            "P": len(predictability.CURVES) * len(lengths),
            "W": len(WORD_CURVES),
            **dict.fromkeys("UST", len(EDGE_CURVES) * len(lengths)),
        }
        groups = "".join(group * curves[group] for group in FirstCurves._fields if group in cues)
        self._voters_of = {
            group: np.flatnonzero([each == group for each in 2 * groups])
            for group in dict.fromkeys(groups)
        }
        self.model = Model(
            FirstCurves(*map(groups.find, FirstCurves._fields)),
            np.array(lengths),
            stress_from == "lexicon",
            combine == "bayes",
            predictability.new_ngrams(lengths[-1] + 1),
            new_edge_table(),
            new_edge_table(),
            new_edge_table(),
            new_trie(),
            new_trie(),
            new_voters(len(groups)),
        )

    step = staticmethod(vote)

    def scratch(self, speech: Speech, learn: bool) -> Measures:
        return new_measures(self.model, speech)

    def make_room(self, speech: Speech) -> None:
        model, first = self.model, self.model.first
        symbols = len(speech.units) + 2 * speech.size
        ngrams = symbols * (int(model.contexts[-1]) + 1)
        table = with_room(model.ngrams.table, ngrams * (first.P != UNUSED))
        self.model = model._replace(ngrams=model.ngrams._replace(table=table))
        self.reserve(
            utterance_edges=ngrams * (first.U != UNUSED),
            stress_edges=ngrams * (first.S != UNUSED),
            type_edges=ngrams * (first.T != UNUSED),
            words=symbols,
            stressed_words=symbols * model.stress_from_lexicon,
        )

    def fade(self, fade: Fade) -> None:
        model, voters = self.model, self.model.voters
        fade.table(model.ngrams.table)
        predictability.rebuild_sums(model.ngrams)
        fade.table(model.utterance_edges, EDGE_COUNTS)
        fade.table(model.words)
        if model.first.T != UNUSED:
            self._recount_types(model.words, model.type_edges, stress_only=False)
        if model.stress_from_lexicon:
            fade.table(model.stressed_words)
            self._recount_types(model.stressed_words, model.stress_edges, stress_only=True)
        else:
            fade.table(model.stress_edges, EDGE_COUNTS)
        for never_forgotten in (voters.tallies, voters.hits, voters.alarms, voters.seen):
            never_forgotten *= fade.factor

    def segment(self, speech: Speech) -> Cuts:
        return self._frozen_vote(speech)[0]

    def figures(self) -> dict[str, float]:
        weights = self._weights()
        return {f"weight {g}": float(weights[v].mean()) for g, v in self._voters_of.items()}

    def familiarity(self, strings: Speech) -> Floats:
        """The mean vote against cutting inside each string; 0 for a single unit."""
        scale = 1.0 if self.model.bayesian else max(self.model.voters.tallies.sum(), 1.0)
        return -mean_inside(strings, self._frozen_vote(strings)[1]) / scale

    def explain(self, utterance: Speech) -> Explanation:
        cuts, totals, measures = self.twin_before(utterance).respond(utterance, learn=True)
        rises = np.diff(measures.curves[: len(cuts) + 1], axis=0)
        ayes = tally_ayes(np.hstack([rises[:-1], -rises[1:]]) > TIE, self._voters_of)
        return gap_table(
            "At each gap, how many of each cue's voters were for a cut.",
            self.inventory,
            utterance.units,
            cuts,
            {**ayes, "log odds" if self.model.bayesian else "vote": totals.tolist()},
        )

    def _frozen_vote(self, speech: Speech) -> tuple[Cuts, Floats]:
        # Rolling back leaves rounding errors and empty nodes behind, so it is done on a copy.
        twin, responses = copy.deepcopy(self), []
        for run, _ in runs(speech):
            twin.make_room(run)
            responses.append(twin.respond(run)[:2])
        cuts, totals = map(np.concatenate, zip(*responses, strict=True))
        return cuts, totals

    def _recount_types(self, words: Trie, edges: Trie, stress_only: bool) -> None:
        edges.values.fill(0)
        chart = new_chart(UTTERANCE_UNITS, int(self.model.contexts[-1]))
        count_types(words, edges, stress_only, np.empty(UTTERANCE_UNITS, np.int32), chart)
        prune(edges, 1)

    def _weights(self) -> Floats:
        """Each voter's s/N or, under Bayes's rule, its hit rate less its false-alarm rate."""
        voters = self.model.voters
        if self.model.bayesian:
            return np.array([np.subtract(*rates(voters, v)) for v in range(len(voters.votes))])
        return voters.tallies / max(voters.seen[DECISIONS], 1.0)
