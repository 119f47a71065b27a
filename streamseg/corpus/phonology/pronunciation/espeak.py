"""Pronunciations by espeak, which would rather spell a word out than fail."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from streamseg.corpus.phonology.languages import ENGLISH, code_of
from streamseg.corpus.phonology.notation import Notation, Word, joined
from streamseg.corpus.phonology.pronunciation import english
from streamseg.corpus.phonology.pronunciation.letter_sounds import (
    has_vowel,
    hum,
    is_consonant,
    outline,
    script_of,
)
from streamseg.corpus.phonology.spelling import JOINERS
from streamseg.errors import InputError, missing_package, unknown

_PHONES = Notation(phone=" ")
_HAN = re.compile("[\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_IN_NUMBERS = re.compile(r"(?<=\d)[.:](?=\d)")
# Alone, these are taken for rarer words of the same spelling.
_RESPELLED = {
    ENGLISH: {"close": "cloze", "live": "liv", "ow": "ouw", "use": "yooz"},
    "fra": {"as": "a", "fils": "fisse"},
}
_READS_HAN = {"zho", "yue", "hak"}
# Made-up neighbours, with which no word fuses. The second follows a word that ends in t or d.
_NEIGHBOURS = {"LATIN": ("tata", "papa"), "CYRILLIC": ("тата", "папа"), "GREEK": ("τατα", "παπα")}
_LONGEST_FUNCTION_WORD = 6
_LONGEST_ACRONYM = 8
_CHOICE = "PHONEMIZER_ESPEAK_LIBRARY"
_MAC_PREFIXES = ("/opt/homebrew", "/usr/local", "/opt/local")
_ON_LINUX = "Install it with `sudo apt install espeak-ng`, or alike."
_INSTALLING = {
    "win32": "Install it from https://github.com/espeak-ng/espeak-ng/releases (the .msi file).",
    "darwin": "Install it with `brew install espeak-ng`.",
}


def has_voice(voice: str) -> bool:
    return voice in _voices()


@cache
def _voices() -> dict[str, str]:
    try:
        from phonemizer.backend import EspeakBackend
    except ImportError:
        raise missing_package("--espeak", "phonemizer") from None
    chosen = os.environ.get(_CHOICE)
    for library in [] if chosen else _installed_libraries():
        if not EspeakBackend.is_available():
            EspeakBackend.set_library(str(library))
    if EspeakBackend.is_available():
        return {voice.lower(): voice for voice in EspeakBackend.supported_languages()}
    EspeakBackend.set_library(None)
    if chosen:
        raise InputError(f"{_CHOICE} names {chosen}, which cannot be loaded as espeak's library.")
    raise InputError(
        f"--espeak needs the program espeak-ng. {_INSTALLING.get(sys.platform, _ON_LINUX)} If it "
        f"is installed already, set the environment variable {_CHOICE} to its library's file."
    )


def _installed_libraries() -> list[Path]:
    """In the places of Windows' installer, Homebrew and MacPorts, which no system searches."""
    programs = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMW6432")))
    windows = [Path(folder, "eSpeak NG", "libespeak-ng.dll") for folder in programs]
    mac = [Path(folder, "lib", "libespeak-ng.dylib") for folder in _MAC_PREFIXES]
    return [library for library in (*windows, *mac) if library.is_file()]


