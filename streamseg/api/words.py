"""The Python API for vocabularies."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from streamseg.engine.playback import as_logged, asking_for
from streamseg.errors import InputError, Tell, silent
from streamseg.experiments.locations import Corpora, check_needs_corpora
from streamseg.limits import LEARNERS
from streamseg.log.outcome import Outcome
from streamseg.log.reader import Log
from streamseg.log.sweeps import Cell, SweepFolder
from streamseg.outputs import check_outputs, make_folder
from streamseg.results.names import shown_entrant, shown_manifest, stream_label
from streamseg.results.spreadsheets import csv_table
from streamseg.results.summary import Summary
from streamseg.results.words.collection import StreamWords, Words
from streamseg.results.words.norms import norms_or_none
from streamseg.views.wording import ending


def words(
    source: str | Path,
    out: str | Path | None = None,
    *,
    norms: str | Path | None = None,
    norms_language: str | None = None,
    function_words: str | Sequence[str] | None = None,
    corpus: Corpora | None = None,
    force: bool = False,
    tell: Tell = silent,
) -> Words:
    """What became of each word in a log or a sweep's folder. `out` is a CSV file for its table.

    `norms` is `wordbank` or a CSV file of children's ages of acquisition; of several languages it
    takes `norms_language`, or else the one that matches best. `function_words` are those of the
    stream, for reasonable errors. `corpus` says where a sweep's corpora are, if they have moved.
    `force` allows overwriting `out`.
    """
    source, target = Path(source).expanduser(), None if out is None else Path(out).expanduser()
    outputs = [target] if target else []
    check_outputs(outputs, [source], force)
    check_needs_corpora(source, corpus)
    children, reads = norms_or_none(norms, norms_language, tell), list[Path]()
    settings = {"function_words": function_words} if function_words else {}
    if source.is_dir():
        streams = list(_of_sweep(SweepFolder(source), corpus, settings, reads, tell))
    else:
        streams = [_of_log(source, settings, tell)]
    if not any(run.overall.word.true for s in streams for runs in s.learners for run in runs):
        raise InputError(f"{source} holds no answer to any word. Finish its runs first.")
    found = Words(streams, children)
    check_outputs(outputs, [*reads, *([children.path] if children else [])], force)
    if target:
        rows = found.rows("vocabulary")
        first = next(rows)
        make_folder(target.parent)
        with csv_table(target, [*first]) as write:
            for row in chain([first], rows):
                write(row)
    return found


def _of_log(path: Path, settings: dict[str, Any], tell: Tell) -> StreamWords:
    summary = Summary(history=False)
    for record in asking_for(as_logged(Log(path)), words=True, by=(), **settings):
        summary([record])
    if not summary.complete:
        tell(ending(summary))
    about, learners = summary.header.corpus, [[each] for each in summary.learners]
    return StreamWords(stream_label(about), about, learners, complete=summary.complete)


def _of_sweep(
    folder: SweepFolder,
    corpora: Corpora | None,
    settings: dict[str, Any],
    reads: list[Path],
    tell: Tell,
) -> Iterator[StreamWords]:
    manifest, shown = folder.manifest, shown_manifest(folder.manifest)
    finished, counted, problems = 0, 0, list[str]()
    reads += folder.files()
    if corpora:
        from streamseg.experiments.whereabouts import with_corpora  # it brings in the compiler

        folder = with_corpora(folder, corpora)
    labels = zip(manifest.corpora, shown.corpora.items(), strict=True)
    for (corpus, (label, about)), order in product(labels, manifest.orders):
        cells = {
            s: [*map(_cut_down, folder.runs(Cell(corpus, order, s)))] for s in manifest.learners
        }
        problems += _count_missing(folder, (corpus, order), cells, settings, reads, tell)
        finished += sum(map(len, cells.values()))
        cells = {spec: [run for run in runs if run.vocabulary] for spec, runs in cells.items()}
        learners = [
            [replace(run, corpus=label, entrant=shown_entrant(run.entrant, spec)) for run in runs]
            for spec, runs in zip(shown.learners, cells.values(), strict=True)
            if runs
        ]
        counted += sum(map(len, learners))
        if learners:
            yield StreamWords(
                f"{stream_label(about, label)}, {order} order", about, learners, order
            )
    if problems:
        message = (
            f"{finished - counted:,} of {finished:,} runs are left out, as they were saved without "
            f"their words and cannot be made again: {' '.join([*dict.fromkeys(problems)][:5])} A "
            "sweep with --words saves them."
        )
        if not counted:
            raise InputError(message)
        tell(message)
    if finished < folder.planned:
        tell(f"This sweep is incomplete: it has {finished:,} of its {folder.planned:,} runs.")


def _cut_down(run: Outcome) -> Outcome:
    return replace(run, blocks=run.blocks[-1:], memories=[], tests=[], probes=[])


def _count_missing(
    folder: SweepFolder,
    key: tuple[str, str],
    cells: dict[str, list[Outcome]],
    settings: dict[str, Any],
    reads: list[Path],
    tell: Tell,
) -> Iterator[str]:
    """Make again one stream's runs that were saved without their words. It yields what fails."""
    from streamseg.experiments.samples import can_remake
    from streamseg.experiments.sweeps.reruns import Rerun

    by_seed: dict[int, dict[str, Outcome]] = {}
    for spec, runs in cells.items():
        for run in (run for run in runs if settings or not run.vocabulary):
            run.vocabulary = None
            if can_remake(folder, run.entrant):
                by_seed.setdefault(run.seed, {})[spec] = run
            else:
                yield f"{spec} is trained or not built in, and reading a sweep never loads code."
    if not (specs := list(dict.fromkeys(spec for runs in by_seed.values() for spec in runs))):
        return
    if (seconds := sum(run.seconds for runs in by_seed.values() for run in runs.values())) > 2:
        tell(f"Making the runs on {key[0]} again for their words. They took {seconds:,.0f} s.")
    try:
        rerun = Rerun(folder, key, specs, tell)
    except InputError as error:
        yield str(error)
        return
    reads += rerun.reads
    for group in (group for runs in by_seed.values() for group in _in_groups(runs.items())):
        try:
            rerun.count_words(group, **settings)
        except InputError as error:
            yield str(error)


def _in_groups(runs: Iterable[tuple[str, Outcome]]) -> Iterator[dict[str, Outcome]]:
    every = list(runs)
    return (dict(every[start : start + LEARNERS]) for start in range(0, len(every), LEARNERS))
