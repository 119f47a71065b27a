"""From the rows of a table to a transcript, in the order in which the child heard them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np

from streamseg.arrays import Ints
from streamseg.corpus.identity import Coded, as_field
from streamseg.corpus.read.files import OpenFile, peek
from streamseg.corpus.read.formats import aclew
from streamseg.corpus.read.formats.chat.words import language_code, spoken_words
from streamseg.corpus.read.formats.table.ages import Ages
from streamseg.corpus.read.formats.table.columns import filled, find_columns, numbers_in
from streamseg.corpus.read.formats.table.people import Party, People
from streamseg.corpus.read.formats.table.shape import (
    Rows,
    TableShape,
    find_shape,
    header_key,
    rows_of,
)
from streamseg.corpus.read.formats.table.tokens import has_tokens, joined
from streamseg.corpus.read.inference import look_like_phones
from streamseg.corpus.read.notations import stated_format, word_separator
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.selection import Hearers, in_order_of_age
from streamseg.corpus.read.transcriber import Transcriber, Unsplit
from streamseg.corpus.read.transcript import Label, Transcript, Written, numbering
from streamseg.corpus.settings import CorpusSettings
from streamseg.corpus.storage.order import Keys, have_ties
from streamseg.errors import InputError

TABLE_SETTINGS = ("column", "age_column", "age_unit")
_SUFFIXES = (".csv", ".tsv")
_CHAT_NOTATION = re.compile(r"\[[:/=!*+?<>-]|&[=+-]\w|^0 ?\.$")
_THOUSANDS = re.compile(r"\s*\d{1,3}\.\d{3}\s*")
_NO_WORDS = {"NA", "NULL", "#N/A", "\\N"}
_PER_SECOND = {"": 1, "s": 1, "ms": 1000}

Cells = dict[str, Sequence[str]]
"""Some rows, by kind of column."""


def is_table(sample: list[str], settings: CorpusSettings) -> bool:
    if settings.format in ("csv", "tsv") or settings.column is not None:
        return True
    by_suffix = settings.suffix in _SUFFIXES
    if settings.format is None and by_suffix:
        return True
    return (by_suffix or settings.format is None) and bool(find_shape(sample, settings, by_suffix))


def read_table(files: Iterable[OpenFile], settings: CorpusSettings) -> Written:
    [(name, blocks)] = files
    sample, blocks = peek(blocks)
    certain = settings.format or settings.column is not None or settings.suffix in _SUFFIXES
    if not (shape := find_shape(sample, settings, bool(certain))):
        raise InputError(
            f"{name}: no column of utterances was found. Name its header with --column or, if "
            "the file is not a table, give its --format."
        )
    table = _Table(name, shape, settings)
    rows = rows_of(name, blocks, shape)
    if has_tokens(shape, table.columns, table.separator):
        rows = joined(name, rows, table.columns, table.separator)
    for piece in rows:
        table.add(piece)
    return Written(table.finish(), "text" if table.spelled else None, table.separator)


class _Table:
    """Collects the transcript of a table's rows. The work is done by column, which is faster."""

    def __init__(self, name: str, shape: TableShape, settings: CorpusSettings) -> None:
        self._name, self._shape, self._settings = name, shape, settings
        self.columns = columns = find_columns(name, shape, settings)
        self.separator = word_separator(shape.cells, settings)
        self.spelled = self._is_spelled()
        self._ages = Ages(name, shape.header[columns["age"]] if "age" in columns else "", settings)
        self._people = People(shape.header, columns, settings)
        self._said, self._glossed = Transcriber(), Transcriber()
        self._recording_ids = numbering()
        ordering = ["order", "segment_onset", *["utterance_id"] * ("token_order" in columns)]
        self._ordered_by = next(filter(columns.__contains__, ordering), None)

    def _is_spelled(self) -> bool:
        """Whether the settings, the header or CHAT's codes show the utterances to be spelling."""
        settings, (_, header, _, place, cells) = self._settings, self._shape
        if stated := stated_format(self.separator, settings):
            return stated == "text"
        if settings.alphabet or settings.stress or settings.syllable_separator:
            return False
        title = header_key(header[place]) if header else ""
        childproject = title == "transcription" and "segment_onset" in self.columns
        named = childproject or title in ("gloss", "orthography", "spelling")
        if not (named or any(map(_CHAT_NOTATION.search, cells))):
            return False
        return not look_like_phones([word for cell in cells for word in _spoken(cell) or ()])

    def add(self, rows: Rows) -> None:
        cells: Cells = {k: list(map(itemgetter(at), rows.cells)) for k, at in self.columns.items()}
        lines, known = rows.lines, self._people.parties
        # Only CHAT's notation needs cutting cell by cell.
        said: list[Any] = list(map(_spoken if self.spelled else str.strip, cells["utterance"]))
        if not all(said) or "-" in map(itemgetter(0), cells["utterance"]):
            data = [bool(cell.strip().strip("-")) for cell in cells["utterance"]]
            data = [d or not self._is_heading(row) for d, row in zip(data, rows.cells, strict=True)]
            if not all(data):
                self.add(Rows(list(compress(lines, data)), list(compress(rows.cells, data))))
                return
        parties = self._people.parties_in(cells)
        if not all(said) or any(known[party].unheard for party in set(parties)):
            reasons = list(map(_why_left_out, map(known.__getitem__, parties), said))
            self._said.left_out.update(filter(None, reasons))
            heard = [reason is None for reason in reasons]
            lines, parties = list(compress(lines, heard)), list(compress(parties, heard))
            said = list(compress(said, heard))
            cells = {kind: list(compress(column, heard)) for kind, column in cells.items()}
        words = said if self.spelled else Unsplit(said, self.separator)
        self._take_down(lines, words, cells, parties)

    def _is_heading(self, row: list[str]) -> bool:
        """Whether a row without an utterance holds only dashes, or the ages' unit."""
        has_unit = "age" in self.columns and self._ages.takes_unit(row[self.columns["age"]])
        return has_unit or not header_key("".join(row))

    def _take_down(
        self,
        lines: Sequence[int],
        said: list[list[str]] | Unsplit,
        cells: Cells,
        parties: list[int],
    ) -> None:
        labels: Cells = {
            label: cells[label] for label in ("language", "addressee") if label in cells
        }
        if self.spelled:
            usual = labels.get("language", [""] * len(lines))
            marked = (language_code(cell) if "[-" in cell else "" for cell in cells["utterance"])
            labels["language"] = [own or other for own, other in zip(marked, usual, strict=True)]
        columns: dict[str, Iterable[float]] = {"parties": parties}
        if "age" in cells:
            columns["ages"] = self._ages.read(cells["age"], lines)
        if "segment_onset" in cells or "media_start" in cells:
            columns["time_marks"] = self._seconds(cells, lines)
        if "recording" in cells:
            ids = map(str.strip, cells["recording"])
            columns["recordings"] = map(self._recording_ids.__getitem__, ids)
        if self._ordered_by == "utterance_id":  # an id need not be a number
            ids = map(str.strip, cells["utterance_id"])
            columns["places"] = (float(id) if id.isdecimal() else 0 for id in ids)
        elif self._ordered_by:
            columns["places"] = numbers_in(cells[self._ordered_by], self._name, lines)
        self._said.add(self._name, lines, said, labels, **columns)
        if "gloss" in cells:
            self._glossed.add(self._name, lines, Unsplit(cells["gloss"]))

    def _seconds(self, cells: Cells, lines: Sequence[int]) -> list[float]:
        if "segment_onset" in cells:
            if odd := next(filter(_THOUSANDS.fullmatch, cells["segment_onset"]), None):
                raise InputError(
                    f"{self._name}, line {lines[cells['segment_onset'].index(odd)]}: {odd!r} may "
                    "be seconds, or have a thousands separator. Write whole milliseconds."
                )
            return [ms / 1000 for ms in numbers_in(cells["segment_onset"], self._name, lines)]
        written = cells.get("media_unit", [""] * len(lines))
        units = list(
            map({unit: filled(unit).lower() for unit in set(written)}.__getitem__, written)
        )
        if strays := set(units) - _PER_SECOND.keys():
            unit = min(strays, key=units.index)
            line = lines[units.index(unit)]
            raise InputError(f"{self._name}, line {line}: the unit {unit[:40]!r} is not s or ms.")
        starts = numbers_in(cells["media_start"], self._name, lines)
        return [start / _PER_SECOND[unit] for start, unit in zip(starts, units, strict=True)]

    def finish(self) -> Transcript:
        self._people.listener.check_roles()
        self._ages.check_unit()
        known = self._people.parties
        speakers = Label("parties", Coded.of(as_field(party.speaker) for party in known))
        transcript = _with_plain_labels(self._said.finish(), speakers)
        if "gloss" in self.columns:
            transcript = transcript.with_tier("spelling", self._glossed.finish())
        hearers = Hearers("parties", np.array([party.child for party in known], np.int64))
        if transcript.has("time_marks") and len(self._recording_ids) > 1:
            # Each recording has a clock of its own.
            names = tuple(f"{self._name} (recording {id[:80]})" for id in self._recording_ids)
            transcript = transcript.mapped(_recordings_as_files, names=names)
        settings = self._settings.replace(child=self._people.name_of(self._settings.child))
        children = self._people.children()
        if len(transcript):
            transcript = self._as_recorded(transcript, hearers)
        transcript = in_order_of_age(transcript, children, hearers, settings)
        transcript.notes.extend(self._notes(transcript))
        return transcript

    def _recording_ranks(self) -> Ints:
        """Recordings follow their numbers if they have any, and else their first rows."""
        ids = list(self._recording_ids)
        keys = list(map(float, ids)) if all(map(str.isdecimal, ids)) else range(len(ids))
        return np.argsort(np.argsort(keys))

    def _as_recorded(self, transcript: Transcript, hearers: Hearers) -> Transcript:
        """Recording after recording, each in the order that the table gives its rows."""
        ranks, places = self._recording_ranks(), ["places"] * bool(self._ordered_by)

        def occasions(passage: Passage) -> Keys:
            days = np.nan_to_num(passage.columns.get("ages", np.zeros(len(passage))))
            return passage.columns["places"], days, hearers.of(passage)

        def keys(passage: Passage) -> Keys:
            recordings = [ranks[passage.columns["recordings"]]] if len(ranks) else []
            return [*(passage.columns[name] for name in places), *recordings]

        # Numbers that come round again are those of recordings that cannot be told apart.
        unsure = self._ordered_by == "order" and not len(ranks)
        if not (places or len(ranks)) or (
            unsure and have_ties(map(occasions, transcript.passages))
        ):
            return transcript
        return transcript.sorted_by(keys)

    def _notes(self, transcript: Transcript) -> Iterator[str]:
        header = self._shape.header
        if any((steps < 0).any() for steps in transcript.line_steps()):
            yield (
                "The rows were put in order of age and time; those without an age come last."
                if transcript.has("ages")
                else "The rows were put in order of time."
            )
        if not self._people.understood and self._settings.roles is None:
            yield "No row is known to be the target child's, so everyone is heard."
        few_words = len(transcript) > 3 and transcript.longest < 3
        if few_words and not _has_phrases(transcript):
            yield "Every utterance is one word. If each row is a word, add a column utterance_id."
        like_ages = [cell for cell in header if "age" in header_key(cell).split()]
        if not header and self._shape.utterance:
            yield "The table has no header, so no ages are read from it."
        elif "age" not in self.columns and like_ages:
            yield f"No ages are read. If {like_ages[0]!r} has them, use --age-column."


