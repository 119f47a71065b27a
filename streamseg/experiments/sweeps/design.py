"""From a scenario to a checked grid, with its corpora read. Nothing is written or run."""

import hashlib
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from streamseg import __version__
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.settings import STANDARD_INPUT, CorpusSettings
from streamseg.durations import parse_block
from streamseg.errors import InputError, Tell
from streamseg.experiments.inputs import Inputs, read_input
from streamseg.experiments.locations import CORPUS_PATHS, can_find_again, shareable
from streamseg.experiments.plans import files_read, make_plan, read_earlier
from streamseg.experiments.scenario import Scenario, load_scenario
from streamseg.experiments.sweeps import grid as grids
from streamseg.experiments.sweeps.axes import Varied, combinations, with_varied
from streamseg.experiments.sweeps.jobs import Job, RunJob
from streamseg.experiments.sweeps.parcels import Parcel
from streamseg.learners.spec import Spec, specs_of
from streamseg.learners.spec_text import SpecText, write_value
from streamseg.log.sweeps import FORMAT, Cell, Manifest
from streamseg.stimuli.transforms import Limit, Shuffle

_APART = {"description", "json", "learners", "seed", "after"}
"""Settings that change no result, or that the grid spells out."""


@dataclass(frozen=True)
class Design:
    manifest: Manifest
    scenarios: dict[tuple[str, str], Scenario]
    """By corpus and order."""
    corpora: dict[str, Inputs]
    specs: dict[str, Spec]
    parcels: dict[str, Parcel]
    """Both by the learner's label."""
    earlier: dict[str, Corpus | None]
    """By corpus, what the learners hear first."""
    findable: bool
    """Whether the sweep's folder leads back to the files that it read."""

    @property
    def reads(self) -> list[Path]:
        """Every file that its runs read, which no output may replace."""
        specs = [*self.specs.values()]
        return [
            path
            for (label, _), scenario in self.scenarios.items()
            for path in files_read(None, scenario, self.corpora[label], specs)
        ]

    def job(self, cell: Cell, seed: int, saved_as: Cell) -> Job:
        scenario = self.scenarios[cell.corpus, cell.order].as_dict()
        parcel, inputs = self.parcels[cell.learner], self.corpora[cell.corpus]
        return RunJob(
            cell=saved_as,
            seed=seed,
            parcel=parcel,
            inputs=inputs,
            scenario=scenario,
            earlier=self.earlier[cell.corpus],
            findable=self.findable,
        )


def design(
    scenario: Scenario, tell: Tell, learners: list[Spec] | None = None, home: Path | None = None
) -> Design:
    """Check everything, the cheap things first. `learners` stand for those that the scenario
    names, and `home` is the sweep's folder."""
    grid = scenario.sweep or grids.Grid()
    if scenario.log or scenario.segmented:
        raise InputError("a sweep writes no log or segmented text. Drop that from the scenario.")
    seeds, orders = grids.seeds_of(grid, scenario.seed), grids.orders_of(grid)
    named = grids.as_list(grid.corpora or {})
    streams = len(seeds) * len(orders) * len(named)
    changes = combinations(grid.settings, streams)
    streams *= len(changes)
    learners = learners or specs_of(grid.learners or scenario.learners, complete=False)
    variants = grids.variants(learners, grid.parameters, streams)
    specs = dict(zip(grids.distinct("learner", map(str, variants)), variants, strict=True))
    block = parse_block(scenario.block)

    alone = replace(scenario, sweep=None, speed=None)
    each = [load_scenario(alone, corpus=corpus) for corpus in named]
    language = len(each) == 1 and each[0].language and each[0].language.name
    labels = [language] if language else _labels([one.corpus for one in each])
    labels = [_with_values(label, change) for label in labels for change in changes]
    each = [with_varied(one, change) for one in each for change in changes]
    by_label = dict(zip(grids.distinct("stream", labels), each, strict=True))
    # Streams that differ only in how a corpus is presented share one reading of it.
    readers = {tuple(one.corpora): one for one in each}
    read = {key: _read(one, tell) for key, one in readers.items()}
    corpora = {label: read[tuple(one.corpora)] for label, one in by_label.items()}
    scenarios = {
        (label, order): _in_order(one, order) for label, one in by_label.items() for order in orders
    }
    logs = {after: _earlier(one) for after, one in {one.after: one for one in each}.items()}
    abouts = {}
    for (label, _), one in scenarios.items():
        abouts[label] = make_plan(one, corpora[label], logs[one.after]).corpus.about
        if abouts[label].length is None:
            raise InputError("a sweep's stream must end. Give the scenario a limit.")

    heard_first = [corpus and corpus_digest(corpus) for corpus in logs.values()]
    identity = {
        "learners": [_portable(spec) for spec in variants],
        "seeds": seeds,
        "orders": orders,
        "settings": _shaping(each),
        "corpora": [about.sha256 for about in abouts.values()],
        "after": heard_first if len(logs) > 1 else heard_first[0],
    }
    manifest = Manifest(
        format=FORMAT,
        version=__version__,
        scenario={
            k: v for k, v in shareable(scenario.as_dict(), home).items() if k not in changes[0]
        },
        block=block,
        corpora=abouts,
        orders=orders,
        learners=list(specs),
        seeds=seeds,
        identity=msgspec.json.decode(msgspec.json.encode(identity)),
        varied=[_shown(change) for _ in named for change in changes if change],
        streams=[shareable(one.as_dict(), home) for one in each if grid.settings],
    )
    parcels = {label: Parcel.of(spec) for label, spec in specs.items()}
    earlier = {label: logs[one.after] for label, one in by_label.items()}
    findable = all(can_find_again(one.as_dict(), home) for one in each)
    return Design(manifest, scenarios, corpora, specs, parcels, earlier, findable)


