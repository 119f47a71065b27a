"""The base of the learners that were made for syllables. Given phones, they find the syllables.

Each vowel is the nucleus of one. Of the consonants before it, it takes the longest run that an
earlier utterance has begun with. Failing that it takes one, unless an utterance has ended with that
one; so a stream with no pauses has syllables too. In spelling, adjacent vowels are one nucleus.
"""

from typing import NamedTuple, cast

import numpy as np

from streamseg.arrays import Bools, Cuts, Floats, Ints, Units
from streamseg.corpus.speech import Inventory, Speech
from streamseg.errors import InputError
from streamseg.jit import inline
from streamseg.learners.contract import Briefing, Explanation, Snapshot
from streamseg.learners.shared.compiled import CompiledLearner, Turn, in_turns
from streamseg.learners.shared.lexicon import snapshot_of, spell_node
from streamseg.learners.shared.trie import (
    ABSENT,
    COUNT,
    ROOT,
    Trie,
    child,
    enter_sequence,
    new_trie,
    plain_child,
    with_room,
)


class Syllabary:
    """The syllables heard so far. Each is numbered by its node, and one never heard is ABSENT."""

    def __init__(self, phones: Inventory) -> None:
        self.phones = phones
        vowels, letters = np.array(phones.vowels), phones.alphabet == "letters"
        self.rules = Phonotactics(new_trie(), new_trie(), np.zeros_like(vowels), vowels, letters)

    def __len__(self) -> int:
        return len(self.rules.syllables.keys)

    def __getitem__(self, syllable: int) -> str:
        return spell_node(self.rules.syllables, self.phones, syllable)

    def group(self, speech: Speech, learn: bool) -> tuple[Speech, Ints]:
        """The same speech in syllables, and the place of each one's last phone."""
        if learn:
            syllables, onsets = (with_room(t, len(speech.units)) for t in self.rules[:2])
            self.rules = self.rules._replace(syllables=syllables, onsets=onsets)
        cuts, nodes, _ = _syllabify(self.rules, speech, (), learn)
        ends = np.flatnonzero(cuts)
        stress = np.zeros(len(ends), np.uint8)
        if self.phones.stressed:
            on_nuclei = speech.stress * self.rules.vowels[speech.units]
            stress = np.maximum.reduceat(on_nuclei, ends + 1 - np.diff(ends, prepend=-1))
        offsets = np.searchsorted(ends, speech.offsets)
        return Speech(nodes[ends].astype(np.int32), offsets, speech.onsets, stress), ends


class SyllableLearner(CompiledLearner):
    """Its step is given syllables, which `syllables` spells. It supplies `explain_syllables`."""

    def __init__(self, briefing: Briefing, group: bool, sweep_rate: float) -> None:
        super().__init__(briefing, sweep_rate=sweep_rate)
        self.syllabary, self.syllables = None, self.inventory
        if group and self.inventory.unit != "syllable":
            if not any(self.inventory.vowels or ()):
                raise InputError(
                    "it was made for syllables, and cannot find them, as this corpus's vowels are "
                    "unknown. Name them with --vowels or --alphabet; or add --unit syllable, if it "
                    "marks its syllables; or set group=false to take the units as they are."
                )
            self.syllabary = Syllabary(self.inventory)
            self.syllables = Inventory(cast("tuple[str, ...]", self.syllabary), unit="syllable")

    def explain_syllables(self, utterance: Speech) -> Explanation:
        """Called on a copy, so it may learn."""
        raise NotImplementedError

    def hear_run(self, speech: Speech) -> Cuts:
        return self._cut(speech, learn=True)

    def segment(self, speech: Speech) -> Cuts:
        return self._cut(speech, learn=False)

    def snapshot(self, top: int) -> Snapshot:
        return snapshot_of(self.lexicon(), self.syllables, top)

    def familiarity(self, strings: Speech) -> Floats:
        return super().familiarity(self._grouped(strings, learn=False))

    def explain(self, utterance: Speech) -> Explanation:
        twin = self.twin_before(utterance)
        return twin.explain_syllables(twin._grouped(utterance, learn=True))

    def _grouped(self, speech: Speech, learn: bool) -> Speech:
        return speech if self.syllabary is None else self.syllabary.group(speech, learn)[0]

    def _cut(self, speech: Speech, learn: bool) -> Cuts:
        if self.syllabary is None:
            return self.respond(speech, learn).cuts
        syllables, ends = self.syllabary.group(speech, learn)
        cuts = np.zeros(len(speech.units), np.bool_)
        cuts[ends] = self.respond(syllables, learn).cuts
        return cuts


class Phonotactics(NamedTuple):
    syllables: Trie
    onsets: Trie
    """The consonants that utterances have begun with, each run read backwards."""
    finals: Bools
    """The units that utterances have ended with."""
    vowels: Bools
    joins_vowels: bool


@inline
def _onset_length(rules: Phonotactics, consonants: Units) -> int:
    onsets, node = rules.onsets, ROOT
    longest = 1 if len(consonants) and not rules.finals[consonants[-1]] else 0
    for length in range(1, len(consonants) + 1):
        node = child(onsets, node, consonants[-length])
        if node == ABSENT:
            break
        if onsets.values[node, COUNT] > 0:
            longest = length
    return longest


@inline
def _end_syllable(rules: Phonotactics, turn: Turn, start: int, end: int, learn: bool) -> None:
    syllable = ROOT
    for phone in turn.units[start:end]:
        syllable = plain_child(rules.syllables, syllable, phone, learn)
    turn.cuts[end - 1], turn.evidence[end - 1] = True, syllable


@inline
def _find_syllables(rules: Phonotactics, turn: Turn, _: tuple[()], learn: bool) -> None:
    """Cut after each syllable, and give its node as the evidence."""
    units, start, first_vowel, last_vowel = turn.units, 0, -1, -1
    for i in range(len(units)):
        if not rules.vowels[units[i]]:
            continue
        if first_vowel < 0:
            first_vowel = i
        elif i > last_vowel + 1 or not rules.joins_vowels:
            end = i - _onset_length(rules, units[last_vowel + 1 : i])
            _end_syllable(rules, turn, start, end, learn)
            start = end
        last_vowel = i
    _end_syllable(rules, turn, start, len(units), learn)
    if learn:
        rules.finals[units[-1]] = True
    if learn and first_vowel > 0:
        rules.onsets.values[enter_sequence(rules.onsets, units[first_vowel - 1 :: -1]), COUNT] = 1


_syllabify = in_turns(_find_syllables)
