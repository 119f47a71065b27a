"""Time every learner, reader, command and Python call, and print docs/benchmarks.md's tables.

Inputs are made up, with a vocabulary that grows. A row starts at 10,000 utterances, and goes on to
ten times as many for as long as that should fit its time. Each figure has a process of its own.
"""

import argparse
import asyncio
import contextlib
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import islice, pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from jobs import FIXED, GROWING, VARIANTS, learner_specs, unmeasured
from measuring import STREAMSEG, measure, print_table

TINY, FIRST = 1000, 10_000
ALLOWED = {"learner": 9.0, "reader": 2.0, "job": 3.0}
"""The seconds that one figure may take. With these, a whole run takes about ten minutes."""
QUICK = 0.2
"""A learner's or reader's figure of fewer seconds is the least of three."""
KINDS = {
    "Phones": ("tagged.txt", "phone"),
    "Syllables": ("tagged.txt", "syllable"),
    "Long": ("long.txt", "phone"),
}
JOINED = 100
"""A long utterance is so many ordinary ones, about 1,600 phones."""
BLOCK = 500
Answer = TypeVar("Answer")


class Figure(NamedTuple):
    seconds: float
    megabytes: float


def apart(function: Callable[..., Answer], *arguments: object) -> Answer:
    """Call a function in a copy of this process, which thus stays small and unchanged."""
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(function, *arguments).result()


def timed(work: Callable[[], object], warm_up: Callable[[], object]) -> Figure:
    """CPU time, that of finished workers too, and how far the work raised the peak of memory."""
    warm_up()
    began, peak = _usage()
    work()
    ended, new_peak = _usage()
    return Figure(ended - began, new_peak - peak)


def least(work: Callable[[], object], warm_up: Callable[[], object]) -> Figure:
    first = apart(timed, work, warm_up)
    return min([first, *(apart(timed, work, warm_up) for _ in range(2 * (first.seconds < QUICK)))])


def _usage() -> Figure:
    own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabytes = own.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Figure(time.process_time() + workers.ru_utime + workers.ru_stime, megabytes)


# Inputs. All lie in the working directory, in folders that are named for their size.


def _filled(name: str, fill: Callable[[Path], object]) -> Path:
    if not (folder := Path(name).resolve()).exists():
        folder.mkdir()
        apart(fill, folder)
    return folder


def _fill_with_speech(size: int, folder: Path) -> None:
    import reading

    tagged = Path(reading.tagged(folder, size).source)
    with tagged.open(encoding="utf-8") as lines, (folder / "long.txt").open("wb") as long:
        while joined := " ".join(map(str.strip, islice(lines, JOINED))):
            long.write(f"{joined}\n".encode())


def speech_folder(size: int) -> Path:
    return _filled(f"speech-{size}", partial(_fill_with_speech, size))


def _fill_for_jobs(size: int, tagged: Path, folder: Path) -> None:
    import reading

    import streamseg

    reading.prepared(folder, size)
    os.link(tagged, folder / tagged.name)
    streamseg.run(corpus=folder / tagged.name, learners=["lm", "multicue"], log=folder / "log")


