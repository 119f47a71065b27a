"""Replay: a log as the source of records, and the ways to reshape it."""

import time
from collections import deque
from collections.abc import Iterable, Iterator

import msgspec

from streamseg.corpus.utterances import Utterances
from streamseg.durations import Span
from streamseg.engine.pacing import Transport
from streamseg.errors import InputError
from streamseg.log.reader import Log
from streamseg.log.records import (
    Answered,
    Header,
    Heard,
    Probed,
    Record,
    Remembered,
    Revised,
    Scored,
    Tested,
    Trailer,
)


def as_logged(log: Log) -> Iterator[Record]:
    """A log's records with their logged scores. Only where a killed run left answers without a
    score is the log read again, to score them."""
    answered: dict[int, int] = {}
    scored: dict[int, int] = {}
    for record in log.records():
        if isinstance(record, Answered):
            answered[record.learner] = record.end
        elif isinstance(record, Scored):
            scored[record.learner] = record.end
        elif isinstance(record, Trailer) and answered != scored:
            for again in rescored(log.records(), log.header.block):
                if isinstance(again, Scored) and again.end > scored.get(again.learner, 0):
                    yield again
        yield record


def rescored(records: Iterable[Record], block: Span) -> Iterator[Record]:
    """The records, with their answers scored afresh in blocks of this size."""
    from streamseg.engine.scoreboard import Scoreboard  # a plain replay loads no kernels

    for record in records:
        if isinstance(record, Header):
            scoreboard = Scoreboard(len(record.learners), block)
            record = msgspec.structs.replace(record, block=block)
        elif isinstance(record, Trailer):
            yield from scoreboard.finish()
        if not isinstance(record, Scored):
            yield record
        if isinstance(record, Answered):
            yield from scoreboard.add(record)


def asking_for(records: Iterable[Record], **settings: object) -> Iterator[Record]:
    """The records, as if the scenario had these settings, which say what sinks are to count."""
    for record in records:
        if isinstance(record, Header):
            record = msgspec.structs.replace(record, scenario=record.scenario | settings)
        yield record


def within(records: Iterable[Record], start: int, end: int) -> Iterator[Record]:
    """What the records say of utterances `start` to `end - 1`. Their scores need redoing."""
    heard = 0
    for record in records:
        match record:
            case Header():
                late = any(entrant.batch for entrant in record.learners)
                yield record
            case Heard() | Answered():
                if record.start >= end and not late:  # learners that hear it again stop here too
                    yield Trailer("complete")
                    return
                heard = max(heard, record.end)
                first, last = max(start, record.start), min(end, record.end)
                if first < last:
                    yield record.part(first, last)
            case Remembered() | Tested() | Probed():
                if start <= record.after <= end:
                    yield record
            case Trailer() if heard <= start:
                raise InputError(f"the log ends after {heard:,} utterances, before {start:,}.")
            case Scored() | Revised():
                pass
            case _:
                yield record


def paced(records: Iterable[Record], transport: Transport) -> Iterator[Record]:
    """The records, with each Heard and its answers cut up as the transport releases them."""
    held: list[Record] = []
    for record in records:
        if isinstance(record, Header):
            transport.begin(record.block)
        elif isinstance(record, Heard | Trailer) and held:
            yield from _released(held, transport)
            held = []
        while isinstance(record, Trailer) and not transport.may_end():
            time.sleep(transport.patience)
        if isinstance(record, Heard) or held:
            held.append(record)
        else:
            yield record


def _released(held: list[Record], transport: Transport) -> Iterator[Record]:
    """A Heard and the records that follow it, up to the next."""
    heard, *rest = held
    assert isinstance(heard, Heard)
    start = heard.start
    if (count := _awaited(transport, start, heard.utterances)) == len(heard.utterances):
        yield from held
        return
    # Late answers to this very Heard come after those to earlier ones, and must stay there.
    late = {r.learner for r in rest if isinstance(r, Answered) and r.start < heard.start}
    answers = [r for r in rest if isinstance(r, Answered) and r.learner not in late]
    scores = [r for r in rest if isinstance(r, Scored) and r.learner not in late]
    waiting = deque(sorted(scores, key=lambda scored: scored.end))
    while True:
        end = start + count
        yield heard.part(start, end)
        for answer in answers:
            if max(start, answer.start) < min(end, answer.end):
                yield answer.part(max(start, answer.start), min(end, answer.end))
        while waiting and waiting[0].end <= end:
            yield waiting.popleft()
        if (start := end) == heard.end:
            break
        count = _awaited(transport, start, heard.part(start, heard.end).utterances)
    shown = {*map(id, answers), *map(id, scores)}
    yield from (record for record in rest if id(record) not in shown)


def _awaited(transport: Transport, start: int, coming: Utterances) -> int:
    while not (count := transport.release(start, coming)):
        time.sleep(transport.patience)
    return count
