"""Pronouncing dictionaries: CMU's, the Montreal Forced Aligner's and ipa-dict's."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from streamseg.corpus.phonology.alphabets import IPA_AS_ARPABET, ONLY_IPA, is_arpabet
from streamseg.corpus.phonology.notation import Notation, Word, joined
from streamseg.corpus.phonology.pronunciation import english
from streamseg.corpus.phonology.pronunciation.letter_sounds import as_ipa, has_vowel, is_consonant
from streamseg.corpus.phonology.spelling import JOINERS, lowered
from streamseg.corpus.read.files import Block
from streamseg.errors import InputError

_ENTRY = re.compile(r'\s*"?(\S[^\t,;"]*?(?= *\t)|\S[^\s,;"]*)"?[\s,;]+"?([^\s,;"].*)')
_VARIANT = re.compile(r"\(\d+\)$")
# An aligner gives how likely the entry is, and perhaps three figures on silence around it.
_FIGURES = re.compile(r'(?:(?:\d+[.,]\d+|[01])(?:[eE]-\d+)?"?[\s,;]+"?)+')
_SLASHED = re.compile(r"/([^/]+)/|\[([^\[\]]+)\]")
_SYLLABLE_MARK = re.compile(r"\s[-.|]\s")
_NO_SPEECH = {("spn",), ("sil",), ("sp",)}
_SPACED = Notation(syllable="\n", phone=" ")
_HIDDEN_TIE = "\u035c\u035c"
_SAMPLE = 1000


class Dictionary:
    """A file with a word and its phones on each line. Entries are parsed when they are needed."""

    language = None

    def __init__(self, name: str, blocks: Iterable[Block], long_phones: tuple[str, ...] = ()):
        self._entries: dict[str, str] = {}
        """Each word's entries, one to a line."""
        self._lower_case: set[str] = set()
        self._parsed = cache(self._parse)
        for block in blocks:
            self._add(block.lines)
        if not self._entries:
            raise InputError(f"{name} has no pronunciations. A line should read: DOG  D AO1 G")
        # The first line may be a header, such as `word,phones`.
        sample = list(islice(self._entries.values(), len(self._entries) > 1, _SAMPLE))
        texts = [text for entries in sample for _, text in _texts(entries)]
        symbols = {symbol for text in texts for symbol in text.split()}
        in_arpabet = [symbol for symbol in symbols if is_arpabet([symbol, "AA"])]
        self._arpabet = is_arpabet(in_arpabet) and len(in_arpabet) > 0.8 * len(symbols)
        self._upper = texts[-1].isupper()
        self._ipa = any(map(ONLY_IPA.search, symbols))
        # Between slashes, a space parts words or syllables.
        slashed = sum(entries[0] == "/" for entries in sample) > 0.5 * len(sample)
        spaced = sum(" " in text for text in texts) > 0.1 * len(texts) and not slashed
        self._notation = (
            _SPACED if spaced or self._arpabet else Notation(None, ".", None, long_phones)
        )

    def _add(self, lines: list[str]) -> None:
        entries = self._entries
        for line in lines:
            word, _, rest = line.partition("  ")
            if not (word.isalpha() and word.isascii() and rest[:1].isalpha()):  # as CMU's are
                if line.startswith((";;;", "# ")) or not (entry := _ENTRY.match(line)):
                    continue
                word, rest = _VARIANT.sub("", entry[1]), entry[2]
                word = unicodedata.normalize("NFC", word).replace("’", "'").replace(" ", "-")
            if (earlier := entries.get(key := lowered(word))) is None:
                entries[key] = rest
            else:  # `us` goes before `US`, as words are looked up in lower case
                first = word == key and key not in self._lower_case
                entries[key] = f"{rest}\n{earlier}" if first else f"{earlier}\n{rest}"
            if word == key:
                self._lower_case.add(key)

    def all_words(self) -> list[Word]:
        return [sound for word in self._entries for sound in self._variants(word)]

    def word(self, text: str, final: bool = True) -> Word | None:
        """A compound may be listed whole, or by its parts."""
        if sound := self._listed(text, final):
            return sound
        forms = (JOINERS.sub("-", text), JOINERS.sub("", text), english.respelled(text))
        for form in forms:
            if sound := self._listed(form, final):
                return sound
        parts = JOINERS.split(forms[-1])
        if len(parts) == 1:
            return self._with_clitic(text)
        return joined(self.word(part, final and part is parts[-1]) for part in parts)

    def letter(self, letter: str) -> Word | None:
        """Its name. CMU lists that of `a` as `A.`, and others as a variant of the word."""
        variants = self._variants(letter[0] + "." + letter[1:]) + self._variants(letter)
        names = (v for v in variants if has_vowel(v.phones) and not english.is_weak(v))
        return next(names, None)

    def from_ipa(self, phones: Iterable[str]) -> Word | None:
        """These consonants in the dictionary's alphabet, if that is known."""
        if self._arpabet:
            names = [IPA_AS_ARPABET.get(phone, "") for phone in phones]
            sound = Word(tuple(name if self._upper else name.lower() for name in names))
            return sound if all(names) else None
        sound = Word(tuple(phones))
        return sound if self._ipa or set(sound.phones) <= {"m", "h", "n"} else None

    def _listed(self, word: str, final: bool) -> Word | None:
        variants = self._variants(word)
        bare = word.strip("'")
        if len(bare) == 1 and bare != word and is_consonant(bare):
            # CMU gives `'s` the name of the letter, and so may the entry without an apostrophe.
            variants = variants or [v for v in self._variants(bare) if not has_vowel(v.phones)]
            names = [v.phones for v in self._variants(bare) if has_vowel(v.phones)]
            variants = [variant for variant in variants if variant.phones not in names]
        variants = variants or (
            self._variants(bare) if len(bare) > 1 or word == f"'{bare}'" else []
        )
        if len(variants) > 1:
            return english.usual(word, variants, final)
        return next(iter(variants), None)

    def _with_clitic(self, text: str) -> Word | None:
        """`l'eau` or `Kit's`, where only the pieces are listed."""
        head, apostrophe, tail = text.rpartition("'")
        if not (head and tail) or "'" in head:
            return None
        if self._arpabet and tail == "s":
            stem = self._listed(head, True)
            return stem and joined([stem, self._english_s(stem)])
        if head + apostrophe in self._entries:
            return joined([self._listed(head + apostrophe, False), self._listed(tail, True)])
        if apostrophe + tail in self._entries:
            stem, endings = self._listed(head, True), self._variants(apostrophe + tail)
            return joined([stem, endings[0]]) if len(endings) == 1 else None
        return None

    def _english_s(self, stem: Word) -> Word | None:
        ending = self.from_ipa(english.s_after(as_ipa(stem.phones[-1])))
        if ending and len(ending.phones) > 1 and any(p[-1].isdigit() for p in stem.phones):
            return Word((ending.phones[0] + "0", *ending.phones[1:]))
        return ending

    def _variants(self, word: str) -> list[Word]:
        """The likeliest first, or else in the order of the file."""
        if (entries := self._entries.get(word)) is None:
            return []
        ranked = sorted(_texts(entries), key=lambda entry: -entry[0])
        sounds = (self._parsed(text) for _, text in ranked)
        return [sound for sound in sounds if sound.phones and sound.phones not in _NO_SPEECH]

    def _parse(self, text: str) -> Word:
        if self._notation is _SPACED:
            return _SPACED.parse(_SYLLABLE_MARK.sub("\n", text))
        # ipa-dict ties the halves of a phone with a zero-width joiner.
        sound = self._notation.parse(re.sub("[()‿]", "", text).replace("\u200d", _HIDDEN_TIE))
        return sound._replace(phones=tuple(p.replace(_HIDDEN_TIE, "") for p in sound.phones))


def _texts(entries: str) -> Iterator[tuple[float, str]]:
    """The likelihood and the phones of each variant, without comments and a table's quotes."""
    for entry in entries.split("\n"):
        entry, likelihood = entry.partition(" # ")[0].rstrip('",; \t'), 1.0
        if figures := _FIGURES.match(entry):
            first = re.match(r"\d+(\.\d+|,\d+(?=[\s;\"]))?([eE]-\d+)?", entry)
            assert first
            entry, likelihood = entry[figures.end() :], float(first[0].replace(",", "."))
        if entry[:1] in "/[" and (slashed := _SLASHED.findall(entry)):
            for variants in slashed:
                yield from ((likelihood, text.strip()) for text in "".join(variants).split(","))
        else:
            yield likelihood, entry
