"""CPU time of the field's learners against their original programs, on one corpus, in one run.

Programs that are not named are skipped. Each time is the least of --repeats runs.

The original's time is its process's, less that of the same command on three utterances. The next
columns say how many times faster we are in `hear` alone; in `streamseg.segment`, which also reads
and spells; and as whole processes, start-up included. The last counts output lines that differ.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import print_table

import streamseg
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.read.pipeline import load_corpus
from streamseg.corpus.settings import CorpusSettings
from streamseg.learners.spec import spec_of

LIGNOS_SETTINGS = {
    "Segmenter": "BeamSubtractive",
    "Beam_size": 2,
    "Use_trust": "true",
    "Decay_amount": 0,
    "Prob_mem_amount": 0,
    "Random_Seg_Rate": 0,
}
"""Every switch that is not named is off, its logs among them."""
DIGITS, STAND_INS = "0123456789", "BCFHJKPVXY"
"""It reads digits as stress, so BR's are passed as letters that BR lacks."""


class Pairing(NamedTuple):
    spec: str
    command: list[str]
    """The original's, run in a folder that `write_inputs` has filled."""
    unit: str = "phone"


def pairings(options: argparse.Namespace) -> Iterator[Pairing]:
    def python(arguments: str) -> list[str]:
        return [options.python, "-W", "ignore", "-m", *arguments.split(), "prepared.txt"]

    if options.wordseg:
        yield Pairing("tp:batch=true", python("wordseg.algos.tp"))
        yield Pairing("dibs:batch=true,prior=0.2744", python("wordseg.algos.dibs -T tagged.txt"))
        yield Pairing("puddle", python("wordseg.algos.puddle -f 1"))
    if options.lignos:
        java = ["java", "-cp", options.lignos, "edu.upenn.ircs.lignos.cats.Segment"]
        yield Pairing("subtractive", [*java, "barred.txt", "none", "out", "props"], "syllable")
    if options.dymulti:
        yield Pairing("phocus", python("segmenter.probabilistic -n 0 -m blanch"))
        cues = "-n 4,3,2,1 -d both -P sv,bp -L both -a 0"
        yield Pairing("dymulti", python(f"segmenter.dynamicmulticue {cues}"))


def write_inputs(corpus: Corpus, size: int | None, folder: Path) -> Path:
    heard, symbols = corpus.whole("the benchmark"), corpus.about.inventory.symbols
    heard = heard.part(0, size or len(heard))
    last = set((heard.offsets[1:] - 1).tolist())
    folder.mkdir()
    for name, inside, between, after in (
        ("prepared", " ", " ", "\n"),
        ("tagged", " ", " ;eword ", " ;eword\n"),
        ("barred", "|", " ", "\n"),
    ):
        pieces = (
            symbols[unit] + (after if i in last else between if ends_word else inside)
            for i, (unit, ends_word) in enumerate(zip(heard.units, heard.gold, strict=True))
        )
        text = "".join(pieces)
        if name == "barred":
            text = text.translate(str.maketrans(DIGITS, STAND_INS))
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    (folder / "props").write_text("".join(f"{k}={v}\n" for k, v in LIGNOS_SETTINGS.items()))
    return folder


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = cpu_seconds()
        work()
        times.append(cpu_seconds() - began)
    return min(times)


def run(command: list[str], folder: Path, python_path: str) -> None:
    with (folder / "stdout.txt").open("w") as output:
        environment = os.environ | {"PYTHONPATH": python_path, "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(command, cwd=folder, env=environment, stdout=output, check=True)


def measure(pairing: Pairing, options: argparse.Namespace, folder: Path) -> list[str]:
    corpus = load_corpus(CorpusSettings(source=options.corpus, unit=pairing.unit))
    full, tiny = write_inputs(corpus, None, folder / "full"), write_inputs(corpus, 3, folder / "3")
    least = partial(least_seconds, repeats=options.repeats)

    theirs = os.pathsep.join(str(p.resolve()) for p in (options.wordseg, options.dymulti) if p)
    their_command = least(partial(run, pairing.command, full, theirs))
    original = their_command - least(partial(run, pairing.command, tiny, theirs))
    answers = next(full.glob("out_*_seg.txt"), full / "stdout.txt").read_text(encoding="utf-8")
    their_lines = answers.translate(str.maketrans(STAND_INS, DIGITS, "|")).rstrip().splitlines()

    segment = partial(streamseg.segment, full / "prepared.txt", pairing.spec, unit=pairing.unit)
    differ = sum(a != b for a, b in zip(segment(), their_lines, strict=True))
    files = least(segment)
    speech, spec = corpus.whole("the benchmark").speech, spec_of(pairing.spec)
    learner = least(lambda: spec.build(corpus, 0).hear(speech))
    ours = [sys.executable, "-m", "streamseg", "segment", "prepared.txt", "--unit", pairing.unit]
    home = str(Path(streamseg.__file__).parents[1])
    our_command = least(partial(run, [*ours, "--learner", pairing.spec], full, home))
    ratios = original / learner, original / files, their_command / our_command
    faster = (f"{ratio:,.{int(ratio < 10)}f}" for ratio in ratios)
    return [f"`{pairing.spec}`", f"{original:.2f}", *faster, str(differ)]


def rows(options: argparse.Namespace) -> Iterator[list[str]]:
    for pairing in pairings(options):
        with tempfile.TemporaryDirectory() as folder:
            yield measure(pairing, options, Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpus", default="br", help="in the BR alphabet (default: br)")
    parser.add_argument("--wordseg", type=Path, help="the folder that holds the wordseg package")
    parser.add_argument("--dymulti", type=Path, help="that of DYMULTI-23, which needs wordseg too")
    parser.add_argument("--lignos", help="the Java class path of Lignos's segmenter, in full")
    parser.add_argument("--python", default=sys.executable, help="the Python that runs the peers")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if not (options.wordseg or options.dymulti or options.lignos):
        parser.error("name at least one of --wordseg, --dymulti and --lignos")
    columns = ["Learner", "Original, s", "Hearing", "With files", "Whole command", "Lines unlike"]
    print_table("wordseg and others", columns, rows(options))


if __name__ == "__main__":
    main()
