"""The language-model baseline of Çöltekin & Nerbonne (2014)."""

from math import log
from typing import Annotated

import msgspec

from streamseg.errors import InputError
from streamseg.jit import inline
from streamseg.learners.contract import Briefing
from streamseg.learners.shared.decay import FLOOR, Floor, HalfLife
from streamseg.learners.shared.lexicon import word_nuclei
from streamseg.learners.shared.unigram import TOKENS, UNITS, Model, UnigramLearner


class LanguageModel(UnigramLearner):
    """Pick the likeliest string of words, known or new: LM of Çöltekin & Nerbonne (2014).

    A known word scores by its relative frequency, a new one by the product of its units'. Unlike
    the paper's figures, the default counts each word once. Forgetting is our addition.

    alpha: the weight of new words against known ones.
    double_count: count a word 2f - 1 times, not f. This bug in the authors' program, since
        fixed, is behind the paper's figures.
    half_life: utterances (2000) or simulated time (6h) until a count halves.
    floor: a count that fades below this is forgotten.

    It stores its first utterance whole, and then finds that word inside longer ones:

    >>> import streamseg
    >>> result = streamseg.run(corpus="nursery", learners="lm", limit=1)
    >>> [first] = result.segmented()
    >>> result.learners[0].trained.cut(first + first) == [first, first]
    True
    """

    measure = "log score"

    def __init__(
        self,
        briefing: Briefing,
        alpha: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.5,
        double_count: bool = False,
        half_life: HalfLife = None,
        floor: Floor = FLOOR,
    ) -> None:
        any_unit = word_nuclei(briefing, require_vowel=False)
        super().__init__(briefing, half_life, floor, any_unit, alpha, double_count)
        if double_count and self.decay.happens:
            raise InputError("double_count cannot go with a half_life. Drop one of them.")

    @staticmethod
    @inline
    def log_novelty(model: Model) -> float:
        """ln α"""
        return log(model.settings[0])

    @staticmethod
    @inline
    def log_unit(model: Model, unit: int) -> float:
        """ln q(a), from how often the unit was heard."""
        k = model.unit_counts
        return log((k[unit] + 2) / (model.totals[UNITS] + len(k) + 1))

    @staticmethod
    @inline
    def log_word(model: Model, f: float, as_new: float, has_vowel: bool) -> float:
        """ln((1 - α) g(w) / M) for a word that was output f times in M tokens."""
        alpha, double_count = model.settings
        g = 2 * f - 1 if double_count else f
        return log((1 - alpha) * g / model.totals[TOKENS]) if f > 0 else as_new
