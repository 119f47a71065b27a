"""What a run's records add up to."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from msgspec.structs import replace

from streamseg.corpus.storage.spool import NoRoomError
from streamseg.log.outcome import Group, HeldOutTest, Outcome
from streamseg.log.records import (
    Answered,
    Header,
    Heard,
    Probed,
    Record,
    Remembered,
    Revised,
    Scored,
    Tested,
    Trailer,
)
from streamseg.paths import without_folders
from streamseg.results.answers import KeptAnswers
from streamseg.results.groups import GroupScores, groupings_of
from streamseg.results.names import shown_header

if TYPE_CHECKING:
    from streamseg.results.words.counter import WordCounter


class Summary:
    """A sink that gathers a run's scores."""

    header: Header
    """As it is shown, without folders. To run its learners again, use the log's own."""

    def __init__(self, history: bool = True) -> None:
        """Without `history` it keeps only the latest block, so its memory is constant."""
        self._history = history
        self.learners: list[Outcome] = []
        self.trailer = Trailer("incomplete")
        self.utterances = self.words = self.units = 0
        self.time = 0.0
        """The onset of the last utterance."""
        self.ages: tuple[float, float] | None = None
        """The child's least and greatest age, in days."""
        self._groupings: dict[str, GroupScores] = {}
        self._word_counter: WordCounter | None = None

    @property
    def complete(self) -> bool:
        return self.trailer.status == "complete"

    def __call__(self, records: Sequence[Record]) -> None:
        for record in records:
            match record:
                case Answered():
                    self.learners[record.learner].seconds = record.seconds
                    for grouping in self._groupings.values():
                        grouping.add(record)
                    if self._word_counter:
                        self._word_counter.add(record)
                case Scored():
                    self._keep(self.learners[record.learner].blocks, record)
                case Remembered():
                    self._keep(self.learners[record.learner].memories, record)
                case Heard():
                    self._count(record)
                case Tested():
                    test = HeldOutTest(record.after, record.counts)
                    self._keep(self.learners[record.learner].tests, test)
                case Probed():
                    self.learners[record.learner].probes.append(record)
                case Revised():
                    outcome = self.learners[record.learner]
                    outcome.revised, outcome.revised_utterances = record.counts, len(record.places)
                case Header():
                    self._begin(shown_header(record))
                case Trailer():
                    self._end(record)

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        about, with_words = self.header.corpus, counts_words(self.header.scenario)
        corpus = {
            "name": about.name,
            "utterances": self.utterances,
            "words": self.words,
            "units": self.units,
            "unit": about.inventory.unit,
            "alphabet": about.inventory.alphabet,
            "synthetic": about.synthetic,
            "marks": about.marks,
            "sha256": about.sha256,
            "time": self.time,
            "age_days": self.ages,
            "left_out": about.left_out,
            "unknown_words": about.unknown_words,
            "notes": about.notes,
        }
        return {
            "status": self.trailer.status,
            "complete": self.complete,
            "version": self.header.version,
            "seed": self.header.seed,
            "corpus": corpus,
            "learners": [_as_dict(learner, with_words) for learner in self.learners],
        }

    def _begin(self, header: Header) -> None:
        self.header = header
        self.learners = [
            Outcome(corpus=header.corpus.name, seed=header.seed, entrant=e, version=header.version)
            for e in header.learners
        ]
        for by in groupings_of(header.scenario.get("by")):
            self._group(by)
        if counts_words(header.scenario):
            self._count_words()

    def _count_words(self, so_far: Iterable[Answered] = ()) -> None:
        from streamseg.results.words.counter import WordCounter  # most runs do without it

        self._word_counter = WordCounter(self.header)
        for answered in so_far:
            self._word_counter.add(answered)

    def _note_words(self) -> None:
        if self._word_counter:
            for outcome, words in zip(
                self.learners, self._word_counter.vocabularies(), strict=True
            ):
                outcome.vocabulary = words

    def _group(self, by: str) -> None:
        if by not in self._groupings:
            self._groupings[by] = GroupScores(by, len(self.learners))

    def _end(self, trailer: Trailer) -> None:
        self.trailer = replace(trailer, problem=without_folders(trailer.problem))
        if late := trailer.corpus:
            omissions = {"left_out": late.left_out, "unknown_words": late.unknown_words}
            self.header = replace(self.header, corpus=replace(self.header.corpus, **omissions))
        for place, outcome in enumerate(self.learners):
            outcome.groupings = {by: each.groups(place) for by, each in self._groupings.items()}
        self._note_words()
        self._groupings, self._word_counter = {}, None

    def _keep(self, kept: list[Any], record: object) -> None:
        if not self._history:
            kept.clear()
        kept.append(record)

    def _count(self, record: Heard) -> None:
        heard = record.utterances
        if not self.utterances and heard.repeated is not None:
            self._group("hearing")  # repeats flatter a learner
        self.utterances += len(heard)
        self.words += int(np.count_nonzero(heard.gold))
        self.units += len(heard.units)
        self.time = heard.last_onset
        if heard.ages is not None and not math.isnan(least := float(np.fmin.reduce(heard.ages))):
            ages = (least, float(np.fmax.reduce(heard.ages)), *(self.ages or ()))
            self.ages = min(ages), max(ages)


