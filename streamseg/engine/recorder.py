"""From the agents' replies to records, with gold and scores added."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from streamseg.arrays import Ints
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.storage.pieces import PIECE_UTTERANCES, placed
from streamseg.corpus.storage.spool import Spool
from streamseg.corpus.utterances import Utterances, concatenate
from streamseg.engine.agents import Reply, checked_cuts
from streamseg.engine.schedule import Step
from streamseg.engine.scoreboard import Scoreboard
from streamseg.errors import LearnerError
from streamseg.log.records import (
    Answered,
    Header,
    Heard,
    Probed,
    Record,
    Remembered,
    Revised,
    Tested,
)
from streamseg.metrics.scorer import score


class Recorder:
    def __init__(self, header: Header, corpus: Corpus) -> None:
        self._entrants, self._corpus = header.learners, corpus
        self._scoreboard = Scoreboard(len(header.learners), header.block)
        self.finish = self._scoreboard.finish
        self._has_batch = any(entrant.batch for entrant in header.learners)
        self._parts: list[tuple[int, int]] = []
        """The range of each Heard, by which a batch learner's late answers are split."""
        revises = any("revised" in entrant.operations for entrant in header.learners)
        self._piped = Spool[Utterances]() if revises and corpus.about.length is None else None
        """The true words of a stream that cannot be gone through again."""
        self._waiting: list[Utterances] = []

    def online(self, step: Step, places: list[int], replies: Sequence[Reply]) -> Iterator[Record]:
        """One step, and the online learners' replies to it."""
        if step.operation == "hear":
            yield (heard := Heard(step.after, _utterances(step)))
            if self._has_batch:
                self._parts.append((heard.start, heard.end))
            if self._piped is not None:
                self._keep(heard)
        for place, reply in zip(places, replies, strict=True):
            yield from self._records(step, place, reply)

    def late(self, steps: list[Step], place: int, replies: list[Reply]) -> Iterator[Record]:
        """A batch learner's replies, to be drawn once the whole stream has been heard."""
        whole = _answers(steps[0], place, replies[0])
        for start, end in self._parts:
            yield from self._scored(whole.part(start, end))
        yield from self.finish()
        for step, reply in zip(steps[1:], replies[1:], strict=True):
            yield from self._records(step, place, reply)

    def _keep(self, heard: Heard) -> None:
        assert self._piped is not None
        self._waiting.append(_bare(heard.utterances))
        if heard.start // PIECE_UTTERANCES < heard.end // PIECE_UTTERANCES:
            self._piped.append(concatenate(self._waiting))
            self._waiting = []

    def _records(self, step: Step, place: int, reply: Reply) -> Iterator[Record]:
        if reply.value is not None:
            yield from _RECORDS[step.operation](self, step, place, reply)

    def _scored(self, answered: Answered) -> Iterator[Record]:
        yield answered
        yield from self._scoreboard.add(answered)

    def _answered(self, step: Step, place: int, reply: Reply) -> Iterator[Record]:
        return self._scored(_answers(step, place, reply))

    def _remembered(self, step: Step, place: int, reply: Reply) -> Iterator[Record]:
        yield Remembered(place, step.after, reply.value)

    def _tested(self, step: Step, place: int, reply: Reply) -> Iterator[Record]:
        yield Tested(place, step.after, reply.value, score(_utterances(step), reply.value))

    def _probed(self, step: Step, place: int, reply: Reply) -> Iterator[Record]:
        assert step.probe
        familiarity = dict(zip(step.probe.texts, reply.value, strict=True))
        yield Probed(place, step.after, step.probe.group, familiarity)

    def _revised(self, step: Step, place: int, reply: Reply) -> Iterator[Record]:
        places, cuts = reply.value
        ours = places[places >= 0]
        if not len(ours):
            return
        stream = self._corpus.chunks() if self._piped is None else chain(self._piped, self._waiting)
        remembered = _taken(stream, ours)
        try:
            if len(ours) < len(places):
                cuts = cuts[-len(remembered.units) :]
            cuts = checked_cuts(cuts, remembered.offsets)
        except (ValueError, TypeError) as error:
            spec = self._entrants[place].spec
            raise LearnerError(f"learner {spec} failed in revised: {error}") from None
        yield Revised(place, ours, cuts, score(remembered, cuts))


_RECORDS: dict[str, Callable[[Recorder, Step, int, Reply], Iterator[Record]]] = {
    "hear": Recorder._answered,
    "snapshot": Recorder._remembered,
    "segment": Recorder._tested,
    "familiarity": Recorder._probed,
    "revised": Recorder._revised,
}


def _utterances(step: Step) -> Utterances:
    assert step.utterances is not None
    return step.utterances


def _answers(step: Step, place: int, reply: Reply) -> Answered:
    heard = _utterances(step)
    return Answered(place, step.after, step.after + len(heard), reply.value, reply.seconds, heard)


def _taken(stream: Iterable[Utterances], places: Ints) -> Utterances:
    """The utterances at these places, with only what scoring needs."""
    order = np.argsort(places, kind="stable")
    ascending, parts = places[order], []
    for span, chunk in placed(stream):
        first, last = ascending.searchsorted([span.start, span.stop])
        if first < last:
            parts.append(_bare(chunk).take(ascending[first:last] - span.start))
    return concatenate(parts).take(np.argsort(order, kind="stable"))


def _bare(said: Utterances) -> Utterances:
    return Utterances(said.units, said.offsets, said.gold, clipped=said.clipped)
