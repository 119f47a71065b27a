"""What a table's columns hold, by their headers."""

import re
from collections.abc import Sequence

from streamseg.corpus.read.formats.table.shape import TableShape, columns_like, header_key
from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError, unknown

Columns = dict[str, int]
"""The place of each kind of column that a table has."""

AGE = re.compile(r"((target )?child ?)?age( ?(in )?(?P<unit>day|week|month|mo|year)s?)?")
SPEAKER_COLUMNS = ("role", "is_child", "type", "code", "speaker_id", "speaker_name")
CHILD_COLUMNS = ("child", "child_id", "corpus")

# Headers, as `header_key` leaves them. The first of each kind that the table has is used.
_HEADERS = {
    "gloss": ("gloss", "orthography|spelling", "utterances?|text|sentence"),
    "child": ("(target )?child( name)?",),
    "child_id": ("(target )?child id",),
    "corpus": ("corpus name|corpus", "corpus id"),
    "role": ("(speaker )?role",),
    "is_child": ("is child",),
    "type": ("speaker type",),
    "code": ("speaker code", "speaker", "participant|who"),
    "speaker_id": ("speaker id",),
    "speaker_name": ("speaker name",),
    "language": ("language",),
    "addressee": ("addressee|xds",),
    "recording": ("transcript id", "recording filename", "raw filename"),
    "order": ("utterance order",),
    "utterance_id": ("utterance id",),
    "token_order": ("(token|word) order",),
    "segment_onset": ("segment onset",),
    "media_start": ("media start",),
    "media_unit": ("media unit",),
}
_MISSING = {"", "na", "n/a", "#n/a", "null", "\\n"}


def find_columns(name: str, shape: TableShape, settings: CorpusSettings) -> Columns:
    found = {kind: _first_like(shape, patterns) for kind, patterns in _HEADERS.items()}
    found |= {"utterance": shape.utterance, "age": _age_column(name, shape.header, settings)}
    columns = {kind: place for kind, place in found.items() if place is not None}
    for setting, kinds in (
        ("age_unit", ["age"]),
        ("child", ["child", "child_id"]),
        ("roles", SPEAKER_COLUMNS),
    ):
        if columns.keys().isdisjoint(kinds):
            settings.refuse([setting], f"{name} has no {kinds[0]} column")
    return columns


def filled(cell: str) -> str:
    """The cell, or nothing if it is how R, a spreadsheet or a database writes nothing."""
    return "" if cell.strip().lower() in _MISSING else cell.strip()


def numbers_in(cells: Sequence[str], name: str, lines: Sequence[int]) -> list[float]:
    """NaN where a cell is empty."""
    try:
        return list(map(float, cells))
    except ValueError:
        return [_number(cell, name, line) for cell, line in zip(cells, lines, strict=True)]


def _number(cell: str, name: str, line: int) -> float:
    try:
        return float(cell)
    except ValueError:
        if not filled(cell):
            return float("nan")
    # With three digits after it, a comma might set off thousands.
    if re.fullmatch(r"\d+,\d+", cell.strip()) and not re.fullmatch(r"[1-9]\d?\d?,\d{3}", cell):
        return float(cell.replace(",", "."))
    raise InputError(
        f"{name}, line {line}: {cell[:40]!r} is not a plain number. Write it as 1234.5, or leave "
        "the cell empty."
    )


def _first_like(shape: TableShape, patterns: Sequence[str]) -> int | None:
    found = (place for each in patterns for place in columns_like(shape.header, re.compile(each)))
    return next((place for place in found if place != shape.utterance), None)


def _age_column(name: str, header: list[str], settings: CorpusSettings) -> int | None:
    ages = columns_like(header, AGE)
    if settings.age_column is not None:
        ages = columns_like(header, re.compile(re.escape(header_key(settings.age_column))))
        if not ages:
            raise unknown("column", settings.age_column, header)
    if len(ages) > 1:
        names = " and ".join(repr(header[column]) for column in ages)
        raise InputError(f"{name}: {names} both give ages. Choose one with --age-column.")
    return ages[0] if ages else None