def _earlier(scenario: Scenario) -> Corpus | None:
    earlier = read_earlier(scenario)
    return earlier and Corpus(earlier.about, earlier.whole("a sweep"))


def _with_values(label: str, change: Varied) -> str:
    """Such as `br:limit=1000`."""
    values = ",".join(f"{key}={write_value(value)}" for key, value in _shown(change).items())
    return f"{label}{',' if '=' in label else ':'}{values}" if values else label


def _shown(change: Varied) -> Varied:
    """Each value as a number or as short text, without anyone's folders."""
    texts = SpecText.of("", change).shareable().settings
    return {k: v if isinstance(v, int | float) else texts[k] for k, v in change.items()}


def corpus_digest(corpus: Corpus) -> str:
    whole = corpus.whole("a sweep")
    text = corpus.about.inventory.text(whole.units, whole.offsets, whole.gold).encode()
    speech = whole.speech
    return hashlib.sha256(text + speech.onsets.tobytes() + speech.stress.tobytes()).hexdigest()


def _labels(corpora: list[CorpusSettings]) -> list[str]:
    """Each corpus's name and, where names are alike, what sets it apart."""
    names = [Path(corpus.source).name or corpus.source for corpus in corpora]
    labels = []
    for name, corpus in zip(names, corpora, strict=True):
        alike = [other for label, other in zip(names, corpora, strict=True) if label == name]
        apart = {
            key: value
            for key, value in msgspec.structs.asdict(corpus).items()
            if any(getattr(other, key) != value for other in alike)
        }
        for key in apart.keys() & CORPUS_PATHS:
            apart[key] = _tail(apart[key], [getattr(other, key) for other in alike])
        labels.append(str(SpecText.of(apart.pop("source", name), apart)))
    return grids.distinct("corpus", labels)


def _tail(path: str | None, paths: list[str | None]) -> str | None:
    """A path without the folders that all of them share."""
    levels = zip(*(Path(each).parts[:-1] for each in paths if each), strict=False)
    shared = list(takewhile(lambda names: len(set(names)) == 1, levels))
    rest = Path(*Path(path or "").parts[len(shared) :])
    return path and (rest.name if rest.is_absolute() else rest.as_posix())


def _read(scenario: Scenario, tell: Tell) -> Inputs:
    """Read once, here: workers may lack the files, and the files may change while they run."""
    if any(corpus.source == STANDARD_INPUT for corpus in scenario.corpora):
        raise InputError("a sweep cannot be fed by standard input. Save it to a file first.")
    return read_input(scenario, tell)


def _in_order(scenario: Scenario, order: str) -> Scenario:
    if order == "given":
        return scenario
    # The limit comes first, so that every order has the same utterances.
    limit = [Limit(utterances=scenario.limit)] if scenario.limit else []
    return load_scenario(scenario, transforms=[*limit, Shuffle(), *scenario.transforms])


def _portable(spec: Spec) -> str:
    """A SPEC without the folder of its file, which depends on where the command was given."""
    text = spec.text.shareable()
    return str(text._replace(name=Path(text.name).name))


def _shaping(value: Any) -> Any:
    """The settings that shape the results. Defaults are left out, so that a release can add
    settings, and so are files' folders, so that a corpus can move."""
    if isinstance(value, list | tuple):
        return [_shaping(item) for item in value]
    if not isinstance(value, msgspec.Struct):
        return value
    tag = value.__struct_config__.tag
    settings: dict[str, Any] = {"kind": tag} if tag else {}
    for field in msgspec.structs.fields(value):
        item = getattr(value, field.name)
        if item != field.default and not (isinstance(value, Scenario) and field.name in _APART):
            is_path = isinstance(value, CorpusSettings) and field.name in CORPUS_PATHS
            settings[field.name] = Path(item).name if is_path else _shaping(item)
    return settings
