"""Every learner passes the shipped suite, and the suite catches those that should not."""

import numpy as np
import pytest

from streamseg import Learner, PlainLearner
from streamseg.learners import conformance, registry

QUICK = {"ideal": "ideal:sweeps=5", "dmcmc": "dmcmc:samples=50", "ag": "ag:sweeps=2,chains=2"}
SPECS = [QUICK.get(name, name) for name in registry.BUILT_IN] + [
    "random:rate=0.3",
    "ag:batch=false,budget=1",
    "ag:batch=false,budget=2,memory=50",
    "ag:batch=false,grammar=colloc,budget=2,memory=100,half_life=200",
    "lm:half_life=20",
    "lm:half_life=1m",
    "multicue:cues=PUWST,half_life=20",
    "multicue:cues=US,stress_from=lexicon,half_life=1m",
    "multicue:combine=bayes,half_life=50",
]


@pytest.mark.parametrize("spec", SPECS)
def test_learner_conforms(spec):
    conformance.check_learner(spec)


class Unseeded(Learner):
    def hear(self, speech):
        return np.random.default_rng().random(len(speech.units)) < 0.5


class Peeking(Learner):
    def hear(self, speech):
        return speech.units == speech.units[::-1]


class Gossiping(Learner):
    last = 0

    def __init__(self, briefing):
        Gossiping.last = 0

    def hear(self, speech):
        cuts = speech.units == np.r_[Gossiping.last, speech.units[:-1]]
        Gossiping.last = speech.units[-1]
        return cuts


class Cheating(Learner):
    def __init__(self, briefing):
        self.gold = briefing.oracle._corpus.content.gold

    def hear(self, speech):
        return self.gold[: len(speech.units)]


class Scribbling(Learner):
    def hear(self, speech):
        speech.units[:] = 0
        return speech.units > 0


class Swotting(Learner):
    tested = False

    def hear(self, speech):
        return np.full(len(speech.units), self.tested)

    def segment(self, speech):
        self.tested = True
        return self.hear(speech)


class Unpicklable(Learner):
    def __init__(self, briefing):
        self.rule = lambda units: units > 3

    def hear(self, speech):
        return self.rule(speech.units)


class Clinging(Peeking):
    def __init__(self, briefing):
        self.oracle = briefing.oracle


class Sharing(Learner):
    """Its copies share its memory, and its pickles lose it."""

    def __init__(self, briefing=None):
        self.heard = [0]

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        return Sharing, ()

    def hear(self, speech):
        self.heard[0] += 1
        return speech.units == self.heard[0]


class Hoarding(PlainLearner):
    def __init__(self, briefing):
        super().__init__(briefing)
        self.text = []

    def split(self, utterance):
        return [utterance]

    def learn(self, words):
        self.text += words


class Keeping(Hoarding):
    keeps_text = True


class Squandering(Keeping):
    def learn(self, words):
        self.text.append(self.rng.random(500))


def test_a_learner_may_keep_the_text_if_it_says_so():
    conformance.check_learner(Keeping)


@pytest.mark.parametrize(
    ("learner", "check"),
    [
        (Unseeded, conformance.check_seed_repeats),
        (Peeking, conformance.check_batch_size_is_invisible),
        (Peeking, conformance.check_later_input_changes_nothing),
        (Gossiping, conformance.check_neighbours_change_nothing),
        (Cheating, conformance.check_gold_changes_nothing),
        (Scribbling, conformance.check_input_is_left_alone),
        (Swotting, conformance.check_questions_teach_nothing),
        (Sharing, conformance.check_a_copy_goes_on_alike),
        (Sharing, conformance.check_a_pickle_goes_on_alike),
        (Unpicklable, conformance.check_a_pickle_goes_on_alike),
        (Clinging, conformance.check_a_pickle_goes_on_alike),
        (Hoarding, conformance.check_repetition_takes_no_memory),
        (Squandering, conformance.check_repetition_takes_no_memory),
    ],
)
def test_each_check_can_fail(learner, check):
    assert check in conformance.CHECKS
    with pytest.raises(AssertionError):
        check(conformance.subject_for(learner))
