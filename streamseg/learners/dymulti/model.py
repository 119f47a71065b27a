"""DYMULTI's memory, and the order in which an utterance passes through it."""

from typing import NamedTuple

import numpy as np

from streamseg.arrays import Bools, Cuts, Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline
from streamseg.learners.dymulti.cues import (
    CONTEXT,
    CUES,
    count_padded_edges,
    count_varieties,
    measure_contexts,
    measure_known_words,
)
from streamseg.learners.multicue.voters import cast_votes
from streamseg.learners.shared.compiled import Turn
from streamseg.learners.shared.lexicon import add_token, word_end
from streamseg.learners.shared.ngrams import enter_ngrams, find_ngrams, new_chart, pad
from streamseg.learners.shared.search import LONGEST_WORD, TIE, Path, begin, new_path, offer, trace
from streamseg.learners.shared.trie import ABSENT, COUNT, ROOT, Trie, child

VOTERS = 2 * CUES
NO_VOWEL = -100.0


class Model(NamedTuple):
    utterances: Trie
    """C: the n-grams of padded utterances."""
    tokens: Trie
    """K: the n-grams of the padded words that it has output."""
    words: Trie
    agreements: Floats
    """For each voter, the gaps at which it agreed with the output. Last, the number of gaps."""
    vowels: Bools
    """A word needs one of these units."""
    alpha: float


class Poll(NamedTuple):
    """Scratch for one utterance."""

    padded: Units
    utterance_chart: Units
    token_chart: Units
    curves: Floats
    ballots: Floats
    """For each gap of the last utterance, +1 or -1 from each voter."""
    path: Path


def new_poll(speech: Speech) -> Poll:
    length = speech.longest + 2 * CONTEXT
    return Poll(
        np.empty(length, np.int32),
        new_chart(length, CONTEXT + 1),
        new_chart(length, CONTEXT),
        np.empty((length, CUES)),
        np.empty((length, VOTERS)),
        new_path(length),
    )


@inline
def _vote(model: Model, poll: Poll, votes: Floats) -> None:
    """v = Σ w·ballot / Σ w. A weight is agreements/gaps, so the gaps cancel."""
    total = 0.0
    for v in range(VOTERS):
        total += model.agreements[v]
    # All count alike at first, or when every earlier gap has faded away.
    untried = 1.0 if total < TIE else 0.0
    for gap in range(len(votes) - 1):
        ballots = poll.ballots[gap]
        cast_votes(poll.curves, gap + 1, ballots)
        rises = falls = 0.0
        for c in range(CUES):
            rises += (model.agreements[c] + untried) * ballots[c]
            falls += (model.agreements[CUES + c] + untried) * ballots[CUES + c]
        votes[gap] = (rises + falls) / (total + VOTERS * untried)


@inline
def _segment(model: Model, units: Units, votes: Floats, cuts: Cuts, path: Path) -> None:
    length = len(units)
    begin(path, length)
    for start in range(length):
        vote = votes[start - 1] if start else 1.0
        word, has_vowel = ROOT if model.alpha else ABSENT, False
        for end in range(start + 1, min(length, start + LONGEST_WORD) + 1):
            has_vowel |= model.vowels[units[end - 1]]
            bonus = 0.0
            if word != ABSENT:
                word = child(model.words, word, units[end - 1])
                bonus = model.alpha if model.words.values[word, COUNT] > 0 else 0.0
            offer(path, start, end, vote + bonus if has_vowel else NO_VOWEL)
    trace(path, cuts)


@inline
def _learn(model: Model, units: Units, padded: Units, cuts: Cuts, poll: Poll) -> None:
    count_padded_edges(model.utterances, padded, poll.utterance_chart)
    count_varieties(model.utterances, len(padded), poll.utterance_chart)
    start = 0
    while start < len(units):
        end = word_end(cuts, start)
        add_token(model.words, units[start:end])
        word = poll.padded[: pad(units[start:end], CONTEXT, poll.padded)]
        enter_ngrams(model.tokens, word, poll.token_chart)
        count_padded_edges(model.tokens, word, poll.token_chart)
        start = end
    for gap in range(len(units) - 1):
        output, ballots = 1.0 if cuts[gap] else -1.0, poll.ballots[gap]
        for v in range(VOTERS):
            model.agreements[v] += 1.0 if ballots[v] == output else 0.0
        model.agreements[VOTERS] += 1


@inline
def find_words(model: Model, turn: Turn, poll: Poll, learn: bool) -> None:
    """The evidence is the vote on a cut after each unit."""
    units, curves = turn.units, poll.curves[: len(turn.units) + 1]
    padded = poll.padded[: pad(units, CONTEXT, poll.padded)]
    if learn:
        enter_ngrams(model.utterances, padded, poll.utterance_chart)
    else:
        find_ngrams(model.utterances, padded, poll.utterance_chart)
    find_ngrams(model.tokens, padded, poll.token_chart)
    measure_contexts(model.utterances, poll.utterance_chart, model.tokens, poll.token_chart, curves)
    measure_known_words(model.words, units, curves)
    _vote(model, poll, turn.evidence)
    _segment(model, units, turn.evidence, turn.cuts, poll.path)
    if learn:
        _learn(model, units, padded, turn.cuts, poll)
