"""PHOCUS (Venkataraman 2001; Blanchard, Heinz & Golinkoff 2010), in Goriely's version."""

from math import log2

import numpy as np

from streamseg.jit import inline
from streamseg.learners.contract import Briefing
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.lexicon import word_nuclei
from streamseg.learners.shared.search import TIE
from streamseg.learners.shared.unigram import TOKENS, TYPES, UNITS, Model, UnigramLearner

IMPOSSIBLE = -10_000.0
"""Stands for log 0, so that a parse with fewer impossible words still wins."""


class Phocus(UnigramLearner):
    """Pick the likeliest words, each with a vowel: PHOCUS-1S of Blanchard et al. (2010).

    A known word scores by its frequency. A new one scores by its units' frequencies, and by how
    often words have turned out to be new.

    It follows the version in the program of Goriely, Caines & Buttery (2023), but takes the vowels
    from the corpus. Forgetting is our addition.

    require_vowel: false gives PHOCUS-1, the unigram model of Venkataraman (2001).
    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    Without the need for a vowel, it takes a lone consonant for a word:

    >>> import streamseg
    >>> learners = ["phocus", "phocus:require_vowel=false"]
    >>> result = streamseg.run(corpus="nursery", learners=learners, limit=2000)
    >>> ["s" in " ".join(result.segmented(i)).split() for i in (0, 1)]
    [False, True]
    """

    measure = "log2 probability"

    def __init__(
        self,
        briefing: Briefing,
        require_vowel: bool = True,
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
    ) -> None:
        super().__init__(briefing, half_life, floor, word_nuclei(briefing, require_vowel))

    def fade(self, fade: Fade) -> None:
        super().fade(fade)
        self.model.totals[TYPES] = np.count_nonzero(self.model.words.values)

    @staticmethod
    @inline
    def log_novelty(model: Model) -> float:
        """log2 of T/(N + T) · r/(1 - r), where r = N/M."""
        n, t, m = model.totals[TOKENS], model.totals[TYPES], model.totals[UNITS]
        return log2(t / (n + t) * n / (m - n)) if 0 < n < m * (1 - TIE) else -np.inf

    @staticmethod
    @inline
    def log_unit(model: Model, unit: int) -> float:
        count = model.unit_counts[unit]
        return log2(count / model.totals[UNITS]) if count > 0 else -np.inf

    @staticmethod
    @inline
    def log_word(model: Model, count: float, as_new: float, has_vowel: bool) -> float:
        if count > 0:
            return log2(count / (model.totals[TOKENS] + model.totals[TYPES]))
        return max(as_new, IMPOSSIBLE) if has_vowel else IMPOSSIBLE
