"""The Python API for the virtual lab."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from streamseg import __version__, limits
from streamseg.errors import InputError, Tell, silent
from streamseg.experiments.lab.background import Background, read_background
from streamseg.experiments.lab.experiment import (
    Experiment,
    ExperimentSource,
    load_experiment,
    shipped_experiments,
    within,
)
from streamseg.experiments.lab.fit import folds_of
from streamseg.experiments.lab.folder import ALL_CONDITIONS, Searches, Sessions, claim
from streamseg.experiments.lab.jobs import Responses, Search
from streamseg.experiments.lab.participants import voice_of
from streamseg.experiments.lab.ranges import Vary, requests_for
from streamseg.experiments.lab.scores import finding_of, mean_of, ranking_of
from streamseg.experiments.lab.scripts import Script
from streamseg.experiments.scenario import load_scenario
from streamseg.experiments.sweeps.agenda import ShowProgress, workers
from streamseg.learners.spec import Named, Spec, specs_of, told_apart
from streamseg.outputs import check_outputs, save
from streamseg.paths import file_names
from streamseg.results.lab import TABLES, Lab
from streamseg.results.spreadsheets import csv_table

DEFAULT_LEARNERS = ("tp", "parser", "dps")
_FILES = ("report.html", "results.json", *(f"{table}.csv" for table in TABLES))


def list_experiments() -> list[dict[str, Any]]:
    """The experiments that ship with streamseg."""
    return [
        {"name": each.name, "test": each.kind, "conditions": len(each.conditions)}
        | {"description": each.outline.description, "citation": each.outline.citation}
        for each in map(load_experiment, shipped_experiments().values())
    ]


def lab(
    experiments: ExperimentSource | Iterable[ExperimentSource] = "all",
    learners: Named | Iterable[Named] | None = None,
    *,
    participants: int | None = None,
    seed: int = 0,
    background: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    fit: bool = False,
    vary: Vary = None,
    evaluations: int | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: ShowProgress = lambda *_: None,
    tell: Tell = silent,
) -> Lab:
    """Run experiments on learners, and score each learner against the people who took them.

    An experiment is `all`, a name, a TOML file, or a mapping of what one would hold. `background`
    replaces the corpus of those that have one. `fit` searches each learner's parameters, or those
    in `vary`, trying so many `evaluations`. The folder `out` gets a report and tables, and keeps
    the runs, so that the same call resumes. `jobs` and `scheduler` are as for `sweep`.

    A learner that fails raises nothing: see `failures`.
    """
    seed = load_scenario(seed=seed).seed
    specs = _specs(learners)
    chosen = _chosen(experiments, participants, background)
    folds = folds_of(chosen) if fit else []
    _check_fit(fit, len(folds), vary, evaluations)
    asked = requests_for(specs, vary)
    heard = {e.name: read_background(e.background, seed, tell) for e in chosen if e.background}
    points = [_points(each, heard.get(each.name), seed) for each in chosen]
    names = [each.name for each in chosen]
    figures = dict(zip(names, file_names(names, ".svg"), strict=True))
    with ExitStack() as stack:
        finish = stack.enter_context(workers(jobs, scheduler, progress, tell))
        path = Path(out or stack.enter_context(tempfile.TemporaryDirectory())).expanduser()
        files = [path / name for name in (*_FILES, *figures.values())]
        reads = chain(*(each.files for each in chosen), *(each.files for each in heard.values()))
        check_outputs(files, reads, force=True)
        claim(path, files)
        searches = [Searches(path, spec, Search, seed) for spec in specs if fit]
        for search, ranges in zip(searches, asked, strict=False):
            search.plan(chosen, heard, ranges, evaluations, tell)
        if fit:
            tell(f"Fitting each learner {len(folds) + 1} times: without each fold, and on all.")
            finish(searches)
        sessions = [Sessions(path, s, Responses, seed) for s in [*map(_fitted, searches)] or specs]
        for session in sessions:
            session.plan(chosen, heard, tell)
        finish(sessions)
        entrants = [*zip_longest(sessions, searches)]
        findings = [
            finding_of(each, its, heard.get(each.name), entrants, folds)
            for each, its in zip(chosen, points, strict=True)
        ]
    measured = [each for each in findings if each.constant is not None]
    found = Lab(
        version=__version__,
        seed=seed,
        fitted=fit,
        experiments=findings,
        ranking=ranking_of(findings),
        constant=mean_of([e.constant_heldout if fit else e.constant for e in measured]),
        noise=mean_of([each.noise for each in measured]),
    )
    if out:
        _write(found, path, figures)
    return found


def _specs(learners: Named | Iterable[Named] | None) -> list[Spec]:
    specs = told_apart(specs_of(learners)) or specs_of(DEFAULT_LEARNERS)
    if len(specs) > limits.LEARNERS:
        raise InputError(f"there are {len(specs)} learners, and the limit is {limits.LEARNERS}.")
    _check_distinct("learner", [*map(str, specs)])
    return specs


def _chosen(sources: Any, participants: int | None, background: Any) -> list[Experiment]:
    listed = [sources] if isinstance(sources, str | os.PathLike | Mapping) else [*sources]
    every = [*shipped_experiments().values()]
    chosen = [load_experiment(e) for one in listed for e in (every if one == "all" else [one])]
    if not chosen:
        raise InputError("name an experiment, or all.")
    _check_distinct("experiment", [each.name for each in chosen])
    if participants is not None:
        if not 2 <= participants <= limits.PARTICIPANTS:
            raise InputError(f"participants must be from 2 to {limits.PARTICIPANTS:,}.")
        size = int(participants)
        chosen = [replace(e, outline=replace(e.outline, participants=size)) for e in chosen]
    if background is None:
        return chosen
    if not any(each.background for each in chosen):
        raise InputError("no experiment here has a background to replace. Add a [background].")
    return [
        replace(e, background=e.background and load_scenario(e.background, corpus=background))
        for e in chosen
    ]


def _check_distinct(kind: str, names: Sequence[str]) -> None:
    if twins := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the {kind} {twins[0]} is there twice. Keep one, or rename one.")


def _check_fit(fit: bool, folds: int, vary: Vary, evaluations: int | None) -> None:
    if not fit and (vary or evaluations is not None):
        raise InputError("vary and evaluations are for a fit. Add --fit.")
    if fit and folds < 2:
        raise InputError(
            "a fit needs people's scores in two conditions or more, so that some can be left out. "
            "A preference gives only a direction. Add an experiment such as frank2010."
        )
    if evaluations is not None and evaluations < 1:
        raise InputError("evaluations must be 1 or more.")


def _points(experiment: Experiment, background: Background | None, seed: int) -> list[int]:
    """How many figures each condition gives. Drawing a participant also checks all the rest."""
    points = []
    for condition in experiment.conditions:
        with within(f"{experiment.name}, condition {condition.name!r}"):
            points.append(Script(condition, voice_of(experiment, background, None)).points(seed))
    return points


def _fitted(searches: Searches) -> Spec:
    found = searches.result("the fit", ALL_CONDITIONS)
    return searches.spec.but(**found.values) if isinstance(found, Search) else searches.spec


def _write(found: Lab, path: Path, figures: Mapping[str, str]) -> None:
    from streamseg.views.lab.page import LabPage

    save(path / "results.json", msgspec.json.encode(found.as_dict()) + b"\n")
    for table in TABLES:
        rows = found.table(table)
        with csv_table(path / f"{table}.csv", [*rows[0]] if rows else ["experiment"]) as write:
            for row in rows:
                write(row)
    page = LabPage(found)
    for name, svg in page.figures.items():
        save(path / figures[name], svg)
    save(path / "report.html", page.html.encode(errors="backslashreplace"))
