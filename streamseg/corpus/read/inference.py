"""Which notation a corpus's words show. What is doubtful is refused, never guessed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from streamseg.corpus.phonology.alphabets import ONLY_IPA, infer_alphabet, is_arpabet
from streamseg.corpus.phonology.notation import Notation, characters
from streamseg.corpus.read.notations import check_stray_tags, stated_format
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError

# What spelling rarely has: a digit or symbol against a letter.
_SYMBOL_IN_WORD = re.compile(r"[^\W\d_][\d&#%*~^|$=]|[\d&#%*~^|$=][^\W\d_]|\w[/(]\w|^@\w|\w@$")
_PUNCTUATED = re.compile(r"(?:^|\w)[.,?!;:…。]+[\"'”’)]*$|\w['’]\w")
_PLAIN_WORD = re.compile("[A-Za-z][a-z']*[.,?!]?")
_DOT_IN_WORD = re.compile(r"[^\W\d_]\.[^\W_]|[^\W_]\.[^\W\d_]")
_HYPHEN = re.compile("[-_]")
_SPACED_PHONES = "a word for each phone, or phones with no word boundaries"
_AS_PREPARED = "--format prepared --gold FILE, --word-separator, or --format characters"
_AS_EITHER = "--format text or --format characters (in a table: --alphabet letters, br or ipa)"

_MARKUP = re.compile(
    r"[*|\\<>=\[\]{}^~#`]|(?<=[^\W\d])[,;/](?=\w)|(?<=\w)[,;](?=[^\W\d])|^[@%]\w|^/|/$"
)
_COMMA_IN_PHRASE = re.compile(r"(?<=[^\W\d_A-Z]),(?=[^\W\d_])")
_IDEOGRAPHIC_PUNCTUATION = re.compile("[\u3001-\u3004\u3008-\u3020]")
_SEPARATING = frozenset('-|*.,;_<>=[]()"\\+!')
_LANGUAGE_FLAG = re.compile(r"\([a-z]{2,3}(-[a-z]+)*\)")
_CLEARLY = 0.3
"""The share of words unlike spelling that shows phones, whatever their alphabet."""


def settled_format(transcript: Transcript, separator: str | None, settings: CorpusSettings) -> str:
    """The format that the settings give or the words show.

    Unless `--format` names it, every word must fit it.
    """
    stated = stated_format(separator, settings)
    format = stated or _inferred(transcript, settings)
    if format in ("tagged", "prepared") and settings.inventory is None:
        _check_language_flags(transcript)
    if format != settings.format and format in _STRAYS:
        _refuse_strays(transcript, _STRAYS[format](transcript, settings), format)
    return format


def look_like_phones(words: Sequence[str]) -> bool:
    plain = (re.sub(r"^&[+~-]?|@[\w:$]+$|\(\w+\)", "", word) for word in words)
    return sum(map(_cannot_be_spelling, plain)) > max(2, _CLEARLY * len(words))


def _check_language_flags(transcript: Transcript) -> None:
    """Refuse espeak's marks around a word of another language, among phones between spaces."""
    pieces = {piece for word in transcript.words if "(" in word for piece in word.split()}
    if flags := sorted(filter(_LANGUAGE_FLAG.fullmatch, pieces)):
        first = next(n for n, word in enumerate(transcript.words) if flags[0] in word.split())
        raise InputError(
            f"{transcript.place_of_word(first)}: {' '.join(flags[:8])} would be read as phones, "
            "but espeak marks a change of language so. Remove the marks, or those utterances."
        )


def _inferred(transcript: Transcript, settings: CorpusSettings) -> str:
    """The format of a corpus whose words stand between spaces."""
    check_stray_tags(transcript, Notation(syllable=settings.syllable_separator))
    if _is_dotted(transcript, settings):
        return "dotted"
    if _has_a_phone_for_each_word(transcript):
        raise _doubtful(transcript.names[0], f"it has {_SPACED_PHONES}", _AS_PREPARED)
    if settings.alphabet or settings.stress or settings.syllable_separator:
        return "characters"
    return _spelling_or_phones(transcript, settings)


