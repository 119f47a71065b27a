"""From the sounds of the distinct words to the arrays of all utterances."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from streamseg.arrays import Ints, Stress
from streamseg.corpus.phonology.notation import Word
from streamseg.corpus.phonology.syllables import Onsets, initial_onsets, maximal_onset, spread
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances, offsets_of, ranges


class WordForms:
    """The distinct words of a transcript as arrays, each word laid out like an utterance."""

    def __init__(self, words: Sequence[Word], inventory: Inventory) -> None:
        self._inventory = inventory
        self._sizes = np.array([len(word.phones) for word in words], np.int64)
        self._starts = offsets_of(self._sizes)
        ids = {symbol: unit for unit, symbol in enumerate(inventory.symbols)}
        units = np.fromiter((ids[phone] for word in words for phone in word.phones), np.int32)
        offsets = offsets_of(self._sizes[self._sizes > 0])
        gold = np.zeros(len(units), bool)
        gold[offsets[1:] - 1] = True
        stress = syllables = None
        if inventory.stressed:
            marks = (word.stress or [0] * len(word.phones) for word in words)
            stress = np.fromiter(chain.from_iterable(marks), np.uint8)
        if any(word.syllables for word in words):
            ends = (word.syllables or [False] * len(word.phones) for word in words)
            syllables = np.fromiter(chain.from_iterable(ends), bool) | gold
        self._marked = np.repeat([bool(word.syllables) for word in words], self._sizes)
        self.words = Utterances(units, offsets, gold, stress, syllables)

    def _onsets(self) -> Onsets:
        """The onsets that start a word."""
        return initial_onsets(self.words, np.array(self._inventory.vowels, bool))

    def syllabify(self) -> None:
        """Put syllables by maximal onset in the place of any marked ones."""
        syllables = maximal_onset(self.words, self._inventory, self._onsets())
        stress = self.words.stress
        if stress is not None:
            nuclei = np.array(self._inventory.vowels, bool)[self.words.units]
            stress = spread(stress * nuclei, syllables)
        self.words = self.words.replace(syllables=syllables, stress=stress)

    def spread_stress(self, onsets: Onsets | None = None) -> None:
        """Give each phone the stress of its syllable.

        Among words with marks, one without is a single syllable, unless `onsets` are given.
        """
        marks, marked = self.words.stress, self.words.syllables
        if marks is None or not len(marks):
            return
        stress = spread(marks, marked) if marked is not None else marks
        if self._inventory.vowels is None and onsets is not None:
            stress = np.where(self._marked, stress, marks)
        elif self._inventory.vowels is not None and (marked is None or onsets is not None):
            found = maximal_onset(self.words, self._inventory, onsets or self._onsets())
            stress = np.where(self._marked, stress, spread(self._on_nuclei(marks), found))
        self.words = self.words.replace(stress=stress)

    def _on_nuclei(self, marks: Stress) -> Stress:
        """IPA writes stress before the syllable, so a mark belongs to the word's next vowel."""
        vowels = np.array(self._inventory.vowels, bool)[self.words.units]
        bearers = vowels | self.words.gold
        return spread(marks, bearers) * bearers

    def lengths(self, passage: Passage) -> Ints:
        return passage.totals(self._sizes)

    def utterances(self, passage: Passage) -> Utterances:
        """Every utterance of the passage, of which none may be empty."""
        sizes = self._sizes[passage.tokens]
        places = ranges(self._starts[passage.tokens], sizes)
        columns: dict[str, Any] = {
            name: values.take(places)
            for name in ("units", "gold", "stress", "syllables")
            if (values := getattr(self.words, name)) is not None
        }
        columns |= {n: passage.columns.get(n) for n in ("time_marks", "ages", "files", "lines")}
        return Utterances(offsets=offsets_of(sizes)[passage.offsets], **columns)
