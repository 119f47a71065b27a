"""Putting streams into one inventory. Units that are written alike are one unit."""

import msgspec
import numpy as np

from streamseg import limits
from streamseg.arrays import Units
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError


def check_inventory_size(size: int) -> None:
    if size > limits.INVENTORY_UNITS:
        raise InputError(
            f"the corpus has {size:,} distinct units, over the limit of "
            f"{limits.INVENTORY_UNITS:,}. Check its --format and separators."
        )


def merged(first: Inventory, second: Inventory) -> Inventory:
    """The units of both. Vowels, stress and the alphabet are known only if they are in both."""
    if first.unit != second.unit:
        raise InputError(
            f"one stream is in {first.unit}s and the other in {second.unit}s. They need the same "
            "kind of unit."
        )
    symbols = tuple(sorted({*first.symbols, *second.symbols}))
    check_inventory_size(len(symbols))
    vowels = None
    if first.vowels is not None and second.vowels is not None:
        vowels = tuple(map((vowel_flags(second) | vowel_flags(first)).__getitem__, symbols))
    alphabet = first.alphabet if first.alphabet == second.alphabet else None
    return Inventory(symbols, vowels, first.stressed and second.stressed, first.unit, alphabet)


def vowel_flags(inventory: Inventory) -> dict[str, bool]:
    """Whether each unit is a vowel; empty if that is unknown."""
    return dict(zip(inventory.symbols, inventory.vowels or (), strict=False))


def renumbering(old: Inventory, new: Inventory, name: str) -> Units:
    """Each unit's number in the new inventory. One that it lacks is refused."""
    unit_of = {symbol: unit for unit, symbol in enumerate(new.symbols)}
    if missing := [symbol for symbol in old.symbols if symbol not in unit_of]:
        shown = ", ".join(repr(symbol[:40]) for symbol in missing[:10])
        more = f" and {len(missing) - 10:,} more" if len(missing) > 10 else ""
        raise InputError(
            f"{name} has {old.unit}s that are not in the inventory: {shown}{more}. "
            "Name them in advance with --inventory."
        )
    return np.array([unit_of[symbol] for symbol in old.symbols], np.int32)


def in_inventory(corpus: Corpus, inventory: Inventory) -> Corpus:
    """The same speech, numbered as in `inventory`, and without stress if that has none."""
    units = renumbering(corpus.about.inventory, inventory, corpus.about.name)

    def renumbered(chunk: Utterances) -> Utterances:
        stress = chunk.stress if inventory.stressed else None
        return chunk.replace(units=units[chunk.units], stress=stress)

    about = msgspec.structs.replace(corpus.about, inventory=inventory)
    return corpus.changed(lambda: map(renumbered, corpus.chunks()), about)
