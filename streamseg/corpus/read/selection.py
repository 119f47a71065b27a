"""What counts as a child's input, and in what order. Speakers are chosen by role, not by code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from streamseg.arrays import Bools, Ints
from streamseg.corpus.ages import ROUNDING, parse_age
from streamseg.corpus.identity import Coded, as_field
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcript import Label, Transcript
from streamseg.corpus.settings import CorpusSettings, listed
from streamseg.corpus.storage.order import Keys
from streamseg.errors import InputError, unknown

TARGET_CHILD = "target_child"
UNNAMED = "unnamed"
SELECTING_SETTINGS = ("child", "roles", "addressee", "language", "min_age", "max_age")

Test = Callable[[Passage], Bools]

_UNHEARD_ROLES = {
    TARGET_CHILD: "said by the target child",
    "media": "played by media",
    **dict.fromkeys(("text", "environment", "non_human", "lena"), "not a person's speech"),
}


def role_key(role: str) -> str:
    return role.strip().casefold().replace(" ", "_")


class Listener:
    def __init__(self, settings: CorpusSettings) -> None:
        wanted = None if settings.roles is None else listed(settings.roles)
        self._wanted = None if wanted is None else {role_key(role): role for role in wanted}
        self._met: set[str] = set()
        self._reasons: dict[tuple[str, ...], str | None] = {}

    def meet(self, roles: Iterable[str]) -> None:
        """Learn of people who are present, and may say nothing."""
        self._met.update(roles)

    def why_not(self, *names: str) -> str | None:
        """Why someone's utterance is left out; None if it is heard.

        The first name is the speaker's role. `--roles` may choose by any of them.
        """
        if names not in self._reasons:
            self.meet(names)
            self._reasons[names] = self._judge([role_key(name) for name in names])
        return self._reasons[names]

    def _judge(self, keys: list[str]) -> str | None:
        if self._wanted is None:
            return _UNHEARD_ROLES.get(keys[0])
        if self._wanted.keys().isdisjoint(keys):
            return _UNHEARD_ROLES.get(keys[0], "said in another role")
        return None

    def check_roles(self) -> None:
        """Refuse a role that was asked for and that nobody has: it is likely misspelt."""
        met = set(map(role_key, self._met))
        for key, role in (self._wanted or {}).items():
            if key not in met:
                raise unknown("role", role, sorted(filter(None, self._met)))


def age_range(settings: CorpusSettings) -> tuple[float, float] | None:
    """The first and last age to keep, or None if there is no filter."""

    def bound(option: str, value: str | float) -> tuple[float, float]:
        if age := parse_age(str(value)):
            return age
        raise InputError(f'{option} {value} is not an age. Write "1;6", "1;6.15", 18 or 18mo.')

    if settings.min_age is None and settings.max_age is None:
        return None
    first = 0.0 if settings.min_age is None else bound("--min-age", settings.min_age)[0]
    last = np.inf if settings.max_age is None else bound("--max-age", settings.max_age)[1]
    if first > last:
        raise InputError(f"--min-age {settings.min_age} is above --max-age {settings.max_age}.")
    return first - ROUNDING, last + ROUNDING


class Hearers(NamedTuple):
    """Which child hears each utterance. That follows from a column of the passages."""

    column: str
    children: Ints
    """For each value of that column, a place in the list of the children."""

    def of(self, passage: Passage) -> Ints:
        return self.children[passage.columns[self.column]]


def in_order_of_age(
    transcript: Transcript, children: Sequence[str], hearers: Hearers, settings: CorpusSettings
) -> Transcript:
    """What the chosen children heard that the settings ask for: child after child, each by age.

    Ties keep their order, and what has no age comes last for its child.
    """
    unwanted: dict[str, Test] = {}
    if settings.child is not None:
        wanted = settings.child.strip().casefold()
        # A name may be followed by what tells namesakes apart.
        chosen = [wanted in (name, name.partition(" (")[0]) for name in map(str.casefold, children)]
        if not any(chosen):
            raise unknown("child", settings.child, children)
        unwanted["heard by another child"] = lambda each: ~np.array(chosen)[hearers.of(each)]
    elif len(children) > 1:
        names = ", ".join(children[:12]) + (", ..." if len(children) > 12 else "")
        transcript.notes.append(
            f"The corpus holds {len(children)} children, one after another: {names}. "
            "Choose one with --child."
        )
    if bounds := age_range(settings):
        if not transcript.has("ages"):
            settings.refuse(("min_age", "max_age"), "the corpus gives no ages")
        unwanted["no age"] = lambda each: np.isnan(each.columns["ages"])
        unwanted["outside the ages asked for"] = lambda each: (
            (each.columns["ages"] < bounds[0]) | (each.columns["ages"] > bounds[1])
        )
    unwanted |= _by_labels(transcript, settings)
    for reason, test in unwanted.items():
        transcript = transcript.without(transcript.where(test), reason)
    if any(name != UNNAMED for name in children):
        names_heard = Coded.of(map(as_field, children))[hearers.children]
        transcript = transcript.with_label("child", Label(hearers.column, names_heard))

    def keys(passage: Passage) -> Keys:
        ages = passage.columns.get("ages", np.zeros(len(passage)))
        return np.where(np.isnan(ages), np.inf, ages), hearers.of(passage)

    return transcript.sorted_by(keys)


def _by_labels(transcript: Transcript, settings: CorpusSettings) -> Iterator[tuple[str, Test]]:
    """The utterances with another addressee or language than was asked for, or with none."""
    for label, asked in (("addressee", settings.addressee), ("language", settings.language)):
        if asked is None or not len(transcript):
            continue
        column = transcript.labels.get(label, Label("", Coded.of([]))).changed(Coded.trimmed)
        given = [row.casefold() for row in column.texts.rows]
        wanted = [name.casefold() for name in listed(asked)]
        if not any(given):
            settings.refuse([label], f"the corpus gives no {label}s")
        if label == "addressee" and (odd := sorted(set(given) - {"", "child", "other"})):
            raise InputError(
                f"it is not known whether the addressee {odd[0]!r} is the child. For --addressee, "
                "write child or other in that column."
            )
        if label == "language" and (absent := [name for name in wanted if name not in given]):
            raise unknown(label, absent[0], sorted(filter(None, given)))
        yield f"{label} not given", _flagged(column, [not row for row in given])
        yield f"another {label}", _flagged(column, [row not in wanted for row in given])


def _flagged(label: Label, rows: list[bool]) -> Test:
    return lambda passage: np.array(rows)[label.of(passage).codes]
