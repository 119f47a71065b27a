"""What the dashboard keeps of the records. It stays small on an endless stream."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from streamseg.arrays import Cuts
from streamseg.corpus.utterances import Utterances, concatenate
from streamseg.learners.contract import Snapshot
from streamseg.limits import UTTERANCE_UNITS
from streamseg.log.records import Answered, Entrant, Scored
from streamseg.metrics.scores import Counts

CURVE_POINTS = 256
LATELY_UNITS = 2 * UTTERANCE_UNITS
"""So that a frame is quick to draw, however long the utterances are."""


@dataclass(eq=False)
class News:
    """The latest news of one learner."""

    entrant: Entrant
    colour: str
    answers: deque[Answered] = field(default_factory=deque)
    scored: Scored | None = None
    snapshot: Snapshot | None = None
    after: int = 0
    """When the snapshot was taken."""
    progress: float = 0.0
    curve: list[float] = field(default_factory=list)
    """Word F at every `stride`-th block."""
    stride: int = 1
    blocks: int = 0

    def answer(self, answered: Answered, kept: int) -> None:
        """It keeps that many utterances before these, as other learners may be a record behind."""
        self.answers.append(answered)
        while self.answers[0].end <= answered.start - kept:
            self.answers.popleft()

    def score(self, scored: Scored) -> None:
        self.scored = scored
        if self.blocks % self.stride == 0:
            self.curve.append(scored.counts.word.f or 0.0)
        if len(self.curve) > CURVE_POINTS:
            self.curve, self.stride = self.curve[::2], 2 * self.stride
        self.blocks += 1

    def within(self, start: int, end: int) -> list[Answered]:
        return [
            each if start <= each.start and each.end <= end else _clipped(each, start, end)
            for each in self.answers
            if start < each.end and each.start < end
        ]


def _clipped(answered: Answered, start: int, end: int) -> Answered:
    return answered.part(max(start, answered.start), min(end, answered.end))


@dataclass(frozen=True)
class Lately:
    """The latest utterances that all online learners have answered, with their answers."""

    end: int
    utterances: Utterances
    cuts: dict[News, Cuts]

    @classmethod
    def of(cls, online: Sequence[News], end: int, most: int) -> "Lately":
        start = max(end - most, *(news.answers[0].start for news in online))
        lengths = np.concatenate([each.utterances.lengths for each in online[0].within(start, end)])
        start = end - int(lengths[::-1].cumsum().searchsorted(LATELY_UNITS, "right"))
        parts = {news: news.within(start, end) for news in online}
        cuts = {news: np.concatenate([each.cuts for each in its]) for news, its in parts.items()}
        return cls(end, concatenate([each.utterances for each in parts[online[0]]]), cuts)

    @cached_property
    def counts(self) -> dict[News, Counts]:
        from streamseg.metrics.scorer import score  # a flat-out replay loads no kernels

        return {news: score(self.utterances, cuts) for news, cuts in self.cuts.items()}
