"""Where a sweep's corpora are now, from the user's word and checked by their fingerprints."""

import copy
from pathlib import Path

from msgspec.structs import replace

from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError
from streamseg.experiments.inputs import Inputs, read_input
from streamseg.experiments.locations import Corpora, found_again
from streamseg.experiments.plans import make_plan
from streamseg.experiments.scenario import Scenario, load_scenario
from streamseg.experiments.sweeps.grid import as_list
from streamseg.log.sweeps import Manifest, SweepFolder


def with_corpora(folder: SweepFolder, corpora: Corpora) -> SweepFolder:
    """The sweep, with the whole path of each file that it read. Nothing on disk changes."""
    paths = [Path(each).expanduser().absolute() for each in as_list(corpora)]
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"--corpus {missing[0]}: there is no such file or folder.")
    search, manifest = _Search(paths, folder.path), folder.manifest
    streams = [
        search.find(label, _stream(manifest, place), about.sha256).as_dict()
        for place, (label, about) in enumerate(manifest.corpora.items())
    ]
    found = copy.copy(folder)
    found.manifest = replace(manifest, streams=streams)
    return found


def _stream(manifest: Manifest, place: int) -> Scenario:
    scenario = load_scenario(manifest.scenario_of(place))
    [corpus] = as_list((scenario.sweep and scenario.sweep.corpora) or {})
    return load_scenario(replace(scenario, sweep=None), corpus=corpus)


class _Search:
    def __init__(self, paths: list[Path], home: Path) -> None:
        self._paths = paths
        self._homes = [*paths, *(path.parent for path in paths), home]
        self._read: dict[tuple[CorpusSettings, ...], Inputs] = {}

    def find(self, label: str, recorded: Scenario, sha256: str | None) -> Scenario:
        """Its files are sought by their recorded names. Then each path is tried as its corpus."""
        problems = []
        for source in (None, *self._paths):
            try:
                settings = load_scenario(recorded, corpus=source).as_dict()
                scenario = load_scenario(found_again(settings, self._homes, ""))
                if self._sha256(scenario) == sha256:
                    return scenario
                problems.append(f"{scenario.corpus.source} is not what the sweep read.")
            except InputError as error:
                problems.append(str(error).strip())
        raise InputError(
            f"--corpus does not lead to {label} as it was swept: "
            f"{' '.join(dict.fromkeys(problems))} Name an unchanged copy, or its folder."
        )

    def _sha256(self, scenario: Scenario) -> str | None:
        if (key := tuple(scenario.corpora)) not in self._read:
            self._read[key] = read_input(scenario)
        return make_plan(scenario, self._read[key]).corpus.about.sha256
