"""Compiling in another process, and once for all of a sweep's workers."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from support.processes import cache_in, environment, wait_until

from streamseg.jit import machine, processes
from streamseg.jit.kinds import kind_of
from streamseg.learners.shared import trie

ARGUMENTS = trie.new_trie()._replace(values=np.ones((256, 1))), 0
JOB = trie.total.__wrapped__, kind_of(ARGUMENTS)


@pytest.fixture
def process():
    process = processes._Process()
    yield process
    process._end()


def test_another_process_makes_the_same_code_and_gives_up_on_another_source(process, monkeypatch):
    code, own = process(*JOB), processes._compile_here(*JOB)
    assert isinstance(code, machine.Code) and code.needs == own.needs
    monkeypatch.setattr(processes, "IMPORTED_SOURCE", "since edited")
    assert process(*JOB) is None


@pytest.mark.parametrize("program", ["raise SystemExit", "print('Welcome!')"])
def test_a_process_that_fails_leaves_the_kernel_to_this_one(process, monkeypatch, program):
    monkeypatch.setattr(processes, "_PROGRAM", program)
    monkeypatch.setattr(processes._POOL, "idle", [process])
    assert machine.GATEWAY.encode() in processes.compile_somewhere(*JOB, movable=True).content
    assert processes._POOL.idle == [process]


def test_the_largest_waiting_kernel_goes_first():
    pool, order = processes._Pool(), []
    del pool.idle[:-1]

    def wait(size):
        with pool.compiler_for(size):
            order.append(size)

    threads = [threading.Thread(target=wait, args=[size]) for size in (2, 3, 1)]
    with pool.compiler_for(0):
        for thread in threads:
            thread.start()
        wait_until(lambda: len(pool._waiting) == 3)
    for thread in threads:
        thread.join()
    assert order == [3, 2, 1]


COUNTING = """
import os
from streamseg.jit import processes
from streamseg.learners.lm import LanguageModel

def counted(function, *others, compile_somewhere=processes.compile_somewhere):
    with open(os.environ["COMPILES"], "a") as file:
        print(function.__qualname__, file=file)
    return compile_somewhere(function, *others)

processes.compile_somewhere = counted

class Counted(LanguageModel):
    pass
"""


def test_a_sweep_compiles_each_kernel_once_and_says_so(tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING)
    compiles = tmp_path / "compiles"
    env = environment(**cache_in(tmp_path / "cache"), COMPILES=os.fspath(compiles))
    sweep = "sweep --learner counting.py:Counted --limit 20 --seeds 2 --jobs 2 --out runs"
    command = [sys.executable, "-m", "streamseg", *sweep.split()]
    done = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True
    )
    kernels = compiles.read_text().split()
    assert len(kernels) == len(set(kernels)) == len([*tmp_path.rglob("*.nbc")]) > 1
    told = [line for line in done.stderr.splitlines() if "Compiling" in line]
    assert told == [
        "Compiling the learner counting.py:Counted for this machine. This happens once."
    ]
