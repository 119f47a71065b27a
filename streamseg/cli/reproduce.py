"""`streamseg reproduce`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import print_json, tell
from streamseg.cli.help import command, group, option


@command(
    {
        "reproduce coltekin2014 --out papers": "Test one paper's claims, and save its figures.",
        "reproduce pearl2009 --quick": "Take a first look at another.",
    }
)
@click.argument("paper")
@group("Size", option("--quick", "Run smaller experiments. The output says what was cut down."))
@group(
    options.OUTPUT,
    option(
        "--out DIR",
        "Write the figures to this folder. It also keeps the runs, so that the same command can "
        "go on if it is stopped.",
    ),
    options.JSON,
)
@options.worker_options
def reproduce(paper: str, as_json: bool, **flags: Any) -> None:
    """Run a paper's experiments again, and check its claims.

    The results are printed beside the published ones, and each claim gets a verdict. PAPER is
    coltekin2014, johnson2014 or pearl2009.
    """
    from streamseg.views.terminal.findings import print_findings
    from streamseg.views.terminal.sweeps import run_progress

    with run_progress(tell) as progress:
        found = streamseg.reproduce(paper, progress=progress, tell=tell, **flags)
    if as_json:
        print_json(found.as_dict())
    else:
        print_findings(found.citation, found)
    tell(f"The figures are in {flags['out']}." if flags["out"] else "--out DIR saves the figures.")
