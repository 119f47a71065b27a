"""A second gold file: the same utterances, line for line, cut into morphemes."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from streamseg.arrays import Cuts
from streamseg.corpus.identity import Coded, row_of, word_type
from streamseg.corpus.phonology.syllables import edges_of
from streamseg.corpus.read.companions.characters import (
    Characters,
    Spellings,
    characters_of,
    check_same_text,
)
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcript import Transcript, numbering
from streamseg.corpus.speech import Inventory
from streamseg.corpus.utterances import Utterances
from streamseg.errors import InputError

_WORD_TAGS = {";eword", "WORD_BOUNDARY"}
_BOUNDARIES, _PASSED_OVER = set("-+"), set("012ˈˌ./|·")
"""Unless they are among the corpus's phones."""


def with_morphemes(
    pieces: Iterable[Utterances], inventory: Inventory, corpus: Transcript, file: Transcript
) -> Iterator[Utterances]:
    """With the `pieces` of each word, as the `file` cuts it. They share one table, which grows."""
    tagged = not _WORD_TAGS.isdisjoint(file.words)  # then spaces part phones, not morphemes
    file = file.rewrite(_marked(file.words, inventory))
    texts, symbols = characters_of(_between_tags(file) if tagged else file), inventory.symbols
    spellings, places, rows, before = Spellings.of_words(symbols), numbering(), list[str](), 0
    for phones, passage in zip(pieces, corpus.passages, strict=True):
        spelt = passage.replace(tokens=phones.units, counts=phones.lengths)
        units = Characters(spelt, spellings, corpus.names, before)
        ends, edges = _morpheme_ends(phones, units, next(texts), tagged), edges_of(phones.gold)
        assert phones.words is not None
        said, sizes = phones.words[phones.gold], np.diff(edges_of(ends)).tolist()
        firsts = pairwise(edges_of(ends).searchsorted(edges).tolist())
        tokens = zip(said.tolist(), (tuple(sizes[a:b]) for a, b in firsts), strict=True)
        codes = np.array([places[token] for token in tokens])
        for row, its in list(places)[len(rows) :]:
            rows.append(row_of(word_type(row)._replace(pieces=" ".join(map(str, its)))))
        yield phones.replace(words=Coded(codes, rows).repeat(np.diff(edges)))
        before += len(phones)
    check_same_text(next(texts), Characters(spelt.part(0, 0), spellings, corpus.names, before))


def _morpheme_ends(phones: Utterances, units: Characters, pieces: Characters, tagged: bool) -> Cuts:
    check_same_text(pieces, units)
    if (strays := pieces.ends & ~units.ends).any():
        place = pieces.place(pieces.line_of(int(strays.argmax())))
        raise InputError(f"{place}: a morpheme ends inside a phone. Move that boundary.")
    ends: Cuts = pieces.ends[units.ends]
    if (joined := phones.gold & ~ends).any():
        line = int(phones.offsets.searchsorted(joined.argmax(), "right")) - 1
        mark = "a word's tag" if tagged else "a space"
        raise InputError(
            f"{pieces.place(line)}: a morpheme crosses a word boundary of {units.place(line)}. "
            f"Put {mark} after every word, too."
        )
    return ends


def _marked(texts: list[str], inventory: Inventory) -> list[list[str]]:
    """Each run of text without its stress and syllable marks, and parted at hyphens."""
    used = set(unicodedata.normalize("NFC", "".join(inventory.symbols)))
    tag = " ;eword " if not _WORD_TAGS.isdisjoint(texts) else " "
    changes = dict.fromkeys(_PASSED_OVER - used, "") | dict.fromkeys(_BOUNDARIES - used, tag)
    table = str.maketrans(changes)
    return [text.replace(";esyll", "").translate(table).split() for text in texts]


def _between_tags(text: Transcript) -> Transcript:
    """With all that stands between two tags as one word."""
    words = np.array([" " if word in _WORD_TAGS else word for word in text.words], object)
    ids = numbering()

    def rejoined(passage: Passage) -> Passage:
        said, spans = words[passage.tokens].tolist(), pairwise(passage.offsets.tolist())
        lines = ["".join(said[start:end]).split() for start, end in spans]
        tokens = np.array([ids[word] for line in lines for word in line], np.int32)
        return passage.replace(tokens=tokens, counts=np.array([*map(len, lines)], np.int64))

    return replace(text.mapped(rejoined), words=list(ids))
