"""The phones that were spoken, in words and utterances, from TextGrids' tiers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from streamseg.corpus.phonology.notation import TAGGED
from streamseg.corpus.read.files import OpenFile, whole_text
from streamseg.corpus.read.formats import aclew
from streamseg.corpus.read.formats.recordings import as_heard, some_of
from streamseg.corpus.read.formats.textgrid.alignment import FAULTS, Track, aligned
from streamseg.corpus.read.formats.textgrid.tiers import HEADER, Tier, interval_tiers
from streamseg.corpus.read.selection import TARGET_CHILD, Listener, role_key
from streamseg.corpus.read.signatures import opening
from streamseg.corpus.read.transcriber import Transcriber
from streamseg.corpus.read.transcript import Transcript, Written
from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError

_LEVELS = r"(?P<words>words?)|phones?|phonemes?|segments?"
_TIER_NAMES = (
    re.compile(r"(?P<speaker>)((?P<words>ort(-mau)?)|mau)", re.I),
    re.compile(rf"((?P<speaker>.*?)[\s_@:-]+)??({_LEVELS})", re.I),
    re.compile(rf"({_LEVELS})[\s_@:-]+(?P<speaker>.+)", re.I),
)
_ROUNDING = 0.001
"""Seconds."""
_PHONES_AT_ONCE = 20_000


def is_textgrid(sample: list[str], settings: CorpusSettings) -> bool:
    return settings.format == "textgrid" or bool(HEADER.match(opening(sample)))


def read_textgrids(files: Iterable[OpenFile], settings: CorpusSettings) -> Written:
    scribe, pending, phones = _GridScribe(settings), list[Track](), 0
    for name, blocks in files:
        for track in scribe.tracks(name, interval_tiers(name, whole_text(blocks))):
            if phones > _PHONES_AT_ONCE:
                scribe.add(pending)
                pending, phones = [], 0
            pending.append(track)
            phones += len(track.phones.labels)
    scribe.add(pending)
    return Written(as_heard(scribe.finish(), settings), "tagged", TAGGED.word)


class _GridScribe:
    def __init__(self, settings: CorpusSettings) -> None:
        self._listener, self._said, self._spelled = Listener(settings), Transcriber(), Transcriber()
        self._pause = max(settings.min_pause or 0, _ROUNDING)
        self._unpaired: dict[str, None] = {}
        self._all_are_heard = settings.roles is None

    def tracks(self, name: str, tiers: list[Tier]) -> list[Track]:
        found: defaultdict[str, tuple[list[Tier], list[Tier]]] = defaultdict(lambda: ([], []))
        for tier in tiers:
            if match := _named(tier.name):
                found[match["speaker"] or ""][not match["words"]].append(tier)
        paired = {speaker: pair for speaker, pair in found.items() if all(pair)}
        if not paired or any(len(words + phones) > 2 for words, phones in paired.values()):
            raise InputError(
                f"{name}: the TextGrid needs one tier of words and one of phones for each speaker, "
                f"but has {some_of([tier.name for tier in tiers]) or 'none'}. Name them 'words' "
                "and 'phones', or 'MOT - words' and 'MOT - phones'."
            )
        for words, phones in found.values():
            if not (words and phones):
                self._unpaired[(words + phones)[0].name] = None
        return [
            Track(name, speaker, words, phones) for speaker, ([words], [phones]) in paired.items()
        ]

    def add(self, tracks: list[Track]) -> None:
        found = aligned(tracks, self._pause)
        unheard = {speaker: self._why_not(speaker) for speaker in {t.speaker for t in tracks}}
        whose, offsets, heard = found.tracks.tolist(), found.offsets.tolist(), []
        for index, fault in enumerate(found.faults.tolist()):
            if reason := unheard[tracks[whose[index]].speaker] or FAULTS[fault]:
                self._said.left_out[reason] += 1
            else:
                heard.append(index)
        for track, group in groupby(heard, whose.__getitem__):
            (name, speaker, *_), chosen = tracks[track], list(group)
            spans = [slice(offsets[index], offsets[index + 1]) for index in chosen]
            lines, onsets = found.lines[chosen].tolist(), found.onsets[chosen].tolist()
            # As in a tagged file, nothing follows the last word's separator.
            sounds = [[*found.sounds[span], ""] for span in spans]
            self._said.add(
                name, lines, sounds, {"speaker": [speaker] * len(spans)}, time_marks=onsets
            )
            self._spelled.add(name, lines, [found.spellings[span] for span in spans])

    def _why_not(self, speaker: str) -> str | None:
        role = aclew.role_of(speaker) or speaker
        self._all_are_heard &= role_key(role) != TARGET_CHILD
        return self._listener.why_not(role, speaker, aclew.type_of(speaker))

    def finish(self) -> Transcript:
        self._listener.check_roles()
        transcript = self._said.finish().with_tier("spelling", self._spelled.finish())
        if self._all_are_heard:
            transcript.notes.append("No speaker is called CHI, so everyone is heard.")
        if self._unpaired:
            transcript.notes.append(
                "Tiers of words without phones, or of phones without words, were passed over: "
                f"{some_of(list(self._unpaired))}."
            )
        return transcript


@lru_cache(256)
def _named(tier: str) -> re.Match[str] | None:
    return next(filter(None, (name.fullmatch(tier[:200]) for name in _TIER_NAMES)), None)
