"""The table of a corpus's words, each token's place in it, and the utterances' labels."""

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from streamseg.arrays import Bools, Ints
from streamseg.corpus.identity import Coded, Codes, Labels, Pairs, row_of, side_by_side
from streamseg.corpus.morphemes import with_pieces
from streamseg.corpus.phonology.spelling import text_words
from streamseg.corpus.phonology.syllables import edges_of
from streamseg.corpus.read.passage import Passage
from streamseg.corpus.read.transcript import Label, Transcript
from streamseg.corpus.read.voicing import Voiced
from streamseg.corpus.speech import Inventory
from streamseg.corpus.storage.pieces import Stage
from streamseg.corpus.storage.spool import Spool
from streamseg.corpus.utterances import Utterances


def types_in(voiced: Voiced) -> Iterable[Coded]:
    """For each passage, the `WordType` of each token that has a sound."""
    transcript, sizes = voiced.transcript, voiced.sizes
    phones = [" ".join(word.phones) for word in voiced.sounds]
    spelled, tiers = voiced.format == "text", transcript.tiers
    types = Coded.of(map(row_of, zip(phones, transcript.words, strict=True)) if spelled else phones)
    said = Stage(partial(_sounded, types, sizes > 0), transcript.passages)
    if "morphemes" not in tiers and (spelled or "spelling" not in tiers):
        return said
    tier = tiers["morphemes"] if spelled else _as_words(tiers["spelling"])
    pairs, codes = Pairs(types.rows, ["", *tier.words]), Spool[Codes]()
    for passage, extra in zip(transcript.passages, tier.passages, strict=True):
        own = _sounded(types, sizes > 0, passage).codes
        codes.append(pairs.codes(own, _aligned(extra, passage.totals(sizes > 0))))
    rows = [row.rstrip("\t") for row in pairs.rows()]
    if spelled and "pieces" not in tiers:
        tokens = np.sum([np.bincount(each, minlength=len(rows)) for each in codes], axis=0)
        rows = with_pieces(rows, tokens.tolist())
    return Stage(partial(Coded, rows=rows), codes)


def _sounded(types: Coded, has_sound: Bools, passage: Passage) -> Coded:
    return types[passage.tokens[has_sound[passage.tokens]]]


def gold_types(
    gold: Transcript, prepared: Iterable[Utterances], inventory: Inventory
) -> Iterable[Coded]:
    """The same for a prepared file. A word has the units of its last token."""
    last = np.zeros(len(gold.words), np.int64)
    for number, passage in enumerate(gold.passages):
        last[passage.tokens] = number
    rows, example = [""] * len(last), np.zeros_like(last)
    for number, (passage, piece) in enumerate(zip(gold.passages, prepared, strict=True)):
        edges, words = edges_of(piece.gold), np.flatnonzero(last == number)
        example[passage.tokens] = np.arange(len(passage.tokens))
        starts, ends = edges[example[words]].tolist(), edges[example[words] + 1].tolist()
        for word, start, end in zip(words.tolist(), starts, ends, strict=True):
            units = piece.units[start:end].tolist()
            rows[word] = " ".join(map(inventory.symbols.__getitem__, units))
    return Stage(partial(_sounded, Coded.of(rows), np.ones(len(rows), bool)), gold.passages)


def with_words(piece: Utterances, types: Coded) -> Utterances:
    return piece.replace(words=types.repeat(np.diff(edges_of(piece.gold))))


def with_labels(labels: Mapping[str, Label], piece: Utterances, passage: Passage) -> Utterances:
    unknown = Coded.constant("", len(passage))
    columns = [labels[name].of(passage) if name in labels else unknown for name in Labels._fields]
    return piece.replace(labels=side_by_side(columns))


def _as_words(spelling: Transcript) -> Transcript:
    return spelling.rewrite([text_words(word) for word in spelling.words])


def _aligned(tier: Passage, counts: Ints) -> Codes:
    """The tier's word for each token, from 1; or 0, in an utterance where their numbers differ."""
    fits = tier.counts == counts
    codes = np.zeros(counts.sum(), np.int32)
    codes[np.repeat(fits, counts)] = tier.tokens[np.repeat(fits, tier.counts)] + 1
    return codes
