"""From a scenario's corpora and languages to the stream that its learners hear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from streamseg import limits
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.read.files import shown
from streamseg.corpus.read.pipeline import load_corpus
from streamseg.corpus.settings import CorpusSettings
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError, Tell, silent
from streamseg.experiments.scenario import Scenario, Transform
from streamseg.stimuli.days import filled
from streamseg.stimuli.derived import Seeds
from streamseg.stimuli.languages import Language, speak
from streamseg.stimuli.merges import Join, Mix, as_language, unheard
from streamseg.stimuli.reach import ALL, Places, Reach, flags_of
from streamseg.stimuli.selections import durations_of, in_own_units, split, spread_out
from streamseg.stimuli.timeline import Timing, end_to_end, with_durations
from streamseg.stimuli.transforms import Limit, Shuffle


@dataclass(frozen=True)
class Inputs:
    """All that a scenario reads from files. It can be pickled."""

    corpora: tuple[Corpus, ...]
    """In the order of `Scenario.corpora`."""


def read_input(scenario: Scenario, tell: Tell = silent) -> Inputs:
    """The part of the work that reads files. It does not depend on the seed."""
    read = {settings: load_corpus(settings, tell) for settings in dict.fromkeys(scenario.corpora)}
    return Inputs(tuple(read[settings] for settings in scenario.corpora))


def prepare_input(scenario: Scenario, inputs: Inputs) -> tuple[Corpus, Utterances | None]:
    """What the learners hear, with onsets, and what is held out. It opens no file."""
    if scenario.test_blocks and not scenario.holdout:
        raise InputError("test_blocks needs something to test on. Add a holdout, such as 0.1.")
    if scenario.timing.calendar and not any(corpus.has("ages") for corpus in inputs.corpora):
        raise InputError(
            "calendar needs the child's ages, and this corpus has none. For days and nights, "
            "use waking_hours."
        )
    seeds = Seeds(scenario.seed)
    reshaped = bool(scenario.holdout or scenario.timing.per_day)
    most = [scenario.limit, None if reshaped else scenario.train_limit]
    steps = [*scenario.transforms, *(Limit(utterances=each) for each in most if each)]
    (corpus, is_heard), *others = sources = _sources(scenario, inputs, steps, seeds)
    for step in steps:
        if not isinstance(step, Join | Mix):
            corpus = step.apply(corpus, seeds)
            continue
        second, second_is_heard = others.pop(0)
        for inner in step.transforms:
            second = inner.apply(second, seeds)
        if is_heard != second_is_heard:
            corpus, second = (corpus, unheard(second)) if is_heard else (unheard(corpus), second)
        corpus, is_heard = step.apply(corpus, second, seeds), is_heard or second_is_heard
    if (corpus.about.length or 0) > limits.STREAM_UTTERANCES:
        raise InputError(
            f"the stream is past the limit of {limits.STREAM_UTTERANCES:,} utterances. "
            "Give it a limit."
        )
    corpus = end_to_end(corpus, scenario.timing)
    heldout = None
    if scenario.holdout:
        corpus, heldout = split(corpus, scenario.holdout, scenario.seed)
    if scenario.timing.per_day:  # after the split, so that nothing held out is ever drawn
        corpus = filled(corpus, scenario.timing, seeds.next("days"))
    if scenario.train_limit and reshaped:
        corpus = Limit(utterances=scenario.train_limit).apply(corpus, seeds)
        return in_own_units(corpus, heldout, _declared(scenario, [each for each, _ in sources]))
    return corpus, heldout


def _named(scenario: Scenario) -> list[Language | CorpusSettings]:
    merges = (step for step in scenario.transforms if isinstance(step, Join | Mix))
    return [scenario.language or scenario.corpus, *map(scenario.source_of, merges)]


def _declared(scenario: Scenario, sources: list[Corpus]) -> set[str]:
    """The units that are known in advance, and owe nothing to what a file happens to hold."""
    return {
        symbol
        for name, source in zip(_named(scenario), sources, strict=True)
        if isinstance(name, Language) or name.inventory is not None
        for symbol in source.about.inventory.symbols
    }


def _sources(
    scenario: Scenario, inputs: Inputs, steps: Sequence[Transform], seeds: Seeds
) -> list[tuple[Corpus, bool]]:
    """Each corpus or language, with its durations, and whether any of it is heard."""
    merges = [step for step in steps if isinstance(step, Join | Mix)]
    named, unused = _named(scenario), iter(inputs.corpora)
    corpora = [speak(each, seeds) if isinstance(each, Language) else next(unused) for each in named]
    places = _reached(corpora, steps, Seeds(scenario.seed))
    every_step = [*steps, *(inner for step in merges for inner in step.transforms)]
    drawn_from = any(isinstance(step, Shuffle | Mix) for step in every_step)
    timed = [
        _as_heard(corpus, heard, scenario.timing, drawn_from)
        for corpus, heard in zip(corpora, places, strict=True)
    ]
    if merges:
        timed = list(map(as_language, timed, _language_names(named)))
    heard = [bool(each if isinstance(each, int) else len(each)) for each in places]
    return list(zip(timed, heard, strict=True))


def _reached(corpora: list[Corpus], steps: Sequence[Transform], seeds: Seeds) -> list[Places]:
    held = sum(each.about.length or 0 for each in corpora if each.is_stored)
    longest = max(held, limits.HELD_UTTERANCES)
    reach, *others = (Reach.of_source(corpus.about.length) for corpus in corpora)
    for step in steps:
        if isinstance(step, Join | Mix):
            second = others.pop(0)
            for inner in step.transforms:
                second = second.after(inner, seeds, longest)
            reach = reach.merged(step, second, seeds, longest)
        else:
            reach = reach.after(step, seeds, longest)
    return reach.origins(ALL)


def _as_heard(corpus: Corpus, places: Places, timing: Timing, drawn_from: bool) -> Corpus:
    """The corpus with durations, as if its files held only the utterances that are heard."""
    # The stream must not keep alive all that the corpus was made from.
    only, corpus = corpus.only, replace(corpus, only=None)
    if only is None or (isinstance(places, int) and places == corpus.about.length):
        return with_durations(corpus, timing)
    heard = flags_of(places, corpus.counted("limit"))
    if heard.all() or not heard.any():
        return with_durations(corpus, timing)
    narrowed = with_durations(only(heard), timing)
    if not drawn_from:
        return narrowed
    chosen, durations = np.flatnonzero(heard), None
    if timing.marks and corpus.has("time_marks") and chosen[-1] >= len(chosen):
        # An utterance lasts until the next one of its recording, not the next that was drawn.
        durations = durations_of(with_durations(corpus, timing), heard)
    return spread_out(narrowed, chosen, len(heard), durations)


def _language_names(sources: Sequence[Language | CorpusSettings]) -> list[str]:
    """A name for each stream, without its folders. Only the same speech has the same name."""
    names: dict[object, str] = {}
    keys = [
        place if isinstance(source, Language) and source.vocabulary else source
        for place, source in enumerate(sources)
    ]
    for key, source in zip(keys, sources, strict=True):
        name = source.name if isinstance(source, Language) else Path(shown(source.source)).name
        taken = not name or name in names.values()
        names.setdefault(key, f"{name or 'stream'} ({len(names) + 1})" if taken else name)
    return [names[key] for key in keys]
