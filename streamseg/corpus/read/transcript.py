"""Utterances as written words: what every reader makes, whatever its format.

Each distinct word is kept once, so it is parsed or pronounced once however often it is said. Only
these are held in memory. The utterances are spooled, and are gone through a passage at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from streamseg.arrays import Bools, Ints
from streamseg.corpus.identity import Coded, Codes
from streamseg.corpus.read.passage import Passage, joined
from streamseg.corpus.storage.order import Keys, Reordered, is_sorted, sorted_places
from streamseg.corpus.storage.pieces import placed, regrouped
from streamseg.corpus.storage.spool import Spool
from streamseg.corpus.utterances import offsets_of, ranges


class Label(NamedTuple):
    """A text for each utterance, which follows from a column of the passages."""

    column: str
    texts: Coded
    """One for each value of that column."""

    def of(self, passage: Passage) -> Coded:
        return self.texts[passage.columns[self.column]]

    def changed(self, change: Callable[[Coded], Coded]) -> "Label":
        return Label(self.column, change(self.texts))


@dataclass(frozen=True)
class Transcript:
    words: list[str]
    """The distinct words, as written."""
    passages: Spool[Passage]
    """At least one. All but the last are of one size, so those of the tiers run in step."""
    length: int
    names: tuple[str, ...]
    """The files."""
    labels: Mapping[str, Label] = field(default_factory=dict)
    """Those of the `Labels` that the reader knows."""
    tiers: Mapping[str, "Transcript"] = field(default_factory=dict)
    """The same utterances in other terms: spelling, morphemes, stress or gold."""
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return self.length

    def has(self, column: str) -> bool:
        return column in self.passages[0].columns

    @cached_property
    def frequencies(self) -> Ints:
        """How often each word is said."""
        found = np.zeros(len(self.words), np.int64)
        for passage in self.passages:
            found += np.bincount(passage.tokens, minlength=len(found))
        return found

    @property
    def tokens(self) -> int:
        return int(self.frequencies.sum())

    @cached_property
    def longest(self) -> int:
        """The most tokens in one utterance."""
        return max(int(passage.counts.max(initial=0)) for passage in self.passages)

    def line_steps(self) -> Iterator[Ints]:
        """By how many lines each utterance follows the one before it."""
        last = np.zeros(0, np.int64)
        for passage in self.passages:
            yield np.diff(lines := passage.columns["lines"], prepend=last)
            last = lines[-1:]

    def where(self, test: Callable[[Passage], Bools]) -> Bools:
        """For each utterance, whether it passes."""
        flags = np.empty(len(self), bool)
        for span, passage in placed(self.passages) if len(self) else ():
            flags[span] = test(passage)
        return flags

    def having(self, words: ArrayLike) -> Bools:
        """For each utterance, whether it has one of the words that are flagged."""
        flags = np.asarray(words, bool)
        if not flags.any():
            return np.zeros(len(self), bool)
        return self.where(lambda passage: passage.totals(flags) > 0)

    def first_of(self, words: ArrayLike) -> tuple[int, str]:
        """The first of the flagged words to be said, and where that is."""
        flags = np.asarray(words, bool)
        passage = next(each for each in self.passages if flags[each.tokens].any())
        token = int(flags[passage.tokens].argmax())
        return int(passage.tokens[token]), passage.place(self.names, passage.utterance_of(token))

    def place_of_word(self, word: int) -> str:
        """Where a word is first said."""
        return self.first_of(np.arange(len(self.words)) == word)[1]

    def without(self, unwanted: Bools, reason: str | None) -> "Transcript":
        """The other utterances. Those left out are counted, unless they were only blank lines."""
        if not (lost := int(np.count_nonzero(unwanted))):
            return self
        if reason:
            self.left_out[reason] += lost
        kept = (passage.keep(~unwanted[span]) for span, passage in placed(self.passages))
        passages = Spool(regrouped(kept, joined)) or Spool([self.passages[0].part(0, 0)])
        tiers = {name: tier.without(unwanted, None) for name, tier in self.tiers.items()}
        return replace(self, passages=passages, length=len(self) - lost, tiers=tiers)

    def without_blanks(self) -> "Transcript":
        return self.without(self.where(lambda passage: passage.counts == 0), None)

    def sorted_by(self, keys: Callable[[Passage], Keys]) -> "Transcript":
        if not len(self) or is_sorted(map(keys, self.passages)):
            return self
        return self._reordered(sorted_places(map(keys, self.passages)))

    def _reordered(self, places: Codes) -> "Transcript":
        passages = Spool(regrouped(Reordered(self.passages, places, joined), joined))
        tiers = {name: tier._reordered(places) for name, tier in self.tiers.items()}
        return replace(self, passages=passages, tiers=tiers)

    def mapped(self, change: Callable[[Passage], Passage], **fields: Any) -> "Transcript":
        """With each passage changed, and these fields. No utterance may come or go."""
        return replace(self, passages=Spool(map(change, self.passages)), **fields)

    def keeping(self, wanted: Bools) -> "Transcript":
        """With only these of the distinct words."""
        if wanted.all():
            return self
        numbers = (np.cumsum(wanted) - 1).astype(np.int32)

        def renumbered(passage: Passage) -> Passage:
            if (said := wanted[passage.tokens]).all():
                return passage.replace(tokens=numbers[passage.tokens])
            tokens = numbers[passage.tokens[said]]
            return passage.replace(tokens=tokens, counts=passage.totals(wanted))

        return self.mapped(renumbered, words=list(compress(self.words, wanted.tolist())))

    def with_tier(self, name: str, tier: "Transcript") -> "Transcript":
        return replace(self, tiers={**self.tiers, name: tier})

    def with_label(self, name: str, label: Label) -> "Transcript":
        return replace(self, labels={**self.labels, name: label})

    def rewrite(self, replacements: Sequence[Sequence[str]]) -> "Transcript":
        """With each distinct word replaced by any number of words."""
        ids = numbering()
        flat = np.array([ids[word] for words in replacements for word in words], np.int32)
        sizes = np.array([len(words) for words in replacements], np.int64)
        starts = offsets_of(sizes)

        def rewritten(passage: Passage) -> Passage:
            tokens = flat[ranges(starts[passage.tokens], sizes[passage.tokens])]
            return passage.replace(tokens=tokens, counts=passage.totals(sizes))

        return self.mapped(rewritten, words=list(ids))


class Written(NamedTuple):
    """What a reader gives."""

    transcript: Transcript
    format: str | None = None
    """How its words are written: characters, tagged, dotted, prepared or text. None if the
    settings or the words themselves must tell."""
    word_separator: str | None = None


def numbering() -> defaultdict[Any, int]:
    """A mapping that gives each new key the next number."""
    return defaultdict(count().__next__)
