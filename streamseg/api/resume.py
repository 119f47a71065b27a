"""Finishing the run in a log."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from streamseg.api.result import Result
from streamseg.api.run import with_trained
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.inventories import in_inventory
from streamseg.corpus.settings import STANDARD_INPUT
from streamseg.engine.pacing import Transport
from streamseg.engine.simulation import Plan
from streamseg.errors import InputError, Tell, silent
from streamseg.experiments.earlier import check_unchanged
from streamseg.experiments.inputs import read_input
from streamseg.experiments.locations import found_again, inputs_of, shareable
from streamseg.experiments.plans import make_plan, plan_for_log, read_earlier, simulation_of
from streamseg.experiments.rebuilt import logged_specs
from streamseg.experiments.scenario import Scenario, load_scenario
from streamseg.learners.spec import Named, learner_list
from streamseg.log.continuation import Continuation
from streamseg.log.reader import Log
from streamseg.log.records import Answered, Sink, fan_out
from streamseg.log.segmented import SegmentedWriter, segmented_paths
from streamseg.paths import places, without_folders


def resume(
    log: str | Path,
    *,
    learners: Named | Iterable[Named] | None = None,
    corpus: str | Path | None = None,
    force: bool = False,
    sinks: Sequence[Sink] = (),
    result: Result | None = None,
    tell: Tell = silent,
    transport: Transport | None = None,
) -> Result:
    """Finish the run in a log, and write its `segmented` files. Its learners hear it all again.

    `learners` names again any that are not built in. `corpus` says where the corpus is, if not
    beside the log. `force` allows replacing `segmented` files that another run wrote.
    A `transport` pauses and steps.
    """
    result, opened = result or Result(), Log(log)
    sink, reads = fan_out([result, *sinks]), [opened.path]
    with Continuation(opened) as continuation:
        if continuation.complete:
            tell(f"{opened.path} is complete already.")
            for record in opened.records():
                sink([record])
        else:
            continuation.begin()
            specs = logged_specs(opened.header, learner_list(learners))
            scenario = _scenario(opened, corpus)
            reads += map(Path, inputs_of(scenario.as_dict()))
            simulation = simulation_of(_plan(opened, scenario, tell), specs)
            simulation.run_to_end(fan_out([continuation, sink]), transport, continuation.heard)
            with_trained(result, simulation)
    if opened.header.scenario.get("segmented"):
        _write_segmented(Log(log), reads, force, tell)
    return result


def _scenario(log: Log, corpus: str | Path | None) -> Scenario:
    logged = load_scenario(log.header.scenario)
    if any(each.source == STANDARD_INPUT for each in logged.corpora):
        raise InputError(f"{log.path} was fed by standard input, which cannot be resumed.")
    homes = [log.path.parent]
    if corpus is not None:
        given = Path(corpus).expanduser().absolute()
        homes = [given, given.parent, *homes]
        holds_inputs = any((given / Path(p).name).exists() for p in inputs_of(logged.as_dict()))
        if given.exists() and not holds_inputs:
            logged = load_scenario(logged, corpus=given)
        elif not given.exists():
            logged = load_scenario(logged, corpus=corpus)  # a name from the catalogue
    remedy = "Put it beside the log, or name it or its folder with --corpus."
    return load_scenario(found_again(logged.as_dict(), homes, remedy))


def _plan(log: Log, scenario: Scenario, tell: Tell) -> Plan:
    then = log.header.corpus
    plan = make_plan(scenario, read_input(scenario, tell), read_earlier(scenario))
    check_unchanged(plan.earlier, then)
    if "gold syllables" in set(then.marks) - set(
        plan.corpus.about.marks
    ):  # the first release's default
        scenario = load_scenario(scenario, syllabify="word")
        plan = make_plan(scenario, read_input(scenario), plan.earlier)
    now = plan.corpus.about
    if (now.sha256, now.length) != (then.sha256, then.length):
        raise InputError(
            f"{then.name}, or a file that is read with it, has changed since {log.path} was begun, "
            "so the log is left as it was. Restore the corpus, name it with --corpus, or start a "
            "new run."
        )
    if now.inventory != then.inventory:
        plan = _in_logged_inventory(plan, log)
    # The header says what it said, wherever the files are now.
    named = msgspec.structs.replace(plan.corpus.about, name=without_folders(then.name))
    settings = shareable(log.header.scenario, None)
    return replace(plan, corpus=Corpus(named, plan.corpus.content), scenario=settings)


def _in_logged_inventory(plan: Plan, log: Log) -> Plan:
    """The first release counted units that were never heard, and learners' answers show it."""
    about, inventory = plan.corpus.about, log.header.corpus.inventory
    if not set(about.inventory.symbols) <= set(inventory.symbols):
        raise InputError(
            f"streamseg {log.header.version} found other units in {about.name} than today's does, "
            f"so {log.path} is left as it was. It still replays. Start a new run."
        )
    return replace(plan_for_log(log), corpus=in_inventory(plan.corpus, inventory), speed=plan.speed)


def _write_segmented(log: Log, reads: list[Path], force: bool, tell: Tell) -> None:
    """From the finished log. Files that a killed run left half-written are replaced."""
    name = log.header.scenario["segmented"]
    folders = (path for path in places(name, [log.path.parent]) if path.is_dir())
    folder = next(folders, log.path.parent / name)
    paths = segmented_paths(folder, log.header)
    whole, ours = _compared(log, paths)
    if whole:
        return
    with SegmentedWriter(folder, log.header, reads, force or ours) as writer:
        for record in log.records():
            writer([record])
    tell(f"The learners' answers are in {folder}.")


def _compared(log: Log, paths: list[Path]) -> tuple[bool, bool]:
    """Whether the files hold all the log's answers, and whether they hold nothing else."""
    inventory, sizes, ours = log.header.corpus.inventory, [0] * len(paths), True
    for record in log.records():
        if isinstance(record, Answered):
            heard = record.utterances
            text = inventory.text(heard.units, heard.offsets, record.cuts).encode()
            with suppress(FileNotFoundError), paths[record.learner].open("rb") as file:
                file.seek(sizes[record.learner])
                ours &= text.startswith(file.read(len(text)))
            sizes[record.learner] += len(text)
    found = [path.stat().st_size if path.exists() else -1 for path in paths]
    return ours and found == sizes, ours and all(map(int.__le__, found, sizes))