def _is_dotted(transcript: Transcript, settings: CorpusSettings) -> bool:
    phones = set(re.findall(r"[^.|,\s]+", " ".join(transcript.words)))
    dots, name = _share(transcript, _DOT_IN_WORD.search), transcript.names[0]
    # No spelling need be tried word by word: ARPAbet has few symbols, in any case and stress.
    if settings.alphabet == "arpabet" or (len(phones) < 500 and is_arpabet(phones)):
        if dots or transcript.longest == 1:
            return True
        raise _doubtful(name, f"its ARPAbet has {_SPACED_PHONES}", _AS_PREPARED)
    if dots >= 0.1 and settings.syllable_separator != ".":
        remedy = "--format dotted, or --format characters --syllable-separator ."
        raise _doubtful(name, "its dots may part phones or syllables", remedy)
    return False


def _has_a_phone_for_each_word(transcript: Transcript) -> bool:
    kinds = len(transcript.words)
    singles = _share(transcript, _is_one_phone)
    few_kinds = transcript.tokens > 30 * kinds and kinds < 200
    return kinds > 3 and transcript.longest > 3 and singles > (0.4 if few_kinds else 0.85)


def _is_one_phone(word: str) -> bool:
    return (len(word) if word.isascii() else len(characters(word.lstrip("ˈˌ")))) == 1


def _spelling_or_phones(transcript: Transcript, settings: CorpusSettings) -> str:
    words = transcript.words
    phonemic = _share(transcript, _cannot_be_spelling)
    punctuated = _share(transcript, _PUNCTUATED.search)
    phones = phonemic >= 0.1 and (phonemic >= _CLEARLY or _alphabet(transcript) is not None)
    lettered = not all(map(str.isdigit, words))
    hyphenated = transcript.tokens > 9 and _share(transcript, _HYPHEN.search) > _CLEARLY
    cases = (
        (phones and punctuated < max(0.1, phonemic / 2), "characters"),
        (phonemic < 0.1 and punctuated > 2 * phonemic, "text"),
        # The two readings of these are alike but for the alphabet.
        (all(word.isalpha() and word == word.lower() for word in words), "text"),
        (lettered and all(word.isalnum() and word == word.upper() for word in words), "characters"),
        # Capitals that were phones would also turn up inside the words of so large a vocabulary.
        (lettered and len(words) >= 50 and phonemic < 0.01, "text"),
    )
    for holds, format in cases:
        if holds and not (hyphenated and format == "text"):
            return format
    _refuse_strays(transcript, _strays_in_text(transcript, settings), "text")
    if hyphenated:
        remedy = "--phone-separator or --syllable-separator, or --format text"
        raise _doubtful(transcript.names[0], "its '-' or '_' may part phones or syllables", remedy)
    odd = next((index for index, word in enumerate(words) if _cannot_be_spelling(word)), 0)
    cause = f"{words[odd][:40]!r} may be spelling, or have a character for each phone"
    raise _doubtful(transcript.place_of_word(odd), cause, _AS_EITHER)


def _alphabet(transcript: Transcript) -> str | None:
    """The one that all the characters fit, but for those that are one in fifty or rarer."""
    counts: Counter[str] = Counter()
    for word, frequency in zip(transcript.words, transcript.frequencies.tolist(), strict=True):
        for character in word.replace("/", ""):
            counts[character] += frequency
    if any(map(ONLY_IPA.search, counts)):
        return "ipa"
    total = counts.total()
    usual = {symbol: count for symbol, count in counts.items() if 50 * count > total}
    return infer_alphabet(counts) or infer_alphabet(usual)


