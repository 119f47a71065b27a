"""The simple recurrent network (Elman 1990)."""

from math import sqrt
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
from streamseg.learners.shared.gaps import mean_inside


class Model(NamedTuple):
    network: Network
    totals: Floats
    passes: int


class SRN(NetworkLearner):
    """Cut where the next unit is hard to predict: the simple recurrent network (Elman 1990).

    A network predicts the next unit from this one and from its own last hidden pattern, which is
    cleared at each pause. Elman showed that the error is high where a word begins. We cut where it
    is above the mean so far. The network and its settings are those with which French, Addyman &
    Mareschal (2011) ran it on segmentation experiments, and units are coded as for `tracx`.

    rate: the learning rate. Theirs is 0.01. For more than 27 kinds of unit we take 0.00125.
    momentum: the share of each change to a weight that is made again at the next step.
    passes: how often it goes through each utterance. The first gives its answer.

    It finds the boundary between two words, though it keeps no list of words:

    >>> import streamseg
    >>> srn = streamseg.run("saffran1996", learners="srn").learners[0]
    >>> srn.trained.cut("pabikugolatu"), srn.snapshot.words
    (['pabiku', 'golatu'], [])
    """

    rule = "A gap is cut if the error in predicting the next unit is above the mean so far."

    def __init__(
        self,
        briefing: Briefing,
        rate: Rate = None,
        momentum: Annotated[float, msgspec.Meta(ge=0, le=0.99)] = 0.9,
        passes: Passes = 1,
    ) -> None:
        super().__init__(briefing)
        network = new_network(briefing, outputs=1, rate=rate, usual_rate=0.01, momentum=momentum)
        self.model = Model(network, np.zeros(2), passes)

    @staticmethod
    @inline
    def step(model: Model, turn: Turn, now: Activity, learn: bool) -> None:
        totals = model.totals
        for hearing in range(model.passes if learn else 1):
            for h in range(len(now.left)):
                now.hidden[h] = 0.0
            for gap in range(len(turn.units) - 1):
                error = _predict(model.network, now, turn.units[gap : gap + 2], learn)
                if hearing == 0:
                    turn.cuts[gap] = error * totals[GAPS] > totals[ERROR_SUM]
                    turn.evidence[gap] = error
                    totals[ERROR_SUM] += learn * error
                    totals[GAPS] += learn

    def familiarity(self, strings: Speech) -> Floats:
        """2, the greatest error, less its mean error in predicting each next unit of a string."""
        errors = mean_inside(strings, self.respond(strings).evidence)
        return np.where(np.diff(strings.offsets) > 1, 2 - errors, 0.0)


@routine
def _predict(network: Network, now: Activity, pair: Units, learn: bool) -> float:
    """The root mean square error in predicting a pair's second unit."""
    show_unit(network, pair[0], now.left)
    copy_nodes(now.hidden, now.right)
    show_unit(network, pair[1], now.target)
    feed_forward(network, now)
    if learn:
        backpropagate(network, now)
    squares = 0.0
    for j in range(len(now.output)):
        squares += (now.output[j] - now.target[j]) ** 2
    return sqrt(squares / len(now.output))