class Keeper(Summary):
    """A summary that also keeps the answers, so that words need be counted only on demand."""

    def __init__(self, history: bool, most_units: int) -> None:
        super().__init__(history)
        self._most_units = most_units
        self._answers = KeptAnswers() if most_units else None

    def __call__(self, records: Sequence[Record]) -> None:
        has_room = True
        if self._answers is not None:
            try:
                self._answers.add(record for record in records if isinstance(record, Answered))
            except NoRoomError:
                has_room = False
        super().__call__(records)
        if self._answers is not None and (self.units > self._most_units or not has_room):
            if self.wants_words():
                self.count_words()
            self._answers = None

    def wants_words(self) -> bool:
        """Asked at the last moment, before the answers are let go."""
        return True

    def count_words(self) -> None:
        """Give each learner its vocabulary so far. In a run that goes on, the count does too."""
        if not (self._word_counter or self._answers is None or self.learners[0].vocabulary):
            self._count_words(self._answers)
        self._note_words()
        if self.trailer.status != "incomplete":
            self._word_counter = None


def counts_words(scenario: dict[str, Any]) -> bool:
    """Whether a stored scenario asks for words to be counted as the run goes."""
    corpus = scenario.get("corpus") or {}
    return bool(scenario.get("words") or scenario.get("function_words") or corpus.get("morphemes"))


def _as_dict(outcome: Outcome, with_words: bool) -> dict[str, Any]:
    entrant = outcome.entrant
    learner = {
        "name": entrant.name,
        "spec": entrant.spec,
        "parameters": entrant.parameters,
        "revision": entrant.revision,
        "marks": entrant.marks,
        "batch": entrant.batch,
        "oracle": bool(entrant.oracle),
        "heard_before": entrant.heard_before,
        "seconds": outcome.seconds,
        "overall": outcome.overall.scores(),
        "counts": msgspec.to_builtins(outcome.overall),
    }
    if outcome.groupings:
        learner["groupings"] = groupings = {
            by: {label: _group_dict(group) for label, group in groups.items()}
            for by, groups in outcome.groupings.items()
        }
        learner["groups"] = next(iter(groupings.values()))
    if with_words and (words := outcome.vocabulary):
        learner["reasonable_errors"] = words.wrong_words.scores(outcome.overall.word)
        learner["morphemes"] = words.morphemes and words.morphemes.scores()
    for test in outcome.tests[-1:]:
        learner["heldout"] = _dated(test)
    if outcome.revised:
        learner["revised"] = {"utterances": outcome.revised_utterances, **outcome.revised.scores()}
    for memory in outcome.memories[-1:]:
        learner["snapshot"] = {"after": memory.after, **msgspec.structs.asdict(memory.snapshot)}
    if outcome.probes:
        learner["probes"] = [
            {"after": probe.after, "group": probe.group, "familiarity": probe.familiarity}
            for probe in outcome.probes
        ]
    tests = {test.after: {"heldout": _dated(test)} for test in outcome.tests}
    learner["blocks"] = [
        {"start": block.start, "end": block.end, "time": block.time, "age_days": block.age}
        | block.counts.scores()
        | tests.get(block.end, {})
        for block in outcome.blocks
    ]
    return learner


def _group_dict(group: Group) -> dict[str, Any]:
    counts = msgspec.to_builtins(group.counts)
    return {"utterances": group.utterances, **group.counts.scores(), "counts": counts}


def _dated(test: HeldOutTest) -> dict[str, Any]:
    return {"after": test.after, **test.counts.scores()}
