"""How a line is cut into words, and a written word into syllables and phones."""

import sys
import unicodedata
from collections.abc import Iterable
from itertools import chain, pairwise, repeat
from typing import NamedTuple

IPA_STRESS = {"ˈ": 2, "ˌ": 1}
_TIES = "\u0361\u035c"


class Word(NamedTuple):
    """How a word sounds. It has no phones if it was only separators or punctuation."""

    phones: tuple[str, ...]
    stress: tuple[int, ...] | None = None
    """For each phone, the stress that is marked on it or just before it."""
    syllables: tuple[bool, ...] | None = None
    """For each phone, whether a marked syllable ends with it. None if there is no mark."""


def joined(parts: Iterable[Word | None]) -> Word | None:
    """The sound of a compound; None if that of a part is unknown, or it has no parts."""
    given = list(parts)
    words = [word for word in given if word]
    if len(given) <= 1 or len(words) < len(given):
        return given[0] if len(given) == 1 else None
    stress = tuple(level for word in words for level in word.stress or [0] * len(word.phones))
    ends = (word.syllables or (*[False] * (len(word.phones) - 1), True) for word in words)
    return Word(
        tuple(phone for word in words for phone in word.phones),
        stress if any(stress) else None,
        tuple(chain.from_iterable(ends)) if any(word.syllables for word in words) else None,
    )


class Notation(NamedTuple):
    """The separators of a format."""

    word: str | None = None
    """None for white space."""
    syllable: str | None = None
    phone: str | None = None
    """None if every character is a phone. White space between phones is always allowed."""
    long_phones: tuple[str, ...] = ()
    """Phones of several characters that are known although nothing separates phones."""

    def parse(self, written: str) -> Word:
        marked = bool(self.syllable and self.syllable in written)
        phones: list[str] = []
        ends: list[bool] = []
        for syllable in written.split(self.syllable) if marked else [written]:
            if found := self._phones(unicodedata.normalize("NFC", syllable)):
                phones += found
                ends += [False] * (len(found) - 1) + [True]
        # A large vocabulary would otherwise hold each phone's text a hundred thousand times.
        word = Word(tuple(map(sys.intern, phones)), None, tuple(ends) if marked else None)
        return _without_stress_marks(word) if "ˈ" in written or "ˌ" in written else word

    def _phones(self, syllable: str) -> list[str]:
        if self.phone is not None:
            return syllable.replace(self.phone, " ").split()
        singles = [phone for piece in syllable.split() for phone in characters(piece)]
        if not self.long_phones:
            return singles
        phones, start = [], 0
        longest = max(map(len, self.long_phones))
        while start < len(singles):
            ends = range(min(start + longest, len(singles)), start + 1, -1)
            known = (end for end in ends if "".join(singles[start:end]) in self.long_phones)
            end = next(known, start + 1)
            phones.append("".join(singles[start:end]))
            start = end
        return phones


WORD_TAGS = (";eword", "WORD_BOUNDARY")
CHARACTERS = Notation(syllable="/")
TAGGED = Notation(";eword", ";esyll", " ")
DOTTED = Notation(syllable="|", phone=".")


def _without_stress_marks(word: Word) -> Word:
    """A mark that stands alone belongs to the next phone."""
    phones: list[str] = []
    stress: list[int] = []
    ends: list[bool] = []
    level = 0
    for phone, end in zip(word.phones, word.syllables or repeat(False), strict=False):
        for mark, marked_level in IPA_STRESS.items():
            if mark in phone:
                phone, level = phone.replace(mark, ""), max(level, marked_level)
        if phone:
            phones.append(phone)
            stress.append(level)
            ends.append(end)
            level = 0
        elif ends:
            ends[-1] |= end
    return Word(
        tuple(phones), tuple(stress) if any(stress) else None, word.syllables and tuple(ends)
    )


def characters(text: str) -> list[str]:
    """Each character with its diacritics, its length mark and whatever is tied to it."""
    if text.isascii():
        return list(text)
    starts = [0] + [
        index
        for index, (before, character) in enumerate(pairwise(text), 1)
        if before in IPA_STRESS or not (before in _TIES or _modifies(character))
    ]
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _modifies(character: str) -> bool:
    if character in IPA_STRESS:
        return False
    return unicodedata.category(character)[0] == "M" or "\u02b0" <= character <= "\u02ff"
