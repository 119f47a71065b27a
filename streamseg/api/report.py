"""The Python API for reports."""

from collections.abc import Iterable, Sequence
from itertools import chain, product
from pathlib import Path

from streamseg.engine.playback import as_logged, asking_for
from streamseg.errors import InputError, Tell, check_known, silent
from streamseg.experiments.locations import Corpora, check_needs_corpora
from streamseg.log.reader import Log
from streamseg.log.sweeps import Cell, Manifest, SweepFolder
from streamseg.outputs import check_outputs, save
from streamseg.results.curves import Contender, contenders_of
from streamseg.results.groups import GROUPINGS, groupings_of
from streamseg.results.names import shown_entrant, shown_header, shown_manifest, stream_label
from streamseg.results.sample import Sample
from streamseg.results.summary import Summary
from streamseg.results.words.collection import StreamWords, Words
from streamseg.results.words.norms import Norms, norms_or_none
from streamseg.views import plots
from streamseg.views.panels import AXES, check_axis
from streamseg.views.report.exports import exported_tables
from streamseg.views.report.page import Page
from streamseg.views.report.study import Study, StudyCondition, readings_of
from streamseg.views.wording import ending, extent

RERUN_SECONDS = 10.0
"""The CPU time that a sweep's report may spend on running learners again."""


def report(
    source: str | Path,
    out: str | Path | None = None,
    *,
    by: str | Sequence[str] = "utterances",
    norms: str | Path | None = None,
    norms_language: str | None = None,
    tables: str | Path | None = None,
    figures: str | Path | None = None,
    formats: str | Sequence[str] = plots.FORMATS,
    rerun: float = RERUN_SECONDS,
    corpus: Corpora | None = None,
    force: bool = False,
    tell: Tell = silent,
) -> Path:
    """Write one self-contained page on a log or a sweep's folder, and return its path.

    `out` is by default the source's name with `.html`, in the working folder. Curves go `by`
    utterances, time or age, and a log's scores `by` speaker, child, language or addressee. `norms`
    are as for `words`. Each figure is also saved in the folder `figures`, in these `formats`, and
    each table in the folder `tables`, as LaTeX and Markdown.
    A sweep keeps no answers, so for errors and examples its first seed is run again, for at most
    `rerun` seconds. `corpus` says where its corpora are, if they have moved. `force` allows
    overwriting files.
    """
    source = Path(source).expanduser()
    page_path = Path(out or source.resolve().stem + ".html").expanduser()
    kinds = [kind.lower() for kind in ([formats] if isinstance(formats, str) else formats)]
    check_known("figure format", kinds, plots.FORMATS)
    if page_path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page_path}: a report is a web page. End its name with .html.")
    check_outputs([page_path], [source], force)
    check_needs_corpora(source, corpus)
    axis, groupings = _axis_and_groupings(by)
    children = norms_or_none(norms, norms_language, tell)
    if source.is_dir():
        study, reads = _sweep_study(source, corpus, rerun, tell)
    else:
        study, reads = _log_study(source, groupings)
    contenders = [each for condition in study.conditions for each in condition.contenders]
    check_axis(axis, contenders)
    for name in groupings:
        if name not in contenders[0].runs[0].groupings:
            raise InputError(f"{source} has no scores by {name}. Sweep anew with --by {name}.")
    _add_words(study, children)
    page = Page(study, axis)
    texts = exported_tables(page.html, Path(tables).expanduser()) if tables else {}
    exports = {
        Path(figures).expanduser() / f"{name}.{kind}": figure
        for name, figure in page.figures.items()
        for kind in kinds
        if figures
    }
    check_outputs(
        [page_path, *exports, *texts], chain(reads, [children.path] if children else []), force
    )
    # All is drawn before anything is written, so a figure that fails leaves no file.
    files = {path: plots.render(figure, path.suffix[1:]) for path, figure in exports.items()}
    for path, content in (files | texts | {page_path: page.html.encode()}).items():
        save(path, content)
    for warning in study.warnings:
        tell(warning)
    return page_path


def _axis_and_groupings(by: str | Sequence[str]) -> tuple[str, list[str]]:
    names = [name.lower() for name in ([by] if isinstance(by, str) else by)]
    axes = [name for name in dict.fromkeys(names) if name not in GROUPINGS] or ["utterances"]
    check_known("axis", axes, [*AXES, *GROUPINGS])
    if len(axes) > 1:
        raise InputError(f"curves go by one thing. Choose {' or '.join(axes)}.")
    return axes[0], [name for name in names if name in GROUPINGS]


