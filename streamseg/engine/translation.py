"""A stream in the terms of a learner that has heard another: its units, and its clock."""

import numpy as np

from streamseg.corpus.corpus import Corpus
from streamseg.corpus.inventories import renumbering
from streamseg.corpus.speech import Speech
from streamseg.errors import InputError
from streamseg.learners.contract import Past
from streamseg.stimuli.marks import SECOND
from streamseg.stimuli.timeline import RATES, Timing


class Translation:
    def __init__(self, past: Past, corpus: Corpus, timing: Timing) -> None:
        """Units are matched by symbol. The stream starts when the last utterance heard is over."""
        theirs, ours = past.inventory, corpus.about.inventory
        if theirs.unit != ours.unit:
            raise InputError(
                f"it was trained on {theirs.unit}s, and {corpus.about.name} is in {ours.unit}s."
            )
        self._units = None
        if theirs.symbols != ours.symbols:
            self._units = renumbering(ours, theirs, corpus.about.name)
        spoken = past.last_length / (timing.rate or RATES[ours.unit]) + timing.pause
        self._start = np.rint((past.last_onset + spoken) * SECOND) if past.heard else 0.0

    def __call__(self, speech: Speech) -> Speech:
        if self._units is not None:
            speech = speech._replace(units=self._units[speech.units])
        if self._start:  # in whole microseconds, as one unbroken stream would have them
            onsets = (np.rint(speech.onsets * SECOND) + self._start) / SECOND
            speech = speech._replace(onsets=onsets)
        return speech
