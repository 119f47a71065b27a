"""The parameters that a fit varies, and between which values."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import inspect as types

from streamseg.durations import parse_span
from streamseg.errors import InputError, unknown
from streamseg.learners.spec import Spec, parameters_of
from streamseg.learners.spec_text import write_value

Vary = str | Iterable[str] | Mapping[str, Any] | None
"""Such as `alpha`, `dps.alpha=1..1e4` or `measure=forward,mi`. In a mapping, a range is a tuple,
choices are a list, and None is the default range."""
HALF_LIVES = 2.0, 20_000.0
"""In utterances."""
NOT_BY_DEFAULT = {"floor", "reseat"}
"""They trade accuracy for speed, and say nothing of people."""
WIDE = 10
"""A range whose ends are over so many times apart is searched by ratios, not by steps."""


class Range(msgspec.Struct, frozen=True):
    name: str
    low: float = 0.0
    high: float = 0.0
    by_ratios: bool = False
    whole: bool = False
    suffix: str = ""
    """`s` for a time."""
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}={','.join(self.choices) or f'{self.at(0)}..{self.at(1)}'}"

    def at(self, share: float) -> str:
        """The value so far along it, as a SPEC would have it."""
        if self.choices:
            return self.choices[min(int(share * len(self.choices)), len(self.choices) - 1)]
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.by_ratios else low + share * (high - low)
        if self.whole:
            return str(round(value))
        return f"{min(max(float(f'{value:.4g}'), low), high):.10g}{self.suffix}"


def requests_for(specs: Sequence[Spec], vary: Vary) -> list[dict[str, Range | None]]:
    """For each learner, the parameters that the user named. None stands for the default range."""
    asked: list[dict[str, Range | None]] = [{} for _ in specs]
    # A learner's own ranges come last, so that they replace those meant for all.
    for key, text in sorted(_texts(vary).items(), key=lambda item: "." in item[0]):
        owner, _, wanted = key.strip().lower().rpartition(".")
        named = [i for i, s in enumerate(specs) if owner in ("", s.text.short_name.lower())]
        if not named:
            raise unknown("learner to vary,", owner, (spec.text.short_name for spec in specs))
        having = [(i, n) for i in named for n in specs[i].parameters if n.lower() == wanted]
        if not having:
            known = dict.fromkeys(name for i in named for name in specs[i].parameters)
            raise unknown("parameter to vary,", wanted, known)
        free = [(i, n) for i, n in having if n not in specs[i].given and specs[i].trained is None]
        if not free:
            raise InputError(f"{wanted} is to vary, but {specs[having[0][0]]} fixes it.")
        for place, name in free:
            asked[place][name] = _written(specs[place], name, text) if text else None
    return asked


def _texts(vary: Vary) -> dict[str, str]:
    if not isinstance(vary, Mapping):
        listed = [vary] if isinstance(vary, str) else vary or ()
        return {key: text for key, _, text in (item.partition("=") for item in listed)}
    texts = {}
    for key, value in vary.items():
        values = value if isinstance(value, tuple | list) else [value] * (value is not None)
        texts[key] = (".." if isinstance(value, tuple) else ",").join(map(write_value, values))
    return texts


def _written(spec: Spec, name: str, text: str) -> Range:
    ends = [end.strip() for end in text.split(".." if ".." in text else ",")]
    values = [spec.but(**{name: end}).given[name] for end in ends]
    if ".." not in text and len(ends) > 1:
        return Range(name, choices=tuple(ends))
    timed = {False}
    if len(ends) == 2 and name == "half_life":
        spans = [parse_span(end, name) for end in ends]
        values, timed = [span.amount for span in spans], {span.timed for span in spans}
    numbers = [v for v in values if isinstance(v, int | float) and math.isfinite(v)]
    if len(numbers) != 2 or len(ends) != 2 or len(timed) > 1 or numbers[0] >= numbers[1]:
        raise InputError(
            f"cannot vary {name}={text}. Write a range, as in {name}=1..100, or choices, as in "
            f"{name}=1,2."
        )
    whole = all(isinstance(number, int) for number in numbers)
    low, high = numbers
    return Range(name, low, high, 0 < WIDE * low < high, whole, "s" * timed.pop())


def ranges_of(
    spec: Spec, asked: Mapping[str, Range | None], usual: Mapping[str, Any]
) -> list[Range]:
    """Those asked for or, if none is, one for every real number that the SPEC leaves open.

    `usual` has the value that each parameter takes by default.
    """
    if not asked:
        unset = [] if spec.trained is not None else [n for n in usual if n not in spec.given]
        ranges = [_default(spec, name, usual[name]) for name in unset if name not in NOT_BY_DEFAULT]
        return [each for each in ranges if each and not each.whole and not each.choices]
    ranges = [given or _default(spec, name, usual[name]) for name, given in asked.items()]
    for name, found in zip(asked, ranges, strict=True):
        if not found:
            raise InputError(f"{name} has no range by default. Give one, as in {name}=1..100.")
    return [*filter(None, ranges)]


def _default(spec: Spec, name: str, usual: Any) -> Range | None:
    if name == "half_life":
        return Range(name, *HALF_LIVES, by_ratios=True)
    if not (parameter := parameters_of(spec.kind).get(name)):
        return None
    unsaid = parameter.annotation is parameter.empty
    declared = types.type_info(type(usual) if unsaid else parameter.annotation)
    for kind in getattr(declared, "types", [declared]):
        match kind:
            case types.BoolType():
                return Range(name, choices=("false", "true"))
            case types.LiteralType(values=values):
                return Range(name, choices=tuple(map(write_value, values)))
            case types.IntType() | types.FloatType():
                ends = _ends(kind, usual if isinstance(usual, int | float) else None)
                return ends and Range(name, *ends, whole=isinstance(kind, types.IntType))
    return None


def _ends(
    kind: types.IntType | types.FloatType, usual: float | None
) -> tuple[float, float, bool] | None:
    """Its bounds, by steps. If they are missing or far from its usual value, a range around that,
    by ratios."""
    step = 1 if isinstance(kind, types.IntType) else 1e-4
    low = kind.ge if kind.gt is None else kind.gt + step * (step == 1 or min(abs(usual or 1), 1))
    high = kind.le if kind.lt is None else kind.lt - step
    if low is not None and high is not None:
        if low < 0 or step == 1 > low or usual is None or high <= WIDE * usual:
            return low, high, False
        if not usual:
            return max(low, step * high), high, True
        return max(low, usual / 1000), min(high, usual * 1000), True
    if not usual:
        return None
    least, most = sorted((usual / 30, usual * 30))
    least, most = np.clip([least, most], low, high).tolist()
    return least, most, least > 0
