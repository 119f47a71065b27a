"""Making a sweep's runs again, for what it did not save. It takes built-in learners alone."""

from contextlib import closing
from typing import Any

from streamseg.engine.playback import asking_for
from streamseg.errors import InputError, Tell
from streamseg.experiments.locations import found_again
from streamseg.experiments.plans import make_plan, simulation_of
from streamseg.experiments.scenario import load_scenario
from streamseg.experiments.sweeps.design import design
from streamseg.log.outcome import Outcome
from streamseg.log.records import Sink
from streamseg.log.sweeps import SweepFolder
from streamseg.results.summary import Summary


class Rerun:
    """One stream of a sweep, by its corpus and order, read once for any number of runs."""

    def __init__(
        self, folder: SweepFolder, key: tuple[str, str], specs: list[str], tell: Tell
    ) -> None:
        (label, order), manifest = key, folder.manifest
        scenario = load_scenario(manifest.scenario_of([*manifest.corpora].index(label)))
        # The grid shrinks to this stream and these built-in learners, so it loads no one's code.
        grid = {"learners": specs, "parameters": {}, "seeds": manifest.seeds[:1], "orders": [order]}
        settings = load_scenario(scenario, sweep=grid).as_dict()
        remedy = f"Put it beside {folder.path}, or name it or its folder with --corpus."
        settings = found_again(settings, [folder.path], remedy)
        plan = design(load_scenario(settings), tell)
        [corpus] = plan.manifest.corpora
        self._scenario, self._earlier = plan.scenarios[corpus, order], plan.earlier[corpus]
        self._inputs = plan.corpora[corpus]
        self._specs = dict(zip(specs, plan.specs.values(), strict=True))
        self.reads = plan.reads

    def count_words(
        self, runs: dict[str, Outcome], sink: Sink = lambda records: None, **settings: Any
    ) -> None:
        """Give saved runs of one seed, by SPEC, their vocabularies. `sink` gets the records."""
        scenario = load_scenario(self._scenario, seed=next(iter(runs.values())).seed)
        plan, summary = make_plan(scenario, self._inputs, self._earlier), Summary(history=False)
        with closing(
            simulation_of(plan, [self._specs[spec] for spec in runs]).records()
        ) as records:
            for record in asking_for(records, words=True, by=(), **settings):
                summary([record])
                sink([record])
        changed = []
        for (spec, saved), now in zip(runs.items(), summary.learners, strict=True):
            if (now.entrant.revision, now.overall) == (saved.entrant.revision, saved.overall):
                saved.vocabulary = now.vocabulary
            else:
                changed.append(spec)
        if changed:
            raise InputError(
                f"{', '.join(changed)} now scores otherwise than in the sweep. The corpus or "
                "streamseg has changed since."
            )
