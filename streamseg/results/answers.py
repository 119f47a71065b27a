"""A run's answers, kept for later questions."""

from collections.abc import Iterable, Iterator
from itertools import chain

from streamseg.corpus.storage.spool import Spool
from streamseg.log.records import Answered

FIRST_UNITS, LUMP_UNITS = 2**20, 2**17


class KeptAnswers:
    """All but the first and the latest wait in a temporary file."""

    def __init__(self) -> None:
        self._lumps = Spool[list[Answered]]()
        self._latest: list[Answered] = []
        self._units = 0

    def add(self, answers: Iterable[Answered]) -> None:
        """They are kept even if it raises, as it does when the disk is full."""
        for answered in answers:
            self._latest.append(answered)
            # Those who hear the same utterances share them.
            self._units += len(answered.cuts) * (answered.learner == self._latest[0].learner)
        if self._units >= (LUMP_UNITS if self._lumps else FIRST_UNITS):
            self._lumps.append(self._latest)
            self._latest, self._units = [], 0

    def __iter__(self) -> Iterator[Answered]:
        return chain.from_iterable(chain(self._lumps, [self._latest]))
