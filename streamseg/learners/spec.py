"""A learner before it is built: its class and its parameters, as values."""

import copy
import inspect
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from streamseg.corpus.corpus import Corpus
from streamseg.errors import InputError, LearnerError, unknown
from streamseg.learners import registry
from streamseg.learners.contract import (
    Briefing,
    Learner,
    Oracle,
    OracleAnswers,
    Past,
    Reporter,
    Trained,
    past_of,
)
from streamseg.learners.plain import PlainLearner
from streamseg.learners.spec_text import SpecText, read_value, write_value
from streamseg.paths import without_folders


@dataclass(frozen=True)
class Spec:
    """A class of learner with checked parameters, or a trained learner to go on from."""

    kind: type[Learner]
    given: dict[str, Any]
    """The values of the parameters that were set."""
    text: SpecText
    """How it was written, or would be."""
    trained: Learner | None = None

    def __str__(self) -> str:
        """Its label in logs and tables, which shows no one's folders."""
        if self.trained is not None:
            return past_of(self.trained).spec
        return str(self.text.shareable())

    @property
    def name(self) -> str:
        return self.text.shareable().name

    @property
    def built_in(self) -> bool:
        return self.text.name in registry.BUILT_IN

    @property
    def revision(self) -> int:
        # Someone's own class may use the name for something else.
        return self.kind.revision if type(self.kind.revision) is int else Learner.revision

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter's value, defaults included."""
        return {key: p.default for key, p in parameters_of(self.kind).items()} | self.given

    def but(self, **settings: Any) -> "Spec":
        """This spec with more parameters set, each to a value or to its text."""
        declared = parameters_of(self.kind)
        by_case = {key.lower(): key for key in declared}
        given, written = dict(self.given), dict(self.text.settings)
        for key, value in settings.items():
            name = key if key in declared else by_case.get(key.lower())
            if name is None:
                raise unknown(f"parameter of {self.name},", key, declared)
            if self.trained is not None:
                raise InputError(f"learner {self} is trained already, so {name} cannot be set.")
            given[name] = _checked(self.name, declared[name], value)
            written[name] = write_value(value)
        return replace(self, given=given, text=SpecText(self.text.name, written))

    def build(self, corpus: Corpus, seed: int, recalled: OracleAnswers | None = None) -> Learner:
        """A new learner for a corpus, or a copy of the trained one."""
        try:
            if self.trained is not None:
                return copy.deepcopy(self.trained)
            return self._new(corpus, seed, recalled)
        except InputError as error:
            raise InputError(f"learner {self}: {error}") from None
        except (Exception, SystemExit) as error:
            raise LearnerError(f"learner {self} failed to start: {error!r}") from error

    def _new(self, corpus: Corpus, seed: int, recalled: OracleAnswers | None) -> Learner:
        # Seeding by name keeps a learner's answers apart from its place and neighbours in the run.
        rng = np.random.default_rng([seed, registry.seed_of(self.text.name, self.kind)])
        oracle, inventory, reporter = Oracle(corpus, recalled), corpus.about.inventory, Reporter()
        # A list or a model that a learner changes must not reach the next one.
        values = self.parameters | copy.deepcopy(self.given)
        own = {key: values.pop(key) for key in _keywords(self.kind)}
        make: Callable[..., Learner] = self.kind
        learner = make(Briefing(inventory, rng, oracle, reporter), **own)
        if values and isinstance(learner, PlainLearner):
            PlainLearner.configure(learner, **values)
        oracle.close()
        recorded = {key: _recorded(v) for key, v in (self.parameters | learner.resolved()).items()}
        learner._past = Past(
            self.name, str(self), self.revision, recorded, oracle.answers, inventory, reporter
        )
        return learner


Parameters = Mapping[str, Any]
Named = (
    str | Parameters | type[Learner] | tuple[type[Learner], Parameters] | Learner | Trained | Spec
)
"""A SPEC, a table with a `name`, a class, a class with its parameters, or a trained learner."""


def spec_of(learner: Named, complete: bool = True) -> Spec:
    """Check a learner, however it is named. If not `complete`, required values may come later."""
    match learner:
        case Spec():
            spec = learner
        case Trained():
            spec = spec_of(learner.learner)
        case Learner():
            return Spec(type(learner), {}, SpecText.parse(past_of(learner).spec), learner)
        case str():
            text = SpecText.parse(learner)
            spec = _bare(text.name).but(**text.settings)
        case {"name": name, **rest}:
            spec = spec_of(str(name), complete=False).but(**{str(k): v for k, v in rest.items()})
        case type():
            spec = _bare(learner.__name__, learner)
        case (type() as kind, {**settings}):
            spec = _bare(kind.__name__, kind).but(**settings)
        case _:
            raise InputError(
                f"{learner!r} is not a learner. Give a SPEC, a table with a name, a class, or a "
                "trained learner."
            )
    missing = [key for key, value in spec.parameters.items() if value is inspect.Parameter.empty]
    if missing and complete and spec.trained is None:
        raise InputError(f"learner {spec.name} needs a value for {missing[0]}.")
    return spec


