"""The utterances that a sampler remembers, each with its present segmentation.

They lie end to end, with a place for the word $ before, between and after them. A site is a place
whose unit follows another in the same utterance.

A sampler's words are keyed by fingerprint, so that any stretch of the text is found in one
look-up, and are forgotten with their last token, so that the tables stay in the processor's cache.
"""

import numpy as np
from numpy.typing import NDArray

from streamseg.arrays import Cuts, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline
from streamseg.learners.bayes.model import (
    AS_CONTEXT,
    DRAW,
    EDGE,
    UTTERANCES,
    Model,
    add,
    p0,
    remove,
)
from streamseg.learners.shared.draws import uniform
from streamseg.learners.shared.search import LONGEST_WORD
from streamseg.learners.shared.trie import ABSENT, COUNT, enter_key, find_key, forget_key

NO_UNIT = -1
PLACE = np.dtype(
    [
        ("prefix", "u8"),  # a polynomial hash of the utterance so far
        ("unit", "i4"),
        ("offset", "u2"),  # from the start of the word that holds this place
        # The rest describes a word that starts here.
        ("length", "u2"),
        ("word", "u4"),
        ("pair", "u4"),  # with the word before
    ],
    align=True,
)
SPELT_AT = AS_CONTEXT + 1
"""The column of `words` that says where the text spells each: start * SPAN + length."""
SPAN = LONGEST_WORD + 1
_BASE = np.uint64(0xD6E8FEB86659FD95)
_POWERS = _BASE ** np.arange(SPAN, dtype=np.uint64)

Text = NDArray[np.void]
"""An array of PLACE."""
Sites = NDArray[np.uint32]


def new_text(kept: Text, spare: int) -> Text:
    """Some places, then room for more."""
    text = np.zeros(len(kept) + spare, PLACE)
    text["word"] = EDGE
    text["unit"] = NO_UNIT
    text[: len(kept)] = kept
    return text


def laid_out(speech: Speech) -> Units:
    """Utterances as they follow the $ that ends a text."""
    return np.insert(speech.units, speech.offsets[1:], NO_UNIT)


def sites_of(units: Units) -> Sites:
    return np.flatnonzero((units[1:] != NO_UNIT) & (units[:-1] != NO_UNIT)).astype(np.uint32) + 1


def cuts_of(text: Text, first: int, last: int) -> Cuts:
    """The segmentation between two places of $."""
    starts = text["offset"][first + 1 : last + 1] == 0
    return starts[text["unit"][first:last] != NO_UNIT]


@inline
def at(text: Text, place: int) -> np.void:
    return text[np.uint64(place)]  # unsigned, to spare the check for counting from the end


@inline
def fingerprint(text: Text, start: int, end: int) -> int:
    """63 bits that stand for a stretch of units."""
    earlier = at(text, start)["prefix"] * _POWERS[np.uint64(end - start)]
    return np.int64((at(text, end)["prefix"] - earlier) >> np.uint64(1))  # type: ignore[return-value]


@inline
def find_word(model: Model, text: Text, start: int, end: int) -> int:
    return np.int64(np.uint32(find_key(model.words, fingerprint(text, start, end))))  # type: ignore[return-value]


@inline
def starts_word(text: Text, place: int) -> bool:
    return at(text, place)["offset"] == 0


@inline
def word_start(text: Text, place: int) -> int:
    return place - at(text, place)["offset"]


@inline
def next_token(text: Text, start: int) -> int:
    return start + at(text, start)["length"]


@inline
def word_at(text: Text, start: int) -> int:
    return np.int64(at(text, start)["word"])  # type: ignore[return-value]


@inline
def word_before(text: Text, start: int) -> int:
    return word_at(text, word_start(text, start - 1))


@inline
def write_word(model: Model, text: Text, start: int, end: int, w: int) -> None:
    """Make a stretch one word, not yet counted. `w` is its node, if it is known to have one."""
    if w == ABSENT:
        w = enter_key(model.words, fingerprint(text, start, end))
        model.words.values[w, SPELT_AT] = start * SPAN + end - start
    at(text, start)["word"], at(text, start)["length"] = w, end - start
    for place in range(start, end):
        at(text, place)["offset"] = place - start


@inline
def forget_if_unused(model: Model, w: int) -> None:
    words = model.words.values
    if words[w, COUNT] + words[w, AS_CONTEXT] == 0 and words[w, SPELT_AT]:
        words[w, SPELT_AT] = 0
        forget_key(model.words, w)


@inline
def p0_at(model: Model, text: Text, start: int) -> float:
    return p0(model, text["unit"], start, next_token(text, start))


@inline
def add_token(model: Model, text: Text, start: int, p0_w: float, table: int) -> None:
    v, w, end = word_before(text, start), word_at(text, start), next_token(text, start)
    at(text, start)["pair"] = add(model, v, w, p0_w, text["unit"], start, end, table)


@inline
def remove_token(model: Model, text: Text, start: int) -> None:
    v, w, pair = word_before(text, start), word_at(text, start), at(text, start)["pair"]
    remove(model, v, w, pair, text["unit"], start, next_token(text, start))


@inline
def add_utterance(model: Model, text: Text, edge: int) -> int:
    """Cut the utterance after a place of $ at random, and count it. Return the next such place."""
    last = edge + 1
    while text["unit"][last] != NO_UNIT:
        prefix = at(text, last)["prefix"] + np.uint64(text["unit"][last] + 1)
        last += 1
        at(text, last)["prefix"] = prefix * _BASE
    start = edge + 1
    for end in range(start + 1, last + 1 + model.bigram):
        if end >= last or end - start == LONGEST_WORD or uniform(model.draws) < 0.5:
            if start < last:
                write_word(model, text, start, end, find_word(model, text, start, end))
            add_token(model, text, start, p0_at(model, text, start), DRAW)
            start = end
    model.totals[UTTERANCES] += 1
    return last


@inline
def remove_utterance(model: Model, text: Text, edge: int) -> int:
    """Uncount the utterance after a place of $. Return the next such place."""
    start = edge + 1
    while True:
        end = next_token(text, start)
        if end > start or model.bigram:
            remove_token(model, text, start)
        # A word is a context until the token after it has gone.
        forget_if_unused(model, word_before(text, start))
        if end == start:
            model.totals[UTTERANCES] -= 1
            return end
        start = end
