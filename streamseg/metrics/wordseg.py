"""wordseg's scores under its names: ours, with boundary_all and the adjusted Rand index."""

from collections.abc import Iterable

import numpy as np

from streamseg.arrays import Bools, Cuts
from streamseg.corpus.utterances import Utterances
from streamseg.metrics.scorer import Scorer
from streamseg.metrics.scores import Tally


def wordseg_scores(pieces: Iterable[tuple[Utterances, Cuts, Bools]]) -> dict[str, float | None]:
    """Each piece has utterances spelt in characters, as wordseg compares words by their text, the
    cuts to score, and a flag on the last character of each unit. Undefined scores are None."""
    scorer, edges, units, within = Scorer(), 0, 0, np.zeros(3, object)
    for utterances, cuts, unit_ends in pieces:
        scorer.add_all(utterances, cuts)
        found, true = cuts[unit_ends], utterances.gold[unit_ends]
        within += [_pairs_within_words(ends) for ends in (found, true, found | true)]
        edges, units = edges + 2 * len(utterances), units + len(true)
    counts = scorer.close_block()[0]
    inner = counts.boundary
    tallies = {
        "token": counts.word,
        "type": counts.lexicon,
        "boundary_all": Tally(inner.hits + edges, inner.found + edges, inner.true + edges),
        "boundary_noedge": inner,
    }
    scores: dict[str, float | None] = {}
    for level, tally in tallies.items():
        scores[f"{level}_precision"] = tally.precision
        scores[f"{level}_recall"] = tally.recall
        scores[f"{level}_fscore"] = tally.f
    scores["adjusted_rand_index"] = _adjusted_rand_index(units, *map(int, within))
    return scores


def _adjusted_rand_index(units: int, found: int, true: int, both: int) -> float | None:
    """How far two segmentations agree, beyond chance, on which pairs of units share a word."""
    pairs = units * (units - 1) // 2
    # (I - X) / ((A + B)/2 - X) with X = AB/pairs, kept in whole numbers.
    room = (found + true) * pairs - 2 * found * true
    return 2 * (both * pairs - found * true) / room if room else None


def _pairs_within_words(cuts: Cuts) -> int:
    lengths = np.diff(np.flatnonzero(cuts), prepend=-1)
    return int((lengths * (lengths - 1) // 2).sum())
