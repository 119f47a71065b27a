"""Scores by speaker, child, language, addressee or hearing."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, get_args

import numpy as np

from streamseg.arrays import Ints
from streamseg.corpus.utterances import Utterances
from streamseg.errors import check_known
from streamseg.log.outcome import Group
from streamseg.log.records import Answered

Grouping = Literal["speaker", "child", "language", "addressee", "hearing"]
GROUPINGS: tuple[str, ...] = get_args(Grouping)
UNKNOWN = "unknown"
"""The label of utterances that have none."""


def groupings_of(by: str | Iterable[str] | None) -> list[str]:
    names = [str(name).lower() for name in ([by] if isinstance(by, str) else by or ())]
    check_known("grouping", names, GROUPINGS)
    return list(dict.fromkeys(names))


class GroupScores:
    """Scores each learner's answers apart for each label of one kind."""

    def __init__(self, by: str, learners: int) -> None:
        from streamseg.metrics.scorer import Scorer  # a plain replay loads no kernels

        self._by = by
        self._scorers = [Scorer() for _ in range(learners)]
        self._sizes = [Counter[int]() for _ in range(learners)]
        self._numbers: dict[str, int] = {}
        self._latest: tuple[Utterances, Ints, dict[int, int]] | None = None
        """The utterances that every learner answers in turn, their groups and these' sizes."""

    def add(self, answered: Answered) -> None:
        heard = answered.utterances
        if self._latest is None or self._latest[0] is not heard:
            labels, known = heard.grouped_by(self._by), self._numbers
            numbers = [known.setdefault(label or UNKNOWN, len(known)) for label in labels.rows]
            groups = np.array(numbers, np.int64)[labels.codes]
            self._latest = heard, groups, Counter(groups.tolist())
        self._scorers[answered.learner].add(heard, answered.cuts, self._latest[1])
        self._sizes[answered.learner].update(self._latest[2])

    def groups(self, learner: int) -> dict[str, Group]:
        """In the order of their labels."""
        counts, sizes = self._scorers[learner].groups(), self._sizes[learner]
        numbers = sorted(self._numbers.items())
        return {label: Group(sizes[n], counts[n]) for label, n in numbers if sizes[n]}
