"""A kernel must answer as the same function does in plain Python, whatever it is given."""

import math
import pickle
import sys
import threading
from typing import NamedTuple

import numba
import numpy as np
import pytest

from streamseg.jit import inline, kernel, routine


class Table(NamedTuple):
    values: np.ndarray
    weight: float


class Model(NamedTuple):
    is_on: bool
    table: Table
    places: tuple[int, np.ndarray]


@kernel
def same(x):
    return x


@kernel
def weighted(values):
    total = 0.0
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            total += (10 * i + j) * values[i, j]
    return total


@inline
def scaled(value, by=2.0):
    return value * by


@routine
def pick(table, place):
    values, weight = table
    if place >= len(values):
        raise IndexError("past the end")
    return scaled(values[1:][place], by=weight) + scaled(1)


@kernel
def look_up(model, out):
    out[0] = pick(model.table, model.places[0]) if model.is_on else -1.0
    return model.places[1][-1], out[0] > 0, math.log(4.0 + model.places[0])


@kernel
def wait_for(flags):
    flags[0] = 1
    while flags[flags[2]] == 0:
        flags[flags[3]] += 1


NUMBERS = [
    True,
    -(2**63),
    0.1,
    np.False_,
    np.int32(-5),
    np.uint64(2**64 - 1),
    np.float32(0.1),
    None,
]


@pytest.mark.parametrize("number", [*NUMBERS, np.int64(7), np.float64(0.5)], ids=repr)
def test_a_number_passes_in_and_out(number):
    plain = number.item() if isinstance(number, np.generic) else number
    assert (same(number), type(same(number))) == (plain, type(plain))


def test_what_a_kernel_cannot_take_is_refused():
    with pytest.raises(OverflowError):
        same(2**63)
    with pytest.raises(TypeError, match="no list"):
        same([1])
    with pytest.raises(TypeError):
        same(1, 2)


def test_each_kind_of_array_gets_its_own_code():
    grid = np.arange(12.0).reshape(3, 4)
    frozen = np.broadcast_to(grid, grid.shape)
    unpickled = pickle.loads(pickle.dumps(grid))
    for values in (grid, grid.astype(np.int32), grid.T, grid[::-1, 1::2], frozen, unpickled, grid):
        assert weighted(values) == weighted.__wrapped__(values)
    with pytest.raises(numba.TypingError):
        weighted(grid.ravel())


def test_tuples_helpers_and_errors():
    table, out = Table(np.array([1, 2, 3]), 0.5), np.zeros(1)
    model = Model(True, table, (1, np.array([8, 9], np.uint8)))
    counts = [sys.getrefcount(each) for each in (table, table.values, out)]
    assert (look_up(model, out), out[0]) == ((9, True, math.log(5)), 3.5)
    assert look_up(model._replace(is_on=False), out)[1] is False
    with pytest.raises(IndexError, match="past the end"):
        look_up(model._replace(places=(3, model.places[1])), out)
    assert counts == [sys.getrefcount(each) for each in (table, table.values, out)]


def test_a_read_only_array_is_not_written():
    model = Model(True, Table(np.array([1, 2, 3]), 0.5), (1, np.array([8, 9], np.uint8)))
    look_up(model, np.zeros(1))
    with pytest.raises(numba.TypingError):
        look_up(model, np.frombuffer(bytes(8)))


def test_a_subclass_or_another_byte_order_is_never_misread():
    class Marked(np.ndarray):
        pass

    class Other(NamedTuple):
        weight: float
        values: np.ndarray

    grid, first = np.arange(4.0).reshape(2, 2), kernel(lambda table: table.values[0] * table.weight)
    assert weighted(grid.view(Marked)) == weighted(grid) == 54
    with pytest.raises(numba.NumbaError):
        weighted(grid.astype(grid.dtype.newbyteorder()))
    assert first(Table(grid[1], 3.0)) == first(Other(3.0, grid[1])) == 6


def test_with_checks_on_an_index_out_of_range_is_caught(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)

    @kernel
    def copy(table, source, target):
        table.values[target] = inner(table, source)

    table = Table(np.arange(3.0), 1.0)
    copy(table, -1, 0)
    assert table.values[0] == 2
    for places in ((3, 0), (0, 3)):
        with pytest.raises(IndexError):
            copy(table, *places)


@inline
def inner(table, place):
    return table.values[place]


def test_python_runs_while_a_kernel_does():
    flags = np.array([0, 0, 1, 4, 0])
    thread = threading.Thread(target=wait_for, args=[flags], daemon=True)
    thread.start()
    while not flags[0]:
        thread.join(0.01)
    flags[1] = 1
    thread.join(60)
    assert not thread.is_alive()


def test_numba_still_compiles_a_users_own_functions():
    assert kernel(lambda values: max(values[0], 1))(np.array([4])) == 4
    assert numba.njit(lambda table: max(table.values[0], 1))(Table(np.array([4]), 0.5)) == 4
