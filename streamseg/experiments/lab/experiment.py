"""An experiment, read from its file and checked: its conditions, each spelt out in full."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec.structs import replace

from streamseg import shipped
from streamseg.corpus.read.files import TextFiles
from streamseg.errors import InputError, check_known, unknown
from streamseg.experiments.lab.settings import Heading, Outline, Phase, TestSettings
from streamseg.experiments.locations import beside
from streamseg.experiments.scenario import Scenario, load_scenario
from streamseg.experiments.toml_files import converted, read_toml
from streamseg.learners.spec_text import write_value

ExperimentSource = str | os.PathLike[str] | Mapping[str, Any]
"""The name of a shipped experiment, a TOML file, or what one would hold."""
BACKGROUND_SETTINGS = ("corpus", "language", "transforms", "limit", "timing")
_HUMAN = {
    "choice": (float, "the share of right choices, such as 0.75"),
    "preference": (str, '"targets" or "foils"'),
    "segmenting": (tuple, "a list with a score for each sentence"),
}


class Condition(msgspec.Struct, frozen=True):
    name: str
    phases: tuple[Phase, ...]
    test: TestSettings
    human: float | tuple[float, ...] | str | None
    human_effect: float | None
    series: str
    level: float | None
    """If it changes a single number: that setting, and its value."""

    @property
    def tested(self) -> int:
        """The place of the tested phase."""
        return (self.test.phase or len(self.phases)) - 1


class Experiment(msgspec.Struct, frozen=True):
    name: str
    outline: Outline
    conditions: tuple[Condition, ...]
    background: Scenario | None
    files: tuple[Path, ...]
    """Those that were read for it."""

    @property
    def kind(self) -> str:
        return self.conditions[0].test.kind

    @property
    def measured(self) -> list[Condition]:
        """The conditions in which a learner's error is a number."""
        return [each for each in self.conditions if isinstance(each.human, float | tuple)]


def digest(*parts: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:16]


def shipped_experiments() -> dict[str, Path]:
    """In the order of their years."""
    paths = sorted(shipped.EXPERIMENTS.glob("*.toml"), key=lambda path: path.stem[-4:])
    return {path.stem: path for path in paths}


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def load_experiment(source: ExperimentSource) -> Experiment:
    if isinstance(source, Mapping):
        settings = dict(source)
        with within(name := str(settings.pop("name", "experiment"))):
            if not name or PurePosixPath(name).name != name:
                raise InputError("its name must do as the name of a file.")
            return _checked(name, settings, Path(), [])
    path = Path(source).expanduser()
    if not path.is_file():
        by_name, name = shipped_experiments(), os.fspath(source).lower().removesuffix(".toml")
        if name not in by_name:
            raise unknown("experiment file or name", os.fspath(source), by_name)
        path = by_name[name]
    settings = read_toml(path, "experiment")
    with within(os.fspath(source)):
        return _checked(path.stem, settings, path.parent, [path])


def _checked(name: str, settings: dict[str, Any], folder: Path, files: list[Path]) -> Experiment:
    _check_places(settings, "")
    outline = converted(settings, Outline)
    phases = [outline.phases] if isinstance(outline.phases, dict) else list(outline.phases)
    for phase in phases:
        _check_places(phase, "[[phases]]")
        with within("[[phases]]"):
            converted(phase, Phase)
    _check_places(outline.test, "[test]")
    if "kind" not in outline.test:
        raise InputError('it needs a [test] with a kind: "choice", "preference" or "segmenting".')
    with within("[test]"):
        converted(outline.test, TestSettings)
    conditions: dict[str, Condition] = {}
    for number, table in enumerate(outline.conditions or [{}], 1):
        with within(f"condition {table.get('name', number)}" if outline.conditions else ""):
            condition = _condition(table, phases or [{}], outline.test)
            if condition.name in conditions:
                raise InputError(f"another is called {condition.name!r} too. Give each a name.")
            read = tuple(_with_text(phase, folder, files) for phase in condition.phases)
        conditions[condition.name] = replace(condition, phases=read)
    background = _background(outline, folder)
    outline = replace(outline, phases=(), test={}, conditions=())  # or every job would carry them
    return Experiment(name, outline, tuple(conditions.values()), background, tuple(files))


def _check_places(table: Mapping[str, Any], place: str) -> None:
    homes = {"": Outline, "[[phases]]": Phase, "[test]": TestSettings, "[[conditions]]": Heading}
    for key in table:
        fitting = [home for home, kind in homes.items() if key in kind.__struct_fields__]
        if fitting and place not in fitting:
            where = f"under {fitting[0]}" if fitting[0] else "above the first table"
            raise InputError(f"{key} is in the wrong place. It belongs {where}.")


def _condition(
    table: Mapping[str, Any], phases: list[dict[str, Any]], test: dict[str, Any]
) -> Condition:
    """A condition's settings change the test and every phase; its own `phases`, one each."""

    def own(kind: type[msgspec.Struct]) -> dict[str, Any]:
        return {key: value for key, value in table.items() if key in kind.__struct_fields__}

    known = [
        "phases",
        *(key for kind in (Heading, Phase, TestSettings) for key in kind.__struct_fields__),
    ]
    known.remove("kind")  # one experiment has one measure
    check_known("setting of a condition,", table, known)
    apart = table.get("phases", [{}] * len(phases))
    if not isinstance(apart, list | tuple) or [*map(type, apart)] != [dict] * len(phases):
        raise InputError(f"its phases must be a list of {len(phases)} tables, one for each phase.")
    heading, changes = converted(own(Heading), Heading), own(Phase) | own(TestSettings)
    (series, level), *others = changes.items() or [("", None)]
    is_level = type(level) in (int, float) and not others and "phases" not in table
    name = ", ".join(f"{key}={write_value(value)}" for key, value in changes.items())
    condition = Condition(
        heading.name or name[:200] or "everyone",
        tuple(converted(a | own(Phase) | b, Phase) for a, b in zip(phases, apart, strict=True)),
        converted(test | own(TestSettings), TestSettings),
        heading.human,
        heading.human_effect,
        series if is_level else "",
        level if is_level else None,
    )
    _check(condition)
    return condition


def _check(condition: Condition) -> None:
    kind = condition.test.kind
    condition.test.check()
    for phase in condition.phases:
        phase.check()
    if condition.tested >= len(condition.phases):
        raise InputError(f"there is no phase {condition.test.phase} to test.")
    if not isinstance(condition.human, _HUMAN[kind][0] | None):
        raise InputError(f"in a {kind} test, human is {_HUMAN[kind][1]}.")
    if condition.human_effect is not None and not isinstance(condition.human, str):
        raise InputError('human_effect goes with human = "targets" or "foils".')


def _with_text(phase: Phase, folder: Path, files: list[Path]) -> Phase:
    """The stream travels with the experiment, as workers may lack its file."""
    if phase.stream is None:
        return phase
    phase.refuse("text", "beside a stream")
    files.append(path := folder / Path(phase.stream).expanduser())
    try:
        lines = [line for _, line in TextFiles().numbered(path)]
    except InputError as error:  # its remedy is a flag that only corpora have
        raise InputError(re.sub(r", or name .*", ".", str(error))) from None
    return replace(phase, stream=path.name, text="\n".join(lines))


def _background(outline: Outline, folder: Path) -> Scenario | None:
    if outline.background is None:
        return None
    outline.refuse("unit", "with a background, in whose units the words are spoken")
    with within("[background]"):
        check_known("setting", outline.background, BACKGROUND_SETTINGS)
        return load_scenario(beside(load_scenario(outline.background).as_dict(), folder))
