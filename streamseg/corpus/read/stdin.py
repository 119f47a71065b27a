"""Standard input, read as it arrives.

Nothing here may depend on which lines happen to arrive together: the inventory and the legal
onsets are fixed beforehand, and the notation by the first line.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from streamseg.corpus.corpus import About, Corpus
from streamseg.corpus.phonology.alphabets import FIXED_SYMBOLS, infer_alphabet
from streamseg.corpus.phonology.phones import (
    alphabet_notes,
    bare,
    check_lengths,
    check_phones,
    make_inventory,
    named_units,
    read_arpabet,
)
from streamseg.corpus.phonology.pronunciation.dictionary import Dictionary
from streamseg.corpus.phonology.pronunciation.transcripts import commonest_unknown, pronouncer
from streamseg.corpus.read.arrays.forms import WordForms
from streamseg.corpus.read.arrays.tokens import types_in, with_words
from streamseg.corpus.read.files import Block, TextFiles, shown
from streamseg.corpus.read.formats.readers import LINES, reader_for, refuse_other_settings
from streamseg.corpus.read.notations import (
    stated_format,
    word_separator,
)
from streamseg.corpus.read.transcriber import transcribe
from streamseg.corpus.read.voicing import Voice, Voiced
from streamseg.corpus.settings import STANDARD_INPUT, CorpusSettings
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError

_NAME = shown(STANDARD_INPUT)


def read_arriving(settings: CorpusSettings) -> Corpus:
    """A corpus whose `about.left_out` and `about.unknown_words` grow as it is read."""
    reason = f"{_NAME} is read as it arrives. Save it to a file first"
    settings.refuse(
        ("stress", "stress_encoding", "gold", "gold_encoding", "morphemes", "syllabify"), reason
    )
    refuse_other_settings(LINES, settings, reason)
    if settings.unit == "syllable" or settings.format == "prepared":
        wanted = "--unit syllable" if settings.unit == "syllable" else "--format prepared"
        raise InputError(f"{wanted} does not apply: {reason}.")
    pipe = _Pipe(settings)
    return Corpus(pipe.about, pipe.chunks, tuple(pipe.files.paths))


class _Pipe:
    def __init__(self, settings: CorpusSettings) -> None:
        self._settings = settings
        self.files = TextFiles(settings.encoding)
        self._pronouncer = pronouncer(settings, self.files)
        self._inventory = inventory = self._named_inventory()
        self._upper = all(symbol == symbol.upper() for symbol in inventory.symbols)
        # Unmarked syllables, over which stress is spread, start with at most one consonant.
        self._onsets = {np.int32(unit).tobytes() for unit in range(len(inventory.symbols))}
        notes = tuple(alphabet_notes(inventory))
        self.about = About(_NAME, inventory, None, files=(_NAME,), notes=notes)

    def _named_inventory(self) -> Inventory:
        settings = self._settings
        if settings.inventory is not None:
            phones = Counter(named_units(settings.inventory))
        elif isinstance(self._pronouncer, Dictionary):
            phones = Counter(p for word in self._pronouncer.all_words() for p in word.phones)
        elif settings.alphabet in FIXED_SYMBOLS and not self._pronouncer:
            phones = Counter(FIXED_SYMBOLS[settings.alphabet])
        else:
            raise InputError(
                f"{_NAME} is read as it arrives, so its inventory must be named first. Give "
                '--inventory "a b c ...", --alphabet br, arpabet or letters, or --pronunciations. '
                "For a table, CHAT, ELAN or a TextGrid, give --format."
            )
        spelled = settings.format == "text" and not self._pronouncer
        alphabet = settings.alphabet or ("letters" if spelled else infer_alphabet(phones))
        symbols = {bare(phone, alphabet) for phone in phones}
        stressed = settings.espeak is not None or symbols != set(phones)
        return make_inventory(symbols, alphabet, stressed, settings)

    def chunks(self) -> Iterator[Utterances]:
        voice, heard = None, False
        for block in self.files.blocks(STANDARD_INPUT):
            first_line = next(filter(str.strip, block.lines), None)
            if first_line is None:
                continue
            voice = voice or self._voice(first_line)
            if len((voiced := self._sounded(block, voice)).transcript):
                heard = True
                yield from self._assembled(voiced)
        if not heard:
            raise InputError(f"{_NAME} is empty: it ended without an utterance to hear.")

    def _voice(self, line: str) -> Voice:
        settings = self._settings
        if (reader := reader_for([line], settings)) is not LINES:
            raise InputError(
                f"{_NAME} looks like {reader.kind}. Give --format {reader.formats[0]}."
            )
        separator = word_separator([line], settings)
        unstated = "dotted" if self._inventory.alphabet == "arpabet" else "characters"
        format = stated_format(separator, settings) or unstated
        return Voice(format, separator, [line], settings, self._pronouncer)

    def _sounded(self, block: Block, voice: Voice) -> Voiced:
        transcript = transcribe(_NAME, [block], voice.notation.word)
        voiced = voice(transcript.without_blanks())
        for reason, count in transcript.left_out.items():
            self.about.left_out[reason] = self.about.left_out.get(reason, 0) + count
        if "unknown word" in transcript.left_out:
            self.about.unknown_words.clear()
            self.about.unknown_words.update(commonest_unknown(voice.unknown_words))
        return voiced

    def _assembled(self, voiced: Voiced) -> Iterator[Utterances]:
        inventory, transcript = self._inventory, voiced.transcript
        if inventory.alphabet == "arpabet":
            voiced = voiced._replace(sounds=read_arpabet(voiced.sounds, self._upper))
        phones = {phone for word in voiced.sounds for phone in word.phones}
        check_phones(transcript, voiced.sounds, phones, inventory)
        forms = WordForms(voiced.sounds, inventory)
        forms.spread_stress(self._onsets)
        for passage, types in zip(transcript.passages, types_in(voiced), strict=True):
            # Whether syllables are marked at all could only be told from lines yet to come.
            utterances = with_words(forms.utterances(passage), types).replace(syllables=None)
            check_lengths(utterances.lengths, passage, transcript.names)
            yield utterances
