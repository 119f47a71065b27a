"""A life from a few recordings: every day is filled with speech from the child's latest ones."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Floats, Ints
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.utterances import Utterances
from streamseg.durations import DAY
from streamseg.errors import InputError
from streamseg.stimuli.derived import CHUNK_UNITS, Seed, derived, with_notes
from streamseg.stimuli.marks import SECOND
from streamseg.stimuli.timeline import OLDEST_YEARS, Timing

WAKING_HOURS = 12.0
LONGEST_GAP = 3600.0
"""In seconds, between two utterances of a day, so that no gap passes for a night."""


class Days(NamedTuple):
    """For each day: the child's age, and the ranges of recorded utterances that it draws on."""

    ages: Floats
    first_new: Ints
    end: Ints
    """Those from `first_new` to here are heard for the first time."""
    oldest: Ints
    """Those from here to `end` may be repeated."""


def filled(corpus: Corpus, timing: Timing, seed: Seed) -> Corpus:
    """`timing.per_day` utterances on each day, from a child's first recording to the last."""
    recorded, per_day = corpus.whole("per_day"), timing.per_day or 1
    days = _days(recorded, per_day, timing.recent_recordings)
    length = per_day * len(days.ages)
    awake = (timing.waking_hours or WAKING_HOURS) * 3600
    gap = np.floor(min(awake / per_day, LONGEST_GAP) * SECOND)
    step = max(1, CHUNK_UNITS * len(recorded) // len(recorded.units))

    def chunks() -> Iterator[Utterances]:
        rng = np.random.default_rng(seed)
        for start in range(0, length, step):
            day, turn = np.divmod(np.arange(start, min(start + step, length)), per_day)
            oldest, end, next_new = days.oldest[day], days.end[day], days.first_new[day] + turn
            repeated = next_new >= end
            drawn = oldest + (rng.random(len(day)) * (end - oldest)).astype(np.int64)
            since_morning = turn * gap / SECOND
            yield recorded.take(np.where(repeated, drawn, next_new)).replace(
                onsets=day * DAY + since_morning,
                ages=days.ages[day] + since_morning / DAY,
                repeated=repeated,
            )

    note = (
        f"{len(days.ages):,} days are filled from {len(recorded):,} recorded utterances, so "
        f"{1 - len(recorded) / length:.1%} of the stream is repeats. They flatter learners: see "
        "the scores of first hearings."
    )
    about = msgspec.structs.replace(
        with_notes(corpus.about, note), length=length, repeats=length > len(recorded)
    )
    return derived(about, chunks, corpus)


def _days(recorded: Utterances, per_day: int, recent: int) -> Days:
    """One child's days after another's."""
    ages = recorded.ages
    if ages is None:
        raise InputError(
            "per_day needs the child's ages, and this stream has none. For days and nights, use "
            "waking_hours."
        )
    if ageless := np.count_nonzero(np.isnan(ages)):
        raise InputError(
            f"per_day needs the child's age for every utterance, and {ageless:,} have none. Leave "
            "them out with --min-age 0, or choose a --child."
        )
    if ages.max() > 366 * OLDEST_YEARS:
        raise InputError(f"per_day: an age is over {OLDEST_YEARS} years. Check the ages' unit.")
    child = recorded.grouped_by("child").codes
    changes = np.flatnonzero((child[1:] != child[:-1]) | (ages[1:] < ages[:-1])) + 1
    edges = pairwise([0, *changes.tolist(), len(ages)])
    lives = [_life(ages[start:end], start, per_day, recent) for start, end in edges]
    return Days(*map(np.concatenate, zip(*lives, strict=True)))


def _life(ages: Floats, first: int, per_day: int, recent: int) -> Days:
    """A recording is all that falls on one day. What does not fit in a day waits for the next."""
    day_of = np.floor(ages - ages[0] + 1e-6).astype(np.int64)
    days = np.arange(day_of[-1] + 1 + len(ages) // per_day)
    # heard[d] = min(recorded[d], heard[d - 1] + per_day), as a running minimum.
    recorded, most = day_of.searchsorted(days, "right"), (days + 1) * per_day
    heard = most + np.minimum.accumulate(np.minimum(recorded - most, 0))
    heard = heard[: heard.searchsorted(len(ages)) + 1]
    starts = np.unique(day_of, return_index=True)[1]
    oldest = starts[np.maximum(starts.searchsorted(heard) - recent, 0)]
    before = np.r_[0, heard[:-1]]
    return Days(ages[0] + days[: len(heard)], first + before, first + heard, first + oldest)
