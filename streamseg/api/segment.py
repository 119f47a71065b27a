"""Segmenting a prepared file, as wordseg's algorithms do."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from streamseg.corpus import catalogue
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.inventories import in_inventory, merged
from streamseg.corpus.read.files import File, TextFiles, check_one_pipe, peek
from streamseg.corpus.read.folders import is_collection
from streamseg.corpus.read.formats.readers import LINES, reader_for
from streamseg.corpus.read.notations import SEPARATORS, has_word_tag
from streamseg.corpus.read.pipeline import read_corpus
from streamseg.corpus.settings import STANDARD_INPUT, CorpusSettings
from streamseg.corpus.storage.spool import Spool
from streamseg.engine.agents import Agent
from streamseg.errors import InputError, Tell, check_known, silent
from streamseg.experiments.scenario import load_scenario
from streamseg.learners.contract import operations
from streamseg.learners.spec import Named, spec_of
from streamseg.outputs import check_outputs, make_folder, whole_file
from streamseg.stimuli.timeline import Timing, with_onsets

MOST_PHONES = 200
"""More kinds of unit than this are probably not phones."""
OTHER_FORMATS_SETTINGS = (*SEPARATORS, "pronunciations", "espeak", "column")


def segment(
    file: File,
    learner: Named,
    *,
    train: File | None = None,
    train_encoding: str | None = None,
    seed: int | None = None,
    out: File | None = None,
    force: bool = False,
    tell: Tell = silent,
    **reading: Any,
) -> list[str]:
    """A learner's answer for each utterance of a prepared file, with spaces between the words.

    With `train`, it hears that file, then answers with frozen memory. Other keywords are a
    corpus's reading settings; `gold` belongs to the file that is heard. `tell` is given notes.
    `out` is a file for the answers; `force` allows overwriting it.
    """
    texts = answers(file, learner, train, train_encoding, seed, out, force, tell, **reading)
    return [line for text in texts for line in text.split("\n")[:-1]]


def answers(
    file: File,
    learner: Named,
    train: File | None,
    train_encoding: str | None,
    seed: int | None,
    out: File | None,
    force: bool,
    tell: Tell,
    **reading: Any,
) -> Spool[str]:
    """`segment`'s answers as pieces of text, which take no memory."""
    check_known("reading setting", reading, CorpusSettings.__struct_fields__)
    check_one_pipe(file, train, reading.get("gold"))
    spec = spec_of(learner)
    scenario = load_scenario(corpus=train or file, seed=seed, **reading)
    if train and "segment" not in operations(spec.kind):
        raise InputError(f"learner {spec} cannot answer with frozen memory. Drop --train.")
    if train:
        scenario.corpus.refuse(["stress"], "one stress file cannot serve two corpora")
    elif train_encoding is not None:
        raise InputError("--train-encoding does not apply: there is no --train file.")
    files = TextFiles(scenario.corpus.encoding)
    own = files.encoded(train_encoding, "--train-encoding") if train else files
    heard, has_gold = _read(scenario.corpus, own, tell)
    tested, reads = heard, heard.paths
    if train:
        settings = scenario.corpus.replace(source=os.fspath(file), gold=None, gold_encoding=None)
        tested = _read(settings, TextFiles(settings.encoding), tell)[0]
        reads += tested.paths
        heard, tested = _in_one_inventory(heard, tested)
    if out is not None:
        check_outputs([Path(out)], reads, force)
    agent = Agent(partial(spec.build, heard, scenario.seed)).enter(heard, Timing())
    if agent.entrant.oracle.keys() - {"length"} and spec.trained is None:
        if not has_gold:
            raise InputError(
                f"learner {spec} needs the true words, which a prepared file lacks. "
                "Add --gold FILE."
            )
        tell(f"{spec} is an oracle learner: it uses the true words.")
    texts = Spool(_texts(agent, heard, tested if train else None))
    if out is not None:
        make_folder(Path(out).parent)
        with whole_file(Path(out)) as draft:
            draft.writelines(map(str.encode, texts))
    return texts


def _texts(agent: Agent, heard: Corpus, tested: Corpus | None) -> Iterator[str]:
    text = heard.about.inventory.text
    for part, cuts in agent.answers(heard):
        if tested is None:
            yield text(part.units, part.offsets, cuts)
    if tested is not None:  # in one go, as a frozen learner's draws start anew with each question
        whole = tested.whole("segment")
        yield text(whole.units, whole.offsets, agent.ask("segment", whole.speech))


def _read(settings: CorpusSettings, files: TextFiles, tell: Tell) -> tuple[Corpus, bool]:
    """A corpus, taken as prepared unless it shows otherwise, and whether it has its true words."""
    if settings.format is None and not _shows_another_format(settings, files):
        settings = settings.replace(format="prepared")
    corpus = read_corpus(settings, tell, needs_gold=False, source_files=files)
    about, prepared = corpus.about, settings.format == "prepared"
    kinds = len(about.inventory.symbols)
    if prepared and settings.unit != "syllable" and kinds > MOST_PHONES:
        tell(
            f"{about.name} is read as prepared, with {kinds:,} kinds of unit. If they are "
            "syllables, add --unit syllable; if words, give the file's --format."
        )
    for reason, count in about.left_out.items():
        tell(f"{about.name}: {count:,} utterances have no line in the output ({reason}).")
    return replace(
        with_onsets(corpus, Timing()), paths=corpus.paths
    ), not prepared or settings.gold is not None


def _shows_another_format(settings: CorpusSettings, files: TextFiles) -> bool:
    path = Path(settings.source).expanduser()
    if any(getattr(settings, name) is not None for name in OTHER_FORMATS_SETTINGS):
        return True
    if catalogue.find(settings.source) or is_collection(path):
        return True
    if settings.source == STANDARD_INPUT or not path.is_file():  # a pipe cannot be read twice
        return False
    sample = peek(files.blocks(path))[0]
    return any(map(has_word_tag, sample)) or reader_for(sample, settings) is not LINES


def _in_one_inventory(heard: Corpus, tested: Corpus) -> tuple[Corpus, Corpus]:
    """Both corpora with the units of both. All else about the units is as in what is `heard`."""
    known, other = heard.about.inventory, tested.about.inventory
    vowels = other.vowels or (False,) * len(other.symbols)
    shared = merged(known, msgspec.structs.replace(known, symbols=other.symbols, vowels=vowels))
    return in_inventory(heard, shared), in_inventory(tested, shared)
