"""`streamseg report`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import tell
from streamseg.cli.help import choice, command, group, option


@command(
    {
        "report run.msgpack": "Write run.html.",
        "report results --figures figures --format pdf": (
            "Report on a sweep, and save its figures for a paper."
        ),
    }
)
@click.argument("source", metavar="LOG|DIR")
@group(
    "What is shown",
    option(
        "--by WHAT",
        "Draw the learning curves against utterances, time or age. Or add scores for each "
        "speaker, child, language, addressee or hearing (first or repeated). Repeat the option to "
        "do both.",
        "utterances",
        type=choice("utterances", "time", "age", *options.GROUPINGS),
        multiple=True,
    ),
    option(
        "--rerun SECONDS",
        "A sweep keeps no answers, so one seed is run again to show errors and examples. Allow "
        "this long for that.",
        "10",
        type=click.FloatRange(0),
    ),
)
@options.norms_options
@group("Finding files", options.SWEEP_CORPUS)
@group(
    options.OUTPUT,
    option("--out FILE.html", "Write the page to this file.", "the name of LOG or DIR, with .html"),
    option("--tables DIR", "Also save each table in this folder, as LaTeX and as Markdown."),
    option("--figures DIR", "Also save each figure in this folder."),
    option(
        "--format svg|pdf|png",
        "Save the figures only in this format. Repeat the option for more.",
        "all three",
        name="formats",
        type=choice("svg", "pdf", "png"),
        multiple=True,
    ),
    options.FORCE,
)
def report(source: str, **flags: Any) -> None:
    """Write a web page about a run or a sweep.

    The page has scores, learning curves, errors and a description of the methods, and needs no
    other file. LOG is a file that `streamseg run --log` wrote, and DIR is the folder of a sweep.
    """
    if flags["formats"] and not flags["figures"]:
        raise click.UsageError("--format is for the figures. Say where they go: --figures DIR.")

    given = {name: value for name, value in flags.items() if value not in (None, ())}
    page = streamseg.report(source, tell=tell, **given)
    tell(f"Wrote {page}" + (f", and its figures in {flags['figures']}" * bool(flags["figures"])))
