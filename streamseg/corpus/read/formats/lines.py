"""Plain text, with an utterance on each line."""

import re
from collections.abc import Iterable
from itertools import pairwise

from streamseg.corpus.read.files import OpenFile, peek
from streamseg.corpus.read.notations import word_separator
from streamseg.corpus.read.transcriber import transcribe
from streamseg.corpus.read.transcript import Written
from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError

_NUMBERED = re.compile(r'^"?\d+(\.\d+)?"?[,;\t]|[,;\t]"?\d+(\.\d+)?"?\s*$')
_TIMED = re.compile(r"(^|\s)\[?(\d+[.:]\d+\s+\d+[.:]\d|\d+:\d\d:\d\d)|^\d+ \d{3,} ")
_TABBED = re.compile(r"\S\s*\t\s*\S")
_SPEAKER = re.compile(r"^\s*[A-Z][A-Za-z_]*\d?:\s+\S")
_ID = re.compile(r"\s*[^\s\d]*(\d{1,18})\S*\s+\S")


def read_lines(files: Iterable[OpenFile], settings: CorpusSettings) -> Written:
    [(name, blocks)] = files
    sample, blocks = peek(blocks)
    separator = word_separator(sample, settings)
    if settings.format is None and (line := _with_columns(sample, separator)):
        raise InputError(
            f"{name}: the format is in doubt: the lines seem to have columns, such as numbers, "
            f"times or speakers: {line[:60]!r}. Use --format csv or tsv, perhaps with --column; "
            "or, if all of it is speech, --format tagged, characters or text."
        )
    return Written(transcribe(name, blocks, separator), word_separator=separator)


def _with_columns(sample: list[str], separator: str | None) -> str | None:
    """The first of the lines that hold more than speech, if most of them do."""
    for pattern in [_NUMBERED] if separator else [_NUMBERED, _TIMED, _TABBED, _SPEAKER]:
        if len(found := list(filter(pattern.search, sample))) > 0.6 * len(sample):
            return found[0]
    ids = list(filter(None, map(_ID.match, sample)))
    rising = sum(int(a[1]) < int(b[1]) for a, b in pairwise(ids))
    return ids[0].string if rising > max(1, 0.6 * len(sample)) else None