def _strays_in_text(transcript: Transcript, settings: CorpusSettings) -> Iterable[Sequence[str]]:
    # Programs that need one character for each phone take these from among the ideographs.
    ideographs = not (settings.espeak or settings.pronunciations or settings.alphabet)

    # A space that was left out after a comma is a slip. A separator would be in most lines.
    slips = [bool("," in word and _COMMA_IN_PHRASE.search(word)) for word in transcript.words]
    are_slips = 2 * transcript.having(slips).sum() < len(transcript)

    def strays(word: str) -> list[str]:
        word = _COMMA_IN_PHRASE.sub("", word) if are_slips else word
        odd = [each for each in word if unicodedata.category(each) in ("So", "Co", "Cn", "Cc")]
        return _MARKUP.findall(word) + odd + _IDEOGRAPHIC_PUNCTUATION.findall(word) * ideographs

    return (() if _PLAIN_WORD.fullmatch(word) else strays(word) for word in transcript.words)


def _strays_in_characters(transcript: Transcript, settings: CorpusSettings) -> Iterable[list[str]]:
    named = (settings.syllable_separator, settings.inventory, settings.vowels)
    suspect = _SEPARATING - set("".join("".join(each) for each in named if each))
    if suspect.isdisjoint("".join(transcript.words)):
        return ()
    alphabet = settings.alphabet or _alphabet(transcript)
    # Syllabified corpora with alphabets of their own use any symbol for a phone.
    if alphabet != "ipa" and _share(transcript, re.compile(r"\w/\w").search) >= 0.1:
        suspect = suspect & set('.,;"')
    # A comma is pointed out later.
    suspect -= {"br": set("*(),"), "ipa": {","}}.get(alphabet or "", set())
    return ([each for each in word if each in suspect] for word in transcript.words)


def _strays_in_tagged(transcript: Transcript, settings: CorpusSettings) -> Iterable[list[str]]:
    """Separators that stand alone among the phones of IPA or ARPAbet."""
    named = (settings.syllable_separator, settings.phone_separator, settings.inventory)
    suspect = set("-|*.") - set("".join("".join(each) for each in named if each))
    phones = set(" ".join(transcript.words).split())
    others = {phone for phone in phones if phone[0].isalpha() and "_" not in phone}
    if suspect.isdisjoint(phones) or not infer_alphabet(Counter(others)):
        return ()
    return ([each for each in word.split() if each in suspect] for word in transcript.words)


_STRAYS: dict[str, Callable[[Transcript, CorpusSettings], Iterable[Sequence[str]]]] = {
    "text": _strays_in_text,
    "characters": _strays_in_characters,
    "tagged": _strays_in_tagged,
}


def _refuse_strays(transcript: Transcript, by_word: Iterable[Sequence[str]], format: str) -> None:
    found = list(by_word)
    if not any(found):
        return
    first, place = transcript.first_of(list(map(bool, found)))
    symbols = list(dict.fromkeys(symbol for strays in (found[first], *found) for symbol in strays))
    fate = "would be dropped from spelling" if format == "text" else "would be read as phones"
    raise _doubtful(
        place,
        f"{transcript.words[first][:40]!r} does not fit, and "
        f"{', '.join(map(repr, symbols[:8]))} {fate}",
        "--word-separator, --syllable-separator or --phone-separator if they are separators. "
        f"Otherwise remove them, or say what the file is, as with --format {format}",
    )


def _share(transcript: Transcript, test: Callable[[str], object]) -> float:
    """The share of the tokens that pass."""
    passing = transcript.frequencies[np.fromiter(map(bool, map(test, transcript.words)), bool)]
    return float(passing.sum() / transcript.tokens)


def _doubtful(place: str, cause: str, remedy: str) -> InputError:
    return InputError(f"{place}: the format is in doubt: {cause}. Use {remedy}.")


def _cannot_be_spelling(word: str) -> bool:
    if _PLAIN_WORD.fullmatch(word):  # most are, and need none of the rest
        return False
    mixed_case = word[1:] != word[1:].lower() and word != word.upper() and word != word.title()
    return bool(mixed_case or _SYMBOL_IN_WORD.search(word) or ONLY_IPA.search(word))
