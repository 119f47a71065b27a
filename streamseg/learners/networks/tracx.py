"""TRACX (French, Addyman & Mareschal 2011)."""

from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Floats, Units
from streamseg.corpus.speech import Speech
from streamseg.jit import inline, routine
from streamseg.learners.contract import Briefing
from streamseg.learners.networks.learner import ERROR_SUM, GAPS, NetworkLearner
from streamseg.learners.networks.network import (
    Activity,
    Network,
    Passes,
    Rate,
    backpropagate,
    copy_nodes,
    feed_forward,
    new_network,
    show_unit,
)
from streamseg.learners.shared.compiled import Turn
from streamseg.learners.shared.draws import Draws, new_draws, uniform


class Model(NamedTuple):
    network: Network
    totals: Floats
    draws: Draws
    criterion: float
    reinforcement: float
    passes: int


class TRACX(NetworkLearner):
    """Recognise chunks heard before: the autoencoder TRACX (French, Addyman & Mareschal 2011).

    A network learns to reproduce each pair of units through half as many hidden nodes. A pair that
    it reproduces well is a chunk, and its hidden pattern is the left half of the next pair.
    We cut wherever a pair is not a chunk, once the network has had its one step of learning on it.
    Past 100 kinds of unit, each is coded by a few shared nodes, not by one of its own.

    rate: the learning rate. The authors' is 0.04, or 0.005 for more than 27 kinds of unit.
    criterion: a pair is a chunk if no output is wrong by so much, on a scale from 0 to 2.
    reinforcement: the chance of learning from a pair that begins with a chunk.
    passes: how often it goes through each utterance. The first gives its answer. The authors used
        1 for streams without pauses, and 6 for sentences.

    It reproduces a pair from inside a word better than one that spans two words:

    >>> import streamseg
    >>> tracx = streamseg.run("saffran1996", learners="tracx").learners[0].trained
    >>> tracx.familiar("pabi") > tracx.familiar("kugo")
    True
    """

    rule = "A gap is cut if the error in reproducing its two sides reaches the criterion."

    def __init__(
        self,
        briefing: Briefing,
        rate: Rate = None,
        criterion: Annotated[float, msgspec.Meta(ge=0, le=2)] = 0.4,
        reinforcement: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.25,
        passes: Passes = 1,
    ) -> None:
        super().__init__(briefing)
        network = new_network(briefing, outputs=2, rate=rate, usual_rate=0.04, momentum=0.0)
        draws = new_draws(briefing.rng)
        self.model = Model(network, np.zeros(2), draws, criterion, reinforcement, passes)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, now: Activity, learn: bool) -> None:
        for hearing in range(model.passes if learn else 1):
            chunked = False
            for gap in range(len(turn.units) - 1):
                error = _hear_pair(model, now, turn.units[gap : gap + 2], chunked, learn)
                chunked = error < model.criterion
                if hearing == 0:
                    turn.cuts[gap], turn.evidence[gap] = not chunked, error
                    model.totals[ERROR_SUM] += learn * error
                    model.totals[GAPS] += learn

    def familiarity(self, strings: Speech) -> Floats:
        """2, the greatest error, less its error at the last unit of a string taken as one chunk."""
        joining = self.model._replace(criterion=np.inf)
        errors = type(self).apply(joining, strings, self.scratch(strings, False), False).evidence
        return np.where(np.diff(strings.offsets) > 1, 2 - errors[strings.offsets[1:] - 2], 0.0)


@routine
def _hear_pair(model: Model, now: Activity, pair: Units, chunked: bool, learn: bool) -> float:
    """The error in reproducing a pair. If `chunked`, the last pair stands for its first unit."""
    network = model.network
    if chunked:
        copy_nodes(now.hidden, now.left)
    else:
        show_unit(network, pair[0], now.left)
    show_unit(network, pair[1], now.right)
    copy_nodes(now.input, now.target)
    feed_forward(network, now)
    if learn and (not chunked or uniform(model.draws) < model.reinforcement):
        backpropagate(network, now)
        feed_forward(network, now)
    error = 0.0
    for j in range(len(now.output)):
        error = max(error, abs(now.output[j] - now.target[j]))
    return error
