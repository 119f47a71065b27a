"""From sounds to a corpus: its inventory, stress, syllables and arrays.

All of these follow from the utterances that are given here, and from no others. The arrays
are made a passage at a time, whenever they are wanted. A step that can fail, or that learns
something of the whole, is taken at once and spooled.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import msgspec
import numpy as np

from streamseg.arrays import Bools, Ints
from streamseg.corpus.corpus import GOLD_SYLLABLES_NOTE, About, Corpus, stored
from streamseg.corpus.inventories import check_inventory_size, renumbering
from streamseg.corpus.phonology.alphabets import infer_alphabet
from streamseg.corpus.phonology.phones import (
    alphabet_notes,
    check_lengths,
    check_phones,
    declared,
    make_inventory,
    odd_phones,
    phone_counts,
    read_arpabet,
)
from streamseg.corpus.phonology.syllables import (
    Syllabary,
    initial_onsets,
    maximal_onset,
    words_matched,
)
from streamseg.corpus.read.arrays.forms import WordForms
from streamseg.corpus.read.arrays.tokens import gold_types, types_in, with_labels, with_words
from streamseg.corpus.read.companions.characters import (
    Characters,
    Spellings,
    characters_of,
    check_whole_units,
)
from streamseg.corpus.read.companions.morphemes import with_morphemes
from streamseg.corpus.read.companions.texts import stress_in
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.voicing import Voiced
from streamseg.corpus.settings import CorpusSettings, Names
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.pieces import Stage
from streamseg.corpus.storage.spool import Spool
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError

Pieces = Iterable[Utterances]
"""One for each passage. They can be gone through any number of times."""


@dataclass(frozen=True)
class Draft:
    """All that was read from a corpus's files. It can be pickled."""

    about: About
    """What does not depend on which utterances are heard."""
    voiced: Voiced
    settings: CorpusSettings
    declared_syllables: Names | None = None
    _latest: dict[bytes, Corpus] = field(default_factory=dict, init=False)

    def only(self, heard: Bools) -> Corpus:
        # The runs of a sweep mostly ask for the same utterances.
        if (corpus := self._latest.get(key := np.packbits(heard).tobytes())) is None:
            corpus = replace(self, voiced=self.voiced.only(heard)).corpus()
            self._latest.clear()
            self._latest[key] = corpus = replace(corpus, only=None)
        return corpus

    def corpus(self) -> Corpus:
        settings, transcript = self.settings, self.voiced.transcript
        voiced, inventory, notes = _with_inventory(self.voiced, settings)
        method = _syllabification(voiced, inventory, settings)
        forms = WordForms(voiced.sounds, inventory)
        build = _prepared if voiced.format == "prepared" else _in_phones
        pieces = build(voiced, forms, inventory, method)
        if file := transcript.tiers.get("pieces"):
            pieces = Spool(with_morphemes(pieces, inventory, transcript, file))
        if stress := transcript.tiers.get("stress"):
            digits = Spellings.of_words(stress.words)
            pieces = Stage(partial(_with_stress, digits), pieces, stress.passages)
            inventory = msgspec.structs.replace(inventory, stressed=True)
        lengths: Iterable[Ints] = map(forms.lengths, transcript.passages)
        if settings.unit == "syllable":
            pieces, inventory, baseline = _in_syllables(pieces, inventory, method)
            lengths = (piece.lengths for piece in pieces)
            notes.append(baseline)
        if names := self.declared_syllables:
            said, inventory = inventory, declared(inventory, names, None)
            numbers = renumbering(said, inventory, self.about.name)
            pieces = Stage(partial(Utterances.renumbered, units=numbers), pieces)
        if transcript.labels:
            pieces = Stage(partial(with_labels, transcript.labels), pieces, transcript.passages)
        units = 0
        for own, passage in zip(lengths, transcript.passages, strict=True):
            check_lengths(own, passage, transcript.names)
            units += int(own.sum())
        about = msgspec.structs.replace(
            self.about,
            inventory=inventory,
            length=len(transcript),
            notes=(*self.about.notes, *notes),
            gold_syllables=settings.unit == "syllable" and method != "utterance",
        )
        return replace(stored(about, pieces, units), only=self.only)


def _with_inventory(
    voiced: Voiced, settings: CorpusSettings
) -> tuple[Voiced, Inventory, list[str]]:
    """The words in the inventory's symbols, the inventory, and notes on it."""
    transcript, words, format = voiced
    frequencies = transcript.frequencies.tolist()
    phones = phone_counts(words, frequencies)
    alphabet: str | None = settings.alphabet
    if alphabet is None and settings.espeak is not None:
        alphabet = "ipa"
    elif alphabet is None:
        spelled = format == "text" and settings.pronunciations is None
        alphabet = "letters" if spelled else infer_alphabet(phones)
    # A prepared file's units are taken as they are written, as its gold file has them.
    if alphabet == "arpabet" and format != "prepared":
        words = read_arpabet(words, upper=any(phone != phone.lower() for phone in phones))
        phones = phone_counts(words, frequencies)
    inventory = make_inventory(phones, alphabet, any(word.stress for word in words), settings)
    check_phones(transcript, words, phones, inventory)
    notes = alphabet_notes(inventory) + odd_phones(transcript, words, phones, inventory)
    return voiced._replace(sounds=words), inventory, notes


