"""From written words to their sounds."""

import unicodedata
from collections import Counter
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from streamseg.arrays import Bools, Ints
from streamseg.corpus.phonology.notation import Notation, Word
from streamseg.corpus.phonology.pronunciation.transcripts import pronounce
from streamseg.corpus.phonology.pronunciation.words import Pronouncer
from streamseg.corpus.read.notations import SEPARATORS, check_stray_tags, notation_of
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.settings import CorpusSettings, listed


class Voiced(NamedTuple):
    """Utterances that all have a sound."""

    transcript: Transcript
    sounds: list[Word]
    """One for each of the transcript's words."""
    format: str

    @property
    def sizes(self) -> Ints:
        return np.array([len(word.phones) for word in self.sounds], np.int64)

    def only_said(self) -> "Voiced":
        """Without the words of utterances that were left out, which must have no effect."""
        said = self.transcript.frequencies > 0
        sounds = list(compress(self.sounds, said.tolist()))
        return Voiced(self.transcript.keeping(said), sounds, self.format)

    def only(self, heard: Bools) -> "Voiced":
        return self._replace(transcript=self.transcript.without(~heard, None)).only_said()


class Voice:
    """Sounds out transcripts that are written alike: a whole file, or each block of a pipe."""

    def __init__(
        self,
        format: str,
        separator: str | None,
        sample: list[str],
        settings: CorpusSettings,
        pronouncer: Pronouncer | None,
    ) -> None:
        self._format, self._pronouncer = format, pronouncer
        self._languages = listed(settings.language or ())
        self.unknown_words: Counter[str] = Counter()
        if format != "text":
            reason = f"the corpus is {format}, and not spelled"
            settings.refuse(("pronunciations", "espeak"), reason)
        if format in ("text", "prepared"):
            settings.refuse(SEPARATORS, f"the corpus is read as {format}")
            self.notation = Notation()
        else:
            self.notation = notation_of(format, separator, sample, settings)

    def __call__(self, transcript: Transcript) -> Voiced:
        check_stray_tags(transcript, self.notation)
        if self._format == "text":
            transcript, sounds, unknown = pronounce(transcript, self._pronouncer, self._languages)
            self.unknown_words.update(unknown)
        elif self._format == "prepared":
            sounds = [Word((unicodedata.normalize("NFC", unit),)) for unit in transcript.words]
        else:
            # A tagged word is written with or without the space before it.
            parse = cache(self.notation.parse)
            sounds = [parse(word.removeprefix(" ")) for word in transcript.words]
        silent = ~transcript.having([bool(word.phones) for word in sounds])
        if self.notation.word is not None and silent.any():
            blank = silent & transcript.where(lambda passage: passage.counts == 1)
            transcript, silent = transcript.without(blank, None), silent[~blank]
        return Voiced(transcript.without(silent, "no words"), sounds, self._format).only_said()
