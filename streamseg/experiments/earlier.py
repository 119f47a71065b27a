"""The stream that a run's learners hear first, set against the run's own."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from streamseg.corpus.corpus import About, Corpus
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError
from streamseg.results.names import stream_label
from streamseg.stimuli.derived import with_notes
from streamseg.stimuli.merges import inventory_notes


class Line(NamedTuple):
    number: int
    words: str


def following(earlier: Corpus, about: About, heldout: Utterances | None) -> About:
    """The facts of a stream that is heard after another, which must not teach its test."""
    if heldout is not None and (taught := _count_taught(earlier, about, heldout)):
        raise InputError(
            f"the log that this run comes after holds at least {taught:,} of its {len(heldout):,} "
            "held-out utterances, so they are no test. Give both runs the same holdout and seed, "
            "or use other speech."
        )
    first = (
        f"The learners first heard {earlier.about.length:,} utterances of another stream: "
        f"{stream_label(earlier.about)}."
    )
    about = with_notes(about, first, *inventory_notes(earlier.about, about))
    return replace(about, after_sha256=_digest(earlier))


def check_unchanged(earlier: Corpus | None, logged: About) -> None:
    """Another log may since have taken the name of the one that a logged run came after."""
    if earlier and logged.after_sha256 not in (None, _digest(earlier)):
        raise InputError(
            f"{earlier.paths[0].name} no longer holds the speech that this run's learners heard "
            "first. Put that log back, or start a new run."
        )


def _digest(corpus: Corpus) -> str:
    """It does not depend on how a log was split into records."""
    units, onsets = hashlib.sha256(repr(corpus.about.inventory.symbols).encode()), hashlib.sha256()
    for chunk in corpus.chunks():
        units.update(chunk.units.astype("<i4").tobytes())
        onsets.update(chunk.speech.onsets.astype("<f8").tobytes())
    return hashlib.sha256(units.digest() + onsets.digest()).hexdigest()


def _count_taught(earlier: Corpus, about: About, heldout: Utterances) -> int:
    """The held-out lines that were heard in a file of the same name, or in a copy under another."""
    tests, tested_lines = defaultdict[Line, list[int]](list), defaultdict[int, set[int]](set)
    for file, line in _sources(about, heldout):
        tests[line].append(file)
        tested_lines[file].add(line.number)
    alike = defaultdict[tuple[int, int], set[Line]](set)
    heard_lines = defaultdict[int, set[int]](set)
    for other, line in _heard_on_the_same_lines(earlier, heldout) if tests else ():
        heard_lines[other].add(line.number)
        for file in tests.get(line, ()):
            alike[file, other].add(line)
    names, other_names = _names(about), _names(earlier.about)
    taught = {
        (file, line)
        for (file, other), lines in alike.items()
        if names[file] == other_names[other]
        or _is_copy(lines, len(tested_lines[file] & heard_lines[other]))
        for line in lines
    }
    return len(taught)


def _is_copy(alike: set[Line], compared: int) -> bool:
    """Among many files a stock phrase falls on the same line by chance, but most lines do not."""
    return len({line.words for line in alike}) > 1 and 2 * len(alike) > compared


def _heard_on_the_same_lines(earlier: Corpus, heldout: Utterances) -> Iterator[tuple[int, Line]]:
    for chunk in earlier.chunks():
        if chunk.lines is not None and heldout.lines is not None:
            new = True if chunk.repeated is None else ~chunk.repeated
            if len(places := np.flatnonzero(np.isin(chunk.lines, heldout.lines) & new)):
                yield from _sources(earlier.about, chunk.take(places))


def _names(about: About) -> list[str]:
    """Without folders, and with a last one for the utterances that come from no file."""
    return [*(PurePath(name).name for name in about.files), ""]


def _sources(about: About, said: Utterances) -> Iterator[tuple[int, Line]]:
    """Each file and line, but for short ones: `oh yes` would match by chance."""
    if said.files is None or said.lines is None:
        return
    texts = about.inventory.text(said.units, said.offsets, said.gold).split("\n")
    for file, number, text in zip(said.files.tolist(), said.lines.tolist(), texts, strict=False):
        if number and text.count(" ") >= 2:
            yield file, Line(number, text)
