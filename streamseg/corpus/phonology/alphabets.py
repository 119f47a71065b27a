"""The known alphabets: which symbols they have, and which of those are syllable nuclei."""

import re
import string
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

_BR_VOWELS = frozenset("IE&AaOU6ieuo9Q73R#%*()L~M")
_BR = _BR_VOWELS | frozenset("DGNSTWZbcdfghklmnprstvwyz")

_CMU_VOWELS = frozenset(
    ["AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW"]
)
_ARPABET_VOWELS = _CMU_VOWELS | {"AX", "AXR", "IX", "UX", "EL", "EM", "EN"}
_CMU = _CMU_VOWELS | {"CH", "DH", "HH", "JH", "NG", "SH", "TH", "ZH", *"BDFGKLMNPRSTVWYZ"}
_ARPABET = _CMU | _ARPABET_VOWELS | {"DX", "NX", "Q", "WH", "H"}
ARPABET_AS_IPA = {letter: letter.lower() for letter in "BDFKLMNPSTVWZ"} | dict(
    re.findall(
        r"(\S+):(\S+)",
        "AA:ɑ AE:æ AH:ʌ AO:ɔ AW:aʊ AX:ə AY:aɪ EH:ɛ ER:ɚ EY:eɪ IH:ɪ IY:i OW:oʊ OY:ɔɪ UH:ʊ UW:u "
        "CH:tʃ DH:ð G:ɡ HH:h JH:dʒ NG:ŋ R:ɹ SH:ʃ TH:θ Y:j ZH:ʒ",
    )
)
IPA_AS_ARPABET = {ipa: phone for phone, ipa in ARPABET_AS_IPA.items()}
_ARPABET_STRESS = {"0": 0, "1": 2, "2": 1}

# With the Greek epsilon and the barred letters that espeak writes.
_IPA_VOWELS = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝεᵻᵿ")
_SYLLABIC = frozenset("\u0329\u030d")
ONLY_IPA = re.compile("[\u0250-\u02af\u02b0-\u02b8ˈˌːˑ\u0329\u032f\u0361\u035cᵻᵿ]")
_IPA_LETTER = re.compile("[a-zæçðøħŋœβθχεⱱᵻᵿ\ufffd\u01c0-\u01c3\u0250-\u02af]")

_LETTER_VOWELS = frozenset("aeiouyæøœıəɛɔаеиоуыэюяієαεηιουω")
_SCRIPTS_WITH_VOWELS = ("LATIN", "CYRILLIC", "GREEK")

FIXED_SYMBOLS = {"br": _BR, "arpabet": _CMU, "letters": frozenset(string.ascii_lowercase)}
"""The inventories that an alphabet's name is enough to give."""


def infer_alphabet(counts: Mapping[str, int]) -> str | None:
    """The alphabet that phones with these frequencies clearly fit, if there is one."""
    # A stray comma is pointed out elsewhere, and should not hide the alphabet.
    phones = {phone.strip(",") for phone in counts} - {""}
    if phones <= _BR and phones & set("&679#%*()~") and any(map(str.isupper, phones)):
        return "br"
    if is_arpabet(phones):
        return "arpabet"
    # Real transcriptions have a few symbols that are no IPA.
    foreign = sum(count for phone, count in counts.items() if not _looks_like_ipa(phone))
    if any(map(ONLY_IPA.search, phones)) and foreign <= 0.02 * sum(counts.values()):
        return "ipa"
    return None


def is_arpabet(phones: Collection[str]) -> bool:
    bare = {without_stress_digit(phone)[0].upper() for phone in phones}
    return bare <= _ARPABET and not bare.isdisjoint(_CMU_VOWELS | {"AX"})


def _looks_like_ipa(phone: str) -> bool:
    return phone == phone.lower() and bool(_IPA_LETTER.search(_decomposed(phone)))


def without_stress_digit(phone: str) -> tuple[str, int | None]:
    """An ARPAbet phone and its stress. ARPAbet writes primary stress as 1; here it is 2."""
    if phone[-1] in _ARPABET_STRESS and phone[:-1].upper() in _ARPABET_VOWELS:
        return phone[:-1], _ARPABET_STRESS[phone[-1]]
    return phone, None


def with_stress_digit(phone: str, stress: int) -> str:
    return phone + "021"[stress] if phone.upper() in _ARPABET_VOWELS else phone


def vowels_of(alphabet: str | None, symbols: Sequence[str]) -> tuple[bool, ...] | None:
    """Which symbols are syllable nuclei; None if the alphabet does not tell."""
    match alphabet:
        case "br":
            return tuple(not _BR_VOWELS.isdisjoint(symbol) for symbol in symbols)
        case "arpabet":
            return tuple(symbol.strip(",012").upper() in _ARPABET_VOWELS for symbol in symbols)
        case "ipa":
            nuclei = _IPA_VOWELS | _SYLLABIC
            return tuple(not nuclei.isdisjoint(_decomposed(symbol)) for symbol in symbols)
        case "letters" if all(map(_in_script_with_vowels, symbols)):
            return tuple(
                symbol != "й" and _decomposed(symbol.lower())[0] in _LETTER_VOWELS
                for symbol in symbols
            )
    return None


@lru_cache(4096)
def is_vowel(symbol: str, alphabet: str) -> bool:
    return vowels_of(alphabet, [symbol]) == (True,)


def is_syllabic_consonant(symbol: str, alphabet: str | None) -> bool:
    """Whether it is a consonant that makes a syllable by itself, like the end of "little"."""
    marks = set(_decomposed(symbol))
    if alphabet == "ipa":
        return bool(marks & _SYLLABIC) and not marks & _IPA_VOWELS
    if alphabet == "arpabet":
        return symbol.upper() in ("EL", "EM", "EN")
    return alphabet == "br" and symbol in ("L", "M", "~")


def outsiders(alphabet: str | None, symbols: Sequence[str]) -> list[str]:
    """The symbols that a closed alphabet does not have."""
    if alphabet == "br":
        return [symbol for symbol in symbols if symbol not in _BR | {","}]
    if alphabet == "arpabet":
        return [symbol for symbol in symbols if symbol.strip(",012").upper() not in _ARPABET]
    return []


def _in_script_with_vowels(symbol: str) -> bool:
    letter = symbol[0]
    return not letter.isalpha() or unicodedata.name(letter, "").startswith(_SCRIPTS_WITH_VOWELS)


def _decomposed(symbol: str) -> str:
    return unicodedata.normalize("NFD", symbol)
