"""CHAT transcripts, as the child heard them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

import msgspec
import numpy as np

from streamseg.corpus.identity import Coded, as_field
from streamseg.corpus.read.files import OpenFile
from streamseg.corpus.read.formats.chat.children import Child, identify
from streamseg.corpus.read.formats.chat.morphemes import marks_morphemes, morphemes
from streamseg.corpus.read.formats.chat.participants import (
    Person,
    addressee,
    age_of,
    languages_of,
    people_in,
    target_children,
)
from streamseg.corpus.read.formats.chat.tiers import MAIN_TIER, Recording, recordings_in
from streamseg.corpus.read.formats.chat.words import language_code, onset, spoken_words
from streamseg.corpus.read.selection import Hearers, Listener, in_order_of_age
from streamseg.corpus.read.transcriber import Transcriber
from streamseg.corpus.read.transcript import Label, Transcript, Written
from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError

_OPENING = re.compile(r"\s*(@(UTF8|Begin|Languages:|Participants:|PID:|ID:)|\*\w+:\t)", re.I)
_OTHER_LANGUAGE = re.compile(r"@s(?![\w:])")
_MALFORMED = "malformed line"


class _MainTier(msgspec.Struct, gc=False):
    """A main tier that the child heard."""

    line: int
    speaker: str
    language: str
    text: str
    words: list[str]


def is_chat(sample: list[str], settings: CorpusSettings) -> bool:
    if settings.format is not None:
        return settings.format == "chat"
    return settings.suffix == ".cha" or any(map(_OPENING.match, sample[:10]))


def read_chat(files: Iterable[OpenFile], settings: CorpusSettings) -> Written:
    scribe = _Scribe(settings)
    for name, blocks in files:
        for recording in recordings_in(name, blocks):
            scribe.add(recording)
    transcript = scribe.finish()
    names, whose = identify([scribe.children[name] for name in transcript.names])
    hearers = Hearers("files", np.array(whose, np.int64))
    transcript = in_order_of_age(transcript, names, hearers, settings)
    return Written(transcript, "text")


class _Scribe:
    """Takes down what the child heard, one recording after another."""

    def __init__(self, settings: CorpusSettings) -> None:
        self._listener = Listener(settings)
        self._wanted = (settings.child or "").strip().casefold().partition(" (")[0]
        self._said, self._analysed = Transcriber(), Transcriber()
        self._troubles: defaultdict[str, list[str]] = defaultdict(list)
        self._languages: dict[str, None] = {}
        self.children: dict[str, Child] = {}

    def add(self, recording: Recording) -> None:
        name, people = recording.name, people_in(recording)
        child = self._hearer(recording, people)
        turns = list(self._heard(recording, self._reasons(people, child), child))
        known = child or Person("")
        self.children[name] = Child(known.corpus, known.name, PurePath(name).parent)
        if math.isnan(age := age_of(known, recording)) and turns:
            self._troubles["Recordings without an age come last"].append(name)
        tiers = recording.dependent["%add:"].items()
        addressees = {n: addressee(tier, child, people.values()) for n, tier in tiers if child}
        lines = [turn.line for turn in turns]
        self._said.add(
            name,
            lines,
            [turn.words for turn in turns],
            {
                "speaker": [turn.speaker for turn in turns],
                "language": [turn.language for turn in turns],
                "addressee": [addressees.get(line, "") for line in lines],
            },
            ages=[age] * len(turns),
            time_marks=[onset(turn.text) for turn in turns],
        )
        self._analysed.add(name, lines, _analyses(recording, turns))

    def finish(self) -> Transcript:
        self._listener.check_roles()
        transcript, analysed = self._said.finish(), self._analysed.finish()
        for trouble, places in self._troubles.items():
            more = f" and {len(places) - 3:,} more" if len(places) > 3 else ""
            transcript.notes.append(f"{trouble}: {'; '.join(places[:3])}{more}.")
        if spoken := transcript.labels.get("language"):
            # A recording's main language is known even if all that is heard is in another.
            rows = list(dict.fromkeys([*spoken.texts.rows, *self._languages]))
            label = Label(spoken.column, Coded(spoken.texts.codes, rows))
            transcript = transcript.with_label("language", label)
        analysed = analysed.rewrite(list(map(morphemes, analysed.words)))
        return transcript.with_tier("morphemes", analysed) if analysed.words else transcript

    def _hearer(self, recording: Recording, people: dict[str, Person]) -> Person | None:
        """The target child. Of several, the one asked for, or else the first."""
        targets = target_children(people.values())
        if people and not targets:
            trouble = "No speaker has the role Target_Child, so all are heard"
            self._troubles[trouble].append(recording.name)
        if len(targets) < 2:
            return next(iter(targets), None)
        for child in targets:
            child.name = child.name or child.code
        if not self._wanted:
            trouble = "Of several target children the first listens, unless --child names another"
            names = ", ".join(child.name for child in targets)
            self._troubles[trouble].append(f"{recording.name} ({names})")
        return next((each for each in targets if each.name.casefold() == self._wanted), targets[0])

    def _reasons(self, people: dict[str, Person], child: Person | None) -> dict[str, str | None]:
        """Why each participant is not heard; None for those who are."""
        why_not = self._listener.why_not
        reasons = {code: why_not(person.role, code) for code, person in people.items()}
        for target in target_children(people.values()):
            # To the one who listens, another target child is a child like any other.
            reason = why_not("Target_Child", target.code)
            reasons[target.code] = (
                reason if target is child else reason and why_not("Child", target.code)
            )
        return reasons

    def _heard(
        self, recording: Recording, reasons: dict[str, str | None], child: Person | None
    ) -> Iterator[_MainTier]:
        # Where no child is known, a speaker who is not listed might be the child.
        unlisted = self._listener.why_not("") if child else "speaker not in @Participants"
        languages = languages_of(recording) or [""]
        self._languages[as_field(languages[0])] = None
        for line, text in recording.tiers:
            if not (tier := MAIN_TIER.fullmatch(text)):
                self._malformed(recording, line)
            elif reason := reasons.get(speaker := tier[1].upper(), unlisted):
                self._said.left_out[reason] += 1
            elif (words := _words(tier[2], recording.name, line)) is None:
                self._malformed(recording, line)
            else:
                language = language_code(text) or languages[0]
                if "@s" in text:
                    words = _with_other_language(words, language, languages)
                yield _MainTier(line, speaker, language, text, words)

    def _malformed(self, recording: Recording, line: int) -> None:
        self._troubles["Malformed lines were left out"].append(f"{recording.name}, line {line}")
        self._said.left_out[_MALFORMED] += 1


def _words(tier: str, name: str, line: int) -> list[str] | None:
    try:
        return spoken_words(tier)
    except InputError as error:
        raise InputError(f"{name}, line {line}: {error}") from None


def _with_other_language(words: list[str], language: str, languages: list[str]) -> list[str]:
    """A bare `@s` stands for the first of @Languages that the utterance is not in."""
    other = next((code for code in languages if code != language), None)
    return [_OTHER_LANGUAGE.sub(lambda _: f"@s:{other}", w) for w in words] if other else words


def _analyses(recording: Recording, turns: list[_MainTier]) -> list[Sequence[str]]:
    """The items of each turn's %mor tier, unless `[: ...]` has it analyse other words."""
    tiers = recording.dependent["%mor:"]
    if not marks_morphemes(tiers.values()):
        return [()] * len(turns)
    return [() if "[:" in turn.text else tiers.get(turn.line, "").split() for turn in turns]
