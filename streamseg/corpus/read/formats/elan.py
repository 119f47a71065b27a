"""ELAN files in the ACLEW scheme: a tier for each speaker, and under it one of addressees."""

import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from streamseg.corpus.read.files import OpenFile, whole_text
from streamseg.corpus.read.formats import aclew
from streamseg.corpus.read.formats.chat.words import language_code, spoken_words
from streamseg.corpus.read.formats.recordings import as_heard, some_of
from streamseg.corpus.read.selection import Listener
from streamseg.corpus.read.signatures import opening
from streamseg.corpus.read.transcriber import Transcriber
from streamseg.corpus.read.transcript import Written
from streamseg.corpus.settings import CorpusSettings
from streamseg.errors import InputError

if TYPE_CHECKING:
    from rustling.elan import Tier

_ROOT = re.compile(r"\A(?=<).*<ANNOTATION_DOCUMENT\b", re.S)
_ANNOTATION = re.compile(r"""<ALIGNABLE_ANNOTATION\s[^>]*?\bANNOTATION_ID=["']([^"']*)""")
_FRAMES = re.compile(r"""<HEADER\s[^>]*TIME_UNITS=["'](NTSC|PAL)""")
# The scheme's own tiers that are nobody's speech.
_BOOKKEEPING = re.compile(r"code(_num)?|context|on_off|notes?|comments?|sampling_type", re.I)


def is_elan(sample: list[str], settings: CorpusSettings) -> bool:
    return settings.format == "elan" or bool(_ROOT.match(opening(sample)))


def read_elan(files: Iterable[OpenFile], settings: CorpusSettings) -> Written:
    listener, said, passed_over = Listener(settings), Transcriber(), dict[str, None]()
    for name, blocks in files:
        text = whole_text(blocks)
        tiers, lines = _tiers(name, text), _lines(text)
        speakers = _speakers(name, tiers)
        for tier in tiers.values():
            if tier.id in speakers:
                _take_down(name, tier, _addressees(tier, tiers), lines, listener, said)
            elif not tier.parent_id and not _BOOKKEEPING.fullmatch(tier.id) and tier.annotations:
                passed_over[tier.id] = None
    listener.check_roles()
    transcript = said.finish()
    if passed_over:
        transcript.notes.append(
            f"Tiers that are no ACLEW speaker's were passed over: {some_of(list(passed_over))}."
        )
    addressees = transcript.labels["addressee"].changed(aclew.addressees)
    transcript = transcript.with_label("addressee", addressees)
    return Written(as_heard(transcript, settings), "text")


def _tiers(name: str, text: str) -> dict[str, "Tier"]:
    from rustling.elan import ELAN

    if "<ANNOTATION_DOCUMENT" not in text:
        raise InputError(f"{name} is not an ELAN file: it has no ANNOTATION_DOCUMENT.")
    if _FRAMES.search(text):
        raise InputError(f"{name} counts time in frames. Save it with ELAN, in milliseconds.")
    try:
        return ELAN.from_strs([text.strip()], parallel=False).tiers()[0]
    except ValueError as error:
        raise InputError(
            f"{name} is not a whole ELAN file: {str(error)[:200]}. Save it again with ELAN."
        ) from None


def _lines(text: str) -> dict[str, int]:
    """The line of each timed annotation, which rustling does not keep."""
    lines, line, counted = {}, 1, 0
    for match in _ANNOTATION.finditer(text):
        line += text.count("\n", counted, counted := match.start())
        lines[match[1]] = line
    return lines


def _speakers(name: str, tiers: dict[str, "Tier"]) -> set[str]:
    """The tiers that have a speaker's code, or addressees under them."""
    addressed = {tier.parent_id for tier in tiers.values() if _is_xds(tier.id)}
    top = [tier.id for tier in tiers.values() if not tier.parent_id]
    if speakers := {id for id in top if aclew.SPEAKER.fullmatch(id.strip()) or id in addressed}:
        return speakers
    raise InputError(
        f"{name} is an ELAN file, but not in the ACLEW scheme: none of its tiers ({some_of(top)}) "
        "has a speaker's code. Rename them CHI, FA1, MA1, UC1 and so on, or export it as CHAT."
    )


def _is_xds(tier: str) -> bool:
    return tier.lower().partition("@")[0] == "xds"


def _addressees(speaker: "Tier", tiers: dict[str, "Tier"]) -> dict[str | None, str]:
    """By the id of the utterance, or by its start where the tier has times of its own."""
    below = (tiers[id] for id in speaker.child_ids or () if _is_xds(id))
    notes = (note for tier in below for note in tier.annotations)
    return {note.parent_id or f"{note.start_time} ms": note.value for note in notes}


def _take_down(
    name: str,
    tier: "Tier",
    addressees: dict[str | None, str],
    lines: dict[str, int],
    listener: Listener,
    said: Transcriber,
) -> None:
    code = tier.id.strip()
    unheard = listener.why_not(aclew.role_of(code), code, aclew.type_of(code))
    turns, utterances = [], []
    for turn in tier.annotations:
        if not unheard and (words := spoken_words(turn.value)):
            turns.append(turn)
            utterances.append(words)
        else:
            said.left_out[unheard or ("malformed line" if words is None else "no words")] += 1
    said.add(
        name,
        [lines.get(turn.id, 1) for turn in turns],
        utterances,
        time_marks=[math.nan if t.start_time is None else t.start_time / 1000 for t in turns],
        labels={
            "speaker": [code] * len(turns),
            "language": [language_code(turn.value) for turn in turns],
            "addressee": [
                addressees.get(turn.id) or addressees.get(f"{turn.start_time} ms", "")
                for turn in turns
            ],
        },
    )
