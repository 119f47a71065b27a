"""Three layers of tanh nodes, trained by backpropagation as in French, Addyman & Mareschal (2011).

The input has two halves, each as wide as the hidden layer and as the code of one unit of speech.
"""

from itertools import count
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from streamseg.arrays import Floats, Ints
from streamseg.jit import inline, routine
from streamseg.learners.contract import Briefing

WIDEST = 100
"""The most nodes in a unit's code. Time and memory grow with its square."""
NARROW = 27
"""The widest network that the authors trained at their usual rate. A wider one would saturate."""
SLOWING = 8
"""They trained their network for 50 phones so many times more slowly."""
BIAS = -1.0
FAHLMAN_OFFSET = 0.1
"""Added to the slope of tanh, so that a saturated node still learns."""

Rate = Annotated[float, msgspec.Meta(ge=0.0001, le=0.5)] | None
Passes = Annotated[int, msgspec.Meta(ge=1, le=100)]


class Layer(NamedTuple):
    weights: Floats
    """A row for each node that feeds the layer, then one for the bias."""
    changes: Floats
    """The last change to each weight, for momentum."""


class Network(NamedTuple):
    codes: Ints
    """For each unit, the nodes that are +1 in its code. The rest are -1."""
    lower: Layer
    upper: Layer
    rate: float
    momentum: float


class Activity(NamedTuple):
    """The state of the nodes. `input` and `hidden` end in the bias."""

    input: Floats
    left: Floats
    right: Floats
    """These two are views of the halves of `input`."""
    hidden: Floats
    output: Floats
    target: Floats
    hidden_blame: Floats
    output_blame: Floats


def unit_codes(units: int, rng: np.random.Generator) -> Ints:
    """A node for each unit or, past WIDEST units, one in each of the fewest banks that will do."""
    for banks in count(1):
        size = next(size for size in count(1) if size**banks >= units)
        if banks * size <= WIDEST:
            break
    places = np.unravel_index(rng.permutation(size**banks)[:units], (size,) * banks)
    return np.stack(places, axis=1) + size * np.arange(banks)


def new_network(
    briefing: Briefing, outputs: int, rate: float | None, usual_rate: float, momentum: float
) -> Network:
    """An untrained network, whose output is `outputs` codes wide."""
    rng = briefing.rng
    codes = unit_codes(len(briefing.inventory.symbols), rng)
    width = int(codes.max(initial=0)) + 1
    if rate is None:
        rate = usual_rate if width <= NARROW else usual_rate / SLOWING
    shapes = (2 * width + 1, width), (width + 1, outputs * width)
    lower, upper = (Layer(rng.uniform(-0.5, 0.5, shape), np.zeros(shape)) for shape in shapes)
    return Network(codes, lower, upper, rate, momentum)


def new_activity(network: Network) -> Activity:
    width, outputs = network.lower.weights.shape[1], network.upper.weights.shape[1]
    given, hidden = np.full(2 * width + 1, BIAS), np.full(width + 1, BIAS)
    output, target, blame = np.zeros((3, outputs))
    return Activity(
        given, given[:width], given[width:-1], hidden, output, target, np.zeros(width), blame
    )


@inline
def show_unit(network: Network, unit: int, nodes: Floats) -> None:
    for node in range(len(nodes)):
        nodes[node] = -1.0
    for node in network.codes[unit]:
        nodes[node] = 1.0


@inline
def copy_nodes(source: Floats, nodes: Floats) -> None:
    for node in range(len(nodes)):
        nodes[node] = source[node]


@inline
def tanh(x: float) -> float:
    """By arithmetic alone. Systems' `exp` differ in the last digit, which training magnifies.

    >>> import math
    >>> max(abs(tanh(x) - math.tanh(x)) for x in np.linspace(-30, 30, 999).tolist()) < 1e-14
    True
    """
    y = min(max(x, -20.0), 20.0) / 32
    square = y * y
    even = 1 + square * (5 / 44 + square * (1 / 792 + square * (1 / 665280)))
    odd = y * (1 / 2 + square * (1 / 66 + square * (1 / 15840)))
    up, down = even + odd, even - odd  # Padé's fraction for exp(y)
    for _ in range(6):
        up, down = up * up, down * down
    return (up - down) / (up + down)


@routine
def _activate(layer: Layer, below: Floats, nodes: Floats) -> None:
    for j in range(len(nodes)):
        nodes[j] = 0.0
    for i in range(len(below)):
        activation, weights = below[i], layer.weights[i]
        for j in range(len(nodes)):
            nodes[j] += activation * weights[j]
    for j in range(len(nodes)):
        nodes[j] = tanh(nodes[j])


@inline
def feed_forward(network: Network, now: Activity) -> None:
    _activate(network.lower, now.input, now.hidden[:-1])
    _activate(network.upper, now.hidden, now.output)


@routine
def _descend(network: Network, layer: Layer, below: Floats, blame: Floats) -> None:
    momentum = network.momentum
    for i in range(len(below)):
        step, weights, changes = -network.rate * below[i], layer.weights[i], layer.changes[i]
        if momentum == 0:
            for j in range(len(blame)):
                weights[j] += step * blame[j]
        else:
            for j in range(len(blame)):
                changes[j] = step * blame[j] + momentum * changes[j]
                weights[j] += changes[j]


@inline
def _slope(activation: float) -> float:
    return 1 - activation * activation + FAHLMAN_OFFSET


@routine
def backpropagate(network: Network, now: Activity) -> None:
    """Move the output that was just computed towards the target.

    As in the authors' program, blame goes down through weights that have already been changed.
    """
    for j in range(len(now.output)):
        now.output_blame[j] = (now.output[j] - now.target[j]) * _slope(now.output[j])
    _descend(network, network.upper, now.hidden, now.output_blame)
    for h in range(len(now.hidden_blame)):
        now.hidden_blame[h] = 0.0
    for j in range(len(now.output)):
        for h in range(len(now.hidden_blame)):
            now.hidden_blame[h] += network.upper.weights[h, j] * now.output_blame[j]
    for h in range(len(now.hidden_blame)):
        now.hidden_blame[h] *= _slope(now.hidden[h])
    _descend(network, network.lower, now.input, now.hidden_blame)
