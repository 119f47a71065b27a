"""What surrounds the learners: compiling, the dashboard and log, and a second core (Linux)."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial

from jobs import learner_specs
from measuring import STREAMSEG, fastest, learner_flags, measure, print_table

REPEATS = 5
RUN = [*STREAMSEG, "run"]


def compiling(*command: object) -> str:
    with tempfile.TemporaryDirectory() as empty:
        return f"{measure(command, env=os.environ | {'XDG_CACHE_HOME': empty}).wall:.1f}"


def rows(folder: str) -> Iterator[list[str]]:
    yield ["The first `run`, which compiles", compiling(*RUN)]
    yield ["A later one", f"{fastest(RUN, REPEATS).wall:.2f}"]
    shown = fastest([*RUN, "--log", f"{folder}/log", "--force"], REPEATS, terminal=True)
    yield ["The same with the dashboard and a log", f"{shown.wall:.2f}"]
    everyone = compiling(*RUN, "--limit", 300, *learner_flags(*learner_specs()))
    yield ["A first run of every learner, on 300 utterances", everyone]
    grid = [*learner_flags("lm", "multicue"), "--seeds", 4, "--out", f"{folder}/sweep"]
    yield ["A first `sweep`, of eight runs", compiling(*STREAMSEG, "sweep", *grid)]
    heavy = learner_flags("dmcmc:samples=10000", "dmcmc:samples=10000,decay=1.1")
    cores = sorted(os.sched_getaffinity(0))
    for count, name in enumerate(("one core", "two cores"), 1):
        cost = fastest(
            [*RUN, *heavy], 2, preexec_fn=partial(os.sched_setaffinity, 0, cores[:count])
        )
        yield [f"Two slow learners on {name}", f"{cost.wall:.1f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        print_table("The first run", ["Job", "Waiting, s"], rows(home))
