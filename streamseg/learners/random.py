"""The random baseline."""

from typing import Annotated

import msgspec
import numpy as np

from streamseg.arrays import Cuts
from streamseg.corpus.speech import Speech
from streamseg.learners.contract import Briefing, Learner


class Random(Learner):
    """Cut each gap at random: the baseline RM of Çöltekin & Nerbonne (2014).

    It learns nothing, so its scores show what chance alone achieves.

    rate: the chance of a cut. By default it is the corpus's true boundary rate, which makes this
        an oracle learner.

    With rate=1 it finds every boundary, but hardly any word:

    >>> import streamseg
    >>> scores = streamseg.run(corpus="nursery", learners="random:rate=1", limit=200).learners[0]
    >>> scores.overall.boundary.recall, scores.overall.word.f < 0.1
    (1.0, True)
    """

    def __init__(
        self, briefing: Briefing, rate: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    ) -> None:
        super().__init__(briefing)
        self.rate = briefing.oracle.boundary_rate() if rate is None else rate
        self.rng = briefing.rng
        self.test_seed = int(self.rng.integers(2**63))

    def hear(self, speech: Speech) -> Cuts:
        return self.rng.random(len(speech.units)) < self.rate

    def segment(self, speech: Speech) -> Cuts:
        # A generator apart, so that being tested changes no later answer.
        return np.random.default_rng(self.test_seed).random(len(speech.units)) < self.rate
