"""Utterances as lines of text, in each format that can be written."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from streamseg.arrays import Ints, Stress
from streamseg.corpus.phonology.alphabets import with_stress_digit
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.pieces import parts
from streamseg.corpus.utterances import Utterances


class Followers(NamedTuple):
    """What follows a unit, according to the largest thing that ends with it."""

    phone: str
    syllable: str
    word: str
    utterance: str


PREPARED = Followers(" ", " ", " ", "")
SEGMENTED = Followers("", "", " ", "")


def lines_of(
    utterances: Utterances,
    inventory: Inventory,
    followers: Followers,
    marks: Stress | None = None,
) -> Iterator[list[str]]:
    """A line for each utterance, some thousands at a time.

    `marks` is the stress to write on each unit.
    """
    symbols = list(inventory.symbols)
    if marks is not None:
        symbols = [text for level in range(3) for text in _with_stress(inventory, level)]
    for part in parts(utterances.replace(stress=marks)):
        units: Ints = part.units.astype(np.int64)
        if part.stress is not None:
            units += part.stress.astype(np.int64) * len(inventory.symbols)
        yield _lines(symbols, units, part, followers)


def _lines(
    symbols: Sequence[str], units: Ints, part: Utterances, followers: Followers
) -> list[str]:
    endings = (*followers[:3], followers.utterance + "\n")
    level = np.zeros(len(units), np.int64)
    if part.syllables is not None:
        level[part.syllables] = 1
    level[part.gold] = 2
    level[part.offsets[1:] - 1] = 3
    texts = np.array([symbol + follower for symbol in symbols for follower in endings], object)
    return "".join(texts[units * len(endings) + level].tolist()).split("\n")[:-1]


def _with_stress(inventory: Inventory, level: int) -> list[str]:
    if inventory.alphabet == "arpabet":
        return [with_stress_digit(symbol, level) for symbol in inventory.symbols]
    return [("", "ˌ", "ˈ")[level] + symbol for symbol in inventory.symbols]
