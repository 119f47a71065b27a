"""wordseg's scores of a segmented text."""

import json
import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from streamseg.arrays import Bools, Cuts, Units
from streamseg.corpus.read.companions.characters import (
    Characters,
    check_same_text,
    check_whole_units,
)
from streamseg.corpus.read.companions.texts import read_characters
from streamseg.corpus.read.files import File, TextFiles, check_one_pipe
from streamseg.corpus.utterances import Utterances
from streamseg.metrics.wordseg import wordseg_scores
from streamseg.outputs import check_outputs, save

Scores = dict[str, float | None]


def score(
    gold: File | Iterable[str],
    segmented: File | Iterable[str],
    *,
    prepared: File | Iterable[str] | None = None,
    encoding: str = "utf-8",
    gold_encoding: str | None = None,
    segmented_encoding: str | None = None,
    prepared_encoding: str | None = None,
    out: File | None = None,
    as_json: bool = False,
    force: bool = False,
) -> Scores:
    """wordseg's scores of a segmented text against its gold. Each is a file or a list of lines.

    The adjusted Rand index counts the units of `prepared`, or without it characters.
    `encoding` is that of each file whose own is not named. `out` is a file for the scores, as the
    command prints them; `force` allows overwriting it.
    """
    check_one_pipe(gold, segmented, prepared)
    if out is not None:
        texts = (gold, segmented, prepared)
        reads = [Path(text) for text in texts if isinstance(text, str | os.PathLike)]
        check_outputs([Path(out)], reads, force)
    files = TextFiles(encoding)

    def read(text: File | Iterable[str], role: str, encoding: str | None) -> Iterator[Characters]:
        own = files.encoded(encoding, f"--{role}-encoding")
        return read_characters(text, "the gold" if role == "gold" else f"the {role} text", own)

    passages = [read(gold, "gold", gold_encoding), read(segmented, "segmented", segmented_encoding)]
    if prepared is not None:
        passages.append(read(prepared, "prepared", prepared_encoding))
    scores = wordseg_scores(map(_compared, *passages))
    if out is not None:
        save(Path(out), printed(scores, as_json).encode())
    return scores


def printed(scores: Scores, as_json: bool) -> str:
    if as_json:
        return json.dumps(scores) + "\n"
    figures = ("None" if value is None else format(value, ".4g") for value in scores.values())
    return "".join(map("{}\t{}\n".format, scores, figures))


def _compared(
    true: Characters, found: Characters, units: Characters | None = None
) -> tuple[Utterances, Cuts, Bools]:
    check_same_text(found, true)
    if units is None:
        unit_ends = _letter_ends(true.points) | true.ends | found.ends
    else:
        check_same_text(units, true)
        unit_ends = units.ends
        for text in (true, found):
            check_whole_units(text, units)
    return Utterances(true.points, true.offsets, true.ends), found.ends, unit_ends


def _letter_ends(points: Units) -> Bools:
    """Where each character ends, together with its combining marks."""
    marks = [p for p in np.flatnonzero(np.bincount(points)) if unicodedata.combining(chr(p))]
    return np.append(~np.isin(points, marks), True)[1:]