class Espeak:
    """Is given one word at a time, since it fuses neighbours such as `of the`."""

    def __init__(self, voice: str) -> None:
        if not has_voice(voice.lower()):
            raise unknown("espeak language", voice, sorted(_voices()))
        from phonemizer.backend import EspeakBackend
        from phonemizer.separator import Separator

        self.language = code_of(voice)
        self._backend: Any = EspeakBackend(_voices()[voice.lower()], with_stress=True)
        self._separator = Separator(phone=" ", word="\t")
        self._read = cache(self._reading)
        if self.language == "zho" and not self._read("你"):
            raise InputError(
                f"espeak's voice {voice} reads Mandarin as English. Use --espeak cmn-latn-pinyin."
            )

    def word(self, text: str, final: bool = True) -> Word | None:
        """None if espeak would spell it out, or hand it to another language."""
        if self.language == ENGLISH:
            if text in english.ALWAYS_STRESSED:
                return _stressed(self._read(text)[0])
            text = english.respelled(text)
        if len(text) > 1 and (phones := hum(text)):
            return self.from_ipa(phones)
        if any(map(_is_read_by_name, _IN_NUMBERS.sub("", text))):
            return None
        text = _RESPELLED.get(self.language, {}).get(text) or re.sub(r"(?<!\d),", "", text)
        parts = JOINERS.split(text)
        if any(self._is_spelled_out(part) for part in parts if len(part.strip("'")) > 1):
            return None
        text = re.sub("[+_]+", " ", text)
        bare = text.strip("'")
        alone = joined(self._read(text))
        if alone is None or not (neighbours := _NEIGHBOURS.get(script_of(bare[-1:] or " "))):
            return alone
        neighbour = neighbours[bare[-1] in "tdтд"]
        if len(bare) == 1 and is_consonant(bare):
            return self._lone_consonant(text, neighbour)
        # Last in an utterance, the article `a` and the French `y` would be read as letters.
        always = len(parts[-1]) == 1 or (self.language == ENGLISH and text in ("an", "the"))
        if len(text) > _LONGEST_FUNCTION_WORD and not always:
            return alone
        if final and not always:
            running = joined(self._read(f"{neighbour} {text}")[1:])
            same = running is not None and running.phones == alone.phones
            return running if same and _is_unstressed(running) else alone
        running = joined(self._read(f"{text} {neighbour}")[:-1])
        return running if running and (always or _is_unstressed(running)) else alone

    def letter(self, letter: str) -> Word | None:
        return joined(self._read(letter))

    def from_ipa(self, phones: Iterable[str]) -> Word:
        return Word(tuple(phones))

    def _lone_consonant(self, text: str, host: str) -> Word | None:
        """A word of one consonant, before another. In English it is the name of a letter."""
        if self.language == ENGLISH:
            return None if "'" in text else self.letter(text)
        sound = joined(self._read(f"{text} {host}")[:1])
        name = self.letter(text.strip("'"))
        spelled = sound and name and sound.phones == name.phones and has_vowel(name.phones)
        return None if spelled or len(self._read(f"{text} {host}")) < 2 else sound

    def _is_spelled_out(self, text: str) -> bool:
        """Whether it is read as the names of its letters, or starts with that of a consonant."""
        words = self._read(text)
        if not words or _HAN.search(text):
            return not words
        if len(words) >= len(text) > 2 and text.isalpha():
            return True
        cluster = is_consonant(text[0]) and is_consonant(text[1])
        short = len(text) <= _LONGEST_ACRONYM and any(map(is_consonant, text))
        if not (cluster or short) or not (first := self.letter(text[0])):
            return False
        sound = Word(tuple(phone for word in words for phone in word.phones))
        starts = "".join(sound.phones).startswith("".join(first.phones))
        # Slovene and its like name a consonant with the schwa that they also say before r.
        if cluster and starts and has_vowel(first.phones) and "ə" not in first.phones:
            return True
        if len(sound.phones) <= len(text):
            return False
        names = joined(map(self.letter, text))
        named = any(has_vowel(n.phones) for c in text if is_consonant(c) and (n := self.letter(c)))
        return named and names is not None and outline(sound) == outline(names)

    def _reading(self, text: str) -> tuple[Word, ...]:
        """The words that espeak makes of `text`; none if it turns to another language."""
        # Other voices call a Chinese character "Chinese letter", or pass over it.
        if _HAN.search(text) and self.language not in _READS_HAN:
            return ()
        sounds = "\t".join(self._backend.phonemize([text], self._separator, strip=True))
        if self.language == "deu":  # espeak has no IPA for its vowel in `durch`
            sounds = sounds.replace("??", "ʊɐ")
        if "(" in sounds or "??" in sounds:
            return ()
        if self.language == ENGLISH:  # no English word ends in the h that it gives `yeah`, or in w
            sounds = re.sub(r" [hw]\s*(?=\t|$)", "", sounds)
        # A hyphen marks a vowel that cannot take stress.
        words = map(_PHONES.parse, sounds.replace("-", "").split("\t"))
        return tuple(word for word in words if word.phones)


def _is_read_by_name(character: str) -> bool:
    """As in `a/c`, which espeak reads as "a slash c"."""
    return unicodedata.category(character)[0] in "PS" and character not in "'-+_,·○׳״"


def _is_unstressed(sound: Word | None) -> bool:
    return sound is not None and 2 not in (sound.stress or ())


def _stressed(sound: Word) -> Word:
    """With primary stress on its first vowel."""
    first = next(place for place, phone in enumerate(sound.phones) if has_vowel([phone]))
    return Word(sound.phones, tuple(2 * (place == first) for place in range(len(sound.phones))))
