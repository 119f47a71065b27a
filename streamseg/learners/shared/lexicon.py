"""The one lexicon: a trie of words, where a word is known while its count is above zero."""

import numpy as np

from streamseg.arrays import Bools, Cuts, Floats, Units
from streamseg.corpus.speech import Inventory, Speech
from streamseg.jit import inline, kernel
from streamseg.learners.contract import Briefing, Snapshot
from streamseg.learners.shared.trie import (
    COUNT,
    Trie,
    enter_sequence,
    find_sequence,
    read_sequence,
)
from streamseg.limits import UTTERANCE_UNITS

_EARLY_NODES = 2048


@inline
def word_end(cuts: Cuts, start: int) -> int:
    """Where the word that begins at `start` ends, given one utterance's cuts."""
    end = start + 1
    while end < len(cuts) and not cuts[end - 1]:
        end += 1
    return end


@inline
def add_token(words: Trie, word: Units) -> bool:
    """Count a word. True if it is new."""
    node = enter_sequence(words, word)
    words.values[node, COUNT] += 1
    return words.values[node, COUNT] == 1


@inline
def add_words(words: Trie, units: Units, cuts: Cuts) -> tuple[int, int]:
    """Count one utterance's words. Return how many it has, and how many of them were new."""
    start = tokens = types = 0
    while start < len(units):
        end = word_end(cuts, start)
        types += add_token(words, units[start:end])
        start, tokens = end, tokens + 1
    return tokens, types


def word_nuclei(briefing: Briefing, require_vowel: bool) -> Bools:
    """The units of which a word needs at least one. Any syllable will do if vowels are unknown."""
    inventory = briefing.inventory
    if require_vowel and (inventory.vowels or inventory.unit != "syllable"):
        return briefing.vowels()
    return np.ones(len(inventory.symbols), np.bool_)


def strengths_of(words: Trie, strings: Speech) -> Floats:
    """Each string's count as a word."""
    strengths = np.empty(strings.size)
    _look_up(words, strings, strengths)
    return strengths


@kernel
def _look_up(words: Trie, strings: Speech, strengths: Floats) -> None:
    for s in range(len(strengths)):
        string = strings.units[strings.offsets[s] : strings.offsets[s + 1]]
        strengths[s] = words.values[find_sequence(words, string), COUNT]


def spell_node(words: Trie, inventory: Inventory, node: int) -> str:
    buffer = np.empty(UTTERANCE_UNITS, np.int32)
    return inventory.spell(buffer[read_sequence(words, node, buffer) :].tolist())


def snapshot_of(
    words: Trie, inventory: Inventory, top: int, figures: dict[str, float] | None = None
) -> Snapshot:
    """The `top` words with the highest counts, and how many words are known."""
    counts = words.values[:, COUNT]
    known = counts > 0
    # Every block asks. Early nodes tend to be frequent, so the best of them leave few to be sorted.
    early = np.sort(counts[:_EARLY_NODES])[::-1]
    least = early[top] if top < len(early) else 0.0
    rivals = np.flatnonzero(counts >= least if least > 0 else known)
    strongest = rivals[np.argsort(-counts[rivals], kind="stable")[:top]].tolist()
    spelt = [(spell_node(words, inventory, node), float(counts[node])) for node in strongest]
    return Snapshot(spelt, int(np.count_nonzero(known)), figures or {})