def _syllabification(voiced: Voiced, inventory: Inventory, settings: CorpusSettings) -> str | None:
    """How syllables are found: by marks, word, utterance or, if prepared, units. None if not."""
    wanted = settings.unit == "syllable"
    if voiced.format == "prepared":
        settings.refuse(["syllabify"], "a prepared file's units are taken as they are")
        return "units" if wanted else None
    marked = any(word.syllables for word in voiced.sounds)
    method = settings.syllabify or ("marks" if marked else "utterance" if wanted else None)
    if method == "marks" and not marked:
        raise InputError(
            f"{voiced.transcript.names[0]} has no syllable marks. Name them with "
            "--syllable-separator, or use --syllabify utterance."
        )
    if method in ("word", "utterance") and inventory.vowels is None:
        raise InputError(
            "finding syllables needs the vowels, which are unknown. Give --alphabet or --vowels."
        )
    if method == "utterance" and not wanted:
        raise InputError("--syllabify utterance makes syllables the units: add --unit syllable.")
    return method


def _in_phones(
    voiced: Voiced, forms: WordForms, inventory: Inventory, method: str | None
) -> Pieces:
    forms.spread_stress()
    if method == "word":
        forms.syllabify()
    return Stage(with_words, Stage(forms.utterances, voiced.transcript.passages), types_in(voiced))


def _prepared(voiced: Voiced, forms: WordForms, inventory: Inventory, method: str | None) -> Pieces:
    """Without a gold file, each utterance is one word."""
    transcript = voiced.transcript
    units = Stage(partial(_as_one_word, forms, bool(method)), transcript.passages)
    if (gold := transcript.tiers.get("gold")) is None:
        return units
    cuts = Spool(map(_cuts_between_units, characters_of(gold), characters_of(transcript)))
    pieces = Stage(_with_gold, units, cuts)
    return Stage(with_words, pieces, gold_types(gold, pieces, inventory))


def _as_one_word(forms: WordForms, are_syllables: bool, passage: Passage) -> Utterances:
    units = forms.utterances(passage)
    ends = np.zeros_like(units.gold)
    ends[units.offsets[1:] - 1] = True
    return units.replace(gold=ends, syllables=units.gold if are_syllables else None)


def _cuts_between_units(words: Characters, units: Characters) -> Bools:
    check_whole_units(words, units)
    return words.ends[units.ends]


def _with_gold(piece: Utterances, gold: Bools) -> Utterances:
    return piece.replace(gold=gold)


def _with_stress(digits: Spellings, piece: Utterances, passage: Passage) -> Utterances:
    return piece.replace(stress=stress_in(digits, passage))


def _in_syllables(
    pieces: Pieces, inventory: Inventory, method: str | None
) -> tuple[Pieces, Inventory, str]:
    """The same speech with syllables as units, their inventory, and a note on the baseline."""
    if method == "utterance":
        # Onsets that start an utterance owe nothing to the gold words.
        vowels = np.array(inventory.vowels, bool)
        onsets = {onset for piece in pieces for onset in initial_onsets(piece, vowels)}
        pieces = (each.replace(syllables=maximal_onset(each, inventory, onsets)) for each in pieces)
    syllabary, grouped = Syllabary(inventory), Spool[Utterances]()
    matches, inside = np.zeros((2, 2), np.int64), 0
    for phones in pieces:
        grouped.append(syllables := syllabary.grouped(phones))
        assert phones.syllables is not None and syllables.syllables is not None
        matches[0] += words_matched(syllables.syllables, syllables.gold)
        if method == "utterance":
            matches[1] += words_matched(phones.syllables, phones.gold)
            inside += int(np.count_nonzero(phones.gold & ~phones.syllables))
    units, inventory = syllabary.finish()
    check_inventory_size(len(inventory.symbols))
    moved, unmoved = (matches[:, 0] / np.maximum(matches[:, 1], 1)).tolist()
    note = _baseline(method, moved, unmoved, inside)
    return Stage(partial(Utterances.renumbered, units=units), grouped), inventory, note


def _baseline(method: str | None, moved: float, unmoved: float, inside: int) -> str:
    baseline = f"cutting at every syllable scores word F {100 * moved:.1f}"
    if method != "utterance":
        return (
            f"{GOLD_SYLLABLES_NOTE}: as a baseline, {baseline}. "
            "--syllabify utterance cuts them without the words."
        )
    return (
        f"Syllables are cut across each utterance. {inside:,} word boundaries fell inside one, "
        f"which goes to the word of its nucleus. As a baseline, {baseline} "
        f"({100 * unmoved:.1f} against the unmoved words)."
    )
