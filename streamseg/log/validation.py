"""Checks that a log's records fit together. A checksum cannot vouch for whatever wrote the file,
and kernels do not check their indices."""

import math
from typing import Any

import msgspec
import numpy as np

from streamseg import limits
from streamseg.corpus.utterances import Utterances
from streamseg.log.encoding import StoredColumn
from streamseg.log.records import Answered, Header, Heard, HeldOut, Record, Scored, Trailer

_PER_UNIT = {"units": np.int64, "gold": np.bool_, "stress": np.int64, "syllables": np.bool_}
_PER_UTTERANCE = {
    "onsets": np.float64,
    "time_marks": np.float64,
    "durations": np.float64,
    "ages": np.float64,
    "clipped": np.bool_,
    "repeated": np.bool_,
    "files": np.int64,
    "lines": np.int64,
}
_LATEST = 1e15  # seconds or days; it keeps every clock and age printable


class _Settings(msgspec.Struct):
    """Those of a logged scenario that a replay acts on."""

    corpus: dict[str, Any] | None = None
    by: str | list[str] | None = None
    function_words: str | list[str] | None = None


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"it has {what}")


class Validator:
    """Takes a log's records in order, and returns each ready for use or raises ValueError."""

    def __init__(self, header: Header) -> None:
        inventory = header.corpus.inventory
        self._symbols = len(inventory.symbols)
        _require(0 < self._symbols <= limits.INVENTORY_UNITS, "no inventory, or too large a one")
        _require(inventory.vowels is None or len(inventory.vowels) == self._symbols, "stray vowels")
        _require(len(header.learners) <= limits.LEARNERS, "too many learners")
        _require(header.block.amount >= (1e-6 if header.block.timed else 1), "an empty block size")
        msgspec.convert(header.scenario, _Settings)
        self._unanswered: list[dict[int, Utterances]] = [{} for _ in header.learners]
        self._first: int | None = None
        self._onset = 0.0
        self.heard = 0
        """Where the utterances read so far end."""

    def skip_to(self, start: int) -> None:
        self.heard = self._first = start

    def __call__(self, record: Record) -> Record | None:
        """None for a late answer to utterances that were skipped."""
        if isinstance(record, Heard):
            return self._heard(record)
        if isinstance(record, HeldOut):
            return HeldOut(self._utterances(record.utterances))
        if isinstance(record, Trailer):
            return record
        if isinstance(record, Header):
            raise ValueError("it is a second header")
        _require(record.learner < len(self._unanswered), "an unknown learner")
        if isinstance(record, Scored):
            _require(record.start < record.end <= self.heard, "a block that was not heard")
            _require(abs(record.time) + abs(record.age or 0) < _LATEST, "an impossible time")
            for tally in (record.counts.word, record.overall.word):
                _require(tally.hits <= min(tally.found, tally.true), "impossible counts")
        return self._answered(record) if isinstance(record, Answered) else record

    def _heard(self, record: Heard) -> Heard:
        _require(record.start == self.heard, "utterances out of order")
        utterances = self._utterances(record.utterances)
        onsets, ages = utterances.onsets, utterances.ages
        if onsets is None or not (self._onset <= onsets[0] and onsets[-1] < _LATEST):
            raise ValueError("it has impossible onsets")
        _require((onsets[1:] >= onsets[:-1]).all(), "onsets out of order")
        _require(ages is None or not (np.abs(ages) > _LATEST).any(), "an impossible age")
        self._onset, self.heard = onsets[-1], record.end
        for waiting in self._unanswered:
            waiting[record.start] = utterances
        return Heard(record.start, utterances)

    def _answered(self, record: Answered) -> Answered | None:
        if record.start < (self._first or 0):
            return None
        waiting = self._unanswered[record.learner]
        _require(next(iter(waiting), None) == record.start, "answers out of order")
        utterances, cuts = waiting.pop(record.start), record.cuts
        _require(record.end - record.start == len(utterances), "too few or too many answers")
        _require(cuts.dtype == np.bool_ and len(cuts) == len(utterances.units), "stray cuts")
        _require(cuts[utterances.offsets[1:] - 1].all(), "an unfinished word")
        _require(math.isfinite(record.seconds), "an impossible time")
        return msgspec.structs.replace(record, utterances=utterances)

    def _utterances(self, stored: Utterances) -> Utterances:
        offsets, units, stress = stored.offsets, stored.units, stored.stress
        _require(offsets.dtype == np.int64 and len(offsets) > 1, "no utterances")
        for fields, size in ((_PER_UNIT, len(units)), (_PER_UTTERANCE, len(stored))):
            for name, kind in fields.items():
                array = getattr(stored, name)
                _require(array is None or (array.dtype == kind and len(array) == size), name)
        lengths = offsets[1:] - offsets[:-1]
        _require(offsets[0] == 0 and offsets[-1] == len(units), "offsets beyond its units")
        _require(lengths.min() > 0 and lengths.max() <= limits.UTTERANCE_UNITS, "a bad length")
        # Seen as unsigned, a negative number is too large.
        _require(units.view(np.uint64).max() < self._symbols, "units outside the inventory")
        _require(stress is None or stress.view(np.uint64).max() <= 2, "unknown stress")
        _require(stored.gold[offsets[1:] - 1].all(), "an unfinished word")
        _require(stored.labels is None or len(stored.labels) == len(stored), "stray labels")
        if isinstance(stored.words, StoredColumn):
            _require(len(stored.words.stored) == np.count_nonzero(stored.gold), "stray words")
            stored.words.word_ends = stored.gold
        return stored.replace(
            units=units.astype(np.int32),
            stress=None if stress is None else stress.astype(np.uint8),
        )
