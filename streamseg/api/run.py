"""Live runs: `run`, and its forms `arun` and `stream`."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from streamseg.api.result import Result
from streamseg.engine.pacing import Transport
from streamseg.engine.simulation import Simulation
from streamseg.engine.threads import Worker
from streamseg.errors import InputError, Tell, silent
from streamseg.experiments.inputs import read_input
from streamseg.experiments.plans import files_read, make_plan, read_earlier, simulation_of
from streamseg.experiments.scenario import Scenario, ScenarioSource, load_scenario
from streamseg.learners.spec import Named, specs_of
from streamseg.log.records import Record, Sink, fan_out
from streamseg.log.segmented import SegmentedWriter
from streamseg.log.writer import LogWriter
from streamseg.outputs import already_exists, check_outputs


def run(
    scenario: ScenarioSource = None,
    *,
    learners: Named | Iterable[Named] | None = None,
    force: bool = False,
    sinks: Sequence[Sink] = (),
    result: Result | None = None,
    tell: Tell = silent,
    transport: Transport | None = None,
    **settings: Any,
) -> Result:
    """Run a scenario: a TOML file, the name of a shipped one, or by default the nursery demo.

    Keywords override it as the command line's flags do: `corpus`, `learners`, `block`, `seed`,
    `limit`, `holdout`, `after`, `log`, `segmented`, `unit` and every other setting of a scenario
    or its corpus. `force` allows overwriting files. `sinks` are given the records as they happen,
    and so is `result`, which thus survives Ctrl-C. `tell` is given messages about downloads.
    A `transport` pauses and steps.
    """
    result, ready = result or Result(), _prepare(scenario, learners, force, tell, settings)
    with ready.outputs([result, *sinks]) as sink:
        ready.simulation.run_to_end(sink, transport)
    return with_trained(result, ready.simulation)


async def arun(
    scenario: ScenarioSource = None,
    *,
    learners: Named | Iterable[Named] | None = None,
    force: bool = False,
    sinks: Sequence[Sink] = (),
    **settings: Any,
) -> Result:
    """`run`, on the caller's event loop."""
    result = Result()
    ready = await Worker().awaited(lambda: _prepare(scenario, learners, force, silent, settings))
    with ready.outputs([result, *sinks]) as sink:
        await ready.simulation.run(sink)
    return with_trained(result, ready.simulation)


def stream(
    scenario: ScenarioSource = None,
    *,
    learners: Named | Iterable[Named] | None = None,
    force: bool = False,
    **settings: Any,
) -> Generator[Record, None, None]:
    """Like `run`, but yield the records as they happen. Closing the generator stops the run."""
    ready = _prepare(scenario, learners, force, silent, settings)
    with ready.outputs([]) as sink:
        yield from ready.simulation.records(sink)


def with_trained(result: Result, simulation: Simulation) -> Result:
    """Give the result's last learners the trained ones of a finished simulation."""
    trained = simulation.trained
    for outcome, learner in zip(result.learners[-len(trained) :], trained, strict=True):
        outcome.trained = learner
    return result


@dataclass(frozen=True)
class _Ready:
    """A run that has been checked, and has written nothing yet."""

    scenario: Scenario
    simulation: Simulation
    reads: list[Path]
    force: bool

    @contextmanager
    def outputs(self, sinks: list[Sink]) -> Iterator[Sink]:
        log = Path(self.scenario.log).expanduser() if self.scenario.log else None
        check_outputs([log] if log else [], self.reads, self.force)
        with ExitStack() as stack:
            if self.scenario.segmented:
                folder = Path(self.scenario.segmented).expanduser()
                answers = SegmentedWriter(folder, self.simulation.header, self.reads, self.force)
                if log and log.resolve() in map(Path.resolve, answers.paths):
                    raise InputError(f"{log} cannot be both the log and a learner's answers.")
                sinks = [stack.enter_context(answers), *sinks]
            if log:
                writer = stack.enter_context(closing(LogWriter(log, existing=self.force)))
                writer.empty()
                sinks = [writer, *sinks]
            yield fan_out(sinks)


def _prepare(
    source: ScenarioSource,
    learners: Named | Iterable[Named] | None,
    force: bool,
    tell: Tell,
    settings: dict[str, Any],
) -> _Ready:
    """Check everything, the cheap things first."""
    specs = specs_of(learners)
    texts = None if learners is None else [*map(str, specs)]
    scenario = load_scenario(source, learners=texts, **settings)
    if scenario.log and Path(scenario.log).expanduser().exists() and not force:
        raise already_exists(Path(scenario.log))
    specs = specs or specs_of(scenario.learners)
    earlier, inputs = read_earlier(scenario), read_input(scenario, tell)
    simulation = simulation_of(make_plan(scenario, inputs, earlier), specs)
    return _Ready(scenario, simulation, files_read(source, scenario, inputs, specs), force)
