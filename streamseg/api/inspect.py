"""A view inside the learners of a logged run."""

import difflib
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from streamseg.corpus.ages import parse_age
from streamseg.corpus.identity import word_type
from streamseg.corpus.legible import parted, reparted
from streamseg.corpus.typed import units_of
from streamseg.corpus.utterances import Utterances
from streamseg.durations import parse_time_not_age
from streamseg.engine.playback import asking_for
from streamseg.errors import InputError, Tell, UnavailableError, silent, unknown
from streamseg.learners.contract import Snapshot
from streamseg.learners.spec import Named, learner_list
from streamseg.learners.spec_text import SpecText
from streamseg.log.reader import Log
from streamseg.log.records import Answered, Heard, Remembered
from streamseg.results.summary import Summary
from streamseg.results.tables import Row
from streamseg.results.words.history import WordHistory, word_history

if TYPE_CHECKING:
    from streamseg.engine.agents import Agent
    from streamseg.experiments.rebuilt import Rebuilt
from streamseg.results.words.tables import vocabulary_rows
from streamseg.views.terminal.inspection import Lexicon, Reasoning, StoredWord

Which = int | str | None
"""A learner: its place from 0, its SPEC or its name. None will do if there is only one."""


def inspect(
    log: str | Path,
    *,
    learners: Named | Iterable[Named] | None = None,
    tell: Tell = silent,
) -> "Inspector":
    """Open a log, to ask for a `lexicon`, the history of a `word`, or to `explain` an answer.

    `learners` names again any that are not built in. `tell` hears of each one that is rebuilt.
    """
    return Inspector(Log(log), learners, tell)


