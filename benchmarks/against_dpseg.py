"""CPU time of the Bayesian learners against dpseg, on one corpus, in one run.

dpseg's time is its process's, less that of reading the corpus and making no pass. Ours is that of
`hear`, as `streamseg.run` reports it. Each is the least of --repeats runs, taken in turns. dpseg
makes fewer sweeps and samples, so times are per sample. Its flags leave its Gibbs sampler at
temperature 1; ours is timed so too, and with the default annealing, whose hot sweeps cost more.
"""

import argparse
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measuring import print_table

import streamseg

FLAGS = "--hypersamp-ratio 0 --trace-every 0 --init-pboundary 0.5 --eval-maximize 1"
MODELS = {1: "--ngram 1 --b1 20", 2: "--ngram 2 --b1 3000 --b2 100"}
DECAYS = {1: 1, 2: 0.25}
ONLINE = "--mode online -i 1 --estimator"


class Pairing(NamedTuple):
    spec: str
    our_steps: int
    flags: str
    their_steps: int


def pairings(ngram: int, utterances: int, sites: int) -> Iterator[Pairing]:
    decayed = f"{ONLINE} D --decay-rate {DECAYS[ngram]} --samples-per-utt 10"
    yield Pairing(f"dpm:ngram={ngram}", 1, f"{ONLINE} V", 1)
    yield Pairing(f"dps:ngram={ngram}", 1, f"{ONLINE} T", 1)
    for annealing in (",temperature=1", ""):
        yield Pairing(
            f"ideal:ngram={ngram},sweeps=200{annealing}", 200 * sites, "-i 20", 20 * sites
        )
    yield Pairing(f"dmcmc:ngram={ngram},samples=2000", 2000 * utterances, decayed, 10 * utterances)


def their_seconds(dpseg: Path, corpus: Path, flags: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        command = [dpseg, "--data-file", corpus, "--output-file", "out", *flags.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def our_seconds(corpus: Path, spec: str) -> float:
    return streamseg.run(corpus=corpus, learners=[spec]).learners[0].seconds


def rows(dpseg: Path, corpus: Path, repeats: int) -> Iterator[list[str]]:
    lines = ["".join(line.split()) for line in corpus.read_text("utf-8").splitlines()]
    lengths = [len(line) for line in lines if line]
    for ngram, model in MODELS.items():
        reading = min(their_seconds(dpseg, corpus, f"{FLAGS} {model} -i 0") for _ in range(5))
        for spec, our_steps, flags, their_steps in pairings(
            ngram, len(lengths), sum(lengths) - len(lengths)
        ):
            times = [
                (
                    their_seconds(dpseg, corpus, f"{FLAGS} {model} {flags}"),
                    our_seconds(corpus, spec),
                )
                for _ in range(repeats * (3 if our_steps == 1 else 1))
            ]
            theirs = (min(each[0] for each in times) - reading) / their_steps
            ours = min(each[1] for each in times) / our_steps
            scale, unit = (1e3, "ms a pass") if our_steps == 1 else (1e9, "ns a sample")
            figures = (f"{seconds * scale:,.1f}" for seconds in (theirs, ours))
            yield [f"`{spec}`", unit, *figures, f"{theirs / ours:,.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dpseg", type=Path, help="the dpseg program of wordseg 0.8")
    parser.add_argument("corpus", type=Path, help="a character per phoneme, spaces between words")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    measured = rows(options.dpseg.resolve(), options.corpus.resolve(), options.repeats)
    print_table("dpseg", ["Learner", "Measure", "dpseg", "Ours", "Times faster"], measured)


if __name__ == "__main__":
    main()
