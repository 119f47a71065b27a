"""The separators of a corpus with an utterance on each line, and checks of their use."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from streamseg.corpus.phonology.notation import (
    CHARACTERS,
    DOTTED,
    TAGGED,
    WORD_TAGS,
    Notation,
)
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.settings import CorpusSettings, listed
from streamseg.errors import InputError

SEPARATORS = ("word_separator", "syllable_separator", "phone_separator")

_WORD_TAG = re.compile("|".join(WORD_TAGS), re.IGNORECASE)
_SYLLABLE_TAG = re.compile(";esyll|SYLLABLE_BOUNDARY", re.IGNORECASE)
_TAG = re.compile(f"{_WORD_TAG.pattern}|{_SYLLABLE_TAG.pattern}", re.IGNORECASE)


def has_word_tag(text: str) -> bool:
    return bool(_WORD_TAG.search(text))


def word_separator(sample: Sequence[str], settings: CorpusSettings) -> str | None:
    """What ends a word in lines like these; None for white space."""
    if settings.word_separator is not None:
        given = _typed(settings.word_separator)
        return given if given.strip(" ") else None
    tags = Counter(tag for line in sample for tag in _WORD_TAG.findall(line))
    if tags and settings.format in (None, "tagged", "csv", "tsv"):
        return tags.most_common(1)[0][0]
    return TAGGED.word if settings.format == "tagged" else None


def stated_format(separator: str | None, settings: CorpusSettings) -> str | None:
    """The format that the settings or the word separator settle, if they do."""
    if settings.format not in (None, "csv", "tsv"):
        return settings.format
    if settings.gold is not None:
        return "prepared"
    if separator is not None or settings.phone_separator:
        return "tagged"
    if settings.pronunciations or settings.espeak or settings.alphabet == "letters":
        return "text"
    if settings.alphabet == "br" or settings.phone_separator == "":
        return "characters"
    return None


def notation_of(
    format: str, separator: str | None, words: Sequence[str], settings: CorpusSettings
) -> Notation:
    """The format's separators, or those of the settings. An empty one means that there is none."""
    notation = {"tagged": TAGGED, "dotted": DOTTED}.get(format, CHARACTERS)
    syllable, phone = notation.syllable, notation.phone
    if format == "tagged" and (tag := next(filter(None, map(_SYLLABLE_TAG.search, words)), None)):
        syllable = tag[0]
    if settings.syllable_separator is not None:
        syllable = _typed(settings.syllable_separator) or None
    if settings.phone_separator is not None:
        phone = _typed(settings.phone_separator) or None
    levels = {"word": separator or " ", "syllable": syllable, "phone": phone}
    for outer, inner in (("word", "syllable"), ("word", "phone"), ("syllable", "phone")):
        first, second = levels[outer], levels[inner]
        if first and second and first in second:
            raise InputError(
                f"the {outer} separator {first!r} is part of the {inner} separator {second!r}, so "
                f"they cannot be told apart. Set --{outer}-separator and --{inner}-separator."
            )
    # `--vowels aeiou` names five phones, and not a long one.
    lists = [listed(names) for names in (settings.inventory, settings.vowels) if names]
    named = [name for names in lists if len(names) > 1 for name in names]
    return Notation(separator, syllable, phone, tuple(name for name in named if len(name) > 1))


def check_stray_tags(transcript: Transcript, notation: Notation) -> None:
    """Refuse a tag that would be read as phones."""
    for index, word in enumerate(transcript.words):
        for tag in _TAG.findall(word) if ";" in word or "_" in word else ():
            if tag != notation.syllable and transcript.frequencies[index]:
                raise InputError(
                    f"{transcript.place_of_word(index)}: the tag {tag!r} is not one of the "
                    "separators in use. Correct it, or name it with --word-separator or "
                    "--syllable-separator."
                )


def check_untagged_lines(transcript: Transcript, notation: Notation) -> None:
    """Refuse lines that lack the word separator because they are no utterances."""
    if notation.word is None:
        return
    if transcript.longest < 2:
        raise InputError(
            f"{transcript.names[0]}: no line has the word separator {notation.word!r}. Name the "
            "right one with --word-separator, or another --format."
        )
    blank = np.array([not word.strip() for word in transcript.words])
    alone, tagged, closed = np.zeros(len(blank), np.int64), 0, 0
    for passage in transcript.passages:
        last_words, has_tag = passage.tokens[passage.offsets[1:] - 1], passage.counts > 1
        np.add.at(alone, last_words[~has_tag & ~blank[last_words]], 1)
        tagged, closed = tagged + has_tag.sum(), closed + blank[last_words[has_tag]].sum()
    # Where the separator only stands between words, a line of one word rightly has none.
    if not alone.any() or closed / tagged < 0.9:
        return
    elsewhere = np.flatnonzero(transcript.frequencies > alone)
    known = {phone for word in elsewhere for phone in notation.parse(transcript.words[word]).phones}
    for word in np.flatnonzero(alone):
        if not known.issuperset(notation.parse(transcript.words[word]).phones):
            raise InputError(
                f"{transcript.place_of_word(int(word))}: {transcript.words[word][:40]!r} has no "
                f"{notation.word} and is unlike the other lines. Remove it if it is a title or a "
                f"comment; otherwise end it with {notation.word}."
            )


def _typed(separator: str) -> str:
    return separator.replace("\\t", "\t")