def specs_of(learners: Named | Iterable[Named] | None, complete: bool = True) -> list[Spec]:
    return [spec_of(learner, complete) for learner in learner_list(learners)]


def told_apart(specs: list[Spec]) -> list[Spec]:
    """With a number after each trained learner that has another's label, such as `lm #1`."""
    labels, numbers, apart = [*map(str, specs)], Counter[str](), []
    for spec, label in zip(specs, labels, strict=True):
        if spec.trained is None or labels.count(label) == 1:
            apart.append(spec)
            continue
        numbers[label] += 1
        renamed = copy.copy(spec.trained)
        renamed._past = replace(past_of(renamed), spec=f"{label} #{numbers[label]}")
        apart.append(replace(spec, trained=renamed))
    return apart


def learner_list(learners: Named | Iterable[Named] | None) -> list[Named]:
    """One learner, several or none, as a list."""
    given: Any = learners
    match given:
        case None:
            return []
        case (type(), Mapping() as settings) if "name" not in settings:
            return [tuple(given)]
    is_one = isinstance(given, str | Mapping | Learner) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def short_name(learner: Named) -> str:
    """Its registered name or its class's. A SPEC's file is not loaded for this."""
    text = SpecText.parse(learner) if isinstance(learner, str) else spec_of(learner, False).text
    return text.name.lower() if text.name.lower() in registry.BUILT_IN else text.short_name


def parameters_of(kind: type[Learner]) -> dict[str, inspect.Parameter]:
    """The named arguments of `__init__` that follow the briefing, and a PlainLearner's decay."""
    own = _keywords(kind)
    shared = _keywords(PlainLearner.configure) if issubclass(kind, PlainLearner) else {}
    return own | {key: p for key, p in shared.items() if key not in own}


def _keywords(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return _signature(function)


@lru_cache(256)  # the lab builds a learner for every participant
def _signature(function: Any) -> dict[str, inspect.Parameter]:
    declared = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    return {p.name: p for p in declared if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def _bare(name: str, kind: Any = None) -> Spec:
    if kind is None:
        name = name.lower() if name.lower() in registry.BUILT_IN else name
        kind = registry.find(name)
    elif name in registry.BUILT_IN:
        raise InputError(f"your class is called {name}, as a built-in learner is. Rename it.")
    if not (isinstance(kind, type) and issubclass(kind, Learner)):
        raise InputError(f"{name} is not a subclass of streamseg.Learner.")
    return Spec(kind, {}, SpecText(name, {}))


def _checked(learner: str, parameter: inspect.Parameter, given: Any) -> Any:
    """The value that a parameter takes: of its annotation's type, or else its default's."""
    expected, default = parameter.annotation, parameter.default
    is_scalar = isinstance(given, str | int | float | np.generic | None)
    if expected is parameter.empty:
        if not isinstance(given, str):
            return given
        expected = Any if default is None or default is parameter.empty else type(default)
    text = write_value(given)
    problem = f"learner {learner}: {parameter.name}={text} is not allowed"
    wanted = msgspec.inspect.type_info(expected)
    if not is_scalar and not isinstance(given, list | tuple | dict):
        if isinstance(wanted, msgspec.inspect.CustomType | msgspec.inspect.AnyType):
            return given
    elif isinstance(wanted, msgspec.inspect.AnyType) and not isinstance(given, str):
        return given
    try:
        plain = read_value(text, is_text=expected is str) if is_scalar else given
        value = msgspec.convert(plain, expected, strict=False)
    except msgspec.ValidationError as error:
        choices = getattr(wanted, "values", None)
        reason = f"Choose from {', '.join(map(str, choices))}" if choices else error
        raise InputError(f"{problem}. {reason}.") from None
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{problem}. Expected a finite number.")
    if isinstance(value, int) and abs(value) >= 2**63:
        raise InputError(f"{problem}. It is too large.")
    return value


def _recorded(value: Any) -> Any:
    """A parameter as plain data for the log."""
    if isinstance(value, list | tuple):
        return list(map(_recorded, value))
    if isinstance(value, dict):
        return {str(key): _recorded(item) for key, item in value.items()}
    if isinstance(value, np.generic):
        return value.item()
    return value if isinstance(value, int | float | None) else without_folders(write_value(value))
