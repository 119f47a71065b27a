"""What surrounds the learners: start-up, compiling, dashboard and log, a second core (Linux)."""

import os
import sys
import tempfile
from functools import partial

from measuring import STREAMSEG, Cost, fastest, learner_flags, measure

REPEATS = 5
NAMES = "from streamseg.learners.registry import BUILT_IN; print(*BUILT_IN)"
BRIEFLY = {"ideal": "ideal:sweeps=10", "ag": "ag:sweeps=2", "dmcmc": "dmcmc:samples=100"}


def show(name: str, cost: Cost) -> None:
    print(
        f"{name:34}{cost.wall:6.2f} s  CPU {cost.cpu:6.2f} s  {cost.megabytes:.0f} MB", flush=True
    )


def compiling(*arguments: object) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        return measure([*STREAMSEG, *arguments], env=os.environ | {"XDG_CACHE_HOME": cache})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        show("--help", fastest([*STREAMSEG, "--help"], REPEATS))
        show("run, compiling", compiling("run"))
        show("run, later", fastest([*STREAMSEG, "run"], REPEATS))
        names = measure([sys.executable, "-c", NAMES]).output.split()
        everyone = learner_flags(*(BRIEFLY.get(name, name) for name in names))
        show(f"{len(names)} learners, compiling", compiling("run", "--limit", 300, *everyone))
        sweep = [
            "sweep",
            *learner_flags("lm", "multicue"),
            "--seeds",
            4,
            "--out",
            f"{folder}/sweep",
        ]
        show("sweep of 8 runs, compiling", compiling(*sweep))
        prepared = f"{folder}/prepared.txt"
        measure([*STREAMSEG, "corpus", "convert", "nursery", "--to", "prepared", "--out", prepared])
        for spec in ("tp:batch=true", "puddle"):
            segment = [*STREAMSEG, "segment", prepared, "--learner", spec]
            show(f"segment with {spec}", fastest(segment, REPEATS))

        for name, arguments in {"nursery": [], "300,000": ["lifelong", "--limit", 300_000]}.items():
            run = [*STREAMSEG, "run", *arguments]
            bare = fastest(run, REPEATS)
            shown = fastest([*run, "--log", f"{folder}/log", "--force"], REPEATS, terminal=True)
            print(
                f"dashboard and log, {name}: {shown.wall / bare.wall - 1:+.1%} of {bare.wall:.2f} s"
            )

        heavy = learner_flags("dmcmc:samples=10000", "dmcmc:samples=10000,decay=1.1")
        cores = sorted(os.sched_getaffinity(0))
        one, two = (
            fastest(
                [*STREAMSEG, "run", *heavy],
                2,
                preexec_fn=partial(os.sched_setaffinity, 0, cores[:count]),
            ).wall
            for count in (1, 2)
        )
        print(f"two samplers: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f}x")


if __name__ == "__main__":
    main()
