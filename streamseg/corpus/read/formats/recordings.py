"""Timed recordings that name neither a child nor an age, one or a folder of them."""

from pathlib import PurePath

import numpy as np

from streamseg.corpus.read.formats.chat.children import Child, identify
from streamseg.corpus.read.selection import UNNAMED, Hearers, in_order_of_age
from streamseg.corpus.read.transcript import Transcript
from streamseg.corpus.settings import CorpusSettings


def as_heard(transcript: Transcript, settings: CorpusSettings) -> Transcript:
    """File after file, each in order of time. Each of several folders is a child."""
    folders = [str(PurePath(name).parent) for name in transcript.names]
    distinct = list(dict.fromkeys(folders))
    names, whose = identify([Child("", "", PurePath(folder)) for folder in distinct])
    if len(names) == 1 and settings.child is None:
        names = [UNNAMED]
    child_in = dict(zip(distinct, whose, strict=True))
    if transcript.has("time_marks"):
        transcript = transcript.sorted_by(lambda p: (p.columns["time_marks"], p.columns["files"]))
    hearers = Hearers("files", np.array([child_in[folder] for folder in folders], np.int64))
    return in_order_of_age(transcript, names, hearers, settings)


def some_of(items: list[str]) -> str:
    more = f" and {len(items) - 5:,} more" if len(items) > 5 else ""
    return ", ".join(repr(item[:60]) for item in items[:5]) + more
