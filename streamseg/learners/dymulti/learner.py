"""DYMULTI's parameters and operations."""

from typing import Annotated

import msgspec
import numpy as np

from streamseg.arrays import Floats
from streamseg.corpus.speech import Speech
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.dymulti.cues import CONTEXT, GROUPS, SUFFIX, rebuild_varieties
from streamseg.learners.dymulti.model import VOTERS, Model, Poll, find_words, new_poll
from streamseg.learners.multicue.voters import tally_ayes
from streamseg.learners.shared.compiled import CompiledLearner
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.gaps import gap_table, mean_inside
from streamseg.learners.shared.lexicon import word_nuclei
from streamseg.learners.shared.ngrams import EDGE_COUNTS, new_edge_table
from streamseg.learners.shared.search import TIE
from streamseg.learners.shared.trie import new_trie

_GROUP_OF_VOTER = np.tile(np.repeat(list(GROUPS), list(GROUPS.values())), 2)
_VOTERS_OF = {group: np.flatnonzero(group == _GROUP_OF_VOTER) for group in GROUPS}


class Dymulti(CompiledLearner):
    """Find the words that 26 cues vote for most: DYMULTI-23 of Goriely, Caines & Buttery (2023).

    The cues are the variety of a context's neighbours, how often it is at the edge of an utterance
    or a word, and the known words around a gap. A voter's weight is its agreement with the output.

    Unlike the authors' program, it takes the vowels from the corpus, and it can forget.

    alpha: the bonus for a known word. The paper's lexical constraint has 0.5.
    require_vowel: every word needs a vowel.
    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    The bonus for known words makes it cut more often:

    >>> import streamseg
    >>> learners = ["dymulti", "dymulti:alpha=0.5"]
    >>> result = streamseg.run(corpus="nursery", learners=learners, limit=1000)
    >>> plain, with_bonus = (each.overall.boundary for each in result.learners)
    >>> with_bonus.recall > plain.recall, with_bonus.precision < plain.precision
    (True, True)
    """

    def __init__(
        self,
        briefing: Briefing,
        alpha: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0.0,
        require_vowel: bool = True,
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
    ) -> None:
        super().__init__(briefing, half_life, floor)
        vowels = word_nuclei(briefing, require_vowel)
        self.model = Model(
            new_trie(SUFFIX + 1), new_edge_table(), new_trie(), np.zeros(VOTERS + 1), vowels, alpha
        )

    step = staticmethod(find_words)

    def scratch(self, speech: Speech, learn: bool) -> Poll:
        return new_poll(speech)

    def make_room(self, speech: Speech) -> None:
        length = len(speech.units)

        def ngrams(order: int, strings: int) -> int:
            """A padded string of L units has L + n - 1 n-grams that are not all padding."""
            return order * length + strings * order * (order - 1) // 2 + order

        self.reserve(
            utterances=ngrams(CONTEXT + 1, speech.size),
            tokens=ngrams(CONTEXT, length),
            words=length,
        )

    def fade(self, fade: Fade) -> None:
        fade.table(self.model.utterances, EDGE_COUNTS)
        rebuild_varieties(self.model.utterances)
        fade.table(self.model.tokens, EDGE_COUNTS)
        fade.table(self.model.words)
        self.model.agreements[:] *= fade.factor

    def figures(self) -> dict[str, float]:
        agreements, gaps = self.model.agreements[:VOTERS], self.model.agreements[VOTERS]
        weights = agreements / gaps if gaps > TIE else np.ones(VOTERS)
        return {f"weight {g}": float(weights[v].mean()) for g, v in _VOTERS_OF.items()}

    def familiarity(self, strings: Speech) -> Floats:
        """The mean vote against cutting inside each string; 0 for a single unit."""
        return -mean_inside(strings, self.respond(strings).evidence)

    def explain(self, utterance: Speech) -> Explanation:
        cuts, votes, poll = self.twin_before(utterance).respond(utterance)
        counts = tally_ayes(poll.ballots[: len(cuts) - 1] > 0, _VOTERS_OF)
        return gap_table(
            "At each gap, how many of each cue's voters were for a cut. The answer has the "
            "largest sum of votes and bonuses that the vowels allow.",
            self.inventory,
            utterance.units,
            cuts,
            {**counts, "vote": votes.tolist()},
        )
