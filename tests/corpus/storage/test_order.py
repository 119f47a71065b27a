import numpy as np
import pytest

from streamseg.corpus.read.passage import Passage, joined
from streamseg.corpus.storage import order, pieces


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_UTTERANCES", 3)
    monkeypatch.setattr(order, "BUCKETS", 4)


@pytest.mark.parametrize("seed", range(30))
def test_sorting_in_pieces_agrees_with_sorting_at_once(seed):
    rng = np.random.default_rng(seed)
    keys = rng.choice([*range(seed), np.nan], (2, 1 + seed)).repeat(1 + seed % 3, axis=1)
    if seed % 5 == 0:
        keys = keys[:, np.lexsort(keys)]
    split = [keys[:, start:end] for start, end in pieces.spans(keys.shape[1])]
    expected = np.lexsort(keys)
    assert order.sorted_places(split).tolist() == np.argsort(expected).tolist()
    assert order.is_sorted(split) == (np.diff(expected) > 0).all()
    assert order.have_ties(split) == (len({*zip(*keys.tolist(), strict=True)}) < keys.shape[1])


@pytest.mark.parametrize("length", [1, 2, 3, 4, 12, 13, 50])
def test_dealing_agrees_with_taking(length):
    rng = np.random.default_rng(length)
    counts = rng.integers(0, 4, length)
    whole = Passage(np.arange(counts.sum()), counts, {"lines": np.arange(length)})
    chosen = rng.permutation(length)[: max(1, length - 3)]
    dealt = order.Reordered(pieces.parts(whole), order.places_of(chosen, length), joined)
    for _ in range(2):
        found = joined(list(dealt))
        assert found.columns["lines"].tolist() == chosen.tolist()
        assert found.tokens.tolist() == [t for n in chosen for t in whole.part(n, n + 1).tokens]
