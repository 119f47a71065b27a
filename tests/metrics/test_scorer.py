"""The compiled scorer against sets of spans."""

from itertools import accumulate

import numpy as np
import pytest
from support.toys import babble, cuts_of, lines_of, toy_corpus

from streamseg.metrics.scorer import Scorer, score
from streamseg.metrics.scores import Counts, Tally


def sets_of(lines, clipped):
    boundaries, words, first, last = set(), set(), set(), set()
    for u, line in enumerate(lines):
        ends = list(accumulate(map(len, line.split())))
        tokens = [(u, end, word) for end, word in zip(ends, line.split(), strict=True)]
        boundaries |= {(u, end) for end in ends[:-1]}
        words |= set(tokens[1:-1] if clipped else tokens)
        first |= set() if clipped else {tokens[0]}
        last |= set() if clipped else {tokens[-1]}
    return boundaries, words, {word for _, _, word in words}, first, last


def plain_counts(gold, answers, clipped):
    pairs = zip(sets_of(answers, clipped), sets_of(gold, clipped), strict=True)
    gaps = sum(len(line.replace(" ", "")) - 1 for line in gold)
    return Counts(*(Tally(len(found & true), len(found), len(true)) for found, true in pairs), gaps)


@pytest.mark.parametrize("clipped", [False, True])
@pytest.mark.parametrize(("seed", "size"), [(0, 200), (1, 200), (2, 20)])
def test_blocks_and_overall(seed, size, clipped):
    gold, _ = babble(600, seed, words=200)
    corpus = toy_corpus(gold)
    utterances = corpus.content.replace(clipped=np.full(600, clipped))
    cuts = utterances.gold ^ (np.random.default_rng(seed).random(len(utterances.gold)) < 0.15)
    cuts[utterances.offsets[1:] - 1] = True
    answers, scorer = lines_of(corpus, cuts), Scorer()
    for start in range(0, 600, size):
        for a, b in ((start, start + 7), (start + 7, start + size)):
            scorer.add(utterances.part(a, b), cuts_of(answers[a:b]))
        block, overall = scorer.close_block()
        end = start + size
        assert block == plain_counts(gold[start:end], answers[start:end], clipped)
        assert overall == plain_counts(gold[:end], answers[:end], clipped)


def test_a_long_text_is_scored_and_spelt_whole():
    gold, _ = babble(9000, seed=0)
    corpus = toy_corpus(gold)
    answers = [line.replace(" ", "", 1) for line in gold]
    assert len(corpus.content.units) > 2**16 and lines_of(corpus, cuts_of(answers)) == answers
    assert score(corpus.content, cuts_of(answers)) == plain_counts(gold, answers, clipped=False)


def test_a_score_with_nothing_to_count_is_undefined():
    scores = score(toy_corpus(["a"]).content, cuts_of(["a"])).scores()
    assert scores["boundary"] == {"precision": None, "recall": None, "f": None}
    assert (scores["oversegmentation"], scores["undersegmentation"]) == (None, None)
    assert scores["word"]["f"] == 1


def test_missing_everything_scores_zero():
    scores = score(toy_corpus(["a b"]).content, cuts_of(["ab"])).scores()
    assert scores["boundary"] == {"precision": None, "recall": 0, "f": 0}
