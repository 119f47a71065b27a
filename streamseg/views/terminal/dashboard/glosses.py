"""A learner's words made legible, by finding them in the speech that it has just heard."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from streamseg.arrays import Cuts
from streamseg.corpus.legible import parted, reparted, spelling_of
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances, offsets_of

MOST_MATCHES = 20
"""Enough to tell the commonest of several homophones."""


class Gloss(NamedTuple):
    sounds: str
    """With the units apart, if they have several letters."""
    spelling: str = ""


class Glosses:
    def __init__(self, utterances: Utterances, inventory: Inventory) -> None:
        self._utterances, self._inventory = utterances, inventory
        self._symbols = [inventory.symbols[unit] for unit in utterances.units.tolist()]
        self._text = "".join(self._symbols)
        self._edges: list[int] = offsets_of(list(map(len, self._symbols))).tolist()
        self._unit_at = dict(zip(self._edges, range(len(self._edges)), strict=True))

    def commonest(self, cuts: Cuts, count: int) -> list[str]:
        """The words that these cuts give most often, written as a learner would list them."""
        ends = [self._edges[unit] for unit in (np.flatnonzero(cuts) + 1).tolist()]
        words = Counter(self._text[a:b] for a, b in pairwise([0, *ends]))
        return [word for word, _ in words.most_common(count)]

    def of(self, word: str) -> Gloss:
        """It has a spelling if it was heard as one true word, or else as several in a row."""
        whole = list(islice(filter(self._is_whole, self._spans(word)), MOST_MATCHES))
        if not (span := whole[0] if whole else next(self._spans(word), None)):
            return Gloss(reparted(word, self._inventory))
        sounds = parted(self._symbols[span], self._inventory)
        gold, words = self._utterances.gold, self._utterances.words
        if not whole or words is None:
            return Gloss(sounds)
        readings = Counter(tuple(words.codes[span][gold[span]].tolist()) for span in whole)
        codes = min(readings, key=lambda each: (len(each), -readings[each]))
        return Gloss(sounds, spelling_of(words.rows[code] for code in codes))

    def _spans(self, word: str) -> Iterator[slice]:
        """The stretches of units that are written so."""
        at = -1
        while word and (at := self._text.find(word, at + 1)) >= 0:
            if at in self._unit_at and at + len(word) in self._unit_at:
                yield slice(self._unit_at[at], self._unit_at[at + len(word)])

    def _is_whole(self, span: slice) -> bool:
        """Whether it is made of whole true words, of one utterance."""
        gold, offsets = self._utterances.gold, self._utterances.offsets
        if not (gold[span.start - 1] and gold[span.stop - 1]):
            return False
        return bool(span.stop <= offsets[offsets.searchsorted(span.start, "right")])