class Inspector:
    """It keeps the learners that it has rebuilt, so questions in the stream's order are cheap."""

    def __init__(self, log: Log, learners: Named | Iterable[Named] | None, tell: Tell) -> None:
        self._log, self._tell, self.header = log, tell, log.header
        self._named = learner_list(learners)
        self._rebuilt: dict[int, Rebuilt] = {}
        self._heard_words: tuple[int, Counter[str]] = 0, Counter()
        self._answered = [0] * len(self.header.learners)
        self.summary = Summary()
        for record in log.records():
            self.summary([record])
            if isinstance(record, Answered):
                self._answered[record.learner] = record.end

    def __repr__(self) -> str:
        specs = [entrant.spec for entrant in self.header.learners]
        return f"<Inspector of {self._log.path}: {self.summary.utterances:,} utterances, {specs}>"

    def places(self, learner: Which = None) -> list[int]:
        """The learners that a SPEC means: those with just its settings, or else with more."""
        entrants = self.header.learners
        if learner is None:
            return list(range(len(entrants)))
        if not isinstance(learner, str):
            if not -len(entrants) <= learner < len(entrants):
                raise InputError(f"there is no learner {learner}: the log has {len(entrants)}.")
            return [learner % len(entrants)]
        wanted, logged = _identity(learner), [_identity(entrant.spec) for entrant in entrants]
        places = [place for place, each in enumerate(logged) if each == wanted]
        places = places or [place for place, each in enumerate(logged) if each > wanted]
        if not places:
            raise unknown("learner in the log,", learner, (entrant.spec for entrant in entrants))
        return places

    def point(self, after: int | str) -> int:
        """How many utterances precede a point: `2000`, a time such as `6h`, or an age, `1;6`."""
        text, total = str(after).strip().replace(",", "").replace("_", ""), self.summary.utterances
        if text.isdecimal() and len(text) < 20:
            if int(text) > total:
                raise InputError(f"{self._log.path} has only {total:,} utterances, not {after}.")
            return int(text)
        if ";" in text and (age := parse_age(text)):
            name, first = "ages", age[0]
        elif (span := parse_time_not_age(text, "after", bool(self.summary.ages))).timed:
            name, first = "onsets", span.amount
        else:
            raise InputError(f"after={after} is not a whole number, a time (6h) or an age (1;6).")
        if name == "ages" and not self.summary.ages:
            raise InputError(f"{self._log.path} has no ages. Give utterances, or a time (6h).")
        for heard in self._heard():
            values = getattr(heard.utterances, name)
            if values is not None and (later := np.flatnonzero(values >= first)).size:
                return heard.start + int(later[0])
        raise InputError(f"{self._log.path} ends before {after}. Leave it out to see the end.")

    def lexicon(
        self, learner: Which = None, after: int | str | None = None, top: int | None = None
    ) -> Lexicon:
        """A learner's words after a `point`, by default the last: the `top` strongest, or all."""
        if top is not None and top < 1:
            raise InputError(f"top={top} is not a positive number of words.")
        place = self._one(learner, "snapshot")
        entrant, last = self.header.learners[place], self._answered[place]
        end = last if after is None else self.point(after)
        self._require_answers(place, max(end, entrant.batch))
        if entrant.batch and end != last:
            raise UnavailableError(
                f"{entrant.spec} is a batch learner: it has a lexicon only at the end."
            )
        memories = self.summary.learners[place].memories
        snapshot = _logged_snapshot(memories, end, top) or _snapshot(self._at(place, end), top)
        heard = self._true_words(end) if snapshot.words else Counter()
        entries = [
            StoredWord(word, strength, heard[word]) for word, strength in snapshot.words[:top]
        ]
        label = self.summary.header.learners[place].label
        return Lexicon(label, end, snapshot.lexicon_size, entries, snapshot.figures)

    def word(self, word: str, learner: Which | list[int] = None) -> WordHistory:
        """When a word was first heard, and when each learner first found it and mastered it.

        `word` is a spelling if the log has it, and otherwise units. Between slashes it is units.
        """
        places = learner if isinstance(learner, list) else self.places(learner)
        typed, header = unicodedata.normalize("NFC", word.strip()), self.summary.header
        if typed in self._spellings:
            return self._spelled(typed, places)
        lowered = typed.lower().replace("’", "'")
        if lowered in self._spellings and not self._true_words(self.summary.utterances)[typed]:
            return self._spelled(lowered, places)
        inventory = header.corpus.inventory
        try:
            spelt = inventory.spell(units_of(word, inventory))
        except InputError as error:
            # A word that can be cut into units in several ways still has just one spelling.
            if not self._true_words(self.summary.utterances)[spelt := word.strip()]:
                hint = "".join(f" Did you mean {near!r}?" for near in self._similar(spelt)[:1])
                cause = f"no word is spelled {typed[:60]!r}, and " * bool(self._spellings)
                raise InputError(f"{cause}{error}.{hint}" if hint else f"{cause}{error}") from None
        history = word_history(header, self._log.records(), spelt, places, spelled=False)
        similar = [] if history.tokens else self._similar(spelt)
        return replace(history, similar=similar, title=reparted(spelt, inventory))

    @cached_property
    def _spellings(self) -> set[str]:
        tables = filter(None, (heard.utterances.words for heard in self._heard()))
        return {word_type(row).spelling for row in {r for t in tables for r in t.rows}} - {""}

    @cached_property
    def _vocabularies(self) -> list[dict[str, Row]]:
        summary = Summary(history=False)
        for record in asking_for(self._log.records(), words=True, by=()):
            summary([record])
        return [{row["word"]: row for row in vocabulary_rows(each)} for each in summary.learners]

    def _spelled(self, word: str, places: list[int]) -> WordHistory:
        """Its false finds are those of the word table, which shares them out among homophones."""
        header = self.summary.header
        history = word_history(header, self._log.records(), word, places, spelled=True)
        rows = [self._vocabularies[place].get(word, {}) for place in places]
        learners = [
            replace(each, false_finds=row.get("false_finds", 0))
            for each, row in zip(history.learners, rows, strict=True)
        ]
        phones = next((row["phones"] for row in rows if row), "")
        title = f"{word} /{parted(phones.split(), header.corpus.inventory)}/"
        return replace(history, learners=learners, phones=phones, title=title)

    def explain(self, utterance: int, learner: Which = None) -> Reasoning:
        """The evidence that a learner had when it cut this utterance, which counts from 0."""
        heard, place = self.utterance(utterance), self._one(learner, "explain")
        entrant = self.header.learners[place]
        answer = self.answers(utterance).get(place)
        self._require_answers(place, utterance + 1)
        assert answer is not None
        evidence = self._at(place, utterance).ask("explain", heard.speech)
        self._at(place, utterance + 1)  # this checks the very answer that is explained
        gold, given = (
            " ".join(self.header.corpus.inventory.words(heard.units, cuts))
            for cuts in (heard.gold, answer.cuts)
        )
        late = " It is a batch learner: this is its evidence after the whole corpus."
        caption = evidence.caption + late * entrant.batch
        label = self.summary.header.learners[place].label
        return Reasoning(
            label, int(utterance), gold, given, caption, evidence.columns, evidence.rows
        )

    def utterance(self, number: int) -> Utterances:
        if not isinstance(number, Integral) or not 0 <= number < self.summary.utterances:
            raise InputError(
                f"{self._log.path} has no utterance {number}. It has {self.summary.utterances:,}, "
                "and they count from 0."
            )
        heard = next(heard for heard in self._heard(number) if heard.end > number)
        return heard.part(number, number + 1).utterances

    def answers(self, number: int) -> dict[int, Answered]:
        """The logged answers to one utterance, by the learner's place."""
        answers: dict[int, Answered] = {}
        for record in self._log.records(number):
            if isinstance(record, Answered) and record.start <= number < record.end:
                answers[record.learner] = record.part(number, number + 1)
            if len(answers) == sum(end > number for end in self._answered):
                break
        return answers

    def _one(self, learner: Which, operation: str) -> int:
        entrants = [self.header.learners[place] for place in self.places(learner)]
        if len({entrant.spec for entrant in entrants}) > 1:
            raise InputError(f"say which learner: {', '.join(e.spec for e in entrants)}.")
        if operation not in entrants[0].operations:
            raise UnavailableError(f"{entrants[0].spec} has no `{operation}` operation.")
        return self.places(learner)[0]

    def _require_answers(self, place: int, end: int) -> None:
        if end > self._answered[place]:
            raise UnavailableError(
                f"the log is incomplete: it has the answers of {self.header.learners[place].spec} "
                f"to only {self._answered[place]:,} utterances."
            )

    def _at(self, place: int, end: int) -> "Agent":
        """The learner as it was after `end` utterances."""
        from streamseg.experiments.rebuilt import Rebuilt  # what is logged needs no compiler

        entrant = self.header.learners[place]
        # It is out of the store while it works, so that a failure leaves none half-way.
        rebuilt = self._rebuilt.pop(place, None)
        if rebuilt is None or (rebuilt.agent.heard > end and not entrant.batch):
            if self.summary.learners[place].seconds > 2:
                self._tell(f"Rebuilding {entrant.spec}: it hears the logged utterances again.")
            rebuilt = Rebuilt(self._log, place, self._named)
        rebuilt.hear_until(end)
        self._rebuilt[place] = rebuilt
        return rebuilt.agent

    def _heard(self, first: int = 0) -> Iterator[Heard]:
        return (record for record in self._log.records(first) if isinstance(record, Heard))

    def _similar(self, word: str) -> list[str]:
        spelled = difflib.get_close_matches(word.lower(), self._spellings)
        return spelled or difflib.get_close_matches(word, self._true_words(self.summary.utterances))

    def _true_words(self, end: int) -> Counter[str]:
        """How often each true word is in the first `end` utterances."""
        start, words = self._heard_words if self._heard_words[0] <= end else (0, Counter())
        words = words.copy()
        for heard in self._heard(start) if start < end else ():
            if heard.start >= end:
                break
            if heard.end > start:
                part = heard.part(max(start, heard.start), min(end, heard.end)).utterances
                text = self.header.corpus.inventory.text(part.units, part.offsets, part.gold)
                words.update(text[:-1].replace("\n", " ").split(" "))
        self._heard_words = end, words
        return words


def _snapshot(agent: "Agent", top: int | None) -> Snapshot:
    """With `top` words, or all."""
    return agent.ask("snapshot", top or agent.ask("snapshot").lexicon_size or 10**6)


def _identity(spec: str) -> set[tuple[str, str]]:
    """A SPEC's name and settings, whatever their order and case, and wherever its file lies."""
    text = SpecText.parse(spec).shareable()
    settings = {"": text.short_name, **text.settings}
    return {(key.lower(), value.lower()) for key, value in settings.items()}


def _logged_snapshot(memories: list[Remembered], after: int, top: int | None) -> Snapshot | None:
    """The log's own, if it has one at this point with all the words that are wanted."""
    for snapshot in (memory.snapshot for memory in memories if memory.after == after):
        size = math.inf if snapshot.lexicon_size is None else snapshot.lexicon_size
        if not snapshot.words or len(snapshot.words) >= min(top or math.inf, size):
            return snapshot
    return None