def _spoken(cell: str) -> list[str] | None:
    return [] if cell.strip() in _NO_WORDS else spoken_words(cell)


def _why_left_out(party: Party, words: Sequence[str] | None) -> str | None:
    return party.unheard or (None if words else "malformed line" if words is None else "no words")


def _has_phrases(transcript: Transcript) -> bool:
    are_words = np.array([bool(word.strip()) for word in transcript.words], bool)
    return any((passage.totals(are_words) > 1).any() for passage in transcript.passages)


def _recordings_as_files(passage: Passage) -> Passage:
    return passage.replace(columns={**passage.columns, "files": passage.columns["recordings"]})


def _with_plain_labels(transcript: Transcript, speakers: Label) -> Transcript:
    texts = {name: label.texts.rewritten(filled) for name, label in transcript.labels.items()}
    if "addressee" in texts:
        texts["addressee"] = aclew.addressees(texts["addressee"])
    if "language" in texts:
        # childes-db lists a recording's languages. As in CHAT, the first is the usual one.
        listing = re.compile(r"^([a-z]{3})([, ]+[a-z]{3})+$")
        texts["language"] = texts["language"].rewritten(lambda row: listing.sub(r"\1", row))
    labels = {name: Label(name, each) for name, each in texts.items()} | {"speaker": speakers}
    return replace(
        transcript, labels={n: each for n, each in labels.items() if any(each.texts.rows)}
    )
