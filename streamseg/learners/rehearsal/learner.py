"""The rehearsing learner's parameters and operations."""

import copy
from typing import Annotated

import msgspec
import numpy as np

from streamseg.arrays import Cuts, Floats
from streamseg.corpus.speech import Speech
from streamseg.learners.contract import Briefing, Explanation, Revision
from streamseg.learners.rehearsal.cycle import new_habit
from streamseg.learners.rehearsal.explanation import explain
from streamseg.learners.rehearsal.fitted import load_endowment
from streamseg.learners.rehearsal.mind import Mind, told_of
from streamseg.learners.rehearsal.parser import log_word, new_scratch
from streamseg.learners.rehearsal.sequences import (
    fade_sequences,
    new_sequences,
    surprises,
    with_room_to_hear,
)
from streamseg.learners.rehearsal.store import contents, new_store
from streamseg.learners.shared.compiled import CompiledLearner, runs
from streamseg.learners.shared.decay import FLOOR, Fade, Floor, HalfLife
from streamseg.learners.shared.draws import new_draws
from streamseg.learners.shared.trie import Trie

SPELL = 100
"""After every so many utterances, the learner asks which language it has been hearing."""
MARGIN = 0.97
"""It changes its mind if another's surprise at them was under this share of the present one's."""


class Rehearsal(CompiledLearner):
    """Parse, rehearse old utterances, and judge each gap by cues that suit any language.

    This project's own learner. It learns its words from the stream alone. How it weighs the cues
    was fitted on generated languages, and on no real corpus.

    rehearsals: how many units it parses again for each that it hears. This tapers as the store
        fills, to a half at 10,000 utterances and a 28th at 30,000.
    store: how many of the latest utterances it keeps to rehearse.
    languages: how many it can keep apart, each in a memory of its own. With 1, a new language is
        learnt on top of the old.
    half_life: utterances (2000) or simulated time (6h) until a count halves; none for no decay.
    floor: a count that fades below this is forgotten.
    sleep: the share of its rehearsal that is put off until the night.

    Rehearsing undoes early mistakes, so it does better than when it hears everything only once:

    >>> import streamseg
    >>> learners = ["rehearsal", "rehearsal:rehearsals=0"]
    >>> result = streamseg.run(corpus="nursery", learners=learners, limit=1000)
    >>> rehearsing, once = (each.overall.word.f for each in result.learners)
    >>> rehearsing > once
    True
    """

    revision = 2

    def __init__(
        self,
        briefing: Briefing,
        rehearsals: Annotated[float, msgspec.Meta(ge=0, le=1000)] = 10.0,
        store: Annotated[int, msgspec.Meta(ge=1)] = 30_000,
        languages: Annotated[int, msgspec.Meta(ge=1, le=16)] = 3,
        half_life: HalfLife = "10000",
        floor: Floor = FLOOR,
        sleep: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0,
    ) -> None:
        super().__init__(briefing, half_life, floor)
        habit = new_habit(rehearsals, store, sleep, new_draws(briefing.rng))
        self._birth = told_of(self.inventory), load_endowment(self.inventory.unit), habit
        self._languages, self.sleeps = languages, sleep > 0
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.minds = [Mind(*self._birth)]
        """The one that is listening, then those set aside, the latest first."""
        self._listening_since = self.heard
        self._newcomer = new_sequences(len(self.inventory.symbols))
        """What a new mind would have counted in this spell."""

    def hear_run(self, speech: Speech) -> Cuts:
        answers = []
        spells = (self.heard + np.arange(speech.size)) // SPELL
        for run, first in runs(speech, spells.astype(np.float64)):
            answers.append(self.minds[0].deliberate(run, learn=True).cuts[-1])
            if self._languages > 1:
                self._newcomer = with_room_to_hear(self._newcomer, run)
                surprises(self._newcomer, run, learn=True)
                for mind in self.minds[1:]:
                    surprises(mind.sequences, run)
                if (heard := self.heard + first + run.size) % SPELL == 0:
                    self._choose_mind(heard)
        return np.concatenate(answers)

    def _choose_mind(self, heard: int) -> None:
        """Go on with the mind that was least surprised by this spell, even if that is a new one."""
        rivals = [*(mind.sequences for mind in self.minds), self._newcomer]
        surprise = np.array([rival.lately[0] for rival in rivals])
        surprise[0] *= MARGIN
        if best := int(surprise.argmin()):
            is_new = best == len(self.minds)
            chosen = Mind(*self._birth) if is_new else self.minds.pop(best)
            # A mind that lasted just one spell was a false alarm.
            others = [mind for mind in self.minds if mind.heard > SPELL]
            self.minds = [chosen, *others][: self._languages]
            self._listening_since = heard
        for rival in rivals:
            rival.lately[0] = 0.0
        self._newcomer = new_sequences(len(self.inventory.symbols))

    def sleep(self) -> None:
        for mind in self.minds:
            mind.sleep()

    def fade(self, fade: Fade) -> None:
        for mind in self.minds:
            mind.fade(fade)
        fade_sequences(self._newcomer, fade)
        self.minds[1:] = [mind for mind in self.minds[1:] if mind.stored]
        if not any(mind.stored for mind in self.minds):
            self._start_afresh()

    def segment(self, speech: Speech) -> Cuts:
        """Each utterance is cut by the mind that it surprises least."""
        cuts, minds = np.zeros(len(speech.units), np.bool_), copy.deepcopy(self.minds)
        for run, first in runs(speech):
            best = np.argmin([surprises(mind.sequences, run) for mind in minds], axis=0)
            answer = cuts[speech.offsets[first] :][: len(run.units)]
            for place in np.unique(best):
                minds[place].store = new_store()
                theirs = np.repeat(best == place, np.diff(run.offsets))
                answer |= minds[place].deliberate(run, learn=False).cuts[-1] & theirs
        return cuts

    def lexicon(self) -> Trie:
        """The words that the last judge consults, in the language that is being heard."""
        # A mind that has only just taken over has none yet.
        return next((mind for mind in self.minds if mind.heard), self.minds[0]).memories[-1].words

    def figures(self) -> dict[str, float]:
        return {"stored utterances": self.minds[0].stored, "languages": len(self.minds)}

    def revised(self) -> Revision:
        """What it would now answer to each utterance stored since the language last changed."""
        speech = contents(self.minds[0].store)[0]
        kept = min(speech.size, self.heard - self._listening_since)
        speech = speech.part(speech.size - kept, speech.size)
        return Revision(np.arange(self.heard - kept, self.heard), self.segment(speech))

    def familiarity(self, strings: Speech) -> Floats:
        """The log of each string's probability as a parser's word, in whichever language."""
        scratch, memories = new_scratch(strings.longest), [m.memories[0] for m in self.minds]
        return np.array(
            [max(log_word(m, one.units, scratch) for m in memories) for one in strings.batches(1)]
        )

    def explain(self, utterance: Speech) -> Explanation:
        return explain(self.twin_before(utterance).minds[0], self.inventory, utterance)
