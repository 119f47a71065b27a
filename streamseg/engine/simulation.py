"""The engine: the source feeds the agents, and their replies become records."""

import asyncio
import queue
from collections.abc import AsyncIterator, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import msgspec
from aiostream import stream

from streamseg import __version__
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.utterances import Utterances
from streamseg.durations import Span
from streamseg.engine.agents import Agent, Reply, Request, raise_failure
from streamseg.engine.pacing import Transport
from streamseg.engine.recorder import Recorder
from streamseg.engine.schedule import Schedule, Step
from streamseg.engine.source import batches
from streamseg.engine.threads import LoopThread
from streamseg.errors import InputError
from streamseg.learners.contract import Learner, as_trained
from streamseg.log.records import FORMAT, Header, HeldOut, Progress, Record, Sink, Trailer
from streamseg.paths import without_folders
from streamseg.stimuli.probes import END, Probe
from streamseg.stimuli.timeline import Timing

Queued = TypeVar("Queued")
QUEUED_BATCHES = 2
PROGRESS_SECONDS = 0.5


@dataclass(frozen=True)
class Plan:
    """A stream, and when its learners are tested."""

    corpus: Corpus
    """What the learners hear, with onsets."""
    seed: int
    block: Span
    timing: Timing
    earlier: Corpus | None = None
    """What the learners have heard by the time that the run starts."""
    speed: float | None = None
    heldout: Utterances | None = None
    test_blocks: bool = False
    probes: list[Probe] = field(default_factory=list)
    scenario: dict[str, Any] = field(default_factory=dict)
    """For the header."""


