"""Simulated time: when each utterance starts.

It is worked out in two steps, with the transforms between them. `with_durations` gives each
utterance the time from its own start to the next one's, which it keeps wherever it is moved.
`end_to_end` adds these up. Durations are in whole microseconds, so that
sums are exact however long the stream and wherever its chunks end.
"""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np

from streamseg.corpus.ages import parse_age
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.utterances import Utterances
from streamseg.durations import DAY, YEAR
from streamseg.errors import InputError
from streamseg.stimuli.derived import derived, with_notes
from streamseg.stimuli.marks import SECOND, Marks, with_waits

RATES = {"phone": 10.0, "letter": 10.0, "syllable": 4.0}
NIGHT = 4 * 3600.0
"""A learner sleeps in a silence of at least so many seconds."""
LONGEST_YEARS = 1_000_000
OLDEST_YEARS = 150


class Timing(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[timing]` table of a scenario."""

    rate: Annotated[float, msgspec.Meta(ge=0.01, le=1e6)] | None = None
    """Units a second; None is the usual rate for the kind of unit."""
    pause: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = 2.0
    """Seconds between utterances."""
    marks: bool = True
    """Use the corpus's time marks where it has them."""
    calendar: bool = False
    """Let the time between recordings pass, by the child's ages."""
    per_day: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] | None = None
    """Fill every day between the recordings with so many utterances."""
    recent_recordings: Annotated[int, msgspec.Meta(ge=1, le=10**9)] = 5
    """From how many of the child's latest recordings those are drawn."""
    waking_hours: Annotated[float, msgspec.Meta(ge=0.01, le=24)] | None = None
    """Hear so many hours a day, and sleep for the rest."""
    start_age: str | float | None = None
    """The child's age at the start. It then advances with the clock."""

    def __post_init__(self) -> None:
        if self.calendar and (self.waking_hours is not None or self.start_age is not None):
            raise InputError(
                "calendar takes the days from the corpus's ages, so it cannot go with "
                "waking_hours or start_age. Drop one of them."
            )
        if self.per_day and (self.calendar or self.start_age is not None):
            raise InputError(
                "per_day fills the days between the corpus's ages, so it cannot go with calendar "
                "or start_age. Drop one of them."
            )
        self.first_age()

    @property
    def has_nights(self) -> bool:
        awake = self.waking_hours or (0 if self.per_day or self.calendar else 24)
        return max((24 - awake) * 3600, self.pause) >= NIGHT

    def first_age(self) -> float | None:
        """In days."""
        if self.start_age is None:
            return None
        text = str(self.start_age).strip().lower()
        # On the timeline, a bare `m` is minutes.
        age = None if text.endswith("m") else parse_age(text)
        if age is None or age[0] > OLDEST_YEARS * YEAR / DAY:
            raise InputError(
                f'start_age={self.start_age} is not an age. Write "1;6", "1;6.15" or 18mo.'
            )
        return age[0]


def with_onsets(corpus: Corpus, timing: Timing) -> Corpus:
    """Both steps, for a corpus that is heard as it is."""
    return end_to_end(with_durations(corpus, timing), timing)


def with_durations(corpus: Corpus, timing: Timing) -> Corpus:
    """The first step. Marks and the calendar look ahead, so only a stored corpus can have them."""
    about = corpus.about
    rate = timing.rate or RATES[about.inventory.unit]

    def spoken(chunk: Utterances) -> Utterances:
        pauses = timing.pause if chunk.clipped is None else timing.pause * ~chunk.clipped
        return chunk.replace(durations=np.rint((chunk.lengths / rate + pauses) * SECOND))

    marks, by_ages = None, timing.calendar and corpus.has("ages")
    if timing.marks and not timing.per_day and corpus.has("time_marks"):
        marks = Marks(map(spoken, corpus.chunks()))
        about = with_notes(about, marks.note)

    def chunks() -> Iterator[Utterances]:
        timed: Iterator[Utterances] = map(spoken, corpus.chunks())
        timed = marks.followed(timed) if marks else timed
        timed = with_waits(timed) if by_ages else timed
        return (chunk.replace(time_marks=None) for chunk in timed)

    return corpus.changed(chunks, about)


def end_to_end(corpus: Corpus, timing: Timing) -> Corpus:
    """The second step: one utterance after another, with nights between if there is a schedule."""
    first_age = timing.first_age()

    def chunks() -> Iterator[Utterances]:
        elapsed = 0.0
        for chunk in corpus.chunks():
            assert chunk.durations is not None
            times = np.cumsum(np.r_[elapsed, chunk.durations])
            times, elapsed = times[:-1], times[-1]
            if timing.waking_hours is not None:
                days, awake = np.divmod(times, round(timing.waking_hours * 3600 * SECOND))
                times = days * (DAY * SECOND) + awake
            onsets = times / SECOND
            if onsets[-1] > LONGEST_YEARS * YEAR:
                raise InputError(
                    f"the clock passes the limit of {LONGEST_YEARS:,} years. "
                    "Check the pause, the rate and the corpus's times."
                )
            ages = chunk.ages if first_age is None else first_age + onsets / DAY
            yield chunk.replace(onsets=onsets, durations=None, ages=ages)

    return derived(corpus.about, chunks, corpus)