def job_folder(size: int) -> Path:
    """It has corpora, the `log` of a run and its first half, `cut`, but no earlier output."""
    tagged = speech_folder(size) / "tagged.txt"
    folder = _filled(f"jobs-{size}", partial(_fill_for_jobs, size, tagged))
    for output in folder.glob("out*"):
        shutil.rmtree(output) if output.is_dir() else output.unlink()
    with Path(shutil.copy(folder / "log", folder / "cut")).open("ab") as cut:
        cut.truncate(cut.tell() // 2)
    return folder


@cache
def corpus_of(kind: str, size: int) -> tuple[Any, Any]:
    """A corpus and its speech. Read here, it would leave free memory to hide a learner's in."""
    return apart(_read, kind, size)


def _read(kind: str, size: int) -> tuple[Any, Any]:
    from streamseg.corpus.read.pipeline import load_corpus
    from streamseg.corpus.settings import CorpusSettings

    name, unit = KINDS[kind]
    corpus = load_corpus(CorpusSettings(source=str(speech_folder(size) / name), unit=unit))
    return corpus, corpus.whole("the benchmark").speech


# One figure of each sort.


def time_learner(spec: str, kind: str, size: int) -> Figure:
    from streamseg.learners.spec import spec_of

    spec_of(spec), corpus_of(kind, TINY), corpus_of(kind, size)  # once, for all the copies
    return least(partial(_hear, spec, kind, size), partial(_hear, spec, kind, TINY))


def _hear(spec: str, kind: str, size: int) -> None:
    from streamseg.learners.spec import spec_of

    corpus, speech = corpus_of(kind, size)
    learner = spec_of(spec).build(corpus, 0)
    for block in speech.batches(speech.size if learner.batch else BLOCK):
        learner.hear(block)


def time_reader(name: str, size: int) -> Figure:
    from streamseg.corpus.read.pipeline import load_corpus

    return least(*(partial(load_corpus, _written(name, each)) for each in (size, 10)))


@cache
def _written(name: str, size: int) -> Any:
    import reading

    return apart(reading.READERS[name], Path(tempfile.mkdtemp(dir=Path.cwd())), size)


def time_command(command: str, size: int) -> Figure:
    cost = measure([*STREAMSEG, *command.split()], cwd=job_folder(size))
    return Figure(cost.cpu, cost.megabytes)


def time_call(call: str, size: int) -> Figure:
    return apart(_time_call, call, size)


def _time_call(call: str, size: int) -> Figure:
    _call(call, job_folder(TINY))
    return timed(partial(_call, call, job_folder(size)), warm_up=lambda: None)


def _call(call: str, folder: Path) -> None:
    import streamseg

    names = {name: getattr(streamseg, name) for name in streamseg.__all__}
    with contextlib.chdir(folder):
        eval(call, names | {"asyncio": asyncio})


# Rows and tables.


def growth(time_at: Callable[[int], Figure], allowed: float, largest: int) -> list[str]:
    """Three cells: the seconds at FIRST, what each tenfold step cost, and the last megabytes."""
    size, figures = FIRST, [time_at(TINY), time_at(FIRST)]
    while (size := 10 * size) <= largest and _expected(*figures[-2:]) <= allowed:
        figures.append(time_at(size))
    first, *steps = (f"{after.seconds / before.seconds:.1f}" for before, after in pairwise(figures))
    peak = f"{figures[-1].megabytes:,.0f}"
    return [_seconds(figures[1].seconds), ", ".join(steps) or f"({first})", peak]


def _expected(before: Figure, last: Figure) -> float:
    """The seconds of the next size. What the last step did not multiply is start-up."""
    return last.seconds + 10 * (last.seconds - before.seconds)


def _seconds(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 10 else 0}f}"


def _columns(first: str, *groups: str) -> list[str]:
    return [first, *(name for group in groups for name in (f"{group}, s", "Steps", "MB"))]


def learner_table(options: argparse.Namespace) -> None:
    def rows() -> Iterator[list[str]]:
        for spec in _chosen([*learner_specs(), *VARIANTS], options):
            times = (partial(time_learner, spec, kind) for kind in KINDS)
            yield [f"`{spec}`", *(c for each in times for c in _growth(each, "learner", options))]

    print_table("Learners", _columns("Learner", *KINDS), rows())


def reader_table(options: argparse.Namespace) -> None:
    from reading import READERS

    rows = (
        [name.replace("_", " "), *_growth(partial(time_reader, name), "reader", options)]
        for name in _chosen(READERS, options)
    )
    print_table("Reading a corpus", _columns("Format", "Reading"), rows)


def growing_table(options: argparse.Namespace) -> None:
    def cells(timer: Callable[[str, int], Figure], text: str | None) -> list[str]:
        if text is None:
            return ["", "", ""]
        if timer is time_command:
            timer(text, TINY)  # it may have to compile
        return _growth(partial(timer, text), "job", options)

    rows = (
        [name, *cells(time_command, GROWING[name].command), *cells(time_call, GROWING[name].call)]
        for name in _chosen(GROWING, options)
    )
    print_table("Commands on a corpus", _columns("Job", "Command", "Python"), rows)


def fixed_table(options: argparse.Namespace) -> None:
    def row(name: str) -> list[str]:
        (command, call), cells = FIXED[name], ["", "", ""]
        if command:  # twice, as the first may compile
            arguments = [*STREAMSEG, *command.split()]
            cost = min(measure(arguments, cwd=job_folder(FIRST)) for _ in range(2))
            cells = [_seconds(cost.wall), _seconds(cost.cpu), f"{cost.megabytes:,.0f}"]
        return [name, *cells, _seconds(time_call(call, FIRST).seconds) if call else ""]

    columns = ["Job", "Waiting, s", "Command, s", "MB", "Python, s"]
    print_table("Other commands", columns, map(row, _chosen(FIXED, options)))


def _growth(time_at: Callable[[int], Figure], sort: str, options: argparse.Namespace) -> list[str]:
    return growth(time_at, ALLOWED[sort] * options.patience, options.largest)


def _chosen(names: Iterable[str], options: argparse.Namespace) -> list[str]:
    return [name for name in names if any(text in name for text in options.only)]


TABLES = {
    "learners": learner_table,
    "readers": reader_table,
    "commands": growing_table,
    "others": fixed_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--only", nargs="+", default=[""], help="rows whose name has such text")
    parser.add_argument("--largest", type=int, default=10**6, help="the most utterances")
    parser.add_argument("--patience", type=float, default=1, help="multiplies each row's time")
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if forgotten := apart(unmeasured):
        parser.error(f"jobs.py or reading.py has no row for {', '.join(forgotten)}")
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        for table in options.tables:
            apart(TABLES[table], options)


if __name__ == "__main__":
    main()
