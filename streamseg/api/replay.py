"""The Python API for logged runs. A plain replay imports no learner and no compiler."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from streamseg.api.result import Result
from streamseg.durations import Span, parse_block
from streamseg.engine.pacing import Transport
from streamseg.engine.playback import as_logged, asking_for, paced, rescored, within
from streamseg.errors import InputError
from streamseg.log.reader import Log
from streamseg.log.records import Record, Sink, fan_out
from streamseg.results.groups import groupings_of

if TYPE_CHECKING:
    from streamseg.learners.spec import Named


def replay(
    log: str | Path,
    *,
    speed: float | None = None,
    verify: bool = False,
    start: int = 0,
    end: int | None = None,
    block: int | str | None = None,
    by: str | Iterable[str] | None = None,
    learners: "Named | Iterable[Named] | None" = None,
    sinks: Sequence[Sink] = (),
    result: Result | None = None,
    transport: Transport | None = None,
) -> Result:
    """Replay a log, as far as its last whole record; `complete` says if that was the end.

    `start` and `end` choose a range of utterances and `block` another block size; either scores
    the logged answers afresh. `learners` are put on the logged stream beside the logged ones.
    `verify` runs the logged learners again and raises at the first answer that differs; then
    `learners` names again any that are not built in. A `transport` pauses and steps.
    `by` groups the scores otherwise than the run did.
    """
    if speed is not None and not 0 < speed < math.inf:
        raise InputError(f"speed={speed} is not a positive number.")
    if start < 0 or (end is not None and end <= start):
        raise InputError(f"there are no utterances from {start} to {end}. They count from 0.")
    result, opened = result or Result(), Log(log)
    span = None if block is None else parse_block(block)
    records: Iterator[Record] = opened.records(start, end) if start or end else as_logged(opened)
    if verify or learners not in (None, (), []):
        records = _heard_again(opened, verify, learners, span, result)
    if start or end:
        records = within(records, start, end or 2**63)
    if start or end or span:
        records = rescored(records, span or opened.header.block)
    if by:
        records = asking_for(records, by=groupings_of(by))
    if transport or speed:
        records = paced(records, transport or Transport(speed))
    sink = fan_out([result, *sinks])
    for record in records:
        sink([record])
    return result


def _heard_again(
    log: Log,
    verify: bool,
    learners: "Named | Iterable[Named] | None",
    block: Span | None,
    result: Result,
) -> Iterator[Record]:
    """Learners that reach the log's end are then in `result` as `trained`."""
    from streamseg.api.run import with_trained
    from streamseg.engine.reruns import joined, verified
    from streamseg.experiments.plans import simulation_for_log
    from streamseg.experiments.rebuilt import logged_specs
    from streamseg.learners.spec import learner_list, specs_of

    specs = logged_specs(log.header, learner_list(learners)) if verify else specs_of(learners)
    simulation = simulation_for_log(log, specs, None if verify else block)
    yield from (verified if verify else joined)(as_logged(log), simulation)
    with_trained(result, simulation)
