"""The `[sweep]` table of a scenario, and the learners that it spells out."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Annotated, Any

import msgspec

from streamseg import limits
from streamseg.errors import InputError, unknown
from streamseg.learners.spec import Spec, spec_of

ORDERS = ("given", "shuffled")
SHARED = {"half_life", "floor", "batch", "require_vowel", "ngram", "profile", "beta", "rho"}
SHARED |= {"p_word_end", "p_utterance_end", "reseat"}
"""The parameters that mean the same in every built-in learner that has them."""
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Several = msgspec.Meta(min_length=1)


class Grid(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    """What a sweep varies. An axis that is left out has the scenario's one value."""

    learners: Annotated[tuple[str | dict[str, Any], ...], Several] | str | None = None
    parameters: dict[str, Any] = {}
    """Values for each learner that has the parameter or, under a learner's name, for that one."""
    corpora: Annotated[tuple[str | dict[str, Any], ...], Several] | str | None = None
    """Each changes the keys that it names in the scenario's `[corpus]`."""
    settings: dict[str, Any] = {}
    """Values for other settings of the scenario, such as `limit` or `timing.pause`."""
    seeds: Annotated[tuple[Seed, ...], Several] | Annotated[int, msgspec.Meta(ge=1)] | None = None
    """A list, or how many, counted from the scenario's seed."""
    orders: Annotated[tuple[str | int, ...], Several] | str | int = "given"


def as_list(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else [values]


def orders_of(grid: Grid) -> list[str]:
    orders = [str(order).lower() for order in as_list(grid.orders)]
    for order in orders:
        if order.isdigit():
            raise InputError(
                f"sweep.orders takes names, not the number {order}. Each seed draws its own "
                'shuffle, so for 20 orders write orders = "shuffled" and seeds = 20.'
            )
        if order not in ORDERS:
            raise unknown("order", order, ORDERS)
    return distinct("order", orders)


def seeds_of(grid: Grid, first: int) -> list[int]:
    if isinstance(grid.seeds, tuple):
        return distinct("seed", grid.seeds)
    check_size(grid.seeds or 1)
    if first + (grid.seeds or 1) > 2**63:
        raise InputError("the sweep's seeds would pass 2**63 - 1. Start from a lower seed.")
    return list(range(first, first + (grid.seeds or 1)))


def variants(specs: Sequence[Spec], parameters: Mapping[str, Any], streams: int) -> list[Spec]:
    """Each learner with every combination of the swept values that apply to it."""
    swept: list[dict[str, list[Any]]] = [{} for _ in specs]
    # A learner's own values come last, so that they replace those meant for all.
    for owner, key, values in sorted(_flattened(parameters), key=lambda each: bool(each[0])):
        for place in _takers(specs, owner, key):
            swept[place][key] = values
    check_size(streams * sum(prod(map(len, each.values())) for each in swept))
    return [
        spec_of(spec.but(**dict(zip(each, chosen, strict=True))))
        for spec, each in zip(specs, swept, strict=True)
        for chosen in product(*each.values())
    ]


def _takers(specs: Sequence[Spec], owner: str, key: str) -> list[int]:
    """The places of the learners that a swept parameter is meant for."""
    named = {i: spec for i, spec in enumerate(specs) if owner in ("", _short_name(spec))}
    if not named:
        raise unknown("learner in sweep.parameters,", owner, map(_short_name, specs))
    having = {i: spec for i, spec in named.items() if key in map(str.lower, spec.parameters)}
    if not having:
        known = dict.fromkeys(name for spec in named.values() for name in spec.parameters)
        raise unknown("parameter in sweep.parameters,", key, known)
    free = {i: spec for i, spec in having.items() if key not in map(str.lower, spec.given)}
    if not free:
        fixed = next(iter(having.values()))
        raise InputError(f"sweep.parameters varies {key}, but {fixed} fixes it. Drop one of them.")
    # Of people's own learners, those with one __init__ between them mean the same by a name.
    meanings = {s.name if s.built_in else s.kind.__init__: s for s in free.values()}
    if len(meanings) > 1 and key not in SHARED and not owner:
        names = [_short_name(spec) for spec in meanings.values()]
        raise InputError(
            f"sweep.parameters varies {key}, which {' and '.join(names)} each have, and it need "
            f"not mean the same in them. Name the learner, as in {names[0]}.{key}."
        )
    return list(free)


def _short_name(spec: Spec) -> str:
    return spec.text.short_name.lower()


def _flattened(parameters: Mapping[str, Any]) -> Iterable[tuple[str, str, list[Any]]]:
    """Each parameter's learner (or none), name and values."""
    for name, given in parameters.items():
        if isinstance(given, dict):
            yield from _flattened({f"{name}.{key}": values for key, values in given.items()})
            continue
        values = as_list(given)
        if not values or any(isinstance(v, str) and "," in v and v[0] not in "[{" for v in values):
            raise InputError(
                f'sweep.parameters.{name} needs a list of values, such as [100, 1000, "none"].'
            )
        owner, _, key = name.lower().rpartition(".")
        yield owner, key, values


def distinct(kind: str, values: Iterable[Any]) -> list[Any]:
    seen: dict[Any, None] = {}
    for value in values:
        if value in seen:
            raise InputError(f"the sweep has the {kind} {value} twice. Keep one.")
        seen[value] = None
    return list(seen)


def check_size(runs: int) -> None:
    if runs > limits.GRID_RUNS:
        raise InputError(
            f"the sweep has at least {runs:,} runs, and the limit is {limits.GRID_RUNS:,}. "
            "Use fewer values, or split it into several sweeps."
        )
