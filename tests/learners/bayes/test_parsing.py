"""DPM and DPS against every split of a short utterance, scored from the learner's own counts."""

from collections import Counter
from math import log, prod

import numpy as np
import pytest
from references import bayes as plain
from support.bayes_chains import distance
from support.toys import babble, learner_for, lines_of, toy_corpus

from streamseg.learners.bayes.learner import BayesianLearner
from streamseg.learners.bayes.model import AS_CONTEXT, CUSTOMERS, UTTERANCES
from streamseg.learners.bayes.parse import new_search
from streamseg.learners.shared.search import NO_WORD
from streamseg.learners.shared.trie import COUNT, find_key, find_sequence, key_of

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")
SYMBOLS = "abc"
HEARD = ["ab", "abc", "ab", "c", "cab", "a", "abab", "bc", "cabc", "ab", "aab", "c", "abc"] * 2
MODELS = [
    "alpha=30",
    "profile=textbook,alpha=5",
    "ngram=2,alpha=30,beta=4",
    "ngram=2,profile=textbook,alpha=10,beta=2",
    "ngram=2,alpha=30,beta=4,half_life=3",
]


def speech_of(lines):
    return toy_corpus(lines, symbols=SYMBOLS).content.speech


def taught(spec):
    learner = learner_for(spec, toy_corpus(HEARD, symbols=SYMBOLS))
    learner.hear(speech_of(HEARD))
    return learner


def probabilities(model, line, textbook):
    """Of each split, by its words with spaces between."""
    rows, n = model.words.values, model.totals[CUSTOMERS]

    def node(w):
        return find_sequence(model.words, [SYMBOLS.index(x) for x in w])

    def p1(w):
        if textbook:
            p0 = plain.uniform_base(w, 3, *((0.2, 0.5) if model.bigram else (0.5, 0)))
        else:
            theta = dict(
                zip("abc#$", (model.symbols + 1 / 4) / (model.symbols.sum() + 1), strict=True)
            )
            p0 = prod(theta[x] for x in ([*w, "#"] if w else "$"))
        return (rows[node(w), COUNT] + model.alpha * p0) / (n + model.alpha)

    def p2(v, w):
        n_vw = model.pairs.values[find_key(model.pairs, key_of(node(v), node(w))), COUNT]
        return (n_vw + model.beta * p1(w)) / (rows[node(v), AS_CONTEXT] + model.beta)

    kappa = (n - model.totals[UTTERANCES] + 1) / (n + 2)
    return {
        " ".join(map("".join, words)): prod(p2(*pair) for pair in plain.pairs_of(words))
        if model.bigram
        else prod(p1(w) * kappa for w in words)
        for [words] in plain.splits([line])
    }


@pytest.mark.parametrize("settings", MODELS)
@pytest.mark.parametrize("line", ["a", "abcab", "cababcc", "aabbcabc"])
def test_dpm_takes_the_best_split(settings, line):
    learner = taught(f"dpm:{settings}")
    scores = probabilities(learner.model, line, "textbook" in settings)
    corpus = toy_corpus([line], symbols=SYMBOLS)
    [answer] = lines_of(corpus, learner.segment(corpus.content.speech))
    assert scores[answer] == pytest.approx(max(scores.values()), rel=1e-9, abs=0)
    if "half_life" not in settings:
        rows = learner.explain(corpus.content.speech).rows
        assert rows[0][0] == answer and len(rows) > (len(line) > 1)
        assert [score for _, score in rows] == pytest.approx([log(scores[s]) for s, _ in rows])


@pytest.mark.parametrize("settings", MODELS)
def test_dps_draws_splits_by_their_probability(settings):
    model, line, draws = taught(f"dps:{settings}").model, "cababc", 100_000
    scores = probabilities(model, line, "textbook" in settings)
    corpus, total = toy_corpus([line] * draws, symbols=SYMBOLS), sum(scores.values())
    search = new_search(len(line), model.draws)
    cuts, sums, _ = BayesianLearner.apply(model, corpus.content.speech, search, False)
    drawn = Counter(lines_of(corpus, cuts))
    assert sums[-1] == pytest.approx(log(total))
    assert distance([drawn[s] / draws for s in scores], [p / total for p in scores.values()]) < 0.01


@pytest.mark.parametrize("draws", [False, True])
@pytest.mark.parametrize("settings", MODELS[:2])
def test_multiplying_answers_as_adding_logarithms_does(settings, draws):
    model, rng = taught(f"dps:{settings}").model, np.random.default_rng(0)
    speech = speech_of(["".join(rng.choice(HEARD, rng.integers(1, 200))) for _ in range(200)])
    answers = []
    for banned in (NO_WORD, (9999, 9999)):  # any ban calls for the general search
        search = new_search(speech.longest, np.ones(1, np.uint64) if draws else None, banned)
        answers.append(BayesianLearner.apply(model, speech, search, False))
    assert (answers[0].cuts == answers[1].cuts).all()
    assert answers[0].evidence == pytest.approx(answers[1].evidence, rel=1e-12)


@pytest.mark.parametrize("bigram", [False, True])
def test_tables_open_as_often_as_in_a_plain_model(bigram):
    corpus = toy_corpus(babble(150, seed=2)[0])
    ours, theirs = [], []
    for seed in range(30):
        learner = learner_for(f"dps:ngram={1 + bigram},alpha=500", corpus, seed)
        model = plain.LearnedModel(9, bigram, alpha=500, beta=100, seed=seed)
        for line in lines_of(corpus, learner.hear(corpus.content.speech)):
            model.add_utterance([tuple(word) for word in line.split()])
        ours.append([learner.model.totals[CUSTOMERS], learner.model.symbols.sum()])
        theirs.append([model.customers, model.c])
    assert np.mean(ours, axis=0) == pytest.approx(np.mean(theirs, axis=0), rel=0.01)


@pytest.mark.parametrize(
    "spec", ["dpm", "dps:ngram=2", "dmcmc:samples=99", "ideal:sweeps=9,ngram=2"]
)
def test_a_heard_word_is_more_familiar_than_its_reverse(spec):
    scores = taught(spec).familiarity(speech_of(["ab", "ba", "cba" * 3000]))
    assert scores[0] > scores[1] > scores[2] > -np.inf
