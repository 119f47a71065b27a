"""The subtractive segmenter's parameters and operations."""

from math import exp
from typing import Annotated, Literal

import msgspec
import numpy as np

from streamseg.arrays import Floats, Stress
from streamseg.corpus.speech import Speech
from streamseg.errors import InputError
from streamseg.jit import inline
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.shared.compiled import Response, Turn
from streamseg.learners.shared.decay import FLOOR
from streamseg.learners.shared.draws import new_draws
from streamseg.learners.shared.syllables import SyllableLearner
from streamseg.learners.shared.trie import Trie, new_trie, prune
from streamseg.learners.subtractive.beam import (
    CUT,
    HYPOTHESES,
    LAST_GAIN,
    SCORE,
    Beam,
    Model,
    mark,
    new_beam,
    subtract_words,
)

PRIMARY = 2


class Subtractive(SyllableLearner):
    """Subtract known words from the left, and learn what remains: Lignos's (2011, 2012) segmenter.

    It was made for syllables. Grouping phones into syllables as it listens is our addition, and so
    is dropping the words that fall below the floor.

    beam: how many rival segmentations are followed. 1 is greedy.
    trust: learn only the words that end at a subtracted word's end, a stress cut or a pause.
    stress: on cuts between two primary stresses. reduced first removes each stress that stands
        just before another.
    recall: if given, a word of score s is recalled with probability 1 - exp(-recall s). The
        author uses 0.05.
    decay: a score is read as s exp(-decay t), t utterances after its last gain.
    floor: with decay, a word whose score is read as less than this is forgotten. 0 keeps every
        word, as the original does.
    group: given phones or letters, group them into syllables. false takes them as they are.

    Stress gives it cuts before it knows any word, and so a quicker start:

    >>> import streamseg
    >>> learners = ["subtractive", "subtractive:stress=on"]
    >>> result = streamseg.run(corpus="nursery", learners=learners, limit=300)
    >>> without, with_stress = (each.overall.boundary.recall for each in result.learners)
    >>> with_stress > 2 * without
    True
    """

    revision = 2

    def __init__(
        self,
        briefing: Briefing,
        beam: Annotated[int, msgspec.Meta(ge=1, le=64)] = 2,
        trust: bool = True,
        stress: Literal["off", "on", "reduced"] = "off",
        recall: Annotated[float, msgspec.Meta(gt=0)] | None = None,
        decay: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0,
        floor: Annotated[float, msgspec.Meta(ge=0, lt=1)] = FLOOR,
        group: bool = True,
    ) -> None:
        super().__init__(briefing, group, sweep_rate=decay if floor else 0.0)
        if stress != "off":
            briefing.require_stress()
            if self.syllables.unit != "syllable":
                raise InputError(f"stress={stress} needs syllables. Drop group=false.")
        self.beam, self.stress, self.floor = beam, stress, floor
        draws = new_draws(briefing.rng)
        self.model = Model(new_trie(LAST_GAIN + 1), draws, trust, recall or 0.0, decay)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, scratch: tuple[Beam, int], learn: bool) -> None:
        beam, heard = scratch
        subtract_words(model, turn, beam, heard + 1 + turn.number * learn, learn)

    def scratch(self, speech: Speech, learn: bool) -> tuple[Beam, int]:
        return new_beam(self.beam, speech.longest), self.heard

    def respond(self, speech: Speech, learn: bool = False) -> Response:
        drawn = self.model.draws[0]
        response = super().respond(speech._replace(stress=self._stressed(speech)), learn)
        if not learn:
            self.model.draws[0] = drawn
        return response

    def sweep(self) -> None:
        values = self.model.words.values
        values[np.maximum(values[:, SCORE], 1) * self._retention() < self.floor] = 0.0
        prune(self.model.words, LAST_GAIN + 1)

    def explain_syllables(self, utterance: Speech) -> Explanation:
        beam, _ = self.respond(utterance).scratch
        rows: list[list[str | float]] = []
        for h in np.argsort(-beam.merits[: beam.sizes[HYPOTHESES]].round(9), kind="stable"):
            cuts = np.zeros(len(utterance.units), np.bool_)
            mark(beam, beam.hypotheses[h, CUT], cuts)
            parse = " ".join(self.syllables.words(utterance.units, cuts))
            rows.append([parse, exp(beam.merits[h])])
        return Explanation(
            "The segmentations left in the beam, the winner first.",
            ["parse", "geometric mean of word values"],
            rows,
        )

    def _stressed(self, speech: Speech) -> Stress:
        stressed = (speech.stress == PRIMARY) & (self.stress != "off")
        if self.stress == "reduced":
            clashes = np.append(stressed[1:], False)
            clashes[speech.offsets[1:] - 1] = False
            stressed &= ~clashes
        return stressed.view(np.uint8)

    def _retention(self) -> Floats:
        return np.exp(self.model.decay * (self.model.words.values[:, LAST_GAIN] - self.heard - 1))

    def lexicon(self) -> Trie:
        """The lexicon with its scores as the next utterance will read them."""
        words: Trie = self.model.words
        if not self.model.decay:
            return words
        return words._replace(values=(words.values[:, SCORE] * self._retention())[:, None])