class Simulation:
    """One run of agents that have entered the plan's stream."""

    def __init__(self, plan: Plan, agents: list[Agent]) -> None:
        self._plan, self.agents = plan, agents
        entrants = [agent.entrant for agent in agents]
        for entrant in entrants:
            if plan.heldout is not None and "segment" not in entrant.operations:
                raise InputError(f"learner {entrant.spec} has no `segment`, which holdout needs.")
        self.header = Header(
            FORMAT, __version__, plan.scenario, plan.seed, plan.block, plan.corpus.about, entrants
        )
        self._online = [place for place, entrant in enumerate(entrants) if not entrant.batch]
        self._batch = [place for place, entrant in enumerate(entrants) if entrant.batch]
        self._whole = [plan.corpus.whole(f"learner {entrants[p].spec}") for p in self._batch[:1]]
        self._recorder = Recorder(self.header, plan.corpus)

    async def run(self, sink: Sink, transport: Transport | None = None, unpaced: int = 0) -> None:
        """Hand `sink` a header, then records as they happen, then a trailer, however it ends.

        The first `unpaced` utterances come at once, whatever the plan's speed.
        """
        heldout, transport = self._plan.heldout, transport or Transport()
        transport.begin(self._plan.block, self._plan.speed, unpaced)
        sink([self.header] if heldout is None else [self.header, HeldOut(heldout)])
        trailer = Trailer("interrupted")
        try:
            async with asyncio.TaskGroup() as tasks:
                lanes = [tasks.create_task(self._side_lane(place, sink)) for place in self._batch]
                await self._main_lane(tasks, sink, transport)
                for lane in lanes:
                    sink(list(await lane))
            while not transport.may_end():
                await asyncio.sleep(transport.patience)
            trailer = Trailer("complete")
        except ExceptionGroup as errors:
            error = errors.exceptions[0]
            trailer = Trailer("failed", without_folders(str(error)))
            raise error from error.__cause__
        finally:
            for agent in self.agents:
                agent.reporter.stopped = trailer.status != "complete"
                agent.worker.close()
            if self.header.corpus.length is None:
                trailer = msgspec.structs.replace(trailer, corpus=self.header.corpus)
            sink([*self._recorder.finish(), trailer])

    def run_to_end(self, sink: Sink, transport: Transport | None = None, unpaced: int = 0) -> None:
        """`run`, for a caller that waits."""
        with LoopThread(self.run(sink, transport, unpaced)) as background:
            background.join()

    @property
    def trained(self) -> list[Learner]:
        return [as_trained(agent.learner) for agent in self.agents]

    def records(self, also: Sink = lambda records: None) -> Generator[Record, None, None]:
        """Run in the background, a little ahead of the caller. Closing the generator stops it."""
        ready: queue.Queue[Sequence[Record]] = queue.Queue(QUEUED_BATCHES)
        wanted = True

        def sink(records: Sequence[Record]) -> None:
            also(records)
            while wanted:
                with suppress(queue.Full):
                    return ready.put(records, timeout=0.05)

        with LoopThread(self.run(sink)) as background:
            try:
                last: Sequence[Record] = ()
                while not (last and isinstance(last[-1], Trailer)):
                    try:
                        last = ready.get(timeout=0.05)
                    except queue.Empty:
                        if background.future.done() and ready.empty():  # `also` has raised
                            break
                    else:
                        yield from last
                background.join()
            finally:
                wanted = False

    async def _main_lane(self, tasks: asyncio.TaskGroup, sink: Sink, transport: Transport) -> None:
        """The online learners, in lock-step. Gold goes round them, by a queue of its own."""
        agents = [self.agents[place] for place in self._online]
        steps: asyncio.Queue[list[Step] | None] = asyncio.Queue(3 * QUEUED_BATCHES)
        inboxes: list[asyncio.Queue[list[Request] | None]] = []
        outboxes: list[asyncio.Queue[list[Reply] | None]] = []
        for agent in agents:
            inboxes.append(asyncio.Queue(QUEUED_BATCHES))
            outboxes.append(asyncio.Queue(QUEUED_BATCHES))
            tasks.create_task(_serve(agent, inboxes[-1], outboxes[-1]))

        async def feed() -> None:
            async for batch in self._batches(agents, transport):
                await steps.put(batch)
                for inbox in inboxes:
                    await inbox.put(_requests(batch))
            await steps.put(None)
            for inbox in inboxes:
                await inbox.put(None)

        tasks.create_task(feed())
        lanes: list[AsyncIterator[Any]] = [_drain(steps), *map(_drain, outboxes)]
        async with stream.zip(*lanes, strict=True).stream() as rows:
            async for batch, *replies in rows:
                records: list[Record] = []
                try:
                    # Replies fall short of the steps only where a learner failed, which raises.
                    for step, *step_replies in zip(batch, *replies, strict=True):
                        raise_failure(step_replies)
                        records += self._recorder.online(step, self._online, step_replies)
                finally:
                    sink(records)
        sink(self._recorder.finish())

    async def _batches(
        self, agents: list[Agent], transport: Transport
    ) -> AsyncIterator[list[Step]]:
        plan = self._plan
        schedule = Schedule(plan.block, plan.heldout, plan.test_blocks, plan.probes)

        def slowest() -> float:
            return max((agent.seconds_per_unit for agent in agents), default=0.0)

        sent = 0
        async for coming in batches(plan.corpus, slowest):
            while (count := transport.release(sent, coming)) < len(coming):
                if count:
                    yield list(schedule.steps(coming.part(0, count)))
                    sent, coming = sent + count, coming.part(count, len(coming))
                await asyncio.sleep(0 if count else transport.patience)
            yield list(schedule.steps(coming))
            sent += count
        if not sent:
            raise InputError(f"{plan.corpus.about.name} has no utterances.")
        yield list(schedule.last_steps())

    async def _side_lane(self, place: int, sink: Sink) -> Iterator[Record]:
        """Run a batch learner. Its records can be drawn once the whole stream has been heard."""
        plan, agent, whole = self._plan, self.agents[place], self._whole[0]
        probes = [p for p in plan.probes if p.at == END]
        schedule = Schedule(END, plan.heldout, False, probes)
        steps = [*schedule.steps(whole), *schedule.last_steps()]
        work = asyncio.ensure_future(agent.worker.awaited(partial(agent.work, _requests(steps))))
        try:
            shown = 0.0
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                if agent.reporter.share >= shown + 0.001:
                    sink([Progress(place, shown := agent.reporter.share)])
        finally:
            work.cancel()
        raise_failure(work.result())
        sink([Progress(place, 1.0)])
        return self._recorder.late(steps, place, work.result())


def _requests(steps: Sequence[Step]) -> list[Request]:
    """One learner's own copy of what it may know of some steps."""
    return [Request(s.operation, s.utterances.speech if s.utterances else None) for s in steps]


async def _serve(
    agent: Agent,
    inbox: asyncio.Queue[list[Request] | None],
    outbox: asyncio.Queue[list[Reply] | None],
) -> None:
    async for requests in _drain(inbox):
        await outbox.put(await agent.worker.awaited(partial(agent.work, requests)))
    await outbox.put(None)


async def _drain(box: asyncio.Queue[Queued | None]) -> AsyncIterator[Queued]:
    while (item := await box.get()) is not None:
        yield item
