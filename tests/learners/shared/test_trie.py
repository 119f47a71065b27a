from collections import Counter

import numpy as np
import pytest

from streamseg.corpus.speech import Inventory
from streamseg.learners.shared.decay import Fade
from streamseg.learners.shared.lexicon import snapshot_of
from streamseg.learners.shared.trie import (
    ABSENT,
    COUNT,
    ROOT,
    enter_key,
    enter_sequence,
    find_key,
    find_sequence,
    forget_key,
    key_of,
    last_symbol,
    new_trie,
    nodes_in_use,
    parent,
    read_sequence,
    with_room,
)

# The table's steps run here as plain Python, where its hash overflows as it is meant to.
pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")


def test_it_counts_grows_and_forgets_as_a_dictionary_does():
    rng, trie, counts, numbers = np.random.default_rng(0), new_trie(capacity=4), Counter(), {}
    for step in range(1, 1501):
        word = tuple(rng.integers(0, 5, rng.integers(1, 6)).tolist())
        trie = with_room(trie, len(word))
        node = enter_sequence(trie, word)
        assert numbers.setdefault(word, node) == node
        trie.values[node, COUNT] += 1
        counts[word] += 1
        if step % 250 == 0:
            Fade(0.5, 0.3).table(trie)
            counts = Counter({w: n / 2 for w, n in counts.items() if n / 2 >= 0.3})
            numbers = {word: numbers[word] for word in counts}
            prefixes = {word[:end] for word in counts for end in range(1, len(word) + 1)}
            assert nodes_in_use(trie) == len(prefixes)
    buffer = np.empty(5, np.int32)
    for word, count in counts.items():
        node = find_sequence(trie, word)
        assert trie.values[node, COUNT] == count
        assert tuple(buffer[read_sequence(trie, node, buffer) :]) == word
    assert trie.values.sum() == counts.total()


def test_keys_are_forgotten_one_at_a_time():
    rng, trie, nodes = np.random.default_rng(0), new_trie(capacity=16), {}
    keys = rng.integers(2**62, size=14).tolist()
    for key in rng.choice(keys, 500).tolist():
        if key in nodes:
            forget_key(trie, nodes.pop(key))
        else:
            nodes[key] = enter_key(trie, key)
        assert [find_key(trie, key) for key in keys] == [nodes.get(key, ABSENT) for key in keys]
        assert nodes_in_use(trie) == len(set(nodes.values()))


def test_a_pair_of_numbers_as_a_plain_key_is_not_taken_for_a_path():
    trie = new_trie(capacity=4)
    # Each gets the node after its first number, where a path would be left out of the hash.
    pairs = [(first, 7) for first in range(ROOT, 40)]
    for pair in pairs:
        trie = with_room(trie, 1)
        assert enter_key(trie, key_of(*pair)) == pair[0] + 1
    nodes = [find_key(trie, key_of(*pair)) for pair in pairs]
    assert [(parent(trie, node), last_symbol(trie, node)) for node in nodes] == pairs


@pytest.mark.parametrize("top", [0, 1, 10, 3000, 9000])
def test_a_snapshot_has_the_strongest_words_wherever_they_are(top):
    trie, inventory = with_room(new_trie(), 5000), Inventory(tuple(map(str, range(5000))))
    counts = np.random.default_rng(0).zipf(2, 5000) - 1.0
    for unit, count in enumerate(counts):
        trie.values[enter_sequence(trie, [unit]), COUNT] = count
    known = [(str(unit), count) for unit, count in enumerate(counts) if count]
    snapshot = snapshot_of(trie, inventory, top)
    assert snapshot.words == sorted(known, key=lambda word: -word[1])[:top]
    assert snapshot.lexicon_size == len(known)
