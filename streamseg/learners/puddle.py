"""PUDDLE (Monaghan & Christiansen 2010), with the search order of wordseg's version."""

from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, routine
from streamseg.learners.contract import Briefing, Explanation
from streamseg.learners.shared.compiled import CompiledLearner, Turn
from streamseg.learners.shared.search import LONGEST_WORD, TIE
from streamseg.learners.shared.trie import (
    ABSENT,
    COUNT,
    ROOT,
    Trie,
    child,
    enter_sequence,
    find_sequence,
    new_trie,
    prune,
)

NO_MATCH = 0


class Model(NamedTuple):
    words: Trie
    beginnings: Trie
    endings: Trie
    lost: Floats
    """One number: what every count has lost since the last sweep. It is taken off on reading."""
    window: int
    by_frequency: bool
    match_final: bool
    decay: float


class Puddle(CompiledLearner):
    """Split utterances at the chunks stored so far: PUDDLE (Monaghan & Christiansen 2010).

    A match counts only if the units before it have ended a chunk and those after have begun one.

    We follow wordseg's version, in one pass. With a window above 2 the answers differ, because
    wordseg reads past the end of a chunk that is shorter than the window.

    window: how many units on each side are tested.
    by_frequency: try the most frequent match at each place, not the shortest.
    match_final: let a match end the utterance, as the authors' script does. wordseg, whose rule
        this learner follows, does not.
    decay: what every count loses after each utterance.

    It starts by storing whole utterances, so it cuts seldom, but is then nearly always right:

    >>> import streamseg
    >>> scores = streamseg.run(corpus="nursery", learners="puddle", limit=1000).learners[0]
    >>> scores.overall.boundary.precision > 0.85, scores.overall.boundary.recall < 0.2
    (True, True)
    """

    def __init__(
        self,
        briefing: Briefing,
        window: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_WORD)] = 2,
        by_frequency: bool = False,
        match_final: bool = False,
        decay: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0,
    ) -> None:
        super().__init__(briefing, sweep_rate=decay)
        tables = new_trie(), new_trie(), new_trie()
        self.model = Model(*tables, np.zeros(1), window, by_frequency, match_final, decay)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, scratch: tuple[()], learn: bool) -> None:
        """The evidence is 1 at the end of each chunk that was found in the lexicon."""
        done = 0
        while done < len(turn.units):
            rest = turn.units[done:]
            start, end = -1, NO_MATCH
            while end == NO_MATCH and start + 1 < len(rest):
                start += 1
                end = _match(model, rest, start)
            if end == NO_MATCH:
                start, end = 0, len(rest)
            else:
                turn.evidence[done + end - 1] = 1
            for first, after in ((0, start), (start, end)):
                if after > first:
                    turn.cuts[done + after - 1] = True
                    if learn:
                        _store(model, rest[first:after])
            done += end
        if learn:
            model.lost[0] += model.decay

    def make_room(self, speech: Speech) -> None:
        length = len(speech.units)
        self.reserve(words=length, beginnings=length, endings=length)

    def sweep(self) -> None:
        for table in (self.model.words, self.model.beginnings, self.model.endings):
            table.values[:] = self._present(table).values
            prune(table, 1)
        self.model.lost[0] = 0.0

    def lexicon(self) -> Trie:
        return self._present(self.model.words)

    def explain(self, utterance: Speech) -> Explanation:
        cuts, matched, _ = self.twin_before(utterance).respond(utterance, learn=True)
        ends = np.flatnonzero(cuts) + 1
        chunks = utterance._replace(offsets=np.r_[0, ends], onsets=np.zeros(len(ends)))
        rows: list[list[str | float]] = [
            [chunk, "match" if is_match else "left over", count]
            for chunk, is_match, count in zip(
                self.inventory.words(utterance.units, cuts),
                matched[cuts],
                self.familiarity(chunks).tolist(),
                strict=True,
            )
        ]
        return Explanation(
            "Stored chunks with known edges around them are matched; the rest is left over.",
            ["chunk", "found as", "count before"],
            rows,
        )

    def _present(self, table: Trie) -> Trie:
        """The table with its counts as they are now."""
        if not self.model.decay:
            return table
        counts = table.values - self.model.lost[0]
        return table._replace(values=np.where(counts > self.model.decay / 2, counts, 0.0))


@inline
def _count_of(model: Model, table: Trie, node: int) -> float:
    count = table.values[node, COUNT] - model.lost[0]
    return count if count > model.decay / 2 else 0.0


@inline
def _holds(model: Model, table: Trie, units: Units) -> bool:
    return _count_of(model, table, find_sequence(table, units)) > 0


@inline
def _add(model: Model, table: Trie, units: Units) -> None:
    node = enter_sequence(table, units)
    table.values[node, COUNT] = _count_of(model, table, node) + 1 + model.lost[0]


@routine
def _store(model: Model, chunk: Units) -> None:
    _add(model, model.words, chunk)
    if len(chunk) >= 2:
        _add(model, model.beginnings, chunk[: model.window])
        _add(model, model.endings, chunk[max(len(chunk) - model.window, 0) :])


@inline
def _may_end(model: Model, rest: Units, end: int) -> bool:
    if end == len(rest):
        return model.match_final
    return _holds(model, model.beginnings, rest[end : end + model.window])


@inline
def _match(model: Model, rest: Units, start: int) -> int:
    """Where the match that is accepted at `start` ends, or NO_MATCH."""
    if start > 0 and (
        start < model.window or not _holds(model, model.endings, rest[start - model.window : start])
    ):
        return NO_MATCH
    word, accepted, its_count = ROOT, NO_MATCH, 0.0
    for end in range(start + 1, min(len(rest), start + LONGEST_WORD) + 1):
        word = child(model.words, word, rest[end - 1])
        if word == ABSENT:
            break
        count = _count_of(model, model.words, word)
        if count == 0:
            continue
        # By frequency, a match is tried only if every longer one is rarer.
        if count > its_count - TIE:
            accepted = NO_MATCH
        if accepted == NO_MATCH and _may_end(model, rest, end):
            accepted, its_count = end, count
            if not model.by_frequency:
                break
    return accepted
