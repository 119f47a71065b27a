"""From the phones of a corpus to its inventory, with the checks and notes on the way."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

import msgspec
import numpy as np

from streamseg import limits
from streamseg.arrays import Ints
from streamseg.corpus.inventories import check_inventory_size, vowel_flags
from streamseg.corpus.phonology import alphabets
from streamseg.corpus.phonology.notation import IPA_STRESS, Word, characters
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.settings import CorpusSettings, Names, listed
from streamseg.corpus.speech import Inventory
from streamseg.errors import InputError

_PUNCTUATION = re.compile(r'[,;"“”]|.[.!?]$|^\.|[<>\[\]*].|.[<>\[\]*]')
_WORDLIKE = re.compile("[A-Za-z_]{6}")


def phone_counts(words: Sequence[Word], frequencies: Iterable[int]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, frequency in zip(words, frequencies, strict=True):
        for phone in word.phones:
            counts[phone] += frequency
    return counts


def read_arpabet(words: Sequence[Word], upper: bool) -> list[Word]:
    """These words with their stress digits taken off the vowels, and perhaps in upper case."""

    @cache
    def read(phone: str) -> tuple[str, int]:
        bare, stress = alphabets.without_stress_digit(phone)
        return bare.upper() if upper else bare, stress or 0

    def convert(word: Word) -> Word:
        phones, stress = zip(*map(read, word.phones), strict=True)
        return Word(phones, stress if any(stress) else word.stress, word.syllables)

    return [convert(word) if word.phones else word for word in words]


def named_units(names: Names, known: Collection[str] = ()) -> list[str]:
    """The units of `--inventory` or `--vowels`. A single run of characters names each of them."""
    items = listed(names)
    if isinstance(names, str) and len(items) == 1 and items[0] not in known:
        return characters(items[0])
    return items


def bare(phone: str, alphabet: str | None) -> str:
    """A phone without its stress."""
    phone = phone.strip("".join(IPA_STRESS))
    return alphabets.without_stress_digit(phone)[0] if phone and alphabet == "arpabet" else phone


def make_inventory(
    phones: Collection[str], alphabet: str | None, stressed: bool, settings: CorpusSettings
) -> Inventory:
    """The inventory of these phones, or the one that the settings name."""
    if settings.inventory is not None:
        phones = {bare(unit, alphabet) for unit in named_units(settings.inventory, phones)} - {""}
    symbols = tuple(sorted(phones))
    check_inventory_size(len(symbols))
    vowels = alphabets.vowels_of(alphabet, symbols)
    if settings.vowels is not None:
        named = {bare(vowel, alphabet) for vowel in named_units(settings.vowels, phones)}
        vowels = tuple(symbol in named for symbol in symbols)
        if not any(vowels):
            raise InputError(
                f"none of the --vowels is in the corpus, whose units are: {' '.join(symbols[:99])}"
            )
    unit = "letter" if alphabet == "letters" else "phone"
    return Inventory(symbols, vowels, stressed, unit, alphabet)


def lists_syllables(settings: CorpusSettings) -> bool:
    """With syllables as units, `inventory` lists either them or the phones they are made of.

    A list is of phones if it is ARPAbet's, or if over a third of its items are one character.
    """
    if settings.inventory is None or settings.unit != "syllable":
        return False
    items = named_units(settings.inventory)
    singles = sum(len(characters(bare(item, None))) == 1 for item in items)
    return not alphabets.is_arpabet(items) and 3 * singles <= len(items)


def declared(inventory: Inventory, names: Names, vowels: Names | None) -> Inventory:
    """Like `inventory`, but with the units that `names` lists."""
    units = named_units(names, inventory.symbols)
    symbols = tuple(sorted({bare(unit, inventory.alphabet) for unit in units} - {""}))
    check_inventory_size(len(symbols))
    if inventory.unit == "syllable":
        nuclei: Iterable[bool] = [True] * len(symbols)
    elif vowels is not None:
        nuclei = map(set(named_units(vowels, symbols)).__contains__, symbols)
    else:
        nuclei = alphabets.vowels_of(inventory.alphabet or "ipa", symbols) or ()
    flags = dict(zip(symbols, nuclei, strict=False)) | vowel_flags(inventory)
    return msgspec.structs.replace(
        inventory,
        symbols=symbols,
        vowels=inventory.vowels and tuple(map(flags.__getitem__, symbols)),
    )


def check_lengths(lengths: Ints, passage: Passage, names: Sequence[str]) -> None:
    if lengths.max(initial=0) > limits.UTTERANCE_UNITS:
        first = int(np.argmax(lengths > limits.UTTERANCE_UNITS))
        raise InputError(
            f"{passage.place(names, first)}: the utterance has {lengths[first]:,} units, over the "
            f"limit of {limits.UTTERANCE_UNITS:,}. Split it over several lines."
        )


def first_place(transcript: Transcript, words: Sequence[Word], phones: Collection[str]) -> str:
    """Where one of these phones is first said."""
    wanted = set(phones)
    return transcript.first_of([not wanted.isdisjoint(word.phones) for word in words])[1]


def check_phones(
    transcript: Transcript, words: Sequence[Word], phones: Collection[str], inventory: Inventory
) -> None:
    """Refuse a phone that the named inventory or alphabet does not have."""
    for strangers, problem in (
        (sorted(set(phones) - set(inventory.symbols)), "the inventory. Name it in --inventory"),
        (
            alphabets.outsiders(inventory.alphabet, sorted(phones)),
            f"the {inventory.alphabet} alphabet. Correct it, or give --vowels, not --alphabet",
        ),
    ):
        if strangers:
            place = first_place(transcript, words, strangers[:1])
            raise InputError(f"{place}: {strangers[0][:40]!r} is not in {problem}.")


def alphabet_notes(inventory: Inventory) -> list[str]:
    notes = []
    if inventory.alphabet == "letters":
        notes.append("Letters are the units. For phones, give --pronunciations or --espeak.")
    if inventory.vowels is None:
        notes.append("The vowels are unknown. To name them, give --alphabet or --vowels.")
    return notes


def odd_phones(
    transcript: Transcript, words: Sequence[Word], phones: Counter[str], inventory: Inventory
) -> list[str]:
    """Notes on phones that look like accidents. Some are real, so none is changed."""
    kinds: dict[str, Callable[[str], object]] = {
        "Punctuation is read as part of the speech": _PUNCTUATION.search,
        "Characters that were lost or cannot be seen are read as phones": lambda phone: (
            "\ufffd" in phone or not phone.isprintable()
        ),
    }
    if inventory.alphabet is None:
        for alphabet in ("br", "arpabet"):
            strangers = set(alphabets.outsiders(alphabet, list(phones)))
            others = {phone: count for phone, count in phones.items() if phone not in strangers}
            few = len(strangers) <= 8 and sum(others.values()) >= 0.98 * phones.total()
            if few and alphabets.infer_alphabet(others) == alphabet:
                kinds[f"The alphabet would be {alphabet} but for"] = strangers.__contains__
    elif inventory.alphabet == "ipa":
        kinds["What look like words are read as phones"] = _WORDLIKE.search
    notes = []
    for problem, test in kinds.items():
        if odd := sorted(filter(test, phones)):
            shown = ", ".join(repr(phone[:20]) for phone in odd[:8])
            notes.append(f"{problem}: {shown} (first at {first_place(transcript, words, odd)}).")
    return notes
