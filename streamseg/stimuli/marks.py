"""Durations that follow a corpus's own time marks and ages, however it is cut into chunks.

Times here are in whole microseconds.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from streamseg.arrays import Floats
from streamseg.corpus.storage.spool import Spool
from streamseg.corpus.utterances import Utterances
from streamseg.durations import DAY

SECOND = 1e6
# The rows of an array of marks. UNMARKED is the onset that the speech rate alone would give.
UNMARKED, MARK, RECORDING = range(3)


class Marks:
    """Puts marked utterances as far apart as their marks. The utterances between two marks share
    the time in proportion to the durations that they come with."""

    def __init__(self, chunks: Iterable[Utterances]) -> None:
        self._utterances = self._anchors = self._disordered = 0
        self._end = 0.0
        self._knots = Spool(self._stretched(self._without_strays(self._marked(chunks))))
        """Unmarked onsets, and the true onsets that they become."""

    @property
    def note(self) -> str:
        note = f"Time marks place {self._anchors:,} of {self._utterances:,} utterances."
        if count := self._disordered:
            note += f" Marks out of order: {count:,}; the utterances keep the transcript's order."
        return note

    def followed(self, chunks: Iterable[Utterances]) -> Iterator[Utterances]:
        """The same chunks once more, with the durations that the marks give them."""
        coming, knots = iter(self._knots), np.zeros((2, 1))
        for chunk, unmarked in _with_edges(chunks):
            near = [knots[:, knots[0].searchsorted(unmarked[0], "right") - 1 :]]
            while near[-1][0, -1] < unmarked[-1]:
                near.append(np.array(next(coming)))
            knots = np.hstack(near)
            onsets = np.maximum.accumulate(np.rint(np.interp(unmarked, knots[0], knots[1])))
            yield chunk.replace(durations=np.diff(onsets))

    def _marked(self, chunks: Iterable[Utterances]) -> Iterator[Floats]:
        file = recording = 0
        for chunk, unmarked in _with_edges(chunks):
            assert chunk.time_marks is not None
            files = np.zeros(len(chunk), np.int64) if chunk.files is None else chunk.files
            recordings = recording + np.cumsum(np.diff(files, prepend=file) != 0)
            marks = np.rint(chunk.time_marks * SECOND)
            yield np.stack([unmarked[:-1], marks, recordings])[:, np.isfinite(marks)]
            file, recording = files[-1], recordings[-1]
            self._utterances, self._end = self._utterances + len(chunk), unmarked[-1]

    def _without_strays(self, marked: Iterable[Floats]) -> Iterator[Floats]:
        """A mark is a stray if its neighbours are in order and it does not lie between them."""
        held = nothing = np.full((3, 1), np.nan)
        for some in chain(marked, [nothing]):
            held = np.hstack([held[:, -2:], some])
            before, mark, after = held[MARK, :-2], held[MARK, 1:-1], held[MARK, 2:]
            stray = (before <= after) & ((mark < before) | (mark > after))
            stray &= held[RECORDING, :-2] == held[RECORDING, 2:]
            self._disordered += int(stray.sum())
            yield held[:, 1:-1][:, ~stray]

    def _stretched(self, anchors: Iterable[Floats]) -> Iterator[tuple[Floats, Floats]]:
        held, onset = np.array([[0.0], [np.nan], [np.nan]]), 0.0
        for some in (each for each in anchors if each.size):
            held = np.hstack([held[:, -1:], some])
            stretches, steps, recordings = np.diff(held)
            # Where marks start again, as on a new tape, the speech rate bridges the gap.
            trusted = (recordings == 0) & (steps >= 0)
            onsets = onset + np.cumsum(np.where(trusted, steps, stretches))
            self._anchors += len(onsets)
            self._disordered += int(((recordings == 0) & ~trusted).sum())
            yield some[UNMARKED], onsets
            onset = onsets[-1]
        yield np.array([self._end]), np.array([onset + self._end - held[UNMARKED, -1]])


def with_waits(chunks: Iterable[Utterances]) -> Iterator[Utterances]:
    """With a silence after each utterance that lets the clock catch up with the next one's age."""
    lag = -np.inf
    for timed, following in pairwise(chain(_with_edges(chunks), [None])):
        assert timed is not None
        chunk, onsets = timed
        ages = np.append(_ages(chunk), _ages(following[0])[0] if following else np.nan)
        lags, durations = np.rint(ages * DAY * SECOND) - onsets, np.diff(onsets)
        lags[0] = max(lags[0], lag)
        # A child's ages never fall. Where they do, or are missing, the next one follows at once.
        growing = np.r_[False, ages[1:] >= ages[:-1], False]
        edges = np.flatnonzero(growing[1:] != growing[:-1]).tolist()
        for first, last in list(pairwise(edges))[::2]:
            np.maximum.accumulate(lags[first : last + 1], out=lags[first : last + 1])
            durations[first:last] += np.diff(lags[first : last + 1])
        lag = lags[-1]
        yield chunk.replace(durations=durations)


def _ages(chunk: Utterances) -> Floats:
    assert chunk.ages is not None
    return chunk.ages


def _with_edges(chunks: Iterable[Utterances]) -> Iterator[tuple[Utterances, Floats]]:
    """Each with the times at which its utterances start, and then that at which it ends."""
    elapsed = 0.0
    for chunk in chunks:
        assert chunk.durations is not None
        yield chunk, (edges := np.cumsum(np.append(elapsed, chunk.durations)))
        elapsed = edges[-1]