def _add_words(study: Study, norms: Norms | None) -> None:
    for each in study.conditions:
        if runs := [c.runs[:1] for c in each.contenders if c.runs[0].vocabulary]:
            each.words = StreamWords(each.title, each.about, runs, each.order, not study.warnings)
    streams = [each.words for each in study.conditions if each.words]
    if norms and not streams:
        raise InputError("--norms needs some run's words, and none was made again. Raise --rerun.")
    study.norms = Words(streams, norms).norms


def _log_study(path: Path, groupings: list[str]) -> tuple[Study, Iterable[Path]]:
    """The study, and the files that were read for it."""
    summary, sample, log = Summary(), Sample(), Log(path)
    by = [*groupings, *groupings_of(log.header.scenario.get("by"))]
    for record in asking_for(as_logged(log), words=True, by=by):
        summary([record])
        sample([record])
    header, contenders = summary.header, contenders_of(summary.learners)
    if not contenders:
        raise InputError(f"{path} is incomplete: it holds no answers. Try `streamseg resume`.")
    warnings = [] if summary.complete else [ending(summary)]
    for outcome in summary.learners:
        if outcome.end < summary.utterances:
            warnings.append(f"{outcome.entrant.label} answered only {outcome.end:,} of them.")
    about, readings = header.corpus, readings_of(header.scenario)
    study = Study(
        source=path.name,
        version=header.version,
        scenario=shown_header(log.header).scenario,
        block=header.block,
        seeds=[header.seed],
        conditions=[StudyCondition(stream_label(about), about, contenders, readings, sample)],
        extent=extent(summary),
        warnings=warnings,
    )
    return study, [path]


def _sweep_study(
    path: Path, corpus: Corpora | None, rerun: float, tell: Tell
) -> tuple[Study, Iterable[Path]]:
    from streamseg.experiments.samples import add_samples  # a log does without the engine

    folder = SweepFolder(path)
    shown = shown_manifest(folder.manifest)
    if not (conditions := _conditions(folder, shown)):
        raise InputError(f"{path} has no finished run. Run the sweep again to make them.")
    if corpus:
        from streamseg.experiments.whereabouts import with_corpora  # it brings in the compiler

        folder = with_corpora(folder, corpus)
    corpora = add_samples(folder, conditions, rerun, tell)
    finished = sum(len(c.runs) for each in conditions.values() for c in each.contenders)
    missing = (
        f"This sweep is incomplete: {folder.planned - finished:,} of its {folder.planned:,} runs "
        "have failed or are still to be made."
    )
    study = Study(
        source=path.resolve().name,
        version=shown.version,
        scenario=shown.scenario,
        block=shown.block,
        seeds=shown.seeds,
        conditions=list(conditions.values()),
        extent=f"a sweep of {finished:,} run{'s' * (finished > 1)}",
        warnings=[missing] * (finished < folder.planned),
    )
    return study, chain(corpora, folder.files())


def _conditions(folder: SweepFolder, shown: Manifest) -> dict[tuple[str, str], StudyCondition]:
    """Those with a finished run, by corpus and order as the folder names them."""
    conditions = {}
    for number, order in product(range(len(shown.corpora)), shown.orders):
        corpus = list(folder.manifest.corpora)[number]
        label, about = list(shown.corpora.items())[number]
        contenders: dict[int, Contender] = {}
        for place, learner in enumerate(folder.manifest.learners):
            for run in folder.runs(Cell(corpus, order, learner)):
                if place not in contenders:
                    entrant = shown_entrant(run.entrant, shown.learners[place])
                    contenders[place] = Contender(entrant, place)
                contenders[place].add(run)
        if contenders:
            scenario = shown.scenario_of(number)
            after = None if shown.scenario.get("after") else scenario.get("after")
            title = f"{stream_label(about, label)}, {order} order" + " (pretrained)" * bool(after)
            readings = readings_of(scenario, 0)
            conditions[corpus, order] = StudyCondition(
                title, about, [*contenders.values()], readings, order=order, name=label, after=after
            )
    return conditions
